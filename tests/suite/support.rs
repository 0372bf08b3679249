//! What the tests share: running the command, scratch files, and finding optional data and peers.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub type Rng = Xoshiro256PlusPlus;

pub fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// Says that a test is skipped, past the harness's capture of output. CI allows no skips.
fn skip(missing: &str) {
    assert!(std::env::var_os("HORNWOOD_NO_SKIP").is_none(), "{missing} is missing");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {missing} is missing\n").as_bytes()).unwrap();
}

/// A path in the benchmark data beside the checkout, if that is there.
pub fn shared(path: &str) -> Option<PathBuf> {
    let full = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    if !full.exists() {
        skip(&format!("../shared/{path}"));
    }
    full.canonicalize().ok()
}

/// Whether a peer, such as `swipl` or `python3`, can be run.
pub fn installed(program: &str) -> bool {
    let found = Command::new(program).arg("--version").stdin(Stdio::null()).output().is_ok();
    if !found {
        skip(program);
    }
    found
}

#[derive(Debug, PartialEq)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a program in `folder`, with no input.
pub fn run(program: impl AsRef<Path>, folder: &Path, args: &[&str]) -> Output {
    let mut command = Command::new(program.as_ref());
    let output = command.args(args).current_dir(folder).env("LANG", "C.UTF-8").output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Output {
        status: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// Runs `hornwood` at the root of the checkout.
pub fn hornwood(args: &[&str]) -> Output {
    run(env!("CARGO_BIN_EXE_hornwood"), Path::new(env!("CARGO_MANIFEST_DIR")), args)
}

/// A temporary folder of files.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    /// Runs `hornwood` in this folder.
    pub fn hornwood(&self, args: &[&str]) -> Output {
        run(env!("CARGO_BIN_EXE_hornwood"), self.path(), args)
    }
}

/// Runs a goal in SWI-Prolog, in the scratch folder, and returns what it prints.
pub fn swipl(scratch: &Scratch, goal: &str) -> String {
    let output =
        run("swipl", scratch.path(), &["-q", "-g", &format!("({goal}), writeln(done)"), "-t", "halt"]);
    output.stdout.strip_suffix("done\n").unwrap_or_else(|| panic!("{output:?}")).to_owned()
}

/// Runs `hornwood learn` on one file with this text.
pub fn learn(task: &str, options: &[&str]) -> Output {
    Scratch::new(&[("task.pl", task)]).hornwood(&[&["learn", "task.pl"], options].concat())
}

impl Output {
    /// The lines of standard output, sorted, from a run that must have succeeded.
    #[track_caller]
    pub fn rules(&self) -> Vec<&str> {
        assert_eq!(self.status, 0, "{}", self.stderr);
        let mut lines: Vec<_> = self.stdout.lines().collect();
        lines.sort_unstable();
        lines
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// Checks the exit status, and that standard error has each of these pieces.
    #[track_caller]
    pub fn says(&self, status: i32, pieces: &[&str]) {
        assert_eq!(self.status, status, "{self:?}");
        pieces
            .iter()
            .for_each(|piece| assert!(self.stderr.contains(piece), "no {piece:?} in:\n{}", self.stderr));
    }
}
