//! Does one job through the library, from reading its files to formatting its result, and prints the seconds
//! that it took. `benches/features.py` runs this.

mod learning;
mod patterns;
mod planning;
mod proving;
mod rewriting;

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

/// Takes the arguments that a case gives, and returns the result as lines of text.
type Job = fn(&[String]) -> Result<Vec<String>, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let jobs = [learning::JOBS, proving::JOBS, patterns::JOBS, rewriting::JOBS, planning::JOBS].concat();
    let Some((_, job)) = jobs.iter().find(|(name, _)| arguments.first().is_some_and(|first| first == name))
    else {
        eprintln!("run benches/features.py, which gives this program its jobs");
        return Ok(());
    };
    let start = Instant::now();
    let lines = black_box(job(&arguments[1..])?);
    println!("{} lines in {}", lines.len(), start.elapsed().as_secs_f64());
    Ok(())
}
