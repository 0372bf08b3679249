//! Reading a source one clause at a time.

use lalrpop_util::ParseError;

use super::builder::{Builder, Stacks};
use super::error::Fault;
use super::grammar::ClauseParser;
use super::lexer::{Dialect, Lexed, Lexer, Token};
use super::literal::UNCLOSED_QUOTE;
use super::{Diagnostic, Operators, Source};
use crate::term::{Symbol, Term, Terms};

/// A clause or directive, as [`Reader::statement`] gives it.
pub(crate) enum Statement {
    /// `name(args…)` with the arguments in [`Reader::args`]. A table of facts need not intern its rows.
    Flat(Symbol),
    Term(Term),
}

/// Reads terms from a [`Source`], and obeys its `op/3` directives.
///
/// After an error, reading goes on from the next clause.
pub struct Reader<'a> {
    source: &'a Source,
    operators: &'a mut Operators,
    lexer: Lexer<'a>,
    /// The tokens of this clause, each between its start and end.
    tokens: Vec<(usize, Token, usize)>,
    /// The positions in `tokens` of the brackets that are still open.
    open: Vec<usize>,
    args: Vec<Term>,
    stacks: Stacks,
    offset: usize,
    dot_required: bool,
}

impl<'a> Reader<'a> {
    /// A reader at the start of `source`.
    pub fn new(source: &'a Source, operators: &'a mut Operators) -> Self {
        let (lexer, stacks) = (Lexer::new(source.text()), Stacks::default());
        let (tokens, open, args) = Default::default();
        Self { source, operators, lexer, tokens, open, args, stacks, offset: 0, dot_required: true }
    }

    pub(crate) fn with_dialect(mut self, dialect: Dialect) -> Self {
        self.lexer.dialect = dialect;
        self
    }

    /// The next term, or `None` at the end. Its variables are numbered from zero in order of appearance.
    pub fn read(&mut self, terms: &mut Terms) -> Option<Result<Term, Diagnostic>> {
        Some(self.statement(terms)?.map(|statement| match statement {
            Statement::Flat(name) => terms.compound(name, &self.args),
            Statement::Term(term) => term,
        }))
    }

    /// The only term of the source, which needs no final dot.
    pub fn read_only(&mut self, terms: &mut Terms) -> Result<Term, Diagnostic> {
        self.dot_required = false;
        let term =
            self.read(terms).unwrap_or_else(|| Err(self.source.diagnostic(0, "a term is expected")))?;
        match self.lexer.next(terms, self.operators) {
            Ok(Lexed::EndOfFile) => Ok(term),
            _ => Err(self.source.diagnostic(self.lexer.start, "only one term is expected")),
        }
    }

    /// The names of the last term's variables, by number.
    pub fn variable_names(&self) -> impl Iterator<Item = &'a str> {
        self.lexer.variables.iter().map(|&(name, _)| name)
    }

    /// The byte offset at which the last term starts.
    pub fn offset(&self) -> usize {
        self.offset
    }

    pub(crate) fn operators_mut(&mut self) -> &mut Operators {
        self.operators
    }

    /// The arguments of the last [`Statement::Flat`].
    pub(crate) fn args(&self) -> &[Term] {
        &self.args
    }

    pub(crate) fn statement(&mut self, terms: &mut Terms) -> Option<Result<Statement, Diagnostic>> {
        let result = loop {
            match self.tokenize(terms) {
                Ok(false) => return None,
                Err(fault) => break Err(fault),
                Ok(true) => {}
            }
            if let Some((_, Token::Close, _)) = self.tokens.last()
                && let Some(name) = flat(&self.tokens[..self.tokens.len() - 1], &mut self.args)
            {
                break Ok(Statement::Flat(name));
            }
            match self.parse(terms).and_then(|term| Ok((term, self.declare_operators(terms, term)?))) {
                Ok((_, true)) => {}
                other => break other.map(|(term, _)| Statement::Term(term)),
            }
        };
        Some(result.map_err(|fault| match self.lexer.multiline_quote {
            Some(quote) => self.source.diagnostic(quote, UNCLOSED_QUOTE),
            None => self.source.diagnostic(fault.offset, fault.message),
        }))
    }

    /// Collects the tokens of the next clause, if there is one.
    fn tokenize(&mut self, terms: &mut Terms) -> Result<bool, Fault> {
        self.tokens.clear();
        self.open.clear();
        self.lexer.start_clause();
        let mut first_fault = None;
        let dotted = loop {
            let first = self.tokens.is_empty() && first_fault.is_none();
            let lexed = self.lexer.next(terms, self.operators);
            if first {
                self.offset = self.lexer.start;
            }
            match lexed {
                Ok(Lexed::Token(token)) => self.push(terms, token),
                Ok(Lexed::Dot) => break true,
                Ok(Lexed::EndOfFile) if first => return Ok(false),
                Ok(Lexed::EndOfFile) => break false,
                Err(fault) => drop(first_fault.get_or_insert(fault)),
            }
        };
        if let Some(fault) = first_fault {
            return Err(fault);
        }
        match (self.tokens.last(), self.open.last()) {
            (None, _) => Err(Fault::new(self.offset, "there is no clause before this `.`")),
            (_, Some(&open)) => Err(Fault::new(self.tokens[open].2 - 1, "this bracket is never closed")),
            (Some(last), _) if !dotted && self.dot_required => {
                let missing = Fault::new(last.2, "a `.` is missing at the end of the last clause");
                // An earlier fault in the clause is the likelier cause.
                self.parse(terms).and(Err(missing))
            }
            _ => Ok(true),
        }
    }

    /// Adds a token. A compound of plain operands becomes one token at once, which spares the parser
    /// nearly all the tokens of a data file.
    #[inline(always)]
    fn push(&mut self, terms: &mut Terms, mut token: Token) {
        let mut start = self.lexer.start;
        match token {
            Token::Functor(_) | Token::Open | Token::OpenList | Token::OpenCurly => {
                self.open.push(self.tokens.len())
            }
            Token::Close | Token::CloseList | Token::CloseCurly => {
                if self.lexer.dialect == Dialect::Asp {
                    self.tokens.pop_if(|last| last.1 == Token::Comma);
                }
                let open = self.open.pop().unwrap_or(0);
                let folded = match (self.tokens.get(open).map(|open| open.1), token) {
                    (Some(Token::OpenList), Token::CloseList) if open + 1 == self.tokens.len() => {
                        Some(Term::NIL)
                    }
                    (Some(Token::OpenCurly), Token::CloseCurly) if open + 1 == self.tokens.len() => {
                        Some(Term::atom(Symbol::CURLY))
                    }
                    (_, Token::Close) if open > 0 => flat(&self.tokens[open..], &mut self.args)
                        .map(|name| terms.compound(name, &self.args)),
                    _ => None,
                };
                if let Some(term) = folded {
                    (start, token) = (self.tokens[open].0, Token::Operand(term));
                    self.tokens.truncate(open);
                }
            }
            _ => {}
        }
        self.tokens.push((start, token, self.lexer.end()));
    }

    fn parse(&mut self, terms: &mut Terms) -> Result<Term, Fault> {
        let text = self.source.text();
        let mut builder = Builder::new(terms, self.operators, text, &mut self.stacks);
        let parsed = ClauseParser::new().parse(&mut builder, self.tokens.iter().copied().map(Ok));
        parsed.map_err(|error| match error {
            ParseError::User { error } => error,
            ParseError::UnrecognizedToken { token: (start, token, end), .. }
            | ParseError::ExtraToken { token: (start, token, end) } => {
                let before = text[..start].trim_end();
                let cause = match token {
                    _ if before.ends_with([',', '(', '[', '|']) => "a term is missing before it",
                    Token::Comma | Token::Bar => "a list has one term after its `|`",
                    _ => "it matches no opening bracket",
                };
                Fault::new(start, format!("unexpected `{}`; {cause}", &text[start..end]))
            }
            ParseError::UnrecognizedEof { location, .. } | ParseError::InvalidToken { location } => {
                Fault::new(location, "the clause ends too early")
            }
        })
    }

    /// Obeys the term if it is a directive that only declares operators.
    fn declare_operators(&mut self, terms: &Terms, term: Term) -> Result<bool, Fault> {
        let Some((Symbol::NECK, &[goals])) = terms.parts(term) else { return Ok(false) };
        let mut all = true;
        for goal in terms.operands(Symbol::COMMA, goals) {
            match terms.parts(goal) {
                Some((Symbol::OP, &[priority, kind, names])) => {
                    let declared = self.operators.declare(terms, [priority, kind, names]);
                    declared.map_err(|message| Fault::new(self.offset, message))?;
                }
                _ => all = false,
            }
        }
        Ok(all)
    }
}

/// The name and arguments, if the tokens are a functor and plain operands between commas.
#[inline]
fn flat(tokens: &[(usize, Token, usize)], args: &mut Vec<Term>) -> Option<Symbol> {
    let &(_, Token::Functor(name), _) = tokens.first()? else { return None };
    args.clear();
    for pair in tokens[1..].chunks(2) {
        args.push(match pair[0].1 {
            Token::Name(atom) => Term::atom(atom),
            Token::Operand(term) => term,
            _ => return None,
        });
        match pair.get(1) {
            None => return Some(name),
            Some((_, Token::Comma, _)) => {}
            Some(_) => return None,
        }
    }
    None
}
