//! The `console` blocks of the README and the docs: each `hornwood` command must print the lines after it.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::support::Scratch;

/// Each `hornwood` command of a page, with its expected standard output.
fn transcripts(page: &str) -> Vec<(String, String)> {
    let mut found: Vec<(String, String)> = vec![];
    for block in page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next()) {
        for line in block.lines() {
            match (line.strip_prefix("$ "), found.last_mut()) {
                (Some(command), _) => {
                    found.push((command.replace("cargo run --release -- ", "hornwood "), String::new()))
                }
                (None, Some((command, _))) if command.ends_with('\\') => *command += &format!("\n{line}"),
                (None, Some((_, output))) => *output += &format!("{line}\n"),
                (None, None) => panic!("a console block starts with a command, not {line:?}"),
            }
        }
    }
    found.retain(|(command, _)| command.starts_with("hornwood ") || command.starts_with("echo "));
    found
}

#[test]
fn every_transcript_is_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let built = Path::new(env!("CARGO_BIN_EXE_hornwood")).parent().unwrap().display();
    let path = format!("{built}:{}", std::env::var("PATH").unwrap());
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain([root.join("README.md")]).filter(|page| page.extension().is_some_and(|end| end == "md"));
    let (mut checked, mut wrong) = (0, String::new());
    for page in pages.filter(|page| page.exists()) {
        // A stand-in for the root, so that the files that commands write stay out of the checkout.
        let scratch = Scratch::new(&[]);
        for folder in ["benches", "docs", "examples", "tests"] {
            symlink(root.join(folder), scratch.path().join(folder)).unwrap();
        }
        for (command, expected) in transcripts(&std::fs::read_to_string(&page).unwrap()) {
            let output = Command::new("sh")
                .args(["-c", &command])
                .env("PATH", &path)
                .current_dir(scratch.path())
                .output()
                .unwrap();
            let [printed, said] =
                [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            checked += 1;
            if printed.trim_end() == expected.trim_end() && matches!(output.status.code(), Some(0 | 1)) {
                continue;
            }
            let place = format!("{}: $ {command}\n", page.display());
            wrong += &format!("{place}{expected}but it printed:\n{printed}and on standard error:\n{said}\n");
        }
    }
    assert!(checked > 0 && wrong.is_empty(), "{wrong}");
}
