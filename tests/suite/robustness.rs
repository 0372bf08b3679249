//! Limits, failing outputs, and many runs in one process.

use hornwood::Deadline;
use hornwood::induce::Learner;
use hornwood::task::Task;
use hornwood::term::Terms;

use crate::support::{Output, Scratch, hornwood, run};

/// Runs a script in which `$0` is the command.
#[cfg(target_os = "linux")]
fn shell(scratch: &Scratch, script: &str) -> Output {
    run("bash", scratch.path(), &["-c", script, env!("CARGO_BIN_EXE_hornwood")])
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_or_a_full_disk_is_an_error() {
    let scratch = Scratch::new(&[("p.pl", "p(a).")]);
    let query = "$0 query p.pl --goal 'between(1, 100000, X)'";
    shell(&scratch, &format!("{query} > /dev/full")).says(2, &["cannot write the result"]);
    shell(&scratch, &format!("set -o pipefail; {query} | true")).says(2, &["cannot write the result"]);
    shell(&scratch, "$0 query p.pl --goal 'p(b)' 2> /dev/full").says(1, &[]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_leaves_the_old_file() {
    let scratch = Scratch::new(&[("old.dot", "old")]);
    let (draw, text) = ("$0 match --semantics ordered X a --dot old.dot", || {
        std::fs::read_to_string(scratch.path().join("old.dot")).unwrap()
    });
    shell(&scratch, &format!("trap '' XFSZ; ulimit -f 0; {draw}")).says(2, &["old.dot"]);
    assert_eq!((text(), scratch.path().read_dir().unwrap().count()), ("old".into(), 1));
    shell(&scratch, draw).says(0, &[]);
    assert!(text().starts_with("digraph"));
}

#[test]
#[cfg(target_os = "linux")]
fn runaway_input_is_refused_within_four_gigabytes() {
    let scratch =
        Scratch::new(&[("p.pl", "grow(X) :- grow(f(X)), true."), ("deep.ari", &"(".repeat(100_000))]);
    std::fs::File::create(scratch.path().join("huge.csv")).unwrap().set_len(2 << 30).unwrap();
    let capped = |args| shell(&scratch, &format!("ulimit -v 4000000 -t 60; $0 --threads 1 {args}"));
    capped("learn huge.csv").says(2, &["over the limit of 1 GiB"]);
    capped("rewrite check deep.ari").says(2, &["nest over 1,000 deep"]);
    capped("query p.pl --goal 'grow(a)'").says(1, &["unknown", "limit on memory"]);
}

#[test]
#[cfg(unix)]
fn a_teacher_may_write_blank_lines_and_a_byte_order_mark() {
    let replies =
        "\u{feff}{\"answer\":false,\"counterexample\":\"f(a)\",\"positive\":true}\r\n\r\n{\"answer\":true}";
    let scratch = Scratch::new(&[("replies", replies)]);
    assert_eq!(
        scratch.hornwood(&["identify", "ordered-tree", "--teacher", "cat replies"]).rules(),
        ["f(a)."]
    );
}

#[test]
fn runs_that_share_a_process_match_separate_runs() {
    let tasks =
        ["examples/grandfather.pl", "examples/patients.pl", "examples/ancestor.pl", "examples/aleph/ripe"];
    let separate = tasks.map(|task| hornwood(&["learn", task]).stdout);
    std::thread::scope(|scope| {
        for (task, expected) in tasks.iter().zip(&separate).cycle().take(8) {
            scope.spawn(move || {
                for _ in 0..5 {
                    let mut terms = Terms::new();
                    let task = Task::load(&mut terms, &[task], &Deadline::default()).unwrap();
                    let theory = Learner::default().learn(&mut terms, &task).unwrap().theory;
                    assert_eq!(theory.lines(&terms), Vec::from_iter(expected.lines()));
                }
            });
        }
    });
}
