//! Subsumption, generalisation, matching and the query learners.

use std::error::Error;

use hornwood::Budget;
use hornwood::exact::Class;
use hornwood::oracle::TargetTeacher;
use hornwood::pattern::{General, Matcher, Semantics, Specific, reduced_lgg};
use hornwood::syntax::Source;
use hornwood::term::{Term, Terms};

pub const JOBS: &[(&str, crate::Job)] =
    &[("subsumes", subsumes), ("lgg", lgg), ("match", find), ("identify", identify)];

type Lines = Result<Vec<String>, Box<dyn Error>>;

fn trees(terms: &mut Terms, path: &str) -> Result<Vec<Term>, Box<dyn Error>> {
    Ok(Source::read(path)?.clauses(terms)?.iter().map(|clause| clause.to_tree(terms)).collect())
}

fn subsumes(paths: &[String]) -> Lines {
    let (terms, budget) = (&mut Terms::new(), Budget::default());
    let (general, specific) = (trees(terms, &paths[0])?, trees(terms, &paths[1])?);
    let specific = Vec::from_iter(specific.into_iter().map(|tree| Specific::new(terms, tree)));
    let row = |tree| {
        let general = General::new(terms, tree);
        general
            .subsumes_each(terms, &specific, &budget)
            .map(|answer| Ok(if answer? { '1' } else { '0' }))
            .collect()
    };
    general.into_iter().map(row).collect()
}

fn lgg(paths: &[String]) -> Lines {
    let terms = &mut Terms::new();
    let clauses = trees(terms, &paths[0])?;
    let lgg = reduced_lgg(terms, clauses[0], &clauses[1..], &Budget::default())?;
    Ok(vec![terms.display(lgg).to_string()])
}

fn find(arguments: &[String]) -> Lines {
    let terms = &mut Terms::new();
    let semantics = Semantics::ALL.into_iter().find(|semantics| semantics.name() == arguments[0]);
    let (pattern, tree) = (terms.parse(&arguments[1])?, terms.parse(&arguments[2])?);
    let theta = Matcher::new(semantics.ok_or("no such semantics")?).find(terms, pattern, tree)?;
    Ok(theta.ok_or("no match")?.iter().map(|(_, value)| terms.display(value).to_string()).collect())
}

fn identify(arguments: &[String]) -> Lines {
    let terms = &mut Terms::new();
    let class = Class::ALL.into_iter().find(|class| class.name() == arguments[0]).ok_or("no such class")?;
    let target = class.read_target(terms, &Source::read(&arguments[1])?)?;
    let mut teacher =
        TargetTeacher::new(Matcher::new(class.semantics()), target).with_awkward(arguments[2].parse()?, 0);
    let forest = class.learn(terms, &mut teacher)?;
    Ok(forest.into_iter().map(|tree| terms.display(tree).to_string()).collect())
}
