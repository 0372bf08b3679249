//! The values of numbers and quoted text.

use std::str::Chars;

use super::error::Fault;
use crate::term::Number;

pub(super) const UNCLOSED_QUOTE: &str =
    "this quote is not closed on its line; to put a quote in a name, write 'O''Brien'";

/// The value of an integer written in `radix`, perhaps with `_` between digit groups.
pub(super) fn integer(digits: &str, radix: u32, negative: bool) -> Result<Number, &'static str> {
    let mut value = 0i64;
    for digit in digits.chars().filter(|&c| c != '_') {
        let digit = i64::from(digit.to_digit(radix).ok_or("this number has a digit outside its base")?);
        let next = value
            .checked_mul(radix.into())
            .and_then(|v| v.checked_add(if negative { -digit } else { digit }));
        value = next.ok_or("this integer does not fit in 64 bits; quote it if it is a name")?;
    }
    Ok(Number::Int(value))
}

pub(super) fn float(text: &str, negative: bool) -> Result<Number, &'static str> {
    let value = match text {
        _ if text.ends_with("Inf") => Some(f64::INFINITY),
        _ if text.ends_with("NaN") => Some(f64::NAN),
        _ => text.parse().ok().filter(|value: &f64| value.is_finite()),
    };
    let value = value.ok_or("this number is too large for a float")?;
    Ok(Number::Float(if negative { -value } else { value }))
}

/// Reads what follows a backslash. A line continuation stands for no character.
pub(super) fn escape(chars: &mut Chars) -> Result<Option<char>, &'static str> {
    const UNKNOWN: &str = "unknown escape; write `\\\\` for a backslash";
    let text = chars.as_str();
    let mut code = |text: &'_ str, skip: usize, radix, length: Option<usize>| {
        let digits =
            text[skip..].chars().take(length.unwrap_or(usize::MAX)).take_while(|c| c.is_digit(radix));
        let end = skip + digits.count();
        let closed = length.is_none() && text[end..].starts_with('\\');
        chars.nth(end + usize::from(closed) - 1);
        let value = u32::from_str_radix(&text[skip..end], radix).ok().and_then(char::from_u32);
        value
            .filter(|_| length.is_none_or(|length| end == skip + length))
            .map(Some)
            .ok_or("no such character code")
    };
    let simple = match text.chars().next().ok_or(UNKNOWN)? {
        '0'..='7' => return code(text, 0, 8, None),
        'x' => return code(text, 1, 16, None),
        'u' => return code(text, 1, 16, Some(4)),
        'U' => return code(text, 1, 16, Some(8)),
        'c' | '\n' | '\r' => {
            *chars = text[1..].trim_start().chars();
            return Ok(None);
        }
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        's' => ' ',
        't' => '\t',
        'v' => '\x0b',
        c @ ('\\' | '\'' | '"' | '`') => c,
        _ => return Err(UNKNOWN),
    };
    chars.next();
    Ok(Some(simple))
}

/// Reads the text quoted at `source[start]` into `out`. Returns where it ends, even after a fault.
pub(super) fn quoted(source: &str, start: usize, out: &mut String) -> (usize, Result<(), Fault>) {
    let mut chars = source[start..].chars();
    let quote = chars.next();
    let mut result = Ok(());
    out.clear();
    loop {
        let at = source.len() - chars.as_str().len();
        match chars.next() {
            None => {
                let line_end = source[start..].find('\n').map_or(at, |length| start + length);
                return (line_end, Err(Fault::new(start, UNCLOSED_QUOTE)));
            }
            Some('\r') if chars.as_str().starts_with('\n') => {}
            c if c == quote && chars.clone().next() == quote => out.extend(chars.next()),
            c if c == quote => return (at + 1, result),
            Some('\\') => match escape(&mut chars) {
                Ok(c) => out.extend(c),
                Err(message) => result = result.and(Err(Fault::new(at, message))),
            },
            Some(c) => out.push(c),
        }
    }
}
