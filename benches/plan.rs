//! Learning curves on the test domains, or with a folder of PDDL domains, what each part of the learner adds.
//!
//! `cargo bench --bench plan [-- FOLDER]`, where FOLDER holds `NAME/{domain.pddl,train,test}`.

#[path = "../tests/suite/planning/domains/mod.rs"]
mod domains;

use std::error::Error;
use std::path::{Path, PathBuf};

use hornwood::Budget;
use hornwood::plan::{Domain, Learner, Problem, Settings};
use hornwood::syntax::Source;

const SEEDS: u64 = 3;
const FRESH: usize = 200;
/// A tenth of the default, since each table learns dozens of times.
const EFFORT: u64 = 200_000_000;

fn curves() {
    println!("domain\tproblems\tmost_rules\tmean_solved_%\tleast_solved_%");
    for family in domains::ALL {
        for count in [1, 2, 5, 10, 20, 40, 70] {
            let learn = |seed| family.learn(count, &Settings { seed, effort: EFFORT, ..Settings::default() });
            let (mut most, mut total, mut least) = (0, 0.0, 100.0_f64);
            for rules in (0..SEEDS).map(learn) {
                let percent = 100.0 * family.solved(&rules, FRESH) as f64 / FRESH as f64;
                (most, total, least) = (most.max(rules.len()), total + percent, least.min(percent));
            }
            println!("{}\t{count}\t{most}\t{:.1}\t{least:.1}", family.name, total / SEEDS as f64);
        }
    }
}

fn listing(folder: &Path, keep: impl Fn(&Path) -> bool) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| keep(path));
    paths.sort();
    Ok(paths)
}

fn ablations(suite: &Path) -> Result<(), Box<dyn Error>> {
    let full = || Settings { effort: EFFORT, ..Settings::default() };
    let variants = [
        ("all", full()),
        ("no lgg", Settings { lgg: false, ..full() }),
        ("no self-test of rules", Settings { self_testing: false, ..full() }),
        ("no self-test on problems", Settings { effort: 0, ..full() }),
        ("no self-test at all", Settings { effort: 0, self_testing: false, ..full() }),
    ];
    println!("domain\tlearner\trules\tsolved\tproblems");
    let is_pddl = |path: &Path| path.extension().is_some_and(|end| end == "pddl");
    for folder in listing(suite, Path::is_dir)? {
        let domain = Domain::from_pddl(&Source::read(folder.join("domain.pddl"))?)?;
        let read = |file: &PathBuf| Problem::from_pddl(&domain, &Source::read(file)?);
        let mut learner = Learner::new(&domain);
        for file in listing(&folder.join("train"), is_pddl)? {
            let problem = read(&file)?;
            let plan = problem.read_plan(&Source::read(file.with_extension("plan"))?)?;
            learner.add(problem, Some(plan.actions()))?;
        }
        let tests =
            listing(&folder.join("test"), is_pddl)?.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        for (variant, settings) in &variants {
            let rules = learner.learn(settings, |_| {}).rules;
            let budget = Budget { steps: 50_000_000, ..Budget::default() };
            let solved = tests.iter().filter(|problem| rules.solve(problem, &budget).is_ok()).count();
            let name = folder.file_name().unwrap_or_default().display();
            println!("{name}\t{variant}\t{}\t{solved}\t{}", rules.len(), tests.len());
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().skip(1).find(|arg| !arg.starts_with("--")) {
        Some(suite) => ablations(Path::new(&suite))?,
        None => curves(),
    }
    Ok(())
}
