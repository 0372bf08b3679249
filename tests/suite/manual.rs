//! The `console` blocks of the README and the docs: each `$` line must print the lines that follow it.

use std::path::Path;
use std::process::Command;

/// Each command of a page, with its expected standard output.
fn transcripts(page: &str) -> Vec<(String, String)> {
    let mut found: Vec<(String, String)> = vec![];
    for block in page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next()) {
        for line in block.lines() {
            match (line.strip_prefix("$ "), found.last_mut()) {
                (Some(command), _) => found.push((command.into(), String::new())),
                (None, Some((command, _))) if command.ends_with('\\') => *command += &format!("\n{line}"),
                (None, Some((_, output))) => *output += &format!("{line}\n"),
                (None, None) => panic!("a console block starts with a command, not {line:?}"),
            }
        }
    }
    found
}

#[test]
#[cfg(unix)]
fn every_transcript_is_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let built = Path::new(env!("CARGO_BIN_EXE_hornwood")).parent().unwrap().display();
    let path = format!("{built}:{}", std::env::var("PATH").unwrap());
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain([root.join("README.md")]).filter(|page| page.extension().is_some_and(|end| end == "md"));
    let (mut checked, mut wrong) = (0, vec![]);
    for page in pages.filter(|page| page.exists()) {
        for (command, expected) in transcripts(&std::fs::read_to_string(&page).unwrap()) {
            let line = command.replace("cargo run --release -- ", "hornwood ");
            let output =
                Command::new("sh").args(["-c", &line]).env("PATH", &path).current_dir(root).output().unwrap();
            let [printed, said] =
                [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            if printed.trim_end() != expected.trim_end() || !matches!(output.status.code(), Some(0 | 1)) {
                wrong.push(format!(
                    "{}: $ {command}\n{expected}but it printed:\n{printed}{said}",
                    page.display()
                ));
            }
            checked += 1;
        }
    }
    assert!(checked > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}
