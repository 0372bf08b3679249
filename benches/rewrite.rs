//! The time per query of the rewrite-system learner, on random algebras of growing size.
//!
//! Run it with `cargo bench --bench rewrite`. The teacher's time, which is small, is included.

use std::collections::HashMap;
use std::error::Error;
use std::time::{Duration, Instant};

use hornwood::oracle::{ClassOracle, OracleError};
use hornwood::rewrite::{Signature, learn};
use hornwood::term::{Term, Terms};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The numbers of classes and of binary symbols.
const TARGETS: [(usize, usize); 6] = [(30, 13), (30, 130), (30, 1300), (95, 130), (300, 13), (300, 130)];
const REPEATS: usize = 3;

/// A random algebra. The learner asks about each cell of its tables once, so none has to be kept.
struct Algebra {
    classes: i64,
    random: Xoshiro256PlusPlus,
    constants: HashMap<Term, i64>,
}

impl ClassOracle for Algebra {
    fn class(&mut self, terms: &mut Terms, tree: Term) -> Result<Term, OracleError> {
        let class = self.constants.get(&tree).copied();
        Ok(terms.int(class.unwrap_or_else(|| self.random.random_range(0..self.classes))))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("classes\tsymbols\tqueries\tms\tns_per_query");
    for (classes, symbols) in TARGETS {
        let binary = String::from_iter((0..symbols).map(|symbol| format!(",f{symbol}/2")));
        let queries = 2 + symbols * classes * classes;
        let mut best = Duration::MAX;
        for _ in 0..REPEATS {
            let terms = &mut Terms::new();
            let signature = Signature::parse(terms, &format!("a/0,b/0{binary}"))?;
            let constants = HashMap::from([(terms.atom("a"), 0), (terms.atom("b"), 1)]);
            let random = Xoshiro256PlusPlus::seed_from_u64(1);
            let mut teacher = Algebra { classes: classes as i64, random, constants };

            let start = Instant::now();
            let learned = learn(terms, &signature, &mut teacher, classes)?;
            assert_eq!((learned.queries(), learned.rules().len()), (queries, queries - classes));
            best = best.min(start.elapsed());
        }
        let (millis, nanos) = (best.as_secs_f64() * 1e3, best.as_nanos() / queries as u128);
        println!("{classes}\t{symbols}\t{queries}\t{millis:.1}\t{nanos}");
    }
    Ok(())
}
