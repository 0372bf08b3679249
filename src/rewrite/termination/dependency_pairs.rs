//! Dependency pairs (Arts and Giesl), with the subterm criterion and usable rules (Hirokawa and Middeldorp).
//!
//! A pair links a left side to a call in its right side. An endless rewrite sequence gives an endless
//! chain of pairs, which must stay within one cycle of the graph of pairs that can follow each other.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::polynomial;
use crate::Unknown;
use crate::collections::{HashSet, IndexMap, IndexSet};
use crate::rewrite::flat::{
    Constraints, Context, Decrease, Index, Node, Pair, Search, System, Tree, args, at, compatible, contains,
    replace,
};

pub fn prove(cx: &Context, system: &System) -> Search<Vec<String>> {
    let mut pairs = IndexSet::default();
    for rule in &system.rules {
        for position in capped(cx, system, &rule.rhs)?.1 {
            let call = at(&rule.rhs, position);
            cx.spend(20 + rule.size())?;
            if !contains(&rule.lhs[1..], call) {
                pairs.insert(Pair::new(rule.lhs.clone(), call.to_vec()));
            }
        }
    }
    let mut open = cycles(cx, system, pairs.into_iter().collect())?;
    let mut proof =
        vec!["An endless rewrite sequence would follow a cycle of dependency pairs, each of which".into()];
    proof.push("links a left side to a call in its right side.".into());
    while let Some(mut cycle) = open.pop() {
        proof.push("These pairs form a cycle:".into());
        proof.extend(cx.list(&cycle));
        let removal = match subterm_criterion(cx, &mut cycle)? {
            None => {
                let usable = usable_rules(cx, system, &cycle)?;
                polynomial::remove_pairs(cx, &mut cycle, &usable)?
            }
            found => found,
        };
        let Some(removal) = removal else { return Ok(None) };
        proof.extend(removal);
        open.extend(cycles(cx, system, cycle)?);
    }
    proof.push("No cycle is left.".into());
    Ok(Some(proof))
}

/// The term with a variable for each argument part that rewriting might change, and the positions at
/// which a rule might come to apply.
fn capped(cx: &Context, system: &System, term: &[Node]) -> Result<(Tree, Vec<usize>), Unknown> {
    let (mut cap, mut calls) = (term.to_vec(), vec![]);
    // Going backwards leaves the earlier positions as they were.
    for position in (0..term.len()).rev().filter(|&position| !term[position].is_var()) {
        let subterm = at(&cap, position);
        let candidates = system.index.unifiers(cx, subterm)?;
        if candidates.iter().any(|&rule| compatible(&system.rules[rule].lhs, subterm)) {
            calls.push(position);
            if position > 0 {
                cx.spend(10 + cap.len())?;
                cap = replace(&cap, position, &[Node::var(0)])?;
            }
        }
    }
    Ok((cap, calls))
}

/// The strongly connected components of the graph of pairs that may follow each other.
fn cycles(cx: &Context, system: &System, pairs: Vec<Pair>) -> Result<Vec<Vec<Pair>>, Unknown> {
    let index = Index::new(pairs.iter().map(|pair| &pair.lhs[..]));
    let mut graph = DiGraph::<(), ()>::new();
    let nodes = Vec::from_iter(pairs.iter().map(|_| graph.add_node(())));
    for (pair, &from) in pairs.iter().zip(&nodes) {
        let (cap, _) = capped(cx, system, &pair.rhs)?;
        for next in index.unifiers(cx, &cap)?.into_iter().filter(|&next| compatible(&pairs[next].lhs, &cap)) {
            cx.spend(20)?;
            graph.add_edge(from, nodes[next], ());
        }
    }
    let mut components = kosaraju_scc(&graph);
    components.retain(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    let members = |mut nodes: Vec<NodeIndex>| {
        nodes.sort_unstable();
        nodes.iter().map(|node| pairs[node.index()].clone()).collect()
    };
    Ok(components.into_iter().map(members).collect())
}

/// The rules for the symbols that the arguments of the pairs can call, directly or not.
fn usable_rules(cx: &Context, system: &System, pairs: &[Pair]) -> Result<Vec<Pair>, Unknown> {
    let mut called = HashSet::from_iter(pairs.iter().flat_map(|pair| &pair.rhs[1..]).map(|node| node.head));
    loop {
        cx.spend(system.rules.iter().map(|rule| 4 + rule.size()).sum())?;
        let usable = Vec::from_iter(system.rules.iter().filter(|rule| called.contains(&rule.lhs[0].head)));
        let before = called.len();
        called.extend(usable.iter().flat_map(|rule| &rule.rhs).map(|node| node.head));
        if called.len() == before {
            return Ok(usable.into_iter().cloned().collect());
        }
    }
}

/// Removes the pairs that shrink a chosen argument, if no pair of the cycle does anything else to it.
fn subterm_criterion(cx: &Context, cycle: &mut Vec<Pair>) -> Search<Vec<String>> {
    let roots = cycle.iter().flat_map(|pair| [pair.lhs[0], pair.rhs[0]]);
    let arities = IndexMap::from_iter(roots.map(|root| (root.head, root.arity.min(u8::MAX.into()) as u8)));
    if arities.values().any(|&arity| arity == 0) {
        return Ok(None);
    }
    let unknown = |term: &[Node]| arities.get_index_of(&term[0].head).expect("every root is listed");
    let scope =
        |pair: &Pair| IndexSet::from_iter([unknown(&pair.lhs), unknown(&pair.rhs)]).into_iter().collect();
    let domains = arities.values().map(|&arity| 0..=arity - 1).collect();
    let constraints = Constraints { domains, scopes: cycle.iter().map(scope).collect() };
    let compare = |pair: &Pair, chosen: &[u8]| {
        let [from, to] = [&pair.lhs, &pair.rhs].map(|term| {
            at(term, args(term, 0).nth(chosen[unknown(term)].into()).expect("the argument exists"))
        });
        match (from == to, contains(from, to)) {
            (true, _) => Decrease::Weak,
            (_, true) => Decrease::Strict,
            _ => Decrease::Unknown,
        }
    };
    for _ in 0..(4 * cycle.len()).min(40) {
        let paid = |pair: usize, chosen: &[u8]| {
            cx.spend(10 + cycle[pair].size()).map(|()| compare(&cycle[pair], chosen))
        };
        let Some(chosen) = constraints.solve_decrease(cx, 20 * arities.len(), cycle.len(), paid)? else {
            continue;
        };
        let name = |(&head, &arg): (&u32, &u8)| format!("argument {} of {}", arg + 1, cx.name(head as usize));
        let names = Vec::from_iter(arities.keys().zip(&chosen).map(name)).join(", ");
        let removed = Vec::from_iter(cycle.extract_if(.., |pair| compare(pair, &chosen) == Decrease::Strict));
        let heading =
            format!("Each keeps or takes a subterm of {names}. These shrink it, and so are set aside:");
        return Ok(Some([vec![heading], cx.list(&removed)].concat()));
    }
    Ok(None)
}
