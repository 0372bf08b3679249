//! Literals and blocks.
//!
//! Variables are numbered by their column in a table of bindings. Column 0 holds the example's context,
//! the head's variables come next, and each literal adds its new variables in order.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Language;
use super::language::{Sides, Type};
use crate::collections::hash_of;
use crate::task::Flow;
use crate::term::Term;

/// Variables and constants.
pub(crate) type Args = SmallVec<[Term; 4]>;

/// Stands for `_` in a negated literal.
pub(crate) const ANONYMOUS: usize = 1 << 20;

// What these add to the description length, in literals.
const CONSTANT: f32 = 0.25;
const CUT: f32 = 0.5;
const LONE_VARIABLE: f32 = 0.5;

/// `factor * x + y`, or `x` alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sum {
    pub x: u8,
    pub y: Option<u8>,
    pub factor: i16,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    /// A call to the background, in one of the language's forms.
    Call {
        form: u32,
        args: Args,
        negated: bool,
    },
    /// `sum >= cut` or `sum =< cut`.
    Bound {
        sum: Sum,
        at_least: bool,
        cut: f64,
        whole: bool,
    },
    Less {
        left: u8,
        right: u8,
    },
    /// A head variable is this constant.
    Equal {
        variable: u8,
        value: Term,
    },
    /// Two head variables are the same, or are not.
    Same {
        left: u8,
        right: u8,
        negated: bool,
    },
    /// Negates all the literals before it.
    Not,
}

impl Literal {
    /// The columns that the literal reads or fills.
    pub fn columns(&self) -> SmallVec<[usize; 6]> {
        match *self {
            Self::Call { ref args, .. } => {
                args.iter().filter_map(|arg| arg.as_var()).filter(|&c| c != ANONYMOUS).collect()
            }
            Self::Bound { sum, .. } => [sum.x].into_iter().chain(sum.y).map(usize::from).collect(),
            Self::Less { left, right } | Self::Same { left, right, .. } => {
                [left, right].into_iter().map(usize::from).collect()
            }
            Self::Equal { variable, .. } => [variable.into()].into_iter().collect(),
            Self::Not => SmallVec::new(),
        }
    }

    /// The literal with each column changed, from left to right.
    pub fn renamed(&self, mut rename: impl FnMut(usize) -> usize) -> Self {
        let (mut renamed, mut narrow) =
            (self.clone(), |column: &mut u8| *column = rename(usize::from(*column)) as u8);
        match &mut renamed {
            Self::Call { args, .. } => {
                for arg in args.iter_mut().filter(|arg| **arg != Term::var(ANONYMOUS)) {
                    let Some(mut column) = arg.as_var().map(|column| column as u8) else { continue };
                    narrow(&mut column);
                    *arg = Term::var(column.into());
                }
            }
            Self::Bound { sum: Sum { x, y, .. }, .. } => [x].into_iter().chain(y).for_each(narrow),
            Self::Less { left, right } | Self::Same { left, right, .. } => {
                [left, right].into_iter().for_each(narrow)
            }
            Self::Equal { variable, .. } => narrow(variable),
            Self::Not => {}
        }
        renamed
    }

    /// Those of its columns that are below 64, as bits.
    pub fn mask(&self) -> u64 {
        self.columns().iter().filter(|&&column| column < 64).fold(0, |mask, column| mask | 1 << column)
    }

    /// How many literals it adds to the printed body.
    fn length(&self) -> u8 {
        u8::from(!matches!(self, Self::Equal { .. } | Self::Same { negated: false, .. } | Self::Not))
    }

    /// Its description length. A constant is one more choice to pay for.
    fn size(&self, language: &Language) -> f32 {
        match self {
            Self::Call { form, .. } if language.forms[*form as usize].names_constant() => {
                1.0 + CONSTANT / 2.0
            }
            Self::Call { args, negated, .. } => {
                let odd = |at: &usize| {
                    args[*at].is_ground()
                        || args[*at] != Term::var(ANONYMOUS) && args[..*at].contains(&args[*at])
                };
                // Of two that fit equally, the call with fewer arguments had fewer ways to do so by chance.
                1.0 + CONSTANT * ((0..args.len()).filter(odd).count() + usize::from(*negated)) as f32
                    + args.len().min(4) as f32 / 128.0
            }
            Self::Bound { sum, .. } => {
                1.0 + CUT + f32::from(u8::from(sum.y.is_some()) + u8::from(sum.factor != 1))
            }
            Self::Less { .. } | Self::Equal { .. } => 1.0,
            Self::Same { .. } => 1.0 + CONSTANT,
            Self::Not => CONSTANT,
        }
    }

    /// Whether it could single out an example, as a constant can.
    pub fn has_constant(&self) -> bool {
        match self {
            Self::Call { args, .. } => args.iter().any(|arg| arg.is_ground()),
            other => {
                matches!(other, Self::Bound { .. } | Self::Equal { .. } | Self::Same { negated: false, .. })
            }
        }
    }
}

/// What the language knows of a column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub type_id: Type,
    /// The links between it and the head.
    pub depth: u8,
    pub sides: Sides,
}

impl Variable {
    /// The context, and then a variable for each slot.
    pub fn roots(slots: &[super::Slot]) -> Vec<Self> {
        let context = Self { type_id: 0, depth: 0, sides: Sides::default() };
        [context]
            .into_iter()
            .chain(slots.iter().map(|slot| Self { type_id: slot.type_id, depth: 0, sides: slot.sides }))
            .collect()
    }
}

/// Literals that are connected by variables outside the head. It shares its prefix with its parent.
#[derive(Debug)]
pub(crate) struct Block {
    parent: Option<Arc<Block>>,
    literal: Option<Literal>,
    pub length: u8,
    /// The number of columns, the context and the head included.
    pub width: u8,
    /// The description length.
    pub size: f32,
    /// The columns below 64 that it uses.
    pub mentions: u64,
    /// Those of its own that it uses just once.
    lone: u64,
}

impl Block {
    pub fn empty(width: usize) -> Arc<Self> {
        Arc::new(Self {
            parent: None,
            literal: None,
            length: 0,
            width: width as u8,
            size: 0.0,
            mentions: 0,
            lone: 0,
        })
    }

    /// This block and one more literal, which costs `surcharge` over its size.
    pub fn with(self: &Arc<Self>, language: &Language, literal: Literal, surcharge: f32) -> Arc<Self> {
        let width = literal.columns().iter().map(|&column| column as u8 + 1).fold(self.width, u8::max);
        let new = literal.mask() & u64::MAX.checked_shl(self.width.into()).unwrap_or(0);
        let lone = self.lone & !literal.mask() | new;
        // That two things differ says next to nothing of either, so it does not count as using them.
        let differ = matches!(literal, Literal::Same { negated: true, .. });
        // Of two blocks that are otherwise alike, the one with fewer variables is the plainer.
        let ties = new.count_ones().min(2) as f32 / 64.0 + slack(lone) - slack(self.lone);
        Arc::new(Self {
            lone,
            parent: Some(Arc::clone(self)),
            length: self.length + literal.length(),
            width,
            size: self.size + literal.size(language) + surcharge + ties,
            mentions: self.mentions | if differ { 0 } else { literal.mask() },
            literal: Some(literal),
        })
    }

    pub fn literals(&self) -> SmallVec<[&Literal; 8]> {
        let blocks = std::iter::successors(Some(self), |block| block.parent.as_deref());
        let mut literals: SmallVec<_> = blocks.filter_map(|block| block.literal.as_ref()).collect();
        literals.reverse();
        literals
    }

    /// The block without its `at`th literal, if the others are still linked and can be called in some order.
    pub fn without(&self, at: usize, language: &Language, roots: usize) -> Option<Arc<Self>> {
        let mut waiting = self.literals();
        waiting.remove(at);
        let (mut block, mut columns) = (Self::empty(roots), Vec::from_iter(0..roots));
        while !waiting.is_empty() {
            let known = |column: usize| column == ANONYMOUS || columns.contains(&column);
            let ready = waiting.iter().position(|literal| match literal {
                Literal::Call { form, args, negated: false } => {
                    let (form, bound) =
                        (&language.forms[*form as usize], |arg: &Term| arg.as_var().is_none_or(known));
                    let linked =
                        args.len() == 1 && form.names_constant() || literal.columns().into_iter().any(known);
                    linked
                        && args.iter().zip(&form.slots).all(|(arg, slot)| slot.flow != Flow::In || bound(arg))
                }
                Literal::Not => waiting.len() == 1,
                test => test.columns().into_iter().all(known),
            });
            let renamed = waiting.remove(ready?).renamed(|column| {
                columns.iter().position(|&old| old == column).unwrap_or_else(|| {
                    columns.push(column);
                    columns.len() - 1
                })
            });
            block = block.with(language, renamed, 0.0);
        }
        let own: Vec<u64> = block
            .literals()
            .iter()
            .map(|literal| literal.mask().checked_shr(roots as u32).unwrap_or(0))
            .collect();
        let own = &own[..own.len() - usize::from(block.is_negated())];
        let linked = own.iter().fold(*own.first()?, |linked, _| {
            own.iter().fold(linked, |all, &mask| if mask & all != 0 { all | mask } else { all })
        });
        (own.len() == 1 || own.iter().all(|&mask| mask & linked != 0)).then_some(block)
    }

    /// The part of its size that more literals could take away.
    pub fn slack(&self) -> f32 {
        slack(self.lone)
    }

    pub fn last(&self) -> Option<&Literal> {
        self.literal.as_ref()
    }

    /// Whether it binds no variable, and so belongs after the goals that do.
    pub fn only_tests(&self) -> bool {
        matches!(self.literal, Some(Literal::Not | Literal::Same { .. }))
    }

    pub fn is_negated(&self) -> bool {
        self.literal == Some(Literal::Not)
    }
}

/// What a block costs for variables that nothing constrains, which often mark a rule cut short.
fn slack(lone: u64) -> f32 {
    if lone == 0 { 0.0 } else { LONE_VARIABLE }
}

/// A hash that ignores the order of the literals and the names of the variables from column `fixed` on.
pub(crate) fn fingerprint(language: &Language, literals: &[&Literal], fixed: usize) -> u64 {
    let mix = |a: u64, b: u64| (a ^ b.rotate_left(23)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let label = |literal: &Literal| match *literal {
        Literal::Call { form, ref args, negated } => {
            let shape =
                |&arg: &Term| if arg.is_ground() || arg == Term::var(ANONYMOUS) { arg } else { Term::var(0) };
            let template = language.forms.get(form as usize).map_or(language.head, |form| form.template);
            args.iter().fold(mix(template.raw().into(), negated.into()), |hash, arg| {
                mix(hash, shape(arg).raw().into())
            })
        }
        Literal::Bound { sum, at_least, cut, .. } => hash_of((sum.factor, at_least, cut.to_bits())),
        Literal::Less { .. } => 1,
        Literal::Equal { value, .. } => hash_of(value),
        Literal::Not => 2,
        Literal::Same { negated, .. } => 3 + u64::from(negated),
    };
    let labelled: SmallVec<[_; 8]> =
        literals.iter().map(|literal| (label(literal), literal.columns())).collect();
    let width = labelled.iter().flat_map(|(_, columns)| columns).max().map_or(0, |last| last + 1);
    let mut colours: SmallVec<[u64; 16]> = (0..width).map(|column| column.min(fixed) as u64 + 1).collect();
    let mut total = 0;
    // Colour refinement. Three rounds tell apart the blocks that a search meets.
    for _ in 0..3 {
        let mut next = colours.clone();
        total = 0u64;
        for (label, columns) in &labelled {
            let hash = columns.iter().fold(*label, |hash, &column| mix(hash, colours[column]));
            total = total.wrapping_add(mix(hash, 0));
            for (place, &column) in columns.iter().enumerate().filter(|&(_, &column)| column >= fixed) {
                next[column] = next[column].wrapping_add(mix(hash, place as u64 + 1));
            }
        }
        colours = next;
    }
    total
}
