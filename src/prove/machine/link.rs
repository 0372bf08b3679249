//! Resolving the callees of compiled code, each once, for one prover and one program.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::control::{self, Control};
use super::explain;
use super::stacks::Stacks;
use crate::collections::HashMap;
use crate::prove::builtins::{Builtin, Native};
use crate::prove::compile::{self, Callee, Procedure};
use crate::prove::graph::{Tabling, may_be_datalog};
use crate::prove::heap::Cell;
use crate::prove::program::{Predicate, Segment};
use crate::prove::{Program, Relation};
use crate::term::{Functor, Symbol, Term, Terms, Unfolded};

pub type UnitId = u32;

/// `call/1`, plain and explained. The unit before them holds the machine's own return addresses.
pub const CALL: UnitId = 1;
pub const EXPLAINED_CALL: UnitId = 2;

/// What stands for an argument in the shape of a goal, among names and arities.
pub const HOLE: Cell = Cell::NIL;

/// What a call to a unit does.
#[derive(Clone, Copy, Debug)]
pub enum Target<'p> {
    Clauses,
    Tabled(Tabling),
    Facts(&'p Relation),
    Native(Native),
    Control(Control),
    /// The goal has changed the predicate, so its clauses are in the database, at this position.
    Asserted(u32),
    Undefined,
}

/// A predicate, or the goal of a meta-call, as one prover sees it.
#[derive(Debug)]
pub struct Unit<'p> {
    pub target: Target<'p>,
    pub code: Arc<Procedure>,
    /// Where its callees start in [`Linker::links`].
    first_link: u32,
    pub segments: &'p [Segment],
    pub functor: Functor,
    pub explained: bool,
    /// Whether it is written in the library, which a program's own definitions must not affect.
    pub library: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Program(Callee),
    System(Callee),
}

#[derive(Debug)]
pub struct Linker<'p> {
    pub program: &'p Program,
    /// Whether to table only what the program declares.
    pub declared_only: bool,
    units: Vec<Unit<'p>>,
    links: Vec<Option<NonZeroU32>>,
    known: HashMap<Key, UnitId>,
    /// The predicate that was last asked for, which a loop of meta-calls asks for again.
    recent: Option<(Callee, UnitId)>,
    /// The units for goals by shape, plain and explained.
    goals: [HashMap<Box<[Cell]>, UnitId>; 2],
}

impl<'p> std::ops::Index<UnitId> for Linker<'p> {
    type Output = Unit<'p>;

    #[inline(always)]
    fn index(&self, id: UnitId) -> &Unit<'p> {
        &self.units[id as usize]
    }
}

impl<'p> Linker<'p> {
    pub fn new(program: &'p Program) -> Self {
        let (links, known, recent, goals) = Default::default();
        let mut linker = Self {
            program,
            declared_only: false,
            units: Vec::with_capacity(16),
            links,
            known,
            recent,
            goals,
        };
        let functor = Functor { name: Symbol::NIL, arity: 1 };
        let calls: [Control; 2] = [control::call, control::call_explained];
        for target in [Target::Undefined].into_iter().chain(calls.map(Target::Control)) {
            linker
                .units
                .push(Unit { library: true, ..linker.unit(Callee { functor, explained: false }, target) });
        }
        linker
    }

    pub fn clear(&mut self) {
        self.units.truncate(EXPLAINED_CALL as usize + 1);
        self.links.clear();
        self.known.clear();
        self.goals.iter_mut().for_each(HashMap::clear);
        self.recent = None;
    }

    /// The callee at this position among a unit's, if it is linked.
    #[inline(always)]
    pub fn callee(&self, unit: &Unit, position: u32) -> Option<UnitId> {
        self.links[(unit.first_link + position) as usize].map(NonZeroU32::get)
    }

    #[cold]
    pub fn link(&mut self, terms: &mut Terms, stacks: &mut Stacks, caller: UnitId, position: u32) -> UnitId {
        let caller = &self[caller];
        let (link, callee) = (caller.first_link + position, caller.code.callees[position as usize]);
        let id = match callee {
            Callee { functor: Functor { name: Symbol::NIL, arity: 1 }, explained } => {
                CALL + u32::from(explained)
            }
            _ if caller.library => self.resolve(terms, stacks, Key::System(callee)),
            _ => self.predicate(terms, stacks, callee),
        };
        self.links[link as usize] = NonZeroU32::new(id);
        id
    }

    /// The program's predicate, or else the built-in.
    #[inline]
    pub fn predicate(&mut self, terms: &mut Terms, stacks: &mut Stacks, callee: Callee) -> UnitId {
        match self.recent {
            Some((recent, id)) if recent == callee => id,
            _ => {
                let id = self.resolve(terms, stacks, Key::Program(callee));
                self.recent = Some((callee, id));
                id
            }
        }
    }

    /// The code for goals of one shape, which takes an argument for each hole.
    pub fn goal(
        &mut self,
        terms: &mut Terms,
        stacks: &mut Stacks,
        shape: &[Cell],
        explained: bool,
    ) -> UnitId {
        if let Some(&id) = self.goals[usize::from(explained)].get(shape) {
            return id;
        }
        let (mut parts, mut arity) = (shape.iter(), 0);
        let body = terms.unfold((), |_, (), children| match parts.next() {
            Some(&header) if header != HOLE => {
                children.resize(children.len() + header.functor().arity, ());
                Unfolded::Node(header.functor().name)
            }
            _ => {
                arity += 1;
                Unfolded::Leaf(Term::var(arity - 1))
            }
        });
        let code = if explained {
            explain::goal(terms, body, arity)
        } else {
            compile::goal(terms, arity, body, None)
        };
        stacks.widen(code.registers);
        let callee = Callee { functor: Functor { name: Symbol::NIL, arity }, explained };
        let id = self.add(Unit { code: Arc::new(code), ..self.unit(callee, Target::Clauses) });
        self.goals[usize::from(explained)].insert(shape.into(), id);
        id
    }

    /// Sends all calls to a predicate to the database.
    pub fn redirect(&mut self, functor: Functor, position: u32) {
        for explained in [false, true] {
            let callee = Callee { functor, explained };
            match self.known.get(&Key::Program(callee)) {
                Some(&id) => self.units[id as usize].target = Target::Asserted(position),
                None => {
                    let id = self.add(self.unit(callee, Target::Asserted(position)));
                    self.known.insert(Key::Program(callee), id);
                }
            }
        }
    }

    #[inline]
    fn resolve(&mut self, terms: &mut Terms, stacks: &mut Stacks, key: Key) -> UnitId {
        self.known.get(&key).copied().unwrap_or_else(|| {
            let unit = self.load(terms, key);
            stacks.widen(unit.code.registers);
            let id = self.add(unit);
            self.known.insert(key, id);
            id
        })
    }

    fn add(&mut self, unit: Unit<'p>) -> UnitId {
        let (id, first_link) = (self.units.len() as UnitId, self.links.len() as u32);
        self.links.resize(self.links.len() + unit.code.callees.len(), None);
        self.units.push(Unit { first_link, ..unit });
        id
    }

    /// A unit with no code of its own.
    fn unit(&self, Callee { functor, explained }: Callee, target: Target<'p>) -> Unit<'p> {
        let code = Arc::clone(&self.program.system.exits);
        Unit { target, code, first_link: 0, segments: &[], functor, explained, library: false }
    }

    #[inline(never)]
    fn load(&self, terms: &mut Terms, key: Key) -> Unit<'p> {
        let (callee, own) = match key {
            Key::Program(callee) => (callee, self.program.predicate(callee.functor)),
            Key::System(callee) => (callee, None),
        };
        let Callee { functor, explained } = callee;
        let (predicate, target) = match (own, self.program.system.get(functor)) {
            (Some(predicate), _) => (predicate, self.target(terms, functor, predicate)),
            (_, Some(_)) if explained && terms.name(functor.name) == "call" => {
                return self.unit(callee, Target::Control(control::call_explained));
            }
            _ if explained => return self.leaf(terms, callee),
            (_, Some(Builtin::Library(predicate))) => (predicate, Target::Clauses),
            (_, Some(&Builtin::Native(native))) => return self.unit(callee, Target::Native(native)),
            (_, Some(&Builtin::Control(control))) => return self.unit(callee, Target::Control(control)),
            (_, None) => return self.unit(callee, Target::Undefined),
        };
        let code = match target {
            Target::Facts(_) if explained => return self.leaf(terms, callee),
            Target::Facts(_) => return self.unit(callee, target),
            _ if explained => Arc::new(explain::predicate(terms, functor, &predicate.segments)),
            _ => predicate.code(terms, functor.arity),
        };
        Unit {
            target,
            code,
            first_link: 0,
            segments: &predicate.segments,
            functor,
            explained,
            library: own.is_none(),
        }
    }

    /// An explained call whose proof has no premises.
    fn leaf(&self, terms: &mut Terms, callee: Callee) -> Unit<'p> {
        Unit { code: Arc::new(explain::leaf(terms, callee.functor)), ..self.unit(callee, Target::Clauses) }
    }

    fn target(&self, terms: &Terms, functor: Functor, predicate: &'p Predicate) -> Target<'p> {
        // The first rule's head mostly spares a look at the call graph.
        let candidate = predicate.rules().next().is_some_and(|rule| may_be_datalog(terms, rule));
        match &predicate.segments[..] {
            _ if predicate.tabled => Target::Tabled(Tabling::Declared),
            [Segment::Facts(relation)] => Target::Facts(relation),
            _ if self.declared_only || !candidate => Target::Clauses,
            _ => match self.program.graph(terms).tabling(functor) {
                Tabling::Never => Target::Clauses,
                tabling => Target::Tabled(tabling),
            },
        }
    }
}
