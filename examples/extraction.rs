//! Learn what a black box looks for in documents, then extract it: `cargo run --example extraction`.
//!
//! The black box says only yes or no about whole pages. Random pages stand in for equivalence queries, and
//! pages with made-up words for subset queries.

use std::error::Error;

use hornwood::exact::Class;
use hornwood::oracle::{BlackBox, Confidence, Counts, EquivalenceBySampling, Wrapped};
use hornwood::pattern::{Matcher, Semantics};
use hornwood::term::{Term, Terms};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The children of `node` with this label.
fn find<'a>(terms: &'a Terms, node: Term, label: &'a str) -> impl Iterator<Item = Term> + 'a {
    let labelled = move |&child: &Term| terms.parts(child).is_some_and(|(name, _)| terms.name(name) == label);
    terms.args(node).iter().copied().filter(labelled)
}

/// The black box: does some seller give their own item five stars?
fn is_suspect(terms: &Terms, page: Term) -> bool {
    let values = |node, label| Vec::from_iter(find(terms, node, label).flat_map(|field| terms.args(field)));
    let praises = |review, seller: &Term| {
        values(review, "author").contains(&seller)
            && values(review, "stars").iter().any(|&&n| terms.as_int(n) == Some(5))
    };
    let is_page = terms.parts(page).is_some_and(|(name, _)| terms.name(name) == "page");
    is_page
        && find(terms, page, "item").any(|item| {
            find(terms, item, "review")
                .any(|review| values(item, "seller").into_iter().any(|s| praises(review, s)))
        })
}

fn random_page(rng: &mut Xoshiro256PlusPlus) -> String {
    let people = ["ada", "ben", "cleo", "dev", "eli"];
    let mut text = String::from("page(header(logo, search), ");
    for _ in 0..rng.random_range(1..=3) {
        text += &format!("item(price({}), ", rng.random_range(10..99));
        for _ in 0..rng.random_range(0..=3) {
            let (author, stars) = (people[rng.random_range(0..5)], rng.random_range(1..=5));
            text += &format!("review(stars({stars}), author({author}), text(fine)), ");
        }
        text += &format!("seller({})), ", people[rng.random_range(0..5)]);
    }
    text + "footer(contact))"
}

/// The pattern that the black box amounts to, what it extracts from a new page, and the queries asked.
pub fn run() -> Result<(String, String, Counts), Box<dyn Error>> {
    let (mut terms, mut counts) = (Terms::new(), Counts::default());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut matcher = Matcher::new(Semantics::Into);
    let black_box = Wrapped { layer: &mut counts, teacher: BlackBox(|terms, page| is_suspect(terms, page)) };
    let confidence = Confidence::new(0.02, 0.01).ok_or("ε and δ must lie between 0 and 1")?;
    let sample = |terms: &mut Terms| terms.parse(&random_page(&mut rng)).expect("a page is a term");
    let teacher = EquivalenceBySampling::new(black_box, matcher.clone(), confidence, sample);
    let [pattern] = Class::IntoForest.learn_by_membership(&mut terms, teacher)?[..] else {
        return Err("one pattern was expected".into());
    };

    let page = terms.parse("page(item(seller(ann)), item(review(author(zed), stars(5)), seller(zed)))")?;
    let seller = matcher.find(&mut terms, pattern, page)?.and_then(|theta| theta.get(0)).ok_or("no match")?;
    Ok((terms.display(pattern).to_string(), terms.display(seller).to_string(), counts))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (pattern, seller, counts) = run()?;
    println!("After {counts}, the black box looks for\n    {pattern}\nOn a new page, A is {seller}.");
    Ok(())
}
