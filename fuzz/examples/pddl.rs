//! A PDDL domain, a problem, a plan and rules, with a `~` between each and the next.
#![no_main]

use hornwood::plan::{Domain, Problem, Rules};
use hornwood::syntax::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('~');
    let [domain, problem, plan, rules] = ["domain", "problem", "plan", "rules"]
        .map(|name| Source::new(name, parts.next().unwrap_or_default()));
    let Ok(domain) = Domain::from_pddl(&domain) else { return };
    let _ = Problem::from_pddl(&domain, &problem).and_then(|problem| problem.read_plan(&plan));
    let _ = Rules::read(&domain, &rules).map(|rules| rules.to_string());
});
