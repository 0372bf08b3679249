//! Polynomial interpretations over the natural numbers (Lankford).
//!
//! A symbol means `c + a₁x₁ + … + aₙxₙ + m·x₁⋯xₙ`, where the last term is `m·x²` for a unary symbol. The
//! search compares values at a few points, and what it finds is then proved by comparing coefficients.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::Unknown;
use crate::collections::{IndexMap, IndexSet};
use crate::rewrite::flat::{Constraints, Context, Decrease, Node, Pair, Search};

/// Removes the rules that decrease strictly in a monotone interpretation in which none increases.
///
/// At least one of `strict`, which must not be empty, goes.
pub fn remove_rules(cx: &Context, strict: &mut Vec<Pair>, weak: &mut Vec<Pair>) -> Search<Vec<String>> {
    let heading = "No rule increases in this interpretation over the natural numbers:";
    Interpretation::new(strict, weak, false).remove(cx, strict, weak, heading)
}

/// Removes dependency pairs likewise. Here an interpretation may ignore arguments, and the rules stay.
pub fn remove_pairs(cx: &Context, pairs: &mut Vec<Pair>, rules: &[Pair]) -> Search<Vec<String>> {
    let heading = "No pair of the cycle, and no rule that it can use, increases in this interpretation:";
    Interpretation::new(pairs, rules, true).remove(cx, pairs, &mut rules.to_vec(), heading)
}

/// A side of a rule, with each symbol's head replaced by the number of its first coefficient.
type Side = Vec<Node>;

struct Interpretation {
    /// The first coefficient of each symbol, which is marked if it is the root of a dependency pair.
    symbols: IndexMap<(u32, bool), usize>,
    constraints: Constraints,
    rules: Vec<(Side, Side, usize)>,
    of_pairs: bool,
}

impl Interpretation {
    fn new(targets: &[Pair], others: &[Pair], of_pairs: bool) -> Self {
        let (symbols, constraints, rules) = Default::default();
        let mut this = Self { symbols, constraints, rules, of_pairs };
        for (index, rule) in targets.iter().chain(others).enumerate() {
            let (marked, mut scope) = (of_pairs && index < targets.len(), IndexSet::default());
            let [lhs, rhs] = [&rule.lhs, &rule.rhs].map(|side| this.side(side, marked, &mut scope));
            this.rules.push((lhs, rhs, rule.variables));
            this.constraints.scopes.push(scope.into_iter().collect());
        }
        this
    }

    fn side(&mut self, tree: &[Node], marked: bool, scope: &mut IndexSet<usize>) -> Side {
        let mut side = tree.to_vec();
        for (position, node) in side.iter_mut().enumerate().filter(|(_, node)| !node.is_var()) {
            let (domains, arity) = (&mut self.constraints.domains, node.arity as usize);
            let first = *self.symbols.entry((node.head, marked && position == 0)).or_insert_with(|| {
                let first = domains.len();
                domains.push(0..=3);
                domains.extend((0..arity).map(|_| if self.of_pairs { 0..=2 } else { 1..=3 }));
                domains.push(0..=1);
                first
            });
            scope.extend(first..first + arity + 1 + usize::from(matches!(arity, 1 | 2)));
            node.head = first as u32;
        }
        side
    }

    fn remove(
        &self,
        cx: &Context,
        targets: &mut Vec<Pair>,
        others: &mut Vec<Pair>,
        heading: &str,
    ) -> Search<Vec<String>> {
        for moves in (20..).step_by(10) {
            let estimate = |rule, values: &[u8]| self.estimate(cx, rule, values);
            let Some(values) = self.constraints.solve_decrease(cx, moves, targets.len(), estimate)? else {
                continue;
            };
            let prove =
                || (0..self.rules.len()).map(|rule| self.compare(cx, rule, &values).map(Some)).collect();
            let Some(decreases): Option<Vec<_>> = cx.attempt(20, prove) else { continue };
            if decreases.contains(&Decrease::Unknown)
                || !decreases[..targets.len()].contains(&Decrease::Strict)
            {
                continue;
            }
            let mut strict = decreases.into_iter().map(|decrease| decrease == Decrease::Strict);
            let mut removed = Vec::from_iter(targets.extract_if(.., |_| strict.next() == Some(true)));
            removed.extend(others.extract_if(.., |_| !self.of_pairs && strict.next() == Some(true)));
            let ending = vec!["These decrease, and so are set aside:".into()];
            return Ok(Some(
                [vec![heading.into()], self.describe(cx, &values), ending, cx.list(&removed)].concat(),
            ));
        }
        Ok(None)
    }

    /// Compares a rule's sides where all variables are zero, where each alone is large, and where all are.
    fn estimate(&self, cx: &Context, rule: usize, values: &[u8]) -> Result<Decrease, Unknown> {
        let (lhs, rhs, variables) = &self.rules[rule];
        let mut decrease = Decrease::Weak;
        for point in 0..=variables + usize::from(*variables > 1) {
            cx.spend(2 + 2 * (lhs.len() + rhs.len()))?;
            let variable = |x| if point == x + 1 || point > *variables { 1000.0 } else { 0.0 };
            let (left, right): (f64, f64) =
                (evaluate(cx, lhs, values, variable)?, evaluate(cx, rhs, values, variable)?);
            if left < right || !left.is_finite() {
                return Ok(Decrease::Unknown);
            } else if point == 0 && left > right {
                decrease = Decrease::Strict;
            }
        }
        Ok(decrease)
    }

    fn compare(&self, cx: &Context, rule: usize, values: &[u8]) -> Result<Decrease, Unknown> {
        let (lhs, rhs, _) = &self.rules[rule];
        let variable = |x| Polynomial([(vec![x], 1)].into());
        let (left, right) = (evaluate(cx, lhs, values, variable)?, evaluate(cx, rhs, values, variable)?);
        Ok(if right.0.iter().any(|(monomial, &coefficient)| left.coefficient(monomial) < coefficient) {
            Decrease::Unknown
        } else if left.coefficient(&[]) > right.coefficient(&[]) {
            Decrease::Strict
        } else {
            Decrease::Weak
        })
    }

    fn describe(&self, cx: &Context, values: &[u8]) -> Vec<String> {
        let line = |(&(head, marked), &first): (&(u32, bool), &usize)| {
            let arity = cx.arity(head as usize);
            let mut monomials = Vec::from_iter((0..arity).map(|x| cx.show(&[Node::var(x)])));
            monomials.push(if arity == 1 { "A*A".into() } else { monomials.join("*") });
            let used = monomials.iter().zip(&values[first + 1..]).filter(|term| *term.1 > 0);
            let mut terms =
                Vec::from_iter(used.map(|(x, &a)| if a == 1 { x.clone() } else { format!("{a}*{x}") }));
            terms.extend((values[first] > 0 || terms.is_empty()).then(|| values[first].to_string()));
            let place = if marked { " at the root of a pair" } else { "" };
            format!("    [{}]{place} = {}", cx.show_call(head as usize), terms.join(" + "))
        };
        self.symbols.iter().map(line).collect()
    }
}

/// Numbers or polynomials.
trait Semiring: Sized {
    fn constant(value: u8) -> Self;
    /// Adds `left * right`.
    fn add_product(&mut self, cx: &Context, left: &Self, right: &Self) -> Result<(), Unknown>;
}

#[inline]
fn evaluate<T: Semiring>(
    cx: &Context,
    side: &[Node],
    values: &[u8],
    variable: impl Fn(usize) -> T,
) -> Result<T, Unknown> {
    let mut stack: SmallVec<[T; 16]> = SmallVec::new();
    for node in side.iter().rev() {
        if let Some(number) = node.as_var() {
            stack.push(variable(number));
            continue;
        }
        let (coefficients, arity) = (&values[node.head as usize..], node.arity as usize);
        let args = &stack[stack.len() - arity..];
        let mut sum = T::constant(coefficients[0]);
        for (arg, &coefficient) in args.iter().rev().zip(&coefficients[1..]) {
            sum.add_product(cx, &T::constant(coefficient), arg)?;
        }
        if coefficients[arity + 1] > 0 {
            sum.add_product(cx, &args[0], &args[arity - 1])?;
        }
        stack.truncate(stack.len() - arity);
        stack.push(sum);
    }
    Ok(stack.remove(0))
}

impl Semiring for f64 {
    #[inline]
    fn constant(value: u8) -> Self {
        value.into()
    }

    #[inline]
    fn add_product(&mut self, _: &Context, left: &Self, right: &Self) -> Result<(), Unknown> {
        *self += left * right;
        Ok(())
    }
}

/// The coefficient of each monomial, which is a sorted list of variables.
struct Polynomial(BTreeMap<Vec<usize>, u128>);

impl Polynomial {
    fn coefficient(&self, monomial: &[usize]) -> u128 {
        self.0.get(monomial).copied().unwrap_or(0)
    }
}

impl Semiring for Polynomial {
    fn constant(value: u8) -> Self {
        Self((value > 0).then(|| (vec![], value.into())).into_iter().collect())
    }

    fn add_product(&mut self, cx: &Context, left: &Self, right: &Self) -> Result<(), Unknown> {
        for (xs, a) in &left.0 {
            for (ys, b) in &right.0 {
                cx.spend(30 + xs.len() + ys.len())?;
                let mut monomial = [&xs[..], ys].concat();
                monomial.sort_unstable();
                let sum = self.0.entry(monomial).or_default();
                let total = a.checked_mul(*b).and_then(|product| product.checked_add(*sum));
                *sum = total.ok_or(Unknown::TooLarge("a coefficient is over 2¹²⁸"))?;
            }
        }
        Ok(())
    }
}
