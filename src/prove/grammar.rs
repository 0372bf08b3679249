//! Translating grammar rules into clauses.

use crate::term::{Functor, Symbol, Term, Terms, Unfolded, View};

/// The clause for `head --> body`. An error is the cause in words.
pub(super) fn clause(terms: &mut Terms, rule: Term) -> Result<Term, &'static str> {
    let (&[head, body], first) = (terms.args(rule), terms.variable_bound(rule)) else { return Ok(rule) };
    let [start, end, middle] = [first, first + 1, first + 2].map(Term::var);
    let (head, body) = match terms.parts(head) {
        Some((Symbol::COMMA, &[head, pushback])) => {
            let parts =
                [goal(terms, body, start, middle, first + 3)?, terminals(terms, pushback, end, middle)?];
            (head, terms.conjunction(&parts))
        }
        _ => (head, goal(terms, body, start, end, first + 3)?),
    };
    let head = extend(terms, head, start, end).ok_or("a grammar rule starts with a nonterminal's name")?;
    // Leading terminals move into the head, where they are indexed.
    let goals = terms.operands(Symbol::COMMA, body);
    let (head, body) = match terms.parts(goals[0]) {
        Some((Symbol::UNIFY, &[list, tokens])) if list == start && tokens.is_compound() => {
            let head = terms
                .map_variables(head, |_, number| if number == first { tokens } else { Term::var(number) });
            (head, terms.conjunction(&goals[1..]))
        }
        _ => (head, body),
    };
    Ok(terms.compound(Symbol::NECK, &[head, body]))
}

/// The goal that parses `body` from `start` to `end`. Its new variables are numbered from `fresh`.
pub(super) fn goal(
    terms: &mut Terms,
    body: Term,
    start: Term,
    end: Term,
    mut fresh: usize,
) -> Result<Term, &'static str> {
    terms.try_unfold((body, start, end), |terms, (body, start, end), parts| {
        let mut fresh = || {
            fresh += 1;
            Term::var(fresh - 1)
        };
        let goal = match terms.view(body) {
            View::Compound(name @ (Symbol::COMMA | Symbol::ARROW | Symbol::SOFT_ARROW), &[left, right]) => {
                let middle = fresh();
                parts.extend([(left, start, middle), (right, middle, end)]);
                return Ok(Unfolded::Node(name));
            }
            View::Compound(Symbol::SEMICOLON | Symbol::BAR, &[left, right]) => {
                parts.extend([(left, start, end), (right, start, end)]);
                return Ok(Unfolded::Node(Symbol::SEMICOLON));
            }
            View::Compound(Symbol::NOT, &[inner]) if start == end => {
                parts.push((inner, start, fresh()));
                return Ok(Unfolded::Node(Symbol::NOT));
            }
            View::Compound(Symbol::NOT, [_]) => {
                parts.extend([(body, start, start), (Term::NIL, start, end)]);
                return Ok(Unfolded::Node(Symbol::COMMA));
            }
            View::Compound(Symbol::CURLY, &[goal]) => then_same(terms, goal, start, end),
            View::Atom(Symbol::CUT) => then_same(terms, body, start, end),
            View::Atom(Symbol::NIL) | View::Compound(Symbol::CONS, _) | View::String(_) => {
                terminals(terms, body, start, end)?
            }
            View::Var(_) => {
                let phrase = terms.symbol("phrase");
                terms.compound(phrase, &[body, start, end])
            }
            _ => extend(terms, body, start, end).ok_or("a number is no nonterminal; put it in a list")?,
        };
        Ok(Unfolded::Leaf(goal))
    })
}

/// The predicate that a term `name//arity` names.
pub(super) fn as_indicator(terms: &Terms, term: Term) -> Option<Functor> {
    let (Symbol::INT_DIVIDE, &[name, arity]) = terms.parts(term)? else { return None };
    Some(Functor { name: name.as_atom()?, arity: usize::try_from(terms.as_int(arity)?).ok()? + 2 })
}

fn then_same(terms: &mut Terms, goal: Term, start: Term, end: Term) -> Term {
    let same = terms.compound(Symbol::UNIFY, &[end, start]);
    terms.conjunction(&[goal, same])
}

fn terminals(terms: &mut Terms, list: Term, start: Term, end: Term) -> Result<Term, &'static str> {
    let tokens = match terms.view(list) {
        View::String(text) => Vec::from_iter(text.chars()).into_iter().map(|c| terms.int(c as i64)).collect(),
        _ => terms.as_list(list).ok_or("the terminals of a grammar rule are a proper list or a string")?,
    };
    let tokens = terms.list(&tokens, end);
    Ok(terms.compound(Symbol::UNIFY, &[start, tokens]))
}

fn extend(terms: &mut Terms, nonterminal: Term, start: Term, end: Term) -> Option<Term> {
    let (name, args) = terms.parts(nonterminal)?;
    Some(terms.compound(name, &[args, &[start, end]].concat()))
}
