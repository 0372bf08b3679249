//! Prolog text: what is read prints as text that reads back the same, and loads as a task or as bias.
#![no_main]

use std::time::Duration;

use hornwood::Deadline;
use hornwood::syntax::Source;
use hornwood::task::Task;
use hornwood::term::Terms;

thread_local!(static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut terms = Terms::new();
    for (term, _) in Source::new("fuzz.pl", text).terms(&mut terms).unwrap_or_default() {
        let printed = terms.display(term).with_dot().to_string();
        if term.is_ground() && !text.contains("op") {
            assert_eq!(terms.parse(&printed), Ok(term), "{printed}");
        }
    }
    for name in ["task.pl", "bias.pl"] {
        let path = FOLDER.with(|folder| folder.path().join(name));
        std::fs::write(&path, text).unwrap();
        let _ = Task::load(&mut terms, &[path], &Deadline::after(Duration::from_millis(100)));
    }
});
