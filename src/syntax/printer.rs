//! Printing terms so that they read back the same, here and in SWI-Prolog.

use std::fmt::{self, Formatter, Write};

use super::operators::STANDARD;
use crate::collections::IndexMap;
use crate::term::{Clause, Functor, Number, Symbol, Term, Terms, View};

/// A term or clause ready to print; see [`Terms::display`] and [`Clause::display`].
#[derive(Clone, Debug)]
pub struct Display<'a> {
    terms: &'a Terms,
    /// What is left to print, last first.
    pieces: Vec<Piece>,
    names: IndexMap<usize, String>,
}

#[derive(Clone, Copy, Debug)]
enum Piece {
    Text(&'static str),
    Name(Symbol),
    /// A term on its own or as an argument, and the highest priority it may have without brackets.
    Term(Term, u16),
    /// The same for an operand, which also needs brackets if it is the name of an operator.
    Operand(Term, u16),
    /// The rest of a list, after an element.
    Tail(Term),
    /// The dot that ends a clause.
    Dot,
}

const ARGUMENT: u16 = 999;
const ANY: u16 = 1200;

impl Terms {
    /// Prints a term, with variables 0, 1, … as `A`, `B`, ….
    pub fn display(&self, term: Term) -> Display<'_> {
        Display { terms: self, pieces: vec![Piece::Term(term, ANY)], names: IndexMap::default() }
    }

    /// Prints `name/arity`.
    pub fn indicator(&self, functor: Functor) -> String {
        format!("{}/{}", self.display(Term::atom(functor.name)).as_operand(0), functor.arity)
    }
}

impl Clause {
    /// Prints the clause with its final dot. Variables are lettered in order, and lone ones are `_`.
    pub fn display<'a>(&self, terms: &'a Terms) -> Display<'a> {
        let mut pieces = vec![Piece::Operand(self.head, ANY - 1)];
        let mut repeated = IndexMap::default();
        for (index, &goal) in self.body.iter().enumerate() {
            pieces.extend([
                Piece::Text(if index == 0 { " :- " } else { ", " }),
                Piece::Operand(goal, ARGUMENT),
            ]);
        }
        for &literal in [self.head].iter().chain(&self.body) {
            for variable in terms.subterms(literal).filter_map(Term::as_var) {
                repeated.entry(variable).and_modify(|again| *again = true).or_insert(false);
            }
        }
        let mut letters = (0..).map(variable_name);
        let mut name = |again| if again { letters.next().unwrap_or_default() } else { "_".into() };
        let names = repeated.into_iter().map(|(variable, again)| (variable, name(again))).collect();
        pieces.push(Piece::Dot);
        pieces.reverse();
        Display { terms, pieces, names }
    }
}

impl Display<'_> {
    /// Names variables 0, 1, … instead of lettering them.
    pub fn with_names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.names = names.into_iter().map(Into::into).enumerate().collect();
        self
    }

    /// Brackets the term if needed for it to be an operand of at most this priority.
    pub fn as_operand(mut self, priority: u16) -> Self {
        if let Some(piece) = self.pieces.last_mut()
            && let Piece::Term(term, _) = *piece
        {
            *piece = Piece::Operand(term, priority);
        }
        self
    }

    /// The text, cut short with `…` after `most` characters.
    pub fn abridged(&self, most: usize) -> String {
        struct Capped(String, usize);
        impl Write for Capped {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                for c in text.chars() {
                    self.1 = self.1.checked_sub(1).ok_or(fmt::Error)?;
                    self.0.push(c);
                }
                Ok(())
            }
        }
        let mut text = Capped(String::new(), most);
        if write!(text, "{self}").is_ok() { text.0 } else { text.0 + "…" }
    }

    /// The text, to stand between double quotes in Graphviz, which reads escapes and HTML entities there.
    pub(crate) fn dot_label(&self) -> String {
        self.to_string().replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    }

    /// Ends the term with a dot.
    pub fn with_dot(mut self) -> Self {
        self.pieces.insert(0, Piece::Dot);
        self
    }

    /// Writes the start of `term`, stacks the rest, and says whether the text ends in a symbol character.
    fn term(&self, f: &mut String, term: Term, most: u16, rest: &mut Vec<Piece>) -> Result<bool, fmt::Error> {
        match self.terms.view(term) {
            View::Var(number) => match self.names.get(&number) {
                Some(name) => f.write_str(name)?,
                None => f.write_str(&variable_name(number))?,
            },
            View::Atom(name) => return write_name(f, self.terms, name),
            View::Number(number) => write!(f, "{number}")?,
            View::String(text) => write_quoted(f, text, '"')?,
            View::Compound(name, args) => self.compound(name, args, most, rest),
        }
        Ok(false)
    }

    fn compound(&self, name: Symbol, args: &[Term], most: u16, rest: &mut Vec<Piece>) {
        use Piece::{Name, Operand, Tail, Text};
        let mut stack = |priority, pieces: &[Piece]| {
            let bracket = |text| (priority > most).then_some(Text(text));
            rest.extend(bracket(")").into_iter().chain(pieces.iter().rev().copied()).chain(bracket("(")));
        };
        let roles = STANDARD.roles(name);
        match (name, args, roles.prefix, roles.infix) {
            (Symbol::CONS, &[head, tail], ..) => {
                stack(0, &[Text("["), Piece::Term(head, ARGUMENT), Tail(tail)])
            }
            (Symbol::CURLY, &[inner], ..) => stack(0, &[Text("{"), Operand(inner, ANY), Text("}")]),
            (_, &[left, right], _, Some(op)) => {
                let (left, right) = (Operand(left, op.left), Operand(right, op.right));
                match name {
                    Symbol::COMMA => stack(op.priority, &[left, Text(", "), right]),
                    Symbol::BAR => stack(op.priority, &[left, Text(" | "), right]),
                    _ => stack(op.priority, &[left, Text(" "), Name(name), Text(" "), right]),
                }
            }
            // `- 1` would look like a negative number.
            (_, &[operand], Some(op), _) if self.terms.as_number(operand).is_none() => {
                let tight = name == Symbol::MINUS && operand.as_var().is_some();
                stack(
                    op.priority,
                    &[Name(name), Text(if tight { "" } else { " " }), Operand(operand, op.right)],
                );
            }
            _ => {
                rest.push(Text(")"));
                for (index, &arg) in args.iter().enumerate().rev() {
                    rest.extend([Piece::Term(arg, ARGUMENT), Text(if index == 0 { "(" } else { "," })]);
                }
                rest.push(Name(name));
            }
        }
    }
}

impl fmt::Display for Display<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // A formatter costs a dynamic call for each bracket and comma, so text goes to it in chunks.
        const CHUNK: usize = 4096;
        let (f, mut rest) = (&mut String::with_capacity(128), Vec::with_capacity(self.pieces.len() + 16));
        rest.extend(&self.pieces);
        let mut symbolic = false;
        while let Some(piece) = rest.pop() {
            if f.len() > CHUNK {
                out.write_str(f.drain(..).as_str())?;
            }
            let after_symbol = std::mem::take(&mut symbolic);
            match piece {
                Piece::Text(text) => f.write_str(text)?,
                Piece::Dot => f.write_str(if after_symbol { " ." } else { "." })?,
                Piece::Name(name) => symbolic = write_name(f, self.terms, name)?,
                Piece::Operand(term, _) if term.as_atom().is_some_and(|name| STANDARD.roles(name).any()) => {
                    rest.extend([Piece::Text(")"), Piece::Term(term, ANY), Piece::Text("(")]);
                }
                Piece::Term(term, most) | Piece::Operand(term, most) => {
                    symbolic = self.term(f, term, most, &mut rest)?
                }
                Piece::Tail(Term::NIL) => f.write_char(']')?,
                Piece::Tail(tail) => rest.extend(match self.terms.parts(tail) {
                    Some((Symbol::CONS, &[head, tail])) => {
                        [Piece::Tail(tail), Piece::Term(head, ARGUMENT), Piece::Text(",")]
                    }
                    _ => [Piece::Text("]"), Piece::Term(tail, ARGUMENT), Piece::Text("|")],
                }),
            }
        }
        out.write_str(f)
    }
}

fn variable_name(number: usize) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}

/// Writes an atom, and says whether it is made of symbol characters. Names beyond ASCII are quoted,
/// because other readers class their letters by locale.
fn write_name(f: &mut String, terms: &Terms, name: Symbol) -> Result<bool, fmt::Error> {
    let text = terms.name(name);
    let word = text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let symbolic = !word
        && !matches!(text, "" | ".")
        && !text.starts_with("/*")
        && text.bytes().all(|byte| b"+-*/\\^<>=~:.?@#&$".contains(&byte));
    if word || symbolic || matches!(name, Symbol::NIL | Symbol::CURLY | Symbol::CUT | Symbol::SEMICOLON) {
        f.write_str(text)?;
    } else {
        write_quoted(f, text, '\'')?;
    }
    Ok(symbolic)
}

fn write_quoted(f: &mut String, text: &str, quote: char) -> fmt::Result {
    f.write_char(quote)?;
    for c in text.chars() {
        match c {
            '\n' => f.write_str("\\n")?,
            '\t' => f.write_str("\\t")?,
            _ if c == quote || c == '\\' => write!(f, "\\{c}")?,
            _ if c.is_control() => write!(f, "\\x{:x}\\", c as u32)?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char(quote)
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) if value.is_nan() => f.write_str("1.5NaN"),
            Self::Float(value) if value.is_infinite() => {
                f.write_str(if value > 0.0 { "1.0Inf" } else { "-1.0Inf" })
            }
            Self::Float(value) => {
                let text = format!("{value:?}");
                f.write_str(&if text.contains('.') { text } else { text.replace('e', ".0e") })
            }
        }
    }
}
