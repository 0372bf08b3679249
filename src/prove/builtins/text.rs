//! Atoms, strings, numbers and lists of characters as text.

use std::borrow::Cow;

use super::terms::view;
use super::{Native, Outcome, give, give_list, integer, items, natural};
use crate::prove::error::Raise;
use crate::prove::heap::{Cell, Heap};
use crate::term::{Number, Terms, View};

/// What text is turned into.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Atom,
    String,
    Codes,
    Chars,
    /// A number, or else an error.
    Number,
    NumberOrAtom,
}

pub const NATIVE: &[(&str, usize, Native)] = &[
    ("atom_codes", 2, |h, t, a| convert(h, t, a, Form::Atom, Form::Codes)),
    ("atom_chars", 2, |h, t, a| convert(h, t, a, Form::Atom, Form::Chars)),
    ("atom_string", 2, |h, t, a| convert(h, t, a, Form::Atom, Form::String)),
    ("number_codes", 2, |h, t, a| convert(h, t, a, Form::Number, Form::Codes)),
    ("number_chars", 2, |h, t, a| convert(h, t, a, Form::Number, Form::Chars)),
    ("name", 2, |h, t, a| convert(h, t, a, Form::NumberOrAtom, Form::Codes)),
    ("string_codes", 2, |h, t, a| convert(h, t, a, Form::String, Form::Codes)),
    ("string_chars", 2, |h, t, a| convert(h, t, a, Form::String, Form::Chars)),
    ("string_to_atom", 2, |h, t, a| convert(h, t, a, Form::String, Form::Atom)),
    ("text_to_string", 2, |h, t, a| {
        text(h, t, a[0]).and_then(|text| give_text(h, t, a[1], &text, Form::String))
    }),
    ("upcase_atom", 2, |h, t, a| map(h, t, a, Form::Atom, str::to_uppercase)),
    ("downcase_atom", 2, |h, t, a| map(h, t, a, Form::Atom, str::to_lowercase)),
    ("string_upper", 2, |h, t, a| map(h, t, a, Form::String, str::to_uppercase)),
    ("string_lower", 2, |h, t, a| map(h, t, a, Form::String, str::to_lowercase)),
    ("char_code", 2, char_code),
    ("atom_length", 2, length),
    ("string_length", 2, length),
    ("atom_number", 2, |h, t, a| read_number(h, t, a, Form::Atom)),
    ("number_string", 2, |h, t, a| read_number(h, t, &[a[1], a[0]], Form::String)),
    ("atomic_list_concat", 2, |h, t, a| join(h, t, a[0], "", a[1])),
    ("atomic_list_concat", 3, join_or_split),
    ("split_string", 4, split_string),
    ("$concat", 4, concat),
    ("$slice", 5, slice),
    ("$occurrences", 3, occurrences),
    ("char_type", 2, |h, t, a| char_type(h, t, a, false)),
    ("code_type", 2, |h, t, a| char_type(h, t, a, true)),
];

/// The text of an atomic term.
fn spelling<'a>(terms: &'a Terms, cell: Cell) -> Result<Cow<'a, str>, Raise> {
    if !cell.is_atomic() {
        return Err(Raise::expected("atomic", cell));
    }
    Ok(match (cell.as_number(terms), view(terms, cell)) {
        (Some(number), _) => number.to_string().into(),
        (_, Some(View::String(text))) => text.into(),
        _ => cell.as_atom().map_or("", |name| terms.name(name)).into(),
    })
}

fn character(terms: &Terms, cell: Cell) -> Result<char, Raise> {
    let character = match (cell.as_int(), cell.as_atom()) {
        (Some(code), _) => code.try_into().ok().and_then(char::from_u32),
        (_, name) => name.and_then(|name| terms.name(name).parse().ok()),
    };
    character.ok_or(Raise::expected("character", cell))
}

/// The text of an atomic term, or of a list of codes or characters.
fn text(heap: &Heap, terms: &Terms, cell: Cell) -> Result<String, Raise> {
    if cell.is_atomic() && cell != Cell::NIL {
        return Ok(spelling(terms, cell)?.into_owned());
    }
    items(heap, terms, cell)?.into_iter().map(|item| character(terms, item)).collect()
}

fn number(terms: &mut Terms, text: &str) -> Option<Cell> {
    if let Ok(value) = text.parse() {
        return Some(Cell::number(terms, Number::Int(value)));
    }
    let digits = text.strip_prefix('+').unwrap_or(text);
    let plausible = digits.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
        && !digits.ends_with(['.', ' ']);
    let term = plausible.then(|| terms.parse(digits).ok())??;
    terms.as_number(term).map(|_| Cell::of(terms, term))
}

fn make(heap: &mut Heap, terms: &mut Terms, text: &str, form: Form) -> Result<Cell, Raise> {
    heap.reserve(2 * text.len())?;
    heap.check_store(terms)?;
    Ok(match form {
        Form::Atom => Cell::constant(terms.atom(text)),
        Form::String => Cell::constant(terms.string(text)),
        Form::Codes => heap.list(text.chars().map(|c| Cell::count(c as usize))),
        Form::Chars => {
            heap.list(text.chars().map(|c| Cell::constant(terms.atom(c.encode_utf8(&mut [0; 4])))))
        }
        Form::Number => number(terms, text.trim_start()).ok_or(Raise::NoNumber)?,
        Form::NumberOrAtom => number(terms, text).unwrap_or_else(|| Cell::constant(terms.atom(text))),
    })
}

/// Binds an argument to text, or compares it with the text if it is atomic.
fn give_text(heap: &mut Heap, terms: &mut Terms, arg: Cell, text: &str, form: Form) -> Outcome {
    if arg.is_atomic() && arg != Cell::NIL {
        return Ok(spelling(terms, arg)? == text);
    }
    let made = make(heap, terms, text, form)?;
    give(heap, terms, arg, made)
}

/// Relates two forms of one text, starting from the first if it is given.
fn convert(heap: &mut Heap, terms: &mut Terms, args: &[Cell], first: Form, second: Form) -> Outcome {
    let (text, arg, form) = match args[0] {
        given if given.is_ref() => (text(heap, terms, args[1])?, args[0], first),
        given if first == Form::String || second == Form::String && given != Cell::NIL => {
            (text(heap, terms, given)?, args[1], second)
        }
        given => (spelling(terms, given)?.into_owned(), args[1], second),
    };
    give_text(heap, terms, arg, &text, form)
}

fn map(heap: &mut Heap, terms: &mut Terms, args: &[Cell], form: Form, change: fn(&str) -> String) -> Outcome {
    let changed = change(&spelling(terms, args[0])?);
    give_text(heap, terms, args[1], &changed, form)
}

fn char_code(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    if args[0].is_ref() {
        integer(terms, args[1])?;
        let letter = character(terms, args[1])?;
        return give_text(heap, terms, args[0], letter.encode_utf8(&mut [0; 4]), Form::Atom);
    }
    args[0].as_atom().ok_or(Raise::Type("character", args[0]))?;
    give(heap, terms, args[1], Cell::count(character(terms, args[0])? as usize))
}

/// Whether the text of an atomic term has a byte for each character. A loop over one text scans it once.
fn is_ascii(heap: &mut Heap, cell: Cell, text: &str) -> bool {
    if heap.last_ascii != cell {
        heap.meter.add(text.len() / 32);
        if text.len() > 32 && text.is_ascii() {
            heap.last_ascii = cell;
        }
    }
    heap.last_ascii == cell
}

fn length(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let text = spelling(terms, args[0])?;
    let length = if is_ascii(heap, args[0], &text) { text.len() } else { text.chars().count() };
    if !args[1].is_ref() {
        natural(terms, args[1])?;
    }
    give(heap, terms, args[1], Cell::count(length))
}

/// Relates text to the number that it spells, and fails if it spells none.
fn read_number(heap: &mut Heap, terms: &mut Terms, args: &[Cell], form: Form) -> Outcome {
    if args[0].is_ref() {
        let text = args[1].as_number(terms).ok_or(Raise::expected("number", args[1]))?.to_string();
        return give_text(heap, terms, args[0], &text, form);
    }
    let text = text(heap, terms, args[0])?;
    number(terms, &text).map_or(Ok(false), |number| give(heap, terms, args[1], number))
}

fn join(heap: &mut Heap, terms: &mut Terms, list: Cell, separator: &str, whole: Cell) -> Outcome {
    let mut joined = String::new();
    for (index, item) in items(heap, terms, list)?.into_iter().enumerate() {
        joined.extend([if index == 0 { "" } else { separator }, &spelling(terms, item)?]);
        crate::prove::heap::check_size(joined.len())?;
    }
    give_text(heap, terms, whole, &joined, Form::Atom)
}

fn join_or_split(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let separator = spelling(terms, args[1])?.into_owned();
    match join(heap, terms, args[0], &separator, args[2]) {
        Err(Raise::Unbound) if separator.is_empty() && !args[2].is_ref() => {
            Err(Raise::Domain("non_empty_atom", args[1]))
        }
        Err(Raise::Unbound) => {
            let whole = spelling(terms, args[2])?.into_owned();
            give_parts(heap, terms, args[0], whole.split(&separator), Form::Atom)
        }
        joined => joined,
    }
}

fn give_parts<'a>(
    heap: &mut Heap,
    terms: &mut Terms,
    arg: Cell,
    parts: impl Iterator<Item = &'a str>,
    form: Form,
) -> Outcome {
    let parts = parts.map(|part| make(heap, terms, part, form)).collect::<Result<Vec<_>, _>>()?;
    give_list(heap, terms, arg, parts)
}

/// Padding is skipped before each field, so separators that are also padding count as one.
fn split_string(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let (whole, separators, padding) =
        (text(heap, terms, args[0])?, text(heap, terms, args[1])?, text(heap, terms, args[2])?);
    let pads = |c| padding.contains(c);
    let mut rest = Some(whole.trim_matches(pads));
    let fields = std::iter::from_fn(|| {
        let text = rest?.trim_start_matches(pads);
        let split = text.split_once(|c| separators.contains(c));
        rest = split.map(|(_, rest)| rest);
        Some(split.map_or(text, |(field, _)| field).trim_end_matches(pads))
    });
    give_parts(heap, terms, args[3], fields, Form::String)
}

/// The form of an atomic term that stands as an example of it.
fn form_of(example: Cell) -> Form {
    if example.as_atom().is_some() { Form::Atom } else { Form::String }
}

/// `'$concat'(Left, Right, Whole, Example)`
fn concat(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let whole = [spelling(terms, args[0])?, spelling(terms, args[1])?].concat();
    give_text(heap, terms, args[2], &whole, form_of(args[3]))
}

/// `'$slice'(Whole, Start, Length, Part, Example)`
fn slice(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let (whole, start, length) =
        (spelling(terms, args[0])?, natural(terms, args[1])?, natural(terms, args[2])?);
    let part: String = match is_ascii(heap, args[0], &whole) {
        true => whole.get(start..start + length).unwrap_or_default().into(),
        false => whole.chars().skip(start).take(length).collect(),
    };
    give_text(heap, terms, args[3], &part, form_of(args[4]))
}

/// `'$occurrences'(Whole, Part, Starts)`, where occurrences may overlap.
fn occurrences(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let (whole, part) = (spelling(terms, args[0])?, spelling(terms, args[1])?);
    heap.reserve(whole.len())?;
    let offsets = whole.char_indices().map(|(offset, _)| offset).chain([whole.len()]).enumerate();
    let starts = offsets.filter(|&(_, offset)| whole[offset..].starts_with(&*part));
    give_list(heap, terms, args[2], starts.map(|(start, _)| Cell::count(start)))
}

/// Classifies a given character. Another that the type names is given as a code if `codes`.
fn char_type(heap: &mut Heap, terms: &mut Terms, args: &[Cell], codes: bool) -> Outcome {
    let c = character(terms, args[0])?;
    let class = heap.functor(terms, args[1]).ok_or(Raise::expected("callable", args[1]))?;
    if class.arity == 1 {
        let arg = heap.arg(terms, args[1], 0);
        let other = match terms.name(class.name) {
            "digit" => {
                return c
                    .to_digit(10)
                    .map_or(Ok(false), |weight| give(heap, terms, arg, Cell::count(weight as usize)));
            }
            "upper" => c.to_lowercase().next().filter(|_| c.is_uppercase()),
            "lower" => c.to_uppercase().next().filter(|_| c.is_lowercase()),
            _ => return Err(Raise::Domain("char_type", args[1])),
        };
        return match other {
            None => Ok(false),
            Some(other) if !arg.is_ref() => Ok(character(terms, arg)? == other),
            Some(other) if codes => give(heap, terms, arg, Cell::count(other as usize)),
            Some(other) => give_text(heap, terms, arg, other.encode_utf8(&mut [0; 4]), Form::Atom),
        };
    }
    Ok(match terms.name(class.name) {
        "alnum" => c.is_alphanumeric(),
        "alpha" => c.is_alphabetic(),
        "csym" => c.is_alphanumeric() || c == '_',
        "csymf" => c.is_alphabetic() || c == '_',
        "digit" => c.is_ascii_digit(),
        "space" => c.is_whitespace(),
        "white" => c == ' ' || c == '\t',
        "punct" => c.is_ascii_punctuation(),
        "upper" => c.is_uppercase(),
        "lower" => c.is_lowercase(),
        "ascii" => c.is_ascii(),
        "end_of_line" => c == '\n' || c == '\r',
        _ => return Err(Raise::Domain("char_type", args[1])),
    })
}
