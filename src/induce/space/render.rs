//! Turning blocks into a clause that plain Prolog runs.

use super::block::{ANONYMOUS, Sum};
use super::{Block, Language, Literal};
use crate::collections::HashSet;
use crate::task::Flow;
use crate::term::{Clause, Number, Substitution, Symbol, Term, Terms};

/// A goal, with what decides its place in the body.
struct Goal {
    term: Term,
    inputs: Vec<usize>,
    /// For a call to a table, its form and arguments.
    call: Option<(u32, Vec<Term>)>,
}

/// A clause being put together.
pub(crate) struct Draft<'a> {
    language: &'a Language,
    /// The term for each column that all the blocks share.
    shared: Vec<Term>,
    variables: usize,
    goals: Vec<Goal>,
    /// Head variables, each with a constant or another head variable that it is equal to.
    equations: Vec<[Term; 2]>,
}

impl<'a> Draft<'a> {
    pub fn new(language: &'a Language, width: usize) -> Self {
        Self {
            language,
            shared: (0..width).map(Term::var).collect(),
            variables: width,
            goals: vec![],
            equations: vec![],
        }
    }

    pub fn add_goal(&mut self, term: Term) {
        self.goals.push(Goal { term, inputs: vec![], call: None });
    }

    pub fn add_block(&mut self, terms: &mut Terms, block: &Block) {
        let (first, literals) = (self.goals.len(), block.literals());
        self.add_literals(terms, &literals);
        // A rule may answer differently when other arguments are bound, so only calls to tables can move.
        let is_table = |form: u32| self.language.forms[form as usize].table.is_some();
        if literals.iter().all(|literal| !matches!(literal, Literal::Call { form, .. } if !is_table(*form))) {
            // Reading goes from left to right: best a goal whose first argument is known, and then a test.
            let shared = self.shared.len();
            self.order(terms, first, (0..shared).collect(), |goal, bound| {
                let known = |arg: &Term| arg.as_var().is_none_or(|variable| bound.contains(&variable));
                let args = goal.call.as_ref().map_or(&[][..], |call| &call.1);
                let linked = args.iter().any(|arg| !arg.is_ground() && known(arg)) || args.is_empty();
                let leads = args.first().is_none_or(known);
                let head_variable =
                    args.first().and_then(|arg| arg.as_var()).filter(|&variable| variable < shared);
                (!linked, !leads, !args.iter().all(known), head_variable)
            });
        }
    }

    /// Sorts the goals from `first` on: next comes the one with the least key among those whose inputs are bound.
    fn order<K: Ord>(
        &mut self,
        terms: &Terms,
        first: usize,
        mut bound: Vec<usize>,
        key: impl Fn(&Goal, &[usize]) -> K,
    ) {
        let mut waiting = self.goals.split_off(first);
        while !waiting.is_empty() {
            let ready =
                (0..waiting.len()).filter(|&at| waiting[at].inputs.iter().all(|input| bound.contains(input)));
            let goal = waiting.remove(ready.min_by_key(|&at| key(&waiting[at], &bound)).unwrap_or(0));
            bound.extend(terms.variables(goal.term));
            self.goals.push(goal);
        }
    }

    /// Adds literals whose columns past the shared ones are their own.
    pub fn add_literals(&mut self, terms: &mut Terms, literals: &[&Literal]) {
        let (first, mut columns) = (self.goals.len(), self.shared.clone());
        let negated = literals.last().is_some_and(|last| **last == Literal::Not);
        for literal in literals {
            let term = match **literal {
                Literal::Call { form, ref args, negated: own } => {
                    let args: Vec<Term> = args.iter().map(|&arg| self.argument(arg, &mut columns)).collect();
                    self.add_call(terms, form, args, own, !own && !negated);
                    continue;
                }
                Literal::Bound { sum, at_least, cut, whole } => {
                    let sides = [
                        expression(terms, sum, &columns),
                        terms.number(if whole { Number::Int(cut as i64) } else { Number::Float(cut) }),
                    ];
                    terms.compound(if at_least { Symbol::AT_LEAST } else { Symbol::AT_MOST }, &sides)
                }
                Literal::Less { left, right } => {
                    terms.compound(Symbol::LESS, &[left, right].map(|column| columns[usize::from(column)]))
                }
                Literal::Equal { variable, value } => {
                    self.equations.push([columns[usize::from(variable)], value]);
                    continue;
                }
                Literal::Same { left, right, negated } => {
                    let sides = [left, right].map(|column| columns[usize::from(column)]);
                    if !negated {
                        self.equations.push(sides);
                        continue;
                    }
                    terms.compound(Symbol::NOT_UNIFY, &sides)
                }
                Literal::Not => {
                    let inner: Vec<_> = self.goals.drain(first..).map(|goal| goal.term).collect();
                    let inner = terms.conjunction(&inner);
                    terms.compound(Symbol::NOT, &[inner])
                }
            };
            let mut inputs = terms.variables(term);
            inputs.retain(|&variable| **literal != Literal::Not || variable < self.shared.len());
            self.goals.push(Goal { term, inputs, call: None });
        }
    }

    fn argument(&mut self, arg: Term, columns: &mut Vec<Term>) -> Term {
        let Some(column) = arg.as_var() else { return arg };
        if column >= columns.len() {
            self.variables += 1;
            if column == ANONYMOUS {
                return Term::var(self.variables);
            }
            columns.push(Term::var(self.variables));
        }
        columns[column]
    }

    fn add_call(&mut self, terms: &mut Terms, id: u32, args: Vec<Term>, negated: bool, mergeable: bool) {
        let form = &self.language.forms[id as usize];
        let mut term = terms.map_variables(form.template, |_, slot| {
            args.get(slot).copied().unwrap_or_else(|| {
                self.variables += 1;
                Term::var(self.variables)
            })
        });
        if negated {
            term = terms.compound(Symbol::NOT, &[term]);
        }
        let inputs = args.iter().zip(&form.slots).filter(|(_, slot)| slot.flow == Flow::In || negated);
        let bound = |variable: &usize| {
            !negated
                || *variable < self.shared.len()
                || self.goals.iter().any(|goal| terms.variables(goal.term).contains(variable))
        };
        let inputs = inputs.filter_map(|(arg, _)| arg.as_var()).filter(bound).collect();
        self.goals.push(Goal { term, inputs, call: mergeable.then_some((id, args)) });
    }

    /// Finds a call that repeats an earlier one on a key of their table, and makes their variables one.
    fn merge_a_call(&self, terms: &Terms) -> Option<(usize, Vec<(usize, Term)>)> {
        let calls = || {
            self.goals.iter().enumerate().filter_map(|(at, goal)| Some((at, goal.term, goal.call.as_ref()?)))
        };
        let own = |arg: Term| arg.as_var().filter(|&variable| variable >= self.shared.len());
        calls().find_map(|(at, term, (id, args))| {
            let form = &self.language.forms[*id as usize];
            calls().take_while(|earlier| earlier.0 < at).find_map(|(_, old_term, (other, old))| {
                let other = &self.language.forms[*other as usize];
                let same_row = || match form.whole {
                    true => {
                        let same = (0..args.len()).filter(|&slot| args[slot] == old[slot]);
                        let same = same.map(|slot| slot + usize::from(form.local));
                        let key = Vec::from_iter(form.local.then_some(0).into_iter().chain(same));
                        form.table.as_ref().is_some_and(|table| table.is_key(&key))
                    }
                    false => args[0] == old[0],
                };
                let (new, old) = match (form.whole, other.whole) {
                    (true, true) if form.template == other.template => (&args[..], &old[..]),
                    (false, false) if terms.functor(term) == terms.functor(old_term) => {
                        (terms.args(term), terms.args(old_term))
                    }
                    _ => return None,
                };
                let differing = new.iter().zip(old).filter(|(new, old)| new != old);
                let merged = differing
                    .map(|(&new, &old)| own(new).map(|new| (new, old)).or(own(old).map(|old| (old, new))));
                let merged = merged.collect::<Option<Vec<_>>>()?;
                let replaced = HashSet::from_iter(merged.iter().map(|pair| Term::var(pair.0)));
                // One pass of substitution must be enough.
                let simple =
                    replaced.len() == merged.len() && merged.iter().all(|pair| !replaced.contains(&pair.1));
                (simple && same_row()).then_some((at, merged))
            })
        })
    }

    fn substitute(&mut self, terms: &mut Terms, bindings: Vec<(usize, Term)>) -> Substitution {
        let theta = Substitution::from_iter(bindings);
        for goal in &mut self.goals {
            goal.term = theta.apply(terms, goal.term);
            goal.inputs = goal
                .inputs
                .iter()
                .filter_map(|&variable| theta.apply(terms, Term::var(variable)).as_var())
                .collect();
            goal.call.iter_mut().flat_map(|call| &mut call.1).for_each(|arg| *arg = theta.apply(terms, *arg));
        }
        theta
    }

    /// The clause whose head has these columns for its slots, with the goals in the order they were added.
    pub fn finish(mut self, terms: &mut Terms, head: &[usize]) -> Clause {
        let mut head = terms.map_variables(self.language.head, |_, slot| self.shared[head[slot]]);
        while let Some([one, other]) = self.equations.pop() {
            let binding = one.as_var().map(|one| (one, other)).or(other.as_var().map(|other| (other, one)));
            let theta = self.substitute(terms, Vec::from_iter(binding));
            for term in self.equations.iter_mut().flatten().chain([&mut head]) {
                *term = theta.apply(terms, *term);
            }
        }
        let clause = Clause { head, body: self.goals.iter().map(|goal| goal.term).collect() }.to_term(terms);
        let clause = terms.renumber(clause);
        Clause::from_term(terms, clause)
    }

    /// The clause of a conjunction of blocks: calls on the same key are merged, and each goal waits for
    /// its inputs, so that the head's outputs may be unbound.
    pub fn tidy(mut self, terms: &mut Terms) -> Clause {
        while let Some((at, merged)) = self.merge_a_call(terms) {
            self.goals.remove(at);
            self.substitute(terms, merged);
        }
        let slots = self.language.head_slots.iter().zip(1..);
        let bound = slots.filter(|(slot, _)| slot.flow != Flow::Out).map(|(_, column)| column).collect();
        self.order(terms, 0, bound, |_, _| ());
        let head = Vec::from_iter(1..self.shared.len());
        self.finish(terms, &head)
    }
}

fn expression(terms: &mut Terms, sum: Sum, columns: &[Term]) -> Term {
    let x = columns[usize::from(sum.x)];
    let Some(y) = sum.y.map(|y| columns[usize::from(y)]) else { return x };
    let factor = terms.int(sum.factor.abs().into());
    let scaled = if sum.factor.abs() == 1 { x } else { terms.compound(Symbol::TIMES, &[factor, x]) };
    if sum.factor > 0 {
        terms.compound(Symbol::PLUS, &[scaled, y])
    } else {
        terms.compound(Symbol::MINUS, &[y, scaled])
    }
}
