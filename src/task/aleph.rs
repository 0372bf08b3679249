//! Aleph's modes, determinations and settings.

use super::{Bias, Flow, Mode, Place, did_you_mean};
use crate::term::{Term, Terms, Unfolded};

const OBEYED: &[&str] = &["clauselength", "i", "noise", "minpos", "minacc"];

/// Aleph's other settings. They steer its own search or its output.
const IGNORED: &str = "abduce best cache_clauselength caching check_redundant check_useless classes \
    clauselength_distribution clauses condition confidence construct_bottom dependent depth evalfn explore good \
    goodfile gsamplesize interactive language lazy_bottom lazy_negs lazy_on_contradiction lazy_on_cost lookahead m \
    max_abducibles max_features mingain minposfrac minscore moves newvars nodes nreduce_bottom openlist \
    optimise_clauses permute_bottom portray_examples portray_hypothesis portray_literals portray_search print \
    proof_strategy prooftime prune_tree record recordfile refine refineop resample rls_type rulefile samplesize \
    scs_percentile scs_prob scs_sample search searchtime skolemvars splitvars stage store_bottom subsample \
    subsamplesize temperature test_neg test_pos threads train_neg train_pos tree_type tries typeoverlap \
    uniform_sample updateback verbose verbosity walk";

/// Collects Aleph's declarations.
#[derive(Default)]
pub(super) struct Declarations {
    ignored: Vec<String>,
}

/// What became of a clause or directive.
pub(super) enum Declared {
    No,
    Yes,
    Ignored(String),
}

impl Declarations {
    /// Obeys `name(args…)`. Names that background facts might have count only in a directive.
    pub fn declare(
        &mut self,
        terms: &mut Terms,
        bias: &mut Bias,
        goal: Term,
        directive: bool,
    ) -> Result<Declared, String> {
        let Some((name, args)) = terms.parts(goal) else { return Ok(Declared::No) };
        let indicator = |term| terms.as_indicator(term).ok_or("write a predicate as name/arity");
        match (terms.name(name), args) {
            ("modeh", &[recall, literal]) => bias.heads.push(mode(terms, recall, literal)?),
            ("modeb", &[recall, literal]) => bias.body.push(mode(terms, recall, literal)?),
            ("mode", &[recall, literal]) if directive => {
                let mode = mode(terms, recall, literal)?;
                bias.either.push(mode);
            }
            ("determination", &[target, callee]) => {
                bias.determinations.push((indicator(target)?, indicator(callee)?))
            }
            ("lazy_evaluate", &[predicate]) => bias.lazy.push(indicator(predicate)?),
            ("set" | "aleph_set", &[key, value]) if directive => return self.set(terms, bias, key, value),
            ("aleph" | "begin_bg" | "end_bg" | "aleph_read_all" | "induce", []) | ("induce", [_])
                if directive => {}
            _ => return Ok(Declared::No),
        }
        Ok(Declared::Yes)
    }

    fn set(&mut self, terms: &Terms, bias: &mut Bias, key: Term, value: Term) -> Result<Declared, String> {
        let key = terms.display(key).to_string();
        let count = |least| {
            let unlimited = value.as_atom().is_some_and(|name| terms.name(name) == "inf");
            let count = terms.as_int(value).filter(|&count| count >= least).map(|count| Some(count as usize));
            count.or(unlimited.then_some(None)).ok_or(format!("`{key}` is a whole number, at least {least}"))
        };
        let limits = &mut bias.limits;
        match key.as_str() {
            "clauselength" => limits.max_body = count(1)?.map(|length| length - 1),
            "i" => limits.max_depth = count(1)?,
            "noise" => limits.max_negatives = count(0)?,
            "minpos" => limits.min_positives = count(0)?,
            "minacc" => {
                let share = terms
                    .as_number(value)
                    .map(|share| share.to_f64())
                    .filter(|share| (0.0..=1.0).contains(share));
                limits.min_precision = Some(share.ok_or("`minacc` is a number from 0 to 1")?);
            }
            _ if self.ignored.contains(&key) => {}
            _ => {
                let message = if IGNORED.split(' ').any(|known| known == key) {
                    format!("Aleph's setting `{key}` is ignored")
                } else {
                    let known = OBEYED.iter().copied().chain(IGNORED.split(' '));
                    format!("there is no setting `{key}`{}", did_you_mean(&key, known))
                };
                self.ignored.push(key);
                return Ok(Declared::Ignored(message));
            }
        }
        Ok(Declared::Yes)
    }
}

/// Reads a mode such as `load(+car, #shape, -int)`. Places may stand at any depth.
fn mode(terms: &mut Terms, recall: Term, literal: Term) -> Result<Mode, String> {
    let recall = match (terms.as_int(recall), recall.as_atom()) {
        (Some(count), _) if count > 0 => Some(count as usize),
        (_, Some(name)) if terms.name(name) == "*" => None,
        _ => return Err("a mode's recall is `*` or a number above zero".into()),
    };
    if terms.functor(literal).is_none() || !literal.is_ground() {
        return Err(
            "a mode is a literal such as p(+type, -type, #type); a capitalised name is a variable".into()
        );
    }
    let mut places = vec![];
    let template = terms.unfold(literal, |terms, term, children| {
        let Some((name, args)) = terms.parts(term).filter(|_| term.is_compound()) else {
            return Unfolded::Leaf(term);
        };
        let flow = match (terms.name(name), args) {
            ("+", [_]) => Flow::In,
            ("-", [_]) => Flow::Out,
            ("#", [_]) => Flow::Constant,
            _ => {
                children.extend_from_slice(args);
                return Unfolded::Node(name);
            }
        };
        let type_name = terms.display(args[0]).to_string();
        places.push(Place { flow, type_name: Some(terms.symbol(&type_name)) });
        Unfolded::Leaf(Term::var(places.len() - 1))
    });
    Ok(Mode { template, places, recall })
}
