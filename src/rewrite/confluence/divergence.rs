//! The search for a term with two reducts that have no common reduct.

use super::Analysis;
use super::automaton::Automaton;
use crate::collections::{HashMap, HashSet};
use crate::rewrite::Verdict;
use crate::rewrite::flat::{Context, Graph, Node, Search, System, Tree, Unfolding};

/// The numbers of exact states with which automata are tried.
const PRECISIONS: [usize; 2] = [0, 24];

/// The most steps for one automaton.
const AUTOMATON_STEPS: u64 = 150_000;

const NORMAL: &str = "Both are normal forms.";
const FINITE: &str = "Each has finitely many reducts, and they share none.";
const REGULAR: &str =
    "For each, a tree automaton accepts all its reducts, and no term is accepted by both automata.";

fn verdict(cx: &Context, terms: [&[Node]; 3], why: &str) -> Verdict {
    let [source, left, right] = terms.map(|term| format!("    {}", cx.show(term)));
    let middle = "rewrites to these two terms, which have no common reduct:".into();
    let reason = vec!["The term".into(), source, middle, left, right, why.into()];
    Verdict::no(reason, terms.map(|term| cx.term(term)).into())
}

/// Looks for a critical pair whose sides have different normal forms.
pub fn among_normal_forms(cx: &Context, Analysis { system, pairs }: &Analysis) -> Search<Verdict> {
    Ok(pairs.iter().find_map(|pair| {
        cx.attempt(10, || {
            let (left, right) = (system.normalize(cx, &pair.left)?, system.normalize(cx, &pair.right)?);
            Ok((left != right).then(|| verdict(cx, [&pair.peak, &left, &right], NORMAL)))
        })
    }))
}

/// Searches from the peaks of critical pairs, and then from the starts of ever longer rewrite sequences.
pub fn find(cx: &Context, Analysis { system, pairs }: &Analysis) -> Search<Verdict> {
    let (automata, tried) = Default::default();
    let mut finder = Finder { cx, system, graph: Graph::new(cx, system), automata, tried };
    cx.spend(system.rules.iter().map(|rule| 30 + rule.size()).sum())?;
    let mut unfolding = Unfolding::new(&system.rules);
    let mut peaks = Vec::from_iter(pairs);
    peaks.sort_by_key(|pair| pair.peak.len());
    let mut sources = HashSet::default();
    let mut search = |source: &Tree, breadth| {
        sources
            .insert((source.clone(), breadth))
            .then(|| cx.attempt(20, || finder.from(source, breadth)))
            .flatten()
    };
    for pair in &peaks {
        cx.spend(100 + 4 * pair.peak.len())?;
        unfolding.add(vec![pair.peak.clone(), pair.left.clone()], 0);
        unfolding.add(vec![pair.peak.clone(), pair.right.clone()], 0);
        if let Some(verdict) = search(&pair.peak, 1) {
            return Ok(Some(verdict));
        }
    }
    for round in 1_usize.. {
        let Some(sequence) = unfolding.next(cx)? else { break };
        // Now and then a peak is looked at again, more widely.
        let again = peaks.get(round / 4 % peaks.len().max(1)).filter(|_| round % 4 == 0);
        let wider = |peak| (peak, 4 + 8 * (round / 4 / peaks.len()));
        let mut attempts = [(&sequence[0], 4)].into_iter().chain(again.map(|pair| wider(&pair.peak)));
        if let Some(verdict) = attempts.find_map(|(source, breadth)| search(source, breadth)) {
            return Ok(Some(verdict));
        }
    }
    Ok(None)
}

struct Finder<'a, 't> {
    cx: &'a Context<'t>,
    system: &'a System,
    graph: Graph<'a, 't>,
    /// The automaton for each term and precision, unless it took too long.
    automata: HashMap<(usize, usize), Option<Automaton>>,
    tried: HashSet<(usize, usize)>,
}

impl Finder<'_, '_> {
    /// Compares the smallest reducts found in so many visits.
    fn from(&mut self, source: &Tree, breadth: usize) -> Search<Verdict> {
        let start = self.graph.add(source.clone());
        let mut reducts = Vec::from_iter(self.graph.reach(start, breadth)?.terms.into_iter().skip(1));
        reducts.sort_by_key(|&term| self.graph.term(term).len());
        reducts.truncate(8 + breadth);
        let reaches: Vec<_> =
            reducts.iter().map(|&term| self.graph.reach(term, 8 + breadth)).collect::<Result<_, _>>()?;
        for (index, (&right, far)) in reducts.iter().zip(&reaches).enumerate() {
            for (&left, near) in reducts.iter().zip(&reaches).take(index) {
                self.cx.spend(2 + near.terms.len() / 2)?;
                if near.common(far).is_some() {
                    continue;
                }
                let why = match near.complete && far.complete {
                    true if [left, right].iter().all(|&term| self.graph.known_steps(term).is_empty()) => {
                        NORMAL
                    }
                    true => FINITE,
                    false if self.tried.insert((left, right)) && self.are_apart(left, right) => REGULAR,
                    false => continue,
                };
                return Ok(Some(verdict(
                    self.cx,
                    [source, self.graph.term(left), self.graph.term(right)],
                    why,
                )));
            }
        }
        Ok(None)
    }

    fn are_apart(&mut self, left: usize, right: usize) -> bool {
        let Self { cx, system, graph, automata, .. } = self;
        PRECISIONS.into_iter().any(|precision| {
            for term in [left, right] {
                let build = || Automaton::of_reducts(cx, system, graph.term(term), precision).map(Some);
                automata.entry((term, precision)).or_insert_with(|| cx.within(AUTOMATON_STEPS, build));
            }
            let (Some(left), Some(right)) = (&automata[&(left, precision)], &automata[&(right, precision)])
            else {
                return false;
            };
            cx.within(AUTOMATON_STEPS, || left.is_disjoint(cx, right).map(Some)) == Some(true)
        })
    }
}
