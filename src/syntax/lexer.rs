//! Splitting Prolog text into the tokens of one clause at a time.

use logos::Logos;

use super::error::Fault;
use super::{Operators, literal};
use crate::collections::IndexSet;
use crate::term::{Number, Symbol, Term, Terms};

/// The language of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Prolog,
    /// Answer-set programs, as in Popper's bias: these add `(t,)`, `!=` and `%* comments *%`.
    Asp,
}

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
#[logos(subpattern not_star = r"[+\-/\\^<>=~:.?@#&$]")]
#[logos(subpattern not_slash = r"[+\-*\\^<>=~:.?@#&$]")]
enum Lexeme {
    #[regex("[a-z][a-zA-Z0-9_]*")]
    Word,
    #[regex("[A-Z_][a-zA-Z0-9_]*")]
    Variable,
    // Anything but a run that starts with `/*`.
    #[regex("((?&not_slash)|/(?&not_star))((?&not_slash)|/)*|/")]
    Symbolic,
    #[regex("[!;]")]
    Solo,
    #[regex(r"[^\x00-\x7f]")]
    Unicode,
    #[regex("['\"`]")]
    Quote,
    #[regex("[0-9]+(_[0-9]+)*")]
    Integer,
    #[regex("0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|([2-9]|[12][0-9]|3[0-6])'[0-9a-zA-Z]+")]
    Radix,
    #[regex(r"[0-9]+(\.[0-9]+([eE][+-]?[0-9]+|Inf|NaN)?|[eE][+-]?[0-9]+)")]
    Float,
    #[token("0'")]
    Character,
    #[token("%")]
    LineComment,
    #[token("/*")]
    BlockComment,
    #[token("[]", |_| Token::Name(Symbol::NIL))]
    #[token("{}", |_| Token::Name(Symbol::CURLY))]
    #[token("(", |_| Token::Open)]
    #[token(")", |_| Token::Close)]
    #[token("[", |_| Token::OpenList)]
    #[token("]", |_| Token::CloseList)]
    #[token("{", |_| Token::OpenCurly)]
    #[token("}", |_| Token::CloseCurly)]
    #[token(",", |_| Token::Comma)]
    #[token("|", |_| Token::Bar)]
    Fixed(Token),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token {
    /// An atom, which may be an operator.
    Name(Symbol),
    /// A finished term: a number, a variable, a string, or a compound of such things.
    Operand(Term),
    /// A name with its opening bracket.
    Functor(Symbol),
    Open,
    Close,
    OpenList,
    CloseList,
    OpenCurly,
    CloseCurly,
    Comma,
    Bar,
}

/// What the lexer found next.
pub(super) enum Lexed {
    Token(Token),
    /// The dot that ends a clause.
    Dot,
    EndOfFile,
}

pub(super) struct Lexer<'s> {
    logos: logos::Lexer<'s, Lexeme>,
    pub dialect: Dialect,
    /// The variables of this clause by number. Each `_` is told apart by its offset.
    pub variables: IndexSet<(&'s str, usize)>,
    /// Where the last token starts.
    pub start: usize,
    /// The first quote of this clause that spans lines: legal, but the likely cause of any fault.
    pub multiline_quote: Option<usize>,
    /// Whether an operand just ended. If so, `-1` is a subtraction and `=(` starts no compound.
    after_operand: bool,
    text: String,
    /// The words of the clause above. Tables are mostly sorted, so a word is often the same or the next.
    above: [Symbol; 8],
    words: usize,
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str) -> Self {
        let (logos, variables) = (Lexeme::lexer(text), IndexSet::default());
        Self {
            logos,
            dialect: Dialect::Prolog,
            variables,
            start: 0,
            multiline_quote: None,
            after_operand: false,
            text: String::new(),
            above: [Symbol::NIL; 8],
            words: 0,
        }
    }

    pub fn start_clause(&mut self) {
        if !self.variables.is_empty() {
            self.variables.clear();
        }
        self.after_operand = false;
        (self.multiline_quote, self.words) = (None, 0);
    }

    /// Where the last token ends.
    pub fn end(&self) -> usize {
        self.logos.span().end
    }

    #[inline(always)]
    pub fn next(&mut self, terms: &mut Terms, operators: &Operators) -> Result<Lexed, Fault> {
        loop {
            let Some(lexeme) = self.logos.next() else { return Ok(Lexed::EndOfFile) };
            self.start = self.logos.span().start;
            let token = match lexeme {
                Ok(Lexeme::Fixed(token)) => token,
                Ok(Lexeme::Word) => {
                    let (word, place) = (self.word(), self.words % self.above.len());
                    (self.above[place], self.words) =
                        (terms.symbol_near(word, self.above[place]), self.words + 1);
                    Token::Name(self.above[place])
                }
                Ok(Lexeme::Variable) => self.variable()?,
                Ok(Lexeme::Symbolic) if self.logos.slice() == "." && self.at_layout() => {
                    return Ok(Lexed::Dot);
                }
                Ok(lexeme @ (Lexeme::Integer | Lexeme::Float)) => self.number(terms, lexeme, false)?,
                other => match self.uncommon(terms, other)? {
                    Some(token) => token,
                    None => continue,
                },
            };
            return Ok(Lexed::Token(self.place(token, operators)));
        }
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.logos.source().as_bytes().get(self.end()).copied()
    }

    #[inline]
    fn at_layout(&self) -> bool {
        self.logos.remainder().chars().next().is_none_or(|c| c.is_whitespace() || c == '%')
    }

    /// Notes whether the token ends an operand, and joins a name to the bracket after it.
    #[inline(always)]
    fn place(&mut self, mut token: Token, operators: &Operators) -> Token {
        self.after_operand = match token {
            Token::Name(name) if self.after_operand => operators.roles(name).infix.is_none(),
            Token::Name(name) if self.peek() == Some(b'(') => {
                self.logos.bump(1);
                token = Token::Functor(name);
                false
            }
            Token::Name(name) => operators.roles(name).prefix.is_none(),
            Token::Operand(_) | Token::Close | Token::CloseList | Token::CloseCurly => true,
            _ => false,
        };
        token
    }

    /// The current word, with any letters beyond ASCII that continue it.
    #[inline]
    fn word(&mut self) -> &'s str {
        if self.peek().is_some_and(|byte| !byte.is_ascii()) {
            let rest = self.logos.remainder();
            self.logos.bump(rest.find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(rest.len()));
        }
        self.logos.slice()
    }

    fn variable(&mut self) -> Result<Token, Fault> {
        let name = self.word();
        if self.peek() == Some(b'(') {
            let (initial, rest) = name.split_at(name.chars().next().map_or(0, char::len_utf8));
            let advice = format!("write {}{rest}(…) or '{name}'(…)", initial.to_lowercase());
            return Err(self.fault(format!("`{name}` is capitalised, so it is a variable; {advice}")));
        }
        let key = (name, if name == "_" { self.start } else { 0 });
        Ok(Token::Operand(Term::var(self.variables.insert_full(key).0)))
    }

    #[inline]
    fn number(&mut self, terms: &mut Terms, lexeme: Lexeme, negative: bool) -> Result<Token, Fault> {
        let text = self.logos.slice();
        let number = match lexeme {
            Lexeme::Integer => literal::integer(text, 10, negative),
            Lexeme::Float => literal::float(text, negative),
            Lexeme::Character => self.character().map(|c| Number::Int(if negative { -c } else { c })),
            _ => match (text.split_once('\''), &text[..2]) {
                (Some((radix, digits)), _) => literal::integer(digits, radix.parse().unwrap_or(10), negative),
                (_, "0x") => literal::integer(&text[2..], 16, negative),
                (_, "0o") => literal::integer(&text[2..], 8, negative),
                _ => literal::integer(&text[2..], 2, negative),
            },
        };
        number.map(|number| Token::Operand(terms.number(number))).map_err(|message| self.fault(message))
    }

    /// The code of the character after `0'`.
    fn character(&mut self) -> Result<i64, &'static str> {
        let rest = self.logos.remainder();
        let mut chars = rest.chars();
        let character = match chars.next() {
            Some('\\') => literal::escape(&mut chars)?,
            Some('\'') if rest.starts_with("''") => chars.next(),
            other => other,
        };
        self.logos.bump(rest.len() - chars.as_str().len());
        character.map(|c| c as i64).ok_or("a character must follow 0'")
    }

    /// The lexemes that tables of facts seldom hold. Comments and spaces give no token.
    fn uncommon(&mut self, terms: &mut Terms, lexeme: Result<Lexeme, ()>) -> Result<Option<Token>, Fault> {
        let (text, rest) = (self.logos.slice(), self.logos.remainder());
        let asp = self.dialect == Dialect::Asp;
        Ok(Some(match lexeme {
            Ok(Lexeme::LineComment) if asp && rest.starts_with('*') => return self.skip_comment("*%"),
            Ok(Lexeme::BlockComment) => return self.skip_comment("*/"),
            Ok(Lexeme::LineComment) => {
                self.logos.bump(rest.find(['\n', '\r']).unwrap_or(rest.len()));
                return Ok(None);
            }
            Ok(Lexeme::Symbolic)
                if text == "-" && !self.after_operand && rest.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                let digits = self.logos.next().and_then(Result::ok).unwrap_or(Lexeme::Integer);
                self.number(terms, digits, true)?
            }
            Ok(Lexeme::Solo) if asp && text == "!" && rest.starts_with('=') => {
                self.logos.bump(1);
                Token::Name(Symbol::NOT_UNIFY)
            }
            Ok(Lexeme::Symbolic | Lexeme::Solo) => Token::Name(terms.symbol(text)),
            Ok(lexeme @ (Lexeme::Radix | Lexeme::Character)) => self.number(terms, lexeme, false)?,
            Ok(Lexeme::Quote) => self.quoted(terms)?,
            Ok(Lexeme::Unicode) => return self.unicode(terms),
            _ if text == "\0" => return Err(self.fault("unexpected NUL; save the file as UTF-8, not UTF-16")),
            _ => return Err(self.fault(format!("unexpected character {text:?}"))),
        }))
    }

    fn skip_comment(&mut self, close: &str) -> Result<Option<Token>, Fault> {
        let rest = self.logos.remainder();
        let end = rest.find(close);
        self.logos.bump(end.map_or(rest.len(), |end| end + close.len()));
        end.map(|_| None).ok_or_else(|| self.fault(format!("this comment has no closing `{close}`")))
    }

    fn quoted(&mut self, terms: &mut Terms) -> Result<Token, Fault> {
        let quote = self.logos.slice();
        let (end, result) = literal::quoted(self.logos.source(), self.start, &mut self.text);
        self.logos.bump(end - self.end());
        if self.logos.slice().contains('\n') {
            self.multiline_quote.get_or_insert(self.start);
        }
        result?;
        Ok(match quote {
            "'" if self.peek() == Some(b'(') => Token::Name(terms.symbol(&self.text)),
            // A quoted name is never an operator.
            "'" => Token::Operand(terms.atom(&self.text)),
            "\"" => Token::Operand(terms.string(&self.text)),
            _ => {
                let codes: Vec<_> = self.text.chars().map(|c| terms.int(c as i64)).collect();
                Token::Operand(terms.list(&codes, Term::NIL))
            }
        })
    }

    fn unicode(&mut self, terms: &mut Terms) -> Result<Option<Token>, Fault> {
        let first = self.logos.slice().chars().next().unwrap_or_default();
        // Joining files leaves byte-order marks inside, and pasting leaves zero-width spaces.
        if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}') {
            return Ok(None);
        }
        if "‘’“”„".contains(first) {
            return Err(self.fault("this is a typographic quote; write ' or \""));
        }
        if "−–—".contains(first) {
            return Err(self.fault("this is a typographic dash; write -"));
        }
        if unicode_ident::is_xid_start(first) {
            let rest = self.logos.remainder();
            self.logos.bump(rest.find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(rest.len()));
        }
        if first.is_uppercase() {
            return self.variable().map(Some);
        }
        Ok(Some(Token::Name(terms.symbol(self.logos.slice()))))
    }

    fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.start, message)
    }
}
