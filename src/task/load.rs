//! Finding a task's files, and sorting their clauses into background, examples and bias.

use std::path::{Path, PathBuf};

use super::aleph::{Declarations, Declared};
use super::{Bias, Example, Layout, Table, Task, example, popper, table};
use crate::Deadline;
use crate::collections::IndexSet;
use crate::prove::{Claim, Loader, Program};
use crate::rewrite::Rule;
use crate::syntax::{Diagnostic, Diagnostics, Source};
use crate::term::{Clause, Functor, Symbol, Term, Terms};

/// The parts of a task, in any mix of files, text and tables.
///
/// ```
/// use hornwood::Deadline;
/// use hornwood::task::{Cell, Inputs, Table};
/// use hornwood::term::Terms;
///
/// let rows = [["ann", "63", "yes"], ["bob", "", "no"]].map(|row| row.map(Cell::parse).to_vec());
/// let columns = ["name", "age", "retired"].map(String::from);
/// let mut inputs = Inputs::default();
/// inputs.tables.push(Table::new("people", Some(columns.into()), rows.into())?);
/// inputs.layout.label = Some("retired".into());
/// let mut terms = Terms::new();
/// let task = inputs.load(&mut terms, &Deadline::default())?;
/// assert_eq!(task.examples[0].atom, terms.parse("retired(ann)")?);
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// What [`Task::load`] takes.
    pub paths: Vec<PathBuf>,
    /// Prolog text.
    pub sources: Vec<Source>,
    /// Tables in memory.
    pub tables: Vec<Table>,
    /// How to read these tables, and those among the paths.
    pub layout: Layout,
}

impl Inputs {
    fn of(paths: &[impl AsRef<Path>]) -> Self {
        Self { paths: paths.iter().map(|path| path.as_ref().into()).collect(), ..Self::default() }
    }

    /// Puts the task together.
    pub fn load(&self, terms: &mut Terms, deadline: &Deadline) -> Result<Task, Diagnostics> {
        Assembly::new(terms, deadline).load(terms, self)
    }

    /// Loads just the examples, such as held-out ones, with a task's operators and rewrite rules.
    pub fn examples_for(
        &self,
        terms: &mut Terms,
        task: &Task,
        deadline: &Deadline,
    ) -> Result<Vec<Example>, Diagnostics> {
        let mut assembly = Assembly::new(terms, deadline);
        (assembly.loader.operators, assembly.sorter.rewrites) =
            (task.operators.clone(), task.rewrites.clone());
        assembly.held_out = true;
        Ok(assembly.load(terms, self)?.examples)
    }
}

impl Task {
    /// Loads a task. Each path is a `.pl` file, a Popper folder, an Aleph stem or `.b` file, or a
    /// table or folder of tables. To take examples from tables, use [`Inputs`].
    ///
    /// Alone, a `.f` file holds positive examples and a `.n` file negative ones.
    pub fn load(
        terms: &mut Terms,
        paths: &[impl AsRef<Path>],
        deadline: &Deadline,
    ) -> Result<Self, Diagnostics> {
        Inputs::of(paths).load(terms, deadline)
    }

    /// Loads more examples, such as held-out ones, with this task's operators and rewrite rules.
    pub fn load_examples(
        &self,
        terms: &mut Terms,
        paths: &[impl AsRef<Path>],
        deadline: &Deadline,
    ) -> Result<Vec<Example>, Diagnostics> {
        Inputs::of(paths).examples_for(terms, self, deadline)
    }

    /// Reads a task from the text of one `.pl` file.
    pub fn read(terms: &mut Terms, source: &Source) -> Result<Self, Diagnostics> {
        let mut assembly = Assembly::new(terms, &Deadline::default());
        assembly.loader.consult(terms, source, None, &mut assembly.sorter)?;
        assembly.finish(terms, source.name())
    }
}

/// The files that a path stands for. Others in a folder, such as held-out examples, are never read.
fn files(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let aleph = |stem: &Path| {
        let files =
            [".b", ".f", ".n"].map(|extension| PathBuf::from(format!("{}{extension}", stem.display())));
        files[0].is_file().then(|| files.into_iter().filter(|file| file.is_file()).collect())
    };
    if path.is_dir() {
        let prolog = ["bk.pl", "exs.pl", "bias.pl"].map(|name| path.join(name));
        let (background, examples) = (prolog[0].is_file(), prolog[1].is_file());
        let namesake = || path.file_name().and_then(|name| aleph(&path.join(name))).or_else(|| aleph(path));
        if let Some(files) = namesake().filter(|_| !background && !examples) {
            return Ok(files);
        }
        let tables = if examples { vec![] } else { table::files_in(path) };
        if tables.is_empty() && !background && !examples {
            let message = "this folder has no bk.pl or exs.pl, and no tables; name the task's files instead";
            return Err(Diagnostic::about(path.display(), message));
        }
        return Ok(prolog.into_iter().filter(|file| file.is_file()).chain(tables).collect());
    }
    let stem = if path.extension().is_some_and(|extension| extension == "b") {
        &path.with_extension("")
    } else {
        path
    };
    Ok(aleph(stem).filter(|_| stem != path || !path.is_file()).unwrap_or(vec![path.into()]))
}

struct Assembly {
    loader: Loader,
    sorter: Sorter,
    empty: Program,
    bias_file: Option<(String, Program)>,
    deadline: Deadline,
    /// Whether only the examples will be kept.
    held_out: bool,
}

impl Assembly {
    fn new(terms: &mut Terms, deadline: &Deadline) -> Self {
        let mut loader = Loader::new(terms, deadline.clone());
        loader.operators.define(500, "fy", terms.symbol("#"));
        let empty = loader.program.clone();
        Self {
            loader,
            sorter: Sorter::new(terms),
            empty,
            bias_file: None,
            deadline: deadline.clone(),
            held_out: false,
        }
    }

    fn load(mut self, terms: &mut Terms, inputs: &Inputs) -> Result<Task, Diagnostics> {
        let files: Vec<_> = inputs.paths.iter().map(|path| files(path)).collect::<Result<_, _>>()?;
        let (tables, prolog): (Vec<_>, Vec<_>) =
            files.concat().into_iter().partition(|file| table::is_table(file));
        let read = table::read(&tables, inputs.layout.header, &self.deadline)?;
        self.add_tables(terms, &Vec::from_iter(read.iter().chain(&inputs.tables)), &inputs.layout)?;
        drop(read);
        prolog.iter().try_for_each(|file| self.add_file(terms, file))?;
        for source in &inputs.sources {
            self.sorter.section = None;
            self.loader.consult(terms, source, None, &mut self.sorter)?;
        }
        self.finish(terms, &inputs.paths.first().map_or("task".into(), |path| path.display().to_string()))
    }

    fn add_tables(
        &mut self,
        terms: &mut Terms,
        tables: &[&Table],
        layout: &Layout,
    ) -> Result<(), Diagnostic> {
        if self.held_out && !tables.is_empty() && layout.target.is_none() {
            let advice =
                "their facts would be lost; load them as a task of their own, and score the rules on that";
            return Err(Diagnostic::about("held-out tables", advice));
        }
        let table::Lowered { facts, predicates, examples, warnings } = table::lower(terms, tables, layout)?;
        if !predicates.is_empty() {
            predicates.into_iter().for_each(|functor| _ = self.loader.program.declare(functor));
            self.loader.program = self.loader.program.with_clauses(terms, &facts);
        }
        self.sorter.examples.extend(examples);
        self.sorter.warnings.extend(warnings);
        Ok(())
    }

    fn add_file(&mut self, terms: &mut Terms, path: &Path) -> Result<(), Diagnostics> {
        if path.file_name().is_some_and(|name| name == "bias.pl") {
            let source = Source::read(path)?;
            // A file of this name may hold Aleph's modes instead.
            if !source.text().contains("modeh(") {
                match popper::read_bias(terms, &source, &self.empty, &mut self.sorter.warnings) {
                    Ok(program) => self.bias_file = Some((source.name().into(), program)),
                    Err(errors) => errors
                        .as_slice()
                        .iter()
                        .try_for_each(|error| self.loader.errors.push(error.clone()))?,
                }
                return Ok(());
            }
        }
        self.sorter.section = match path.extension().and_then(|extension| extension.to_str()) {
            Some("f") => Some(true),
            Some("n") => Some(false),
            _ => None,
        };
        self.loader.consult_file(terms, path, &mut self.sorter)
    }

    fn finish(self, terms: &mut Terms, name: &str) -> Result<Task, Diagnostics> {
        let Sorter { mut examples, mut bias, warnings: sorted, local, rewrites, .. } = self.sorter;
        let targets: Vec<_> =
            examples.iter().filter_map(|example| terms.functor(example.atom)).take(1).collect();
        let operators = self.loader.operators.clone();
        let (mut background, mut warnings) =
            self.loader.finish(|functor| local.contains(&functor) || targets.contains(&functor))?;
        warnings.extend(sorted);
        let failed = |halt| Diagnostic::about(name, format!("cannot work out the examples: {halt}"));
        examples.extend(example::extract(terms, &mut background, &self.deadline).map_err(failed)?);
        let mut lower = |name: &str, program: &mut Program| {
            let notes =
                popper::lower(terms, program, &mut bias).map_err(|cause| Diagnostic::about(name, cause))?;
            warnings.extend(notes.into_iter().map(|note| Diagnostic::about(name, note)));
            Ok::<_, Diagnostic>(())
        };
        lower(name, &mut background)?;
        if let Some((name, mut program)) = self.bias_file {
            lower(&name, &mut program)?;
        }
        local.into_iter().for_each(|functor| _ = background.declare(functor));
        let mut task = Task { background, examples: vec![], bias, warnings, operators, rewrites };
        task.normalize_background(terms, &self.deadline).map_err(|cause| Diagnostic::about(name, cause))?;
        task.examples = task
            .normalized(terms, examples, &self.deadline)
            .map_err(|cause| Diagnostic::about(name, cause))?;
        Ok(task)
    }
}

/// Takes Aleph's examples and declarations as they are read.
struct Sorter {
    /// The label of the examples in this file or section, if it is one of examples.
    section: Option<bool>,
    examples: Vec<Example>,
    bias: Bias,
    declarations: Declarations,
    warnings: Vec<Diagnostic>,
    /// The predicates of the facts that examples carry.
    local: IndexSet<Functor>,
    rewrites: Vec<Rule>,
    labels: [Symbol; 2],
    /// The names of the declarations that may be written as facts.
    declaring: [Symbol; 4],
}

impl Sorter {
    fn new(terms: &mut Terms) -> Self {
        let (section, examples, bias, declarations, warnings, local) = Default::default();
        let labels = example::labels(terms).map(|(functor, _)| functor.name);
        let declaring = ["modeh", "modeb", "determination", "lazy_evaluate"].map(|name| terms.symbol(name));
        Self { section, examples, bias, declarations, warnings, local, rewrites: vec![], labels, declaring }
    }

    fn add_rewrite(&mut self, terms: &mut Terms, name: Symbol, args: &[Term]) -> Result<bool, String> {
        let rule = terms.compound(name, args);
        self.rewrites.push(Rule::from_term(terms, rule).map_err(|error| error.to_string())?);
        Ok(true)
    }

    fn check_example(&mut self, terms: &Terms, term: Term) -> Result<(), String> {
        if term.is_ground()
            && terms.parts(term).is_some_and(|(name, _)| !matches!(name, Symbol::NECK | Symbol::COMMA))
        {
            return Ok(());
        }
        Example::check(terms, term)?;
        self.local.extend(Clause::from_term(terms, term).body.iter().filter_map(|&fact| terms.functor(fact)));
        Ok(())
    }

    fn declare(
        &mut self,
        terms: &mut Terms,
        goal: Term,
        directive: bool,
        at: (&Source, usize),
    ) -> Result<bool, String> {
        match goal.as_atom().map(|name| terms.name(name)) {
            Some("begin_in_pos") => self.section = Some(true),
            Some("begin_in_neg") => self.section = Some(false),
            Some("end_in_pos" | "end_in_neg") => self.section = None,
            _ => match self.declarations.declare(terms, &mut self.bias, goal, directive)? {
                Declared::No => return Ok(false),
                Declared::Yes => {}
                Declared::Ignored(message) => self.warnings.push(at.0.diagnostic(at.1, message)),
            },
        }
        Ok(true)
    }
}

impl Claim for Sorter {
    #[inline]
    fn claim(
        &mut self,
        terms: &mut Terms,
        name: Symbol,
        args: &[Term],
        at: (&Source, usize),
    ) -> Result<bool, String> {
        match (name, args, self.section) {
            (Symbol::NECK, &[goal], _) => self.declare(terms, goal, true, at),
            (_, _, Some(positive)) => {
                let term = terms.compound(name, args);
                self.check_example(terms, term)?;
                self.examples.push(Example::new(terms, term, positive));
                Ok(true)
            }
            (Symbol::ARROW, [_, _], _) => self.add_rewrite(terms, name, args),
            (Symbol::NECK, &[head, _], _) if matches!(terms.parts(head), Some((Symbol::ARROW, [_, _]))) => {
                self.add_rewrite(terms, name, args)
            }
            (Symbol::NECK, &[head, _], _) => {
                let hook = terms.functor(head).map(|functor| (terms.name(functor.name), functor.arity));
                let hooked =
                    matches!(hook, Some(("false" | "aleph_false", 0) | ("prune", 1) | ("refine", 2)));
                let ignored = hooked && !(self.bias.heads.is_empty() && self.bias.either.is_empty());
                if ignored {
                    self.warnings
                        .push(at.0.diagnostic(at.1, "Aleph's constraints, `prune` and `refine` are ignored"));
                }
                Ok(ignored)
            }
            (_, &[term], _) if self.labels.contains(&name) && term.is_compound() => {
                self.check_example(terms, term).map(|()| false)
            }
            _ if self.declaring.contains(&name) => {
                let goal = terms.compound(name, args);
                self.declare(terms, goal, false, at)
            }
            _ => Ok(false),
        }
    }
}
