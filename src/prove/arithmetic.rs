//! Evaluating arithmetic, with SWI-Prolog's default flags and 64-bit integers.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use super::bindings::{Bindings, Cell};
use super::builtins::Raise;
use crate::term::Number::{Float, Int};
use crate::term::{Functor, Number, Symbol, Term, Terms, View};

const OVERFLOW: Raise = Raise::Evaluation("int_overflow");
const ZERO_DIVISOR: Raise = Raise::Evaluation("zero_divisor");

enum Work {
    Evaluate(Cell),
    Apply(Functor, Cell),
}

#[inline]
pub(super) fn evaluate(
    bindings: &mut Bindings,
    terms: &mut Terms,
    expression: Cell,
) -> Result<Number, Raise> {
    if let Some(number) = terms.as_number(expression.term) {
        return Ok(number);
    }
    let mut work: SmallVec<[Work; 8]> = smallvec![Work::Evaluate(expression)];
    let mut values: SmallVec<[Number; 8]> = smallvec![];
    while let Some(next) = work.pop() {
        match next {
            Work::Evaluate(cell) => {
                let cell = bindings.deref(cell);
                match (terms.view(cell.term), terms.functor(cell.term)) {
                    (View::Number(number), _) => values.push(number),
                    (View::Compound(Symbol::CONS, &[only, Term::NIL]), _)
                        if terms.as_number(only).is_some() =>
                    {
                        work.push(Work::Evaluate(Cell::of(only)))
                    }
                    (_, Some(functor)) if functor.arity <= 2 && work.len() < 1 << 24 => {
                        bindings.meter.charge(1)?;
                        work.push(Work::Apply(functor, cell));
                        work.extend(
                            terms.args(cell.term).iter().rev().map(|&arg| Work::Evaluate(cell.part(arg))),
                        );
                    }
                    _ => return Err(Raise::expected("evaluable", bindings.resolve(terms, cell)?)),
                }
            }
            Work::Apply(Functor { name, arity }, cell) => {
                let first = values.len() - arity;
                let result = match apply(terms.name(name), &values[first..])? {
                    None => return Err(Raise::Type("evaluable", bindings.resolve(terms, cell)?)),
                    Some(Float(value)) if value.is_nan() && arity > 0 => {
                        return Err(Raise::Evaluation("undefined"));
                    }
                    Some(Float(value))
                        if value.is_infinite()
                            && arity > 0
                            && values[first..].iter().all(|v| v.to_f64().is_finite()) =>
                    {
                        return Err(Raise::Evaluation("float_overflow"));
                    }
                    Some(result) => result,
                };
                values.truncate(first);
                values.push(result);
            }
        }
    }
    Ok(values[0])
}

/// The value of a function, or `None` if it has none for arguments of these types.
fn apply(name: &str, args: &[Number]) -> Result<Option<Number>, Raise> {
    match *args {
        [] => Ok(constant(name).map(Float)),
        [x] => unary(name, x),
        [Int(a), Int(b)] => match on_integers(name, a, b)? {
            Some(value) => Ok(Some(Int(value))),
            None => binary(name, Int(a), Int(b)),
        },
        [a, b] => binary(name, a, b),
        _ => Ok(None),
    }
}

fn constant(name: &str) -> Option<f64> {
    Some(match name {
        "pi" => std::f64::consts::PI,
        "e" => std::f64::consts::E,
        "inf" | "infinite" => f64::INFINITY,
        "nan" => f64::NAN,
        "epsilon" => f64::EPSILON,
        _ => return None,
    })
}

fn unary(name: &str, x: Number) -> Result<Option<Number>, Raise> {
    let whole =
        |value: f64| if value.abs() < i64::MAX as f64 { Ok(Int(value as i64)) } else { Err(OVERFLOW) };
    let real = x.to_f64();
    Ok(Some(match (name, x) {
        ("+", _) | ("integer" | "round" | "truncate" | "floor" | "ceiling", Int(_)) => x,
        ("-", Int(x)) => Int(x.checked_neg().ok_or(OVERFLOW)?),
        ("abs", Int(x)) => Int(x.checked_abs().ok_or(OVERFLOW)?),
        ("succ", Int(x)) => Int(x.checked_add(1).ok_or(OVERFLOW)?),
        ("sign", Int(x)) => Int(x.signum()),
        ("\\", Int(x)) => Int(!x),
        ("integer" | "round", _) => whole(real.round())?,
        ("truncate", _) => whole(real.trunc())?,
        ("floor", _) => whole(real.floor())?,
        ("ceiling", _) => whole(real.ceil())?,
        _ => Float(match name {
            "-" => -real,
            "abs" => real.abs(),
            "sign" if real == 0.0 => real,
            "sign" => real.signum(),
            "float" => real,
            "float_integer_part" => real.trunc(),
            "float_fractional_part" => real.fract(),
            "sqrt" => real.sqrt(),
            "exp" => real.exp(),
            "log" => real.ln(),
            "log2" => real.log2(),
            "log10" => real.log10(),
            "sin" => real.sin(),
            "cos" => real.cos(),
            "tan" => real.tan(),
            "asin" => real.asin(),
            "acos" => real.acos(),
            "atan" => real.atan(),
            "tanh" => real.tanh(),
            _ => return Ok(None),
        }),
    }))
}

/// The functions that give an integer for these two integers.
fn on_integers(name: &str, a: i64, b: i64) -> Result<Option<i64>, Raise> {
    let (a, b) = (i128::from(a), i128::from(b));
    let floor_mod = || (a % b + b) % b;
    let shift = |by: i128| if by >= 0 { a << by.min(64) } else { a >> (-by).min(64) };
    let exact = match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" | "//" | "mod" | "rem" | "div" if b == 0 => return Err(ZERO_DIVISOR),
        "/" if a % b != 0 => return Ok(None),
        "/" | "//" => a / b,
        "mod" => floor_mod(),
        "rem" => a % b,
        "div" => (a - floor_mod()) / b,
        "gcd" => std::iter::successors(Some((a, b)), |&(a, b)| (b != 0).then(|| (b, a % b)))
            .last()
            .map_or(0, |last| last.0.abs()),
        "**" | "^" if a.abs() == 1 => a.pow(b.rem_euclid(2) as u32),
        "**" if b < 0 => return Ok(None),
        "^" if b < 0 => return Err(Raise::Evaluation("undefined")),
        "**" | "^" => a.checked_pow(b.min(128) as u32).ok_or(OVERFLOW)?,
        "<<" => shift(b),
        ">>" => shift(-b),
        "/\\" => a & b,
        "\\/" => a | b,
        "xor" => a ^ b,
        _ => return Ok(None),
    };
    exact.try_into().map(Some).map_err(|_| OVERFLOW)
}

fn binary(name: &str, left: Number, right: Number) -> Result<Option<Number>, Raise> {
    let (a, b) = (left.to_f64(), right.to_f64());
    let extreme = |wanted| match left.compare(right) {
        Some(Ordering::Equal) if matches!(left, Float(_)) => left,
        order if order == Some(wanted) => left,
        _ => right,
    };
    Ok(Some(Float(match name {
        "max" => return Ok(Some(extreme(Ordering::Greater))),
        "min" => return Ok(Some(extreme(Ordering::Less))),
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" if b == 0.0 => return Err(ZERO_DIVISOR),
        "/" => a / b,
        "**" | "^" => a.powf(b),
        "atan2" | "atan" => a.atan2(b),
        "log" => b.ln() / a.ln(),
        "copysign" => a.copysign(b),
        _ => return Ok(None),
    })))
}
