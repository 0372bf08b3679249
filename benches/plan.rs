//! Learning curves on the test domains, or with a folder of PDDL domains, what each part of the learner adds.
//!
//! `cargo bench --bench plan [-- FOLDER]`, where FOLDER holds `NAME/{domain.pddl,train,test}`.
//! `cargo bench --bench plan -- calls` times the calls that no command makes alone.

#[path = "../tests/suite/planning/domains/mod.rs"]
mod domains;
#[path = "../examples/planner.rs"]
#[expect(dead_code, reason = "its `main` is for `cargo run`")]
mod planner;

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hornwood::Budget;
use hornwood::plan::{Learner, Parts, Planner, Problem, Rules, Training};
use hornwood::syntax::Source;

const SEEDS: u64 = 3;
const FRESH: usize = 200;
/// A tenth of the default, since each table learns dozens of times.
const EFFORT: f32 = 0.1;

fn curves() {
    println!("domain\tproblems\tmost_rules\tmean_solved_%\tleast_solved_%");
    for family in domains::ALL {
        for count in [1, 2, 5, 10, 20, 40, 70] {
            let learn = |seed| family.learn(count, &Learner { seed, effort: EFFORT, ..Learner::default() });
            let (mut most, mut total, mut least) = (0, 0.0, 100.0_f64);
            for rules in (0..SEEDS).map(learn) {
                let percent = 100.0 * family.solved(&rules, FRESH) as f64 / FRESH as f64;
                (most, total, least) = (most.max(rules.len()), total + percent, least.min(percent));
            }
            println!("{}\t{count}\t{most}\t{:.1}\t{least:.1}", family.name, total / SEEDS as f64);
        }
    }
}

/// The least milliseconds of a few runs.
fn time<T>(mut call: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(call());
        1000.0 * start.elapsed().as_secs_f64()
    };
    (0..5).map(once).fold(f64::INFINITY, f64::min)
}

fn calls() -> Result<(), Box<dyn Error>> {
    let (mut advisor, domain) = (planner::trained()?, domains::COURIER.domain());
    let rules = Rules::read(&domain, &Source::new("rules", include_str!("../examples/courier/rules.pl")))?;
    println!("goals\tadvisor_actions\tplan_ms\tnext_action_ms\tdecompose_ms\tpddl_actions\tread_plan_ms");
    for size in [3, 100, 1000] {
        let (state, goal) = planner::problem(size, size, 0);
        let advised = advisor.plan(&state, &goal)?.len();
        let plan = time(|| advisor.plan(&state, &goal));
        let next_action = time(|| advisor.next_action(&state, &goal));
        let decompose = time(|| advisor.decompose(&state, &goal, None));
        let problem = domains::COURIER.problem(&domain, size, 0);
        let actions = Planner::default().solve(&rules, &problem)?.plan.actions().to_vec();
        let text =
            Source::new("plan", actions.iter().map(|action| format!("{action}\n")).collect::<String>());
        let read = time(|| problem.read_plan(&text));
        println!(
            "{size}\t{advised}\t{plan:.3}\t{next_action:.3}\t{decompose:.3}\t{}\t{read:.3}",
            actions.len()
        );
    }
    Ok(())
}

fn listing(folder: &Path, keep: impl Fn(&Path) -> bool) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| keep(path));
    paths.sort();
    Ok(paths)
}

fn ablations(suite: &Path) -> Result<(), Box<dyn Error>> {
    let all = Parts::default();
    let variants = [
        ("all", all),
        ("no lgg", Parts { lgg: false, ..all }),
        ("no self-test of rules", Parts { self_testing: false, ..all }),
        ("no self-test on problems", Parts { tuning: false, ..all }),
        ("no self-test at all", Parts { tuning: false, self_testing: false, ..all }),
    ];
    let planner = Planner { search: false, budget: Budget::of(50_000_000), ..Planner::default() };
    println!("domain\tlearner\trules\tsolved\tproblems");
    for folder in listing(suite, Path::is_dir)? {
        let training = Training::read(&Source::read(folder.join("domain.pddl"))?, folder.join("train"))?;
        let tests = listing(&folder.join("test"), |path| path.extension().is_some_and(|end| end == "pddl"))?;
        let read = |file| Problem::from_pddl(training.domain(), &Source::read(file)?);
        let tests = tests.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        for (variant, parts) in variants {
            let rules = Learner { parts, effort: EFFORT, ..Learner::default() }.learn(&training)?.rules;
            let solved = tests.iter().filter(|problem| planner.solve(&rules, problem).is_ok()).count();
            let name = folder.file_name().unwrap_or_default().display();
            println!("{name}\t{variant}\t{}\t{solved}\t{}", rules.len(), tests.len());
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().skip(1).find(|arg| !arg.starts_with("--")) {
        Some(word) if word == "calls" => calls()?,
        Some(suite) => ablations(Path::new(&suite))?,
        None => curves(),
    }
    Ok(())
}
