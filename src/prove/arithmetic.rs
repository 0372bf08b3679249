//! Arithmetic, with SWI-Prolog's default flags and 64-bit integers.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use super::error::Raise;
use super::heap::{Cell, Heap, check_size};
use crate::term::Number::{Float, Int};
use crate::term::{Functor, Number, Symbol, Terms, View};

const OVERFLOW: Raise = Raise::Evaluation("int_overflow");
const ZERO_DIVISOR: Raise = Raise::Evaluation("zero_divisor");
const UNDEFINED: Raise = Raise::Evaluation("undefined");

#[derive(Clone, Copy, Debug)]
pub enum Function {
    Constant(Number),
    Unary(Unary),
    Binary(Binary),
}

#[derive(Clone, Copy, Debug)]
pub enum Unary {
    /// What it does to an integer, unless that overflows, and to a float.
    Mixed(fn(i64) -> Option<i64>, fn(f64) -> f64),
    Integral(fn(i64) -> Option<i64>),
    Rounding(fn(f64) -> f64),
    Real(fn(f64) -> f64),
    Logarithm(fn(f64) -> f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    FloorQuotient,
    Modulo,
    Remainder,
    Min,
    Max,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Gcd,
    Power,
    Atan2,
    Log,
    CopySign,
}

impl Function {
    pub fn of(terms: &Terms, Functor { name, arity }: Functor) -> Option<Self> {
        match arity {
            0 => constant(terms.name(name)).map(Self::Constant),
            1 => Unary::named(terms.name(name)).map(Self::Unary),
            2 => Binary::named(terms.name(name)).map(Self::Binary),
            _ => None,
        }
    }
}

fn constant(name: &str) -> Option<Number> {
    Some(match name {
        "pi" => Float(std::f64::consts::PI),
        "e" => Float(std::f64::consts::E),
        "inf" | "infinite" => Float(f64::INFINITY),
        "nan" => Float(f64::NAN),
        "epsilon" => Float(f64::EPSILON),
        "max_integer" => Int(i64::MAX),
        "min_integer" => Int(i64::MIN),
        _ => return None,
    })
}

/// A float result, unless it is undefined, or infinite when its arguments were not.
#[inline]
fn checked(value: f64, a: f64, b: f64) -> Result<Number, Raise> {
    if value.is_nan() && !a.is_nan() && !b.is_nan() {
        Err(UNDEFINED)
    } else if value.is_infinite() && a.is_finite() && b.is_finite() {
        Err(Raise::Evaluation("float_overflow"))
    } else {
        Ok(Float(value))
    }
}

impl Unary {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "-" => Self::Mixed(i64::checked_neg, |x| -x),
            "+" => Self::Mixed(Some, |x| x),
            "abs" => Self::Mixed(i64::checked_abs, f64::abs),
            "sign" => Self::Mixed(|x| Some(x.signum()), |x| if x == 0.0 { x } else { x.signum() }),
            "float_integer_part" => Self::Mixed(Some, f64::trunc),
            "float_fractional_part" => Self::Mixed(|_| Some(0), f64::fract),
            "succ" => Self::Integral(|x| x.checked_add(1)),
            "\\" => Self::Integral(|x| Some(!x)),
            "msb" => Self::Integral(|x| x.checked_ilog2().map(i64::from)),
            "integer" | "round" => Self::Rounding(f64::round),
            "truncate" => Self::Rounding(f64::trunc),
            "floor" => Self::Rounding(f64::floor),
            "ceiling" => Self::Rounding(f64::ceil),
            "log" => Self::Logarithm(f64::ln),
            "log2" => Self::Logarithm(f64::log2),
            "log10" => Self::Logarithm(f64::log10),
            _ => Self::Real(match name {
                "float" => |x| x,
                "sqrt" => f64::sqrt,
                "exp" => f64::exp,
                "sin" => f64::sin,
                "cos" => f64::cos,
                "tan" => f64::tan,
                "asin" => f64::asin,
                "acos" => f64::acos,
                "atan" => f64::atan,
                "sinh" => f64::sinh,
                "cosh" => f64::cosh,
                "tanh" => f64::tanh,
                _ => return None,
            }),
        })
    }

    /// The value for an integer, if it is an integer.
    #[inline]
    pub fn on_integer(self, x: i64) -> Option<i64> {
        match self {
            Self::Mixed(function, _) | Self::Integral(function) => function(x),
            Self::Rounding(_) => Some(x),
            Self::Real(_) | Self::Logarithm(_) => None,
        }
    }

    pub fn apply(self, number: Number) -> Result<Number, Raise> {
        let real = number.to_f64();
        match (self, number) {
            (Self::Mixed(..) | Self::Integral(_) | Self::Rounding(_), Int(x)) => {
                self.on_integer(x).map(Int).ok_or(OVERFLOW)
            }
            (Self::Integral(_), _) => Err(Raise::Operand("integer", number)),
            (Self::Rounding(_), _) if !real.is_finite() => Err(UNDEFINED),
            (Self::Rounding(round), _) if real.abs() < i64::MAX as f64 => Ok(Int(round(real) as i64)),
            (Self::Rounding(_), _) => Err(OVERFLOW),
            (Self::Logarithm(_), _) if real <= 0.0 => Err(UNDEFINED),
            (Self::Mixed(_, function) | Self::Real(function) | Self::Logarithm(function), _) => {
                checked(function(real), real, real)
            }
        }
    }
}

impl Binary {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "//" => Self::Quotient,
            "div" => Self::FloorQuotient,
            "mod" => Self::Modulo,
            "rem" => Self::Remainder,
            "min" => Self::Min,
            "max" => Self::Max,
            "/\\" => Self::And,
            "\\/" => Self::Or,
            "xor" => Self::Xor,
            "<<" => Self::ShiftLeft,
            ">>" => Self::ShiftRight,
            "gcd" => Self::Gcd,
            "**" | "^" => Self::Power,
            "atan2" | "atan" => Self::Atan2,
            "log" => Self::Log,
            "copysign" => Self::CopySign,
            _ => return None,
        })
    }

    /// The value for two integers, if it is an integer.
    #[inline(always)]
    pub fn on_integers(self, a: i64, b: i64) -> Option<i64> {
        let rounds_up = |remainder: i64| remainder != 0 && (remainder ^ b) < 0;
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).filter(|quotient| quotient * b == a),
            Self::Quotient => a.checked_div(b),
            Self::FloorQuotient => a.checked_div(b).map(|quotient| quotient - i64::from(rounds_up(a % b))),
            Self::Modulo => (b != 0).then(|| a.wrapping_rem(b)).map(|r| if rounds_up(r) { r + b } else { r }),
            Self::Remainder => (b != 0).then(|| a.wrapping_rem(b)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::ShiftLeft => shift(a, b),
            Self::ShiftRight => shift(a, b.saturating_neg()),
            Self::Gcd => gcd(a, b),
            Self::Power => power(a, b),
            Self::Atan2 | Self::Log | Self::CopySign => None,
        }
    }

    /// The value, in the common cases that raise no error.
    #[inline(always)]
    pub fn quickly(self, left: Number, right: Number) -> Option<Number> {
        if let (Int(a), Int(b)) = (left, right) {
            return self.on_integers(a, b).map(Int);
        }
        let (a, b) = (left.to_f64(), right.to_f64());
        let value = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            _ => return None,
        };
        value.is_finite().then_some(Float(value))
    }

    pub fn apply(self, left: Number, right: Number) -> Result<Number, Raise> {
        if let (Int(a), Int(b)) = (left, right) {
            match (self.on_integers(a, b), self) {
                (Some(value), _) => return Ok(Int(value)),
                (_, Self::Divide | Self::Quotient | Self::FloorQuotient | Self::Modulo | Self::Remainder)
                    if b == 0 =>
                {
                    return Err(ZERO_DIVISOR);
                }
                (_, Self::Divide) if b != -1 => {}
                (_, Self::Power) if b < 0 && a == 0 => return Err(ZERO_DIVISOR),
                (_, Self::Power) if b < 0 => {}
                (_, Self::Atan2 | Self::Log | Self::CopySign) => {}
                _ => return Err(OVERFLOW),
            }
        }
        let (a, b) = (left.to_f64(), right.to_f64());
        let extreme = |wanted| match left.compare(right) {
            Some(Ordering::Equal) if matches!(left, Float(_)) => left,
            order if order == Some(wanted) => left,
            _ => right,
        };
        let value = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide if b == 0.0 && a != 0.0 => return Err(ZERO_DIVISOR),
            Self::Divide => a / b,
            Self::Max => return Ok(extreme(Ordering::Greater)),
            Self::Min => return Ok(extreme(Ordering::Less)),
            Self::Power if a == 0.0 && b < 0.0 => return Err(ZERO_DIVISOR),
            Self::Power => a.powf(b),
            Self::Atan2 => a.atan2(b),
            Self::Log => b.ln() / a.ln(),
            Self::CopySign => a.copysign(b),
            _ => return Err(Raise::Operand("integer", if let Float(_) = left { left } else { right })),
        };
        checked(value, a, b)
    }
}

fn shift(value: i64, by: i64) -> Option<i64> {
    if by < 0 {
        Some(value >> by.unsigned_abs().min(63))
    } else {
        (i128::from(value) << by.min(64)).try_into().ok()
    }
}

fn gcd(a: i64, b: i64) -> Option<i64> {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.try_into().ok()
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    let exponent = if base.unsigned_abs() == 1 { exponent & 1 } else { exponent.min(64) };
    base.checked_pow(exponent.try_into().ok()?)
}

/// The value of an expression that is only known at run time.
#[inline(always)]
pub fn evaluate(heap: &Heap, terms: &Terms, expression: Cell) -> Result<Number, Raise> {
    let expression = heap.deref(expression);
    expression.as_number(terms).map_or_else(|| evaluate_compound(heap, terms, expression), Ok)
}

enum Work {
    Evaluate(Cell),
    Apply(Function),
}

fn evaluate_compound(heap: &Heap, terms: &Terms, expression: Cell) -> Result<Number, Raise> {
    let mut work: SmallVec<[Work; 8]> = smallvec![Work::Evaluate(expression)];
    let mut values: SmallVec<[Number; 8]> = smallvec![];
    while let Some(next) = work.pop() {
        let mut operand = || values.pop().unwrap_or(Int(0));
        let value = match next {
            Work::Apply(Function::Constant(value)) => value,
            Work::Apply(Function::Unary(function)) => function.apply(operand())?,
            Work::Apply(Function::Binary(function)) => {
                let right = operand();
                function.apply(operand(), right)?
            }
            Work::Evaluate(cell) => match (cell.as_number(terms), heap.functor(terms, cell)) {
                (Some(number), _) => number,
                (_, Some(functor)) if !matches!(functor.name, Symbol::CONS | Symbol::NIL) => {
                    heap.meter.charge(1)?;
                    check_size(8 * work.len())?;
                    work.push(Work::Apply(Function::of(terms, functor).ok_or(Raise::Evaluable(functor))?));
                    heap.args(terms, cell).rev().for_each(|arg| work.push(Work::Evaluate(arg)));
                    continue;
                }
                _ => Int(character(heap, terms, cell)?),
            },
        };
        values.push(value);
    }
    Ok(values[0])
}

/// The code in a list or string of one character, such as `"a"`.
fn character(heap: &Heap, terms: &Terms, cell: Cell) -> Result<i64, Raise> {
    let code = |text: &str| text.parse::<char>().ok().map(|c| c as i64);
    if let Some((first, rest)) = heap.uncons(terms, cell) {
        let code = first.as_int().or_else(|| code(terms.name(first.as_atom()?)));
        let code = code.ok_or(Raise::expected("character", first))?;
        return if rest == Cell::NIL { Ok(code) } else { Err(Raise::Type("[]", cell)) };
    }
    match cell.is_atomic().then(|| terms.view(cell.term())) {
        Some(View::String(text)) => code(text).ok_or(Raise::Type("character", cell)),
        _ => Err(Raise::expected("evaluable", cell)),
    }
}
