//! Learns a rule inside a Rust program, and then answers a query with it.

use hornwood::induce::Learner;
use hornwood::prove::Prover;
use hornwood::syntax::Source;
use hornwood::task::Task;
use hornwood::term::Terms;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut terms = Terms::new();
    let task = Task::read(&mut terms, &Source::new("grandfather.pl", include_str!("grandfather.pl")))?;
    let theory = Learner::default().learn(&mut terms, &task)?.theory;
    println!("{}", theory.lines(&terms).join("\n"));

    let program = theory.program(&mut terms, &task.background);
    let goal = terms.parse("grandfather(john, Grandchild)")?;
    let answers = Prover::new(&program, &hornwood::Budget::default()).answers(&mut terms, goal)?;
    assert_eq!(answers.len(), 2);
    for answer in answers {
        println!("{}", terms.display(answer));
    }
    Ok(())
}
