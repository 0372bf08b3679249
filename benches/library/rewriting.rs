//! Normalising, checking, completing and learning rewrite systems.

use std::error::Error;

use hornwood::Budget;
use hornwood::rewrite::{
    self, CHECK_STEPS, COMPLETION_STEPS, CongruenceLearner, Normalizer, Property, Rule, Signature,
    Specification,
};
use hornwood::syntax::Source;
use hornwood::term::Terms;

pub const JOBS: &[(&str, crate::Job)] = &[
    ("normalize", normalize),
    ("confluence", |paths| check(&paths[0], Property::Confluence)),
    ("termination", |paths| check(&paths[0], Property::Termination)),
    ("complete", complete),
    ("equal", equal),
    ("learn-rewrites", learn),
];

type Lines = Result<Vec<String>, Box<dyn Error>>;

fn read(path: &str) -> Result<(Terms, Specification), Box<dyn Error>> {
    let mut terms = Terms::new();
    let file = Specification::read(&mut terms, &Source::read(path)?)?;
    Ok((terms, file))
}

fn lines(terms: &Terms, rules: &[Rule]) -> Lines {
    Ok(rules.iter().map(|rule| rule.display(terms).to_string()).collect())
}

fn normalize(paths: &[String]) -> Lines {
    let (terms, file) = &mut read(&paths[0])?;
    let mut normalizer = Normalizer::new(terms, file.rules()?);
    let line = |&query| Ok(normalizer.normalize(terms, query).map(|form| terms.display(form).to_string())?);
    file.queries().iter().map(line).collect()
}

fn check(path: &str, property: Property) -> Lines {
    let (terms, file) = &mut read(path)?;
    Ok(rewrite::check(terms, file, property, &Budget::of(CHECK_STEPS), 0)?.reason)
}

fn complete(paths: &[String]) -> Lines {
    let (terms, file) = &mut read(&paths[0])?;
    let completion = rewrite::complete(terms, &file.equations()?, &Budget::of(COMPLETION_STEPS), 0)?;
    lines(terms, &completion.rules)
}

fn equal(arguments: &[String]) -> Lines {
    let (terms, file) = &mut read(&arguments[0])?;
    let sides = file.parse(terms, [&arguments[1], &arguments[2]])?;
    Ok(rewrite::equal(terms, file, sides, &Budget::of(COMPLETION_STEPS), 0)?.reason)
}

fn learn(arguments: &[String]) -> Lines {
    let (terms, file) = &mut read(&arguments[0])?;
    let (signature, mut teacher) =
        (Signature::parse(terms, &arguments[1])?, Normalizer::new(terms, file.rules()?));
    let congruence = CongruenceLearner::default().learn(terms, &signature, &mut teacher)?;
    lines(terms, &congruence.rules())
}
