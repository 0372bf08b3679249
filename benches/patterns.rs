//! Times matching and learning at 10, 100 and 1,000 nodes: `cargo bench --bench patterns [-- WORD]`.
//!
//! Each figure is a mean over seeded random inputs. Growth is the exponent of size, from 100 to 1,000 nodes.

#[path = "../tests/suite/patterns/random.rs"]
mod random;

use std::time::Instant;

use hornwood::exact::Class;
use hornwood::oracle::{Counts, EquivalenceOracle, TargetTeacher, Wrapped};
use hornwood::pattern::{Matcher, Semantics};
use hornwood::term::Terms;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Rng;

use self::random::Stock;

const SIZES: [usize; 3] = [10, 100, 1000];

fn stock(size: usize) -> Stock {
    Stock { labels: 4, variables: Some(size.div_ceil(8)), open: 0.6, width: 4 }
}

/// Microseconds to match a pattern against an awkward instance, which has twice its nodes.
fn matching(semantics: Semantics, stock: Stock, size: usize, seed: u64) -> [f64; 1] {
    let (terms, rng) = (&mut Terms::new(), &mut Rng::seed_from_u64(seed));
    let pattern = match semantics {
        Semantics::Clausal => stock.clause(terms, rng, size),
        _ => stock.pattern(terms, rng, size),
    };
    let mut teacher = TargetTeacher::new(Matcher::new(semantics), vec![pattern]).with_awkward(2 * size, seed);
    let tree = teacher.counterexample(terms, &[]).unwrap().unwrap().instance;
    let start = Instant::now();
    assert!(Matcher::new(semantics).find(terms, pattern, tree).unwrap().is_some());
    [start.elapsed().as_secs_f64() * 1e6]
}

/// The queries and milliseconds to identify a target of `size` nodes in all, the teacher's work included.
fn learning(class: Class, size: usize, seed: u64) -> [f64; 2] {
    let (terms, rng) = (&mut Terms::new(), &mut Rng::seed_from_u64(seed));
    let each = if matches!(class, Class::OrderedTree | Class::OntoTree) { size } else { size / 2 };
    let target = stock(each).target(terms, rng, class, 2, each);
    let teacher = TargetTeacher::new(Matcher::new(class.semantics()), target).with_awkward(2 * each, seed);
    let mut teacher = Wrapped { layer: Counts::default(), teacher };
    let start = Instant::now();
    class.learn(terms, &mut teacher).unwrap();
    [teacher.layer.total() as f64, start.elapsed().as_secs_f64() * 1e3]
}

fn report<const N: usize>(
    name: &str,
    units: [&str; N],
    seeds: u64,
    measure: impl Fn(usize, u64) -> [f64; N],
) {
    if std::env::args().skip(1).any(|word| !word.starts_with('-') && !name.contains(&word)) {
        return;
    }
    let runs = SIZES.map(|size| Vec::from_iter((0..seeds).map(|seed| measure(size, seed))));
    for (index, unit) in units.into_iter().enumerate() {
        let [a, b, c] =
            runs.each_ref().map(|runs| runs.iter().map(|run| run[index]).sum::<f64>() / seeds as f64);
        println!("{name:32} {unit:8} {a:10.2} {b:10.2} {c:10.2} {:7.1}", (c / b).log10());
    }
}

fn main() {
    println!("{:41} {:10} {:10} {:10}  growth", "", SIZES[0], SIZES[1], SIZES[2]);
    for semantics in
        [Semantics::Ordered, Semantics::Onto, Semantics::Into, Semantics::Many, Semantics::Clausal]
    {
        for (kind, repeats, width) in [
            ("linear", false, 4),
            ("repeats", true, 4),
            ("wide linear", false, 400),
            ("wide repeats", true, 400),
        ] {
            if width == 4 || !matches!(semantics, Semantics::Ordered | Semantics::Clausal) {
                report(&format!("match {semantics:?}, {kind}"), ["µs"], 20, |size, seed| {
                    let variables = stock(size).variables.filter(|_| repeats);
                    matching(semantics, Stock { variables, width, ..stock(size) }, size, seed)
                });
            }
        }
    }
    for class in Class::ALL {
        report(&format!("learn {class:?}"), ["queries", "ms"], 3, |size, seed| learning(class, size, seed));
    }
}
