//! S-expressions: the syntax of PDDL, of plans and of `.ari` files.

use lalrpop_util::ParseError;
use logos::Logos;

use super::sexpr_grammar::FileParser;
use super::{Diagnostic, Source};

/// Lists nest no deeper than this, so code that walks them may recurse.
const MAX_DEPTH: usize = 1000;

#[derive(Clone, Copy, Debug, Logos)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip(r";[^\r\n]*", allow_greedy = true))]
pub(crate) enum Token<'s> {
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[regex(r"[^\s\u{feff}\x00();|]+")]
    #[regex(r"\|[^|]*\|", |lexer| lexer.slice().trim_matches('|'))]
    Word(&'s str),
}

/// A word or a list, with the byte offset at which it starts.
#[derive(Clone, Debug)]
pub(crate) enum Sexpr<'s> {
    Word { offset: usize, text: &'s str },
    List { offset: usize, items: Vec<Sexpr<'s>> },
}

impl<'s> Sexpr<'s> {
    pub fn offset(&self) -> usize {
        let (Self::Word { offset, .. } | Self::List { offset, .. }) = *self;
        offset
    }

    pub fn word(&self) -> Option<&'s str> {
        match self {
            Self::Word { text, .. } => Some(text),
            Self::List { .. } => None,
        }
    }

    pub fn list(&self) -> Option<&[Self]> {
        match self {
            Self::Word { .. } => None,
            Self::List { items, .. } => Some(items),
        }
    }
}

impl Source {
    /// The s-expressions of the text. A comment runs from `;` to the end of its line.
    pub(crate) fn sexprs(&self) -> Result<Vec<Sexpr<'_>>, Diagnostic> {
        let mut open = vec![];
        let tokens = Token::lexer(self.text()).spanned().map(|(token, span)| {
            let fault = |message| (span.start, message);
            let token =
                token.map_err(|()| fault("an unclosed `|`, or a NUL from a file that is not UTF-8"))?;
            match token {
                Token::Open if open.len() == MAX_DEPTH => return Err(fault("lists nest over 1,000 deep")),
                Token::Open => open.push(span.start),
                Token::Close => drop(open.pop().ok_or(fault("this `)` matches no `(`"))?),
                Token::Word(_) => {}
            }
            Ok((span.start, token, span.end))
        });
        FileParser::new().parse(tokens).map_err(|error| match error {
            ParseError::User { error: (offset, message) } => self.diagnostic(offset, message),
            _ => self.diagnostic(open.pop().unwrap_or(0), "this `(` is never closed"),
        })
    }
}
