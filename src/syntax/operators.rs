//! The operator table.

use std::sync::LazyLock;

use crate::term::{Symbol, Symbol as S, Term, Terms};

/// An operator's priority, and the highest priority that each of its operands may have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operator {
    pub priority: u16,
    pub left: u16,
    pub right: u16,
}

/// The ways in which one name is an operator.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roles {
    pub prefix: Option<Operator>,
    pub infix: Option<Operator>,
    pub postfix: Option<Operator>,
}

impl Roles {
    pub fn any(&self) -> bool {
        self.prefix.is_some() || self.infix.is_some() || self.postfix.is_some()
    }
}

/// The operators in force. The default is SWI-Prolog's table, and `:- op(…)` directives change it.
#[derive(Clone, Debug)]
pub struct Operators(Vec<Roles>);

#[rustfmt::skip]
const TABLE: &[(u16, &str, &[Symbol])] = &[
    (1200, "xfx", &[S::NECK, S::GRAMMAR, S::SSU]),
    (1200, "fx", &[S::NECK, S::QUERY]),
    (1150, "fx", &[
        S::DYNAMIC, S::DISCONTIGUOUS, S::INITIALIZATION, S::META_PREDICATE, S::MODULE_TRANSPARENT,
        S::MULTIFILE, S::PUBLIC, S::TABLE, S::THREAD_INITIALIZATION, S::THREAD_LOCAL, S::VOLATILE,
    ]),
    (1105, "xfy", &[S::BAR]),
    (1100, "xfy", &[S::SEMICOLON]),
    (1050, "xfy", &[S::ARROW, S::SOFT_ARROW]),
    (1000, "xfy", &[S::COMMA]),
    (900, "fy", &[S::NOT]),
    (800, "xfx", &[S::ASSIGN]),
    (700, "xfx", &[
        S::UNIFY, S::NOT_UNIFY, S::SAME, S::NOT_SAME, S::VARIANT, S::NOT_VARIANT, S::UNIV, S::IS, S::AS,
        S::EQUAL, S::NOT_EQUAL, S::LESS, S::GREATER, S::AT_MOST, S::AT_LEAST,
        S::BEFORE, S::AFTER, S::NOT_AFTER, S::NOT_BEFORE, S::SELECT, S::PARTIAL_UNIFY,
    ]),
    (600, "xfy", &[S::COLON]),
    (500, "yfx", &[S::PLUS, S::MINUS, S::BIT_AND, S::BIT_OR]),
    (400, "yfx", &[
        S::TIMES, S::SLASH, S::INT_DIVIDE, S::MOD, S::REM, S::DIV, S::RDIV, S::XOR,
        S::SHIFT_LEFT, S::SHIFT_RIGHT,
    ]),
    (200, "xfx", &[S::POWER]),
    (200, "xfy", &[S::CARET]),
    (200, "fy", &[S::PLUS, S::MINUS, S::BIT_NOT]),
    (1, "fx", &[S::DOLLAR]),
];

/// The printer uses only these, so that its output needs no declarations to read back.
pub(super) static STANDARD: LazyLock<Operators> = LazyLock::new(|| {
    let mut operators = Operators(vec![]);
    for &(priority, kind, names) in TABLE {
        names.iter().for_each(|&name| operators.define(priority, kind, name));
    }
    operators
});

impl Default for Operators {
    fn default() -> Self {
        STANDARD.clone()
    }
}

impl Operators {
    #[inline]
    pub(super) fn roles(&self, name: Symbol) -> &Roles {
        const NONE: Roles = Roles { prefix: None, infix: None, postfix: None };
        self.0.get(name.index()).unwrap_or(&NONE)
    }

    /// Defines an operator of a kind such as `xfy`. Priority zero removes it.
    pub(crate) fn define(&mut self, priority: u16, kind: &str, name: Symbol) {
        if self.0.len() <= name.index() {
            self.0.resize(name.index() + 1, Roles::default());
        }
        let roles = &mut self.0[name.index()];
        let role = match (kind.starts_with('f'), kind.ends_with('f')) {
            (true, _) => &mut roles.prefix,
            (_, true) => &mut roles.postfix,
            _ => &mut roles.infix,
        };
        *role = (priority > 0).then(|| Operator {
            priority,
            left: priority - u16::from(kind.starts_with('x')),
            right: priority - u16::from(kind.ends_with('x')),
        });
    }

    /// Obeys `op(priority, kind, names)`.
    pub(super) fn declare(
        &mut self,
        terms: &Terms,
        [priority, kind, names]: [Term; 3],
    ) -> Result<(), &'static str> {
        let priority = terms.as_int(priority).filter(|priority| (0..=1200).contains(priority));
        let priority = priority.ok_or("an operator's priority is an integer from 0 to 1200")?;
        let kind = kind.as_atom().map(|kind| terms.name(kind));
        let kind = kind.filter(|kind| ["xfx", "xfy", "yfx", "fy", "fx", "xf", "yf"].contains(kind));
        let kind = kind.ok_or("an operator's kind is xfx, xfy, yfx, fy, fx, xf or yf")?;
        for name in terms.as_list(names).unwrap_or(vec![names]) {
            let name = match terms.parts(name) {
                Some((S::COLON, &[_module, name])) => name,
                _ => name,
            };
            let name = name.as_atom().filter(|&name| name != S::COMMA);
            self.define(priority as u16, kind, name.ok_or("an operator's name is an atom other than ','")?);
        }
        Ok(())
    }
}
