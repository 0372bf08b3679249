//! Finding a task's files, and putting the task together.

use std::path::{Path, PathBuf};

use super::sorter::Sorter;
use super::{Example, Layout, Table, Task, example, popper, table, undefined};
use crate::Deadline;
use crate::collections::HashSet;
use crate::prove::{Loader, Program};
use crate::syntax::{Diagnostic, Diagnostics, Source};
use crate::term::{Symbol, Terms};

/// The parts of a task, in any mix of files, text and tables.
///
/// ```
/// use hornwood::Deadline;
/// use hornwood::task::{Cell, Inputs, Table};
/// use hornwood::term::Terms;
///
/// let mut terms = Terms::new();
/// let rows = [["ann", "63", "yes"], ["bob", "", "no"]].map(|row| row.map(Cell::parse));
/// let headings = ["name", "age", "retired"].map(String::from);
/// let mut inputs = Inputs::default();
/// inputs.tables.push(Table::new(&mut terms, "people", Some(headings.into()), rows)?);
/// inputs.layout.label = Some("retired".into());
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
    /// Just these paths.
    pub fn of(paths: &[impl AsRef<Path>]) -> Self {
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
        let read = table::read(terms, &tables, inputs.layout.header, &self.deadline)?;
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
        let renamed;
        let tables = match (tables, &layout.target) {
            ([_, ..], None) if self.held_out => {
                let advice = "their facts would be lost; load them as a task of their own, and score the rules on that";
                return Err(Diagnostic::about("held-out tables", advice));
            }
            // Held-out rows are examples of the target, whatever their file is called.
            (&[only], Some(target)) if self.held_out => {
                renamed = only.renamed(target);
                &[&renamed]
            }
            _ => tables,
        };
        if self.held_out && tables.is_empty() {
            return Ok(());
        }
        let table::Lowered { relations, examples, warnings } = table::lower(terms, tables, layout)?;
        for (functor, cells) in relations {
            self.loader.program.add_facts(functor, cells);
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
        let Sorter { mut examples, mut bias, warnings: sorted, local, rewrites, constraints: stated, .. } =
            self.sorter;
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
        local.into_iter().for_each(|functor| background.declare(functor));
        let mut constraints = vec![];
        for (body, warning) in stated {
            let called: HashSet<_> =
                terms.operands(Symbol::COMMA, body).into_iter().map(|goal| terms.functor(goal)).collect();
            match examples.iter().any(|example| called.contains(&terms.functor(example.atom))) {
                true => constraints.push(body),
                false => warnings.extend((!examples.is_empty()).then_some(warning)),
            }
        }
        for (unknown, advice) in undefined(terms, &background, &bias.excluded) {
            warnings.push(Diagnostic::about(
                name,
                format!("exclude_pred names `{unknown}`, which is not defined{advice}"),
            ));
        }
        let mut task =
            Task { background, examples: vec![], bias, warnings, constraints, operators, rewrites };
        task.normalize_background(terms, &self.deadline).map_err(|cause| Diagnostic::about(name, cause))?;
        task.examples = task
            .normalized(terms, examples, &self.deadline)
            .map_err(|cause| Diagnostic::about(name, cause))?;
        Ok(task)
    }
}
