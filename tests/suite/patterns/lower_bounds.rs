//! The facts on which the lower bounds for subset queries rest.

use hornwood::exact::learn_into_forest;
use hornwood::pattern::{Matcher, Semantics};
use hornwood::term::{Term, Terms};

use super::examples::adversary::blocks;
use super::{assert_equivalent, counted, teacher};

fn root(terms: &mut Terms, children: &str) -> Term {
    terms.parse(&format!("r({children})")).unwrap()
}

fn fuse(block: &str, variables: [char; 2]) -> String {
    block.replace(variables, "c").replace(['X', 'Y', 'Z'], "b")
}

#[test]
fn the_targets_share_two_examples_and_otherwise_at_most_pair_up() {
    for (n, most_sharing) in [(2, 1), (3, 2), (4, 2)] {
        let (terms, mut matcher, blocks) = (&mut Terms::new(), Matcher::new(Semantics::Onto), blocks(n));
        let targets: Vec<_> = blocks.iter().map(|block| root(terms, block)).collect();
        let mut matching = |children: &str| {
            let tree = root(terms, children);
            targets.iter().filter(|&&target| matcher.matches(terms, target, tree).unwrap()).count()
        };
        for block in &blocks {
            assert_eq!(matching(block), 1);
            assert_eq!([['Y', 'Z'], ['X', 'Y']].map(|pair| matching(&fuse(block, pair))), [blocks.len(); 2]);
        }
        // The paper has a query discard one target, but two can share the instance in which X equals Z.
        let sharing = blocks.iter().map(|block| matching(&fuse(block, ['X', 'Z']))).max().unwrap();
        assert!((most_sharing..=2).contains(&sharing), "{n}: {sharing}");
    }
}

/// n copies of a block, each with a label and variables of its own.
fn copies(n: usize, block: impl Fn(usize) -> String) -> String {
    let own = |j| "aXYZ".chars().fold(block(j), |text, name| text.replace(name, &format!("{name}{j}")));
    Vec::from_iter((0..n).map(own)).join(",")
}

#[test]
fn block_targets_share_exponentially_many_examples_and_guards_absorb_padding() {
    for n in [2, 3] {
        let (terms, blocks) = (&mut Terms::new(), blocks(n));
        let wildcards = |count| vec!["_"; count].join(",");
        let mut guards = vec![root(terms, &wildcards(n * n + 1))];
        guards.extend((0..n).map(|j| root(terms, &format!("a{j}({})", wildcards(n * n)))));
        let (mut onto, mut into) = (Matcher::new(Semantics::Onto), Matcher::new(Semantics::Into));
        for choice in 0..1 << n {
            let example = copies(n, |j| fuse(&blocks[0], [['Y', 'Z'], ['X', 'Y']][choice >> j & 1]));
            let padded =
                [format!("{example},d"), example.replacen('(', "(d,", 1)].map(|text| root(terms, &text));
            assert!(padded.into_iter().all(|tree| into.covers(terms, &guards, tree).unwrap()));
            let example = root(terms, &example);
            assert!(!into.covers(terms, &guards, example).unwrap());
            for block in &blocks {
                let target = root(terms, &copies(n, |_| block.clone()));
                assert!(
                    onto.matches(terms, target, example).unwrap()
                        && into.matches(terms, target, example).unwrap()
                );
            }
        }
        // So the into learner has to search, and still ends right.
        let target = [&guards[..], &[root(terms, &copies(n, |_| blocks[1].clone()))]].concat();
        let example = root(terms, &copies(n, |_| fuse(&blocks[1], ['Y', 'Z'])));
        if n == 2 {
            let mut teacher = counted(teacher(Semantics::Into, &target).with_examples(vec![example]));
            let learned = learn_into_forest(terms, &mut teacher).unwrap();
            assert_equivalent(terms, Semantics::Into, &learned, &target);
            assert!(teacher.layer.equivalent as usize <= target.len() + 1);
        }
    }
}
