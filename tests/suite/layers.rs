//! The rule that a module imports only from the layers before it in `src/lib.rs`.

use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn modules_depend_in_one_direction() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers =
        Vec::from_iter(root.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')));
    assert!(layers.len() > 1);
    for (at, layer) in layers.iter().enumerate() {
        for file in files(&source.join(layer)) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//")));
            for later in &layers[at + 1..] {
                let import = format!("crate::{later}");
                assert!(!code.iter().any(|line| line.contains(&import)), "{} uses {later}", file.display());
            }
        }
    }
}
