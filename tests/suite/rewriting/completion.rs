use std::cmp::Ordering;

use hornwood::rewrite::{
    Answer, CHECK_STEPS, COMPLETION_STEPS, Completion, CompletionError, Rule, check_termination, complete,
    equal,
};
use hornwood::term::{Term, Terms};
use hornwood::{Budget, Unknown};
use rand::RngExt;

use super::{plain, read, rows, theory};
use crate::support::{Scratch, installed, rng, run, shared};

/// The order that a completion's reason describes, with the comparisons as textbooks define them.
struct Order<'a> {
    terms: &'a Terms,
    precedence: Vec<&'a str>,
    reversed: Vec<&'a str>,
    weights: Option<Vec<(&'a str, &'a str)>>,
}

impl<'a> Order<'a> {
    fn read(terms: &'a Terms, reason: &'a [String]) -> Option<Self> {
        let field = |name| reason.iter().find_map(|line| line.trim().strip_prefix(name));
        field("Every rule decreases")?;
        Some(Self {
            terms,
            precedence: field("precedence: ")?.split(" > ").collect(),
            reversed: field("arguments compared from right to left: ")
                .unwrap_or_default()
                .split(", ")
                .collect(),
            weights: field("weights: ")
                .map(|list| list.split(", ").filter_map(|entry| entry.split_once(" = ")).collect()),
        })
    }

    fn root(&self, term: Term) -> String {
        let functor = self.terms.functor(term).filter(|_| term.is_compound());
        functor.map_or_else(|| self.terms.display(term).to_string(), |functor| self.terms.indicator(functor))
    }

    fn rank(&self, term: Term) -> usize {
        self.precedence.iter().position(|name| *name == self.root(term)).unwrap()
    }

    fn greater_by_root(&self, s: Term, t: Term) -> bool {
        let mut differing = self.terms.args(s).iter().zip(self.terms.args(t)).filter(|(x, y)| x != y);
        match self.rank(s).cmp(&self.rank(t)) {
            Ordering::Equal if self.reversed.contains(&&*self.root(s)) => differing.next_back(),
            Ordering::Equal => differing.next(),
            order => return order.is_lt(),
        }
        .is_some_and(|(&x, &y)| self.greater(x, y))
    }

    fn greater(&self, s: Term, t: Term) -> bool {
        let terms = self.terms;
        let count = |term, part| terms.subterms(term).filter(|&subterm| subterm == part).count();
        if s.as_var().is_some() || t.as_var().is_some() {
            return s != t && count(s, t) > 0;
        }
        let Some(weights) = &self.weights else {
            return self.greater_by_root(s, t) && terms.args(t).iter().all(|&y| self.greater(s, y))
                || terms.args(s).iter().any(|&x| x == t || self.greater(x, t));
        };
        let own_weight = |node| {
            let weight = weights
                .iter()
                .find(|entry| entry.0 == self.root(node))
                .map_or(1, |entry| entry.1.parse().unwrap());
            let arity = terms.args(node).len();
            assert!(
                weight > 0 || arity > 1 || arity == 1 && self.rank(node) == 0,
                "the weights are not admissible"
            );
            weight
        };
        let [left, right] = [s, t].map(|term| terms.subterms(term).map(own_weight).sum::<u64>());
        terms.variables(t).into_iter().map(Term::var).all(|x| count(s, x) >= count(t, x))
            && (left > right || left == right && self.greater_by_root(s, t))
    }
}

/// Confirms that the rules terminate, are reduced, and join their critical pairs and the equations.
fn confirm(terms: &mut Terms, equations: &[(Term, Term)], Completion { rules, reason }: &Completion) {
    match Order::read(terms, reason) {
        Some(order) => assert!(rules.iter().all(|rule| order.greater(rule.lhs(), rule.rhs())), "{reason:?}"),
        None => assert_eq!(check_termination(terms, rules, &Budget::of(CHECK_STEPS), 0).answer, Answer::Yes),
    }
    for rule in rules {
        assert_eq!(plain::reducts(terms, rules, rule.lhs()), [rule.rhs()]);
        assert_eq!(plain::reducts(terms, rules, rule.rhs()), []);
    }
    for (left, right) in [plain::critical_pairs(terms, rules), equations.to_vec()].concat() {
        let [left, right] =
            [left, right].map(|side| plain::normalize(terms, rules, side, &mut 100_000).unwrap());
        assert_eq!(left, right);
    }
}

fn completed(text: &str) -> Result<Vec<String>, CompletionError> {
    let terms = &mut Terms::new();
    let equations = theory(terms, text).equations().unwrap();
    let completion = complete(terms, &equations, &Budget::of(5_000_000), 0)?;
    confirm(terms, &equations, &completion);
    Ok(completion.rules.iter().map(|rule| rule.display(terms).to_string()).collect())
}

#[test]
fn completes_the_group_axioms_to_the_ten_rules_of_knuth_and_bendix() {
    let mut rules = completed(include_str!("../../../examples/group.pl")).unwrap();
    rules.sort();
    let expected = "A * (i(A) * B) -> B.|A * B * C -> A * (B * C).|A * e -> A.|A * i(A) -> e.|e * A -> A.|\
                    i(A * B) -> i(B) * i(A).|i(A) * (A * B) -> B.|i(A) * A -> e.|i(e) -> e.|i(i(A)) -> A.";
    assert_eq!(rules.join("|"), expected);
}

#[test]
fn inter_reduces_a_convergent_system_in_its_own_directions() {
    let rules = completed("a -> f(b).  b -> g(c).  h(X) -> X.  h(h(X)) -> X.  h(Y) -> Y.").unwrap();
    assert_eq!(rules, ["b -> g(c).", "a -> f(g(c)).", "h(A) -> A."]);
}

#[test]
fn gets_past_an_equation_that_a_consequence_simplifies() {
    assert_eq!(completed("f(X) = f(a).  f(b) = b.").unwrap(), ["f(A) -> b."]);
}

#[test]
fn says_why_it_fails() {
    assert_eq!(completed("X + Y = Y + X."), Err(CompletionError::Unorientable("A + B = B + A".into())));
    // Kapur and Narendran showed that this has no finite convergent system over these symbols.
    assert_eq!(completed("a(b(a(X))) = b(a(b(X)))."), Err(Unknown::OutOfSteps.into()));
}

#[test]
fn completes_theories_with_hundreds_of_symbols() {
    let rng = &mut rng(1);
    let mut constant = || format!("c{}", rng.random_range(0..300));
    let ground = String::from_iter((0..300).map(|_| format!("f({}) = {}. ", constant(), constant())));
    let group = "m#(e#,X) = X.  m#(i#(X),X) = e#.  m#(m#(X,Y),Z) = m#(X,m#(Y,Z)). ";
    let groups = String::from_iter((0..25).map(|number| group.replace('#', &number.to_string())));
    assert!(completed(&ground).is_ok());
    assert_eq!(completed(&groups).map(|rules| rules.len()), Ok(250));
}

/// A term in the TPTP syntax of theorem provers.
fn tptp(terms: &Terms, term: Term) -> String {
    let Some((name, args)) = terms.parts(term) else { return terms.display(term).to_string() };
    let name = String::from_iter(terms.name(name).bytes().map(|byte| format!("{byte:02x}")));
    let args = Vec::from_iter(args.iter().map(|&arg| tptp(terms, arg)));
    if args.is_empty() { format!("c{name}") } else { format!("f{name}_{}({})", args.len(), args.join(",")) }
}

/// Has the E prover derive each rule from the equations and the rules before it.
fn confirm_consequences(terms: &mut Terms, equations: &[(Term, Term)], rules: &[Rule]) {
    let axiom = |terms: &Terms, left, right| {
        format!("cnf(a, axiom, {} = {}).\n", tptp(terms, left), tptp(terms, right))
    };
    let mut axioms = String::from_iter(equations.iter().map(|&(left, right)| axiom(terms, left, right)));
    let scratch = Scratch::new(&[]);
    for rule in rules {
        let frozen = terms.list(&[rule.lhs()], rule.rhs());
        let frozen = terms.freeze(frozen);
        let [left, right] = [0, 1].map(|side| tptp(terms, terms.args(frozen)[side]));
        scratch.write("goal.p", format!("{axioms}cnf(goal, negated_conjecture, {left} != {right}).\n"));
        let proves = |strategy| {
            let output = run("eprover", scratch.path(), &[strategy, "--silent", "--cpu-limit=10", "goal.p"]);
            output.stdout.contains("Proof found")
        };
        assert!(
            ["--auto", "-tLPO4", "-tKBO6"].into_iter().any(proves),
            "{}",
            rule.display(terms).to_string()
        );
        axioms += &axiom(terms, rule.lhs(), rule.rhs());
    }
}

fn count_completed(steps: u64, with_prover: bool) -> Option<usize> {
    let folder = shared("rewriting/completion")?;
    let mut count = 0;
    for row in rows(&folder.join("baselines.tsv")) {
        let terms = &mut Terms::new();
        let equations = read(terms, &folder.join(format!("pl/{}.pl", row["name"]))).equations().unwrap();
        let Ok(completion) = complete(terms, &equations, &Budget::of(steps), 0) else {
            continue;
        };
        confirm(terms, &equations, &completion);
        if with_prover {
            confirm_consequences(terms, &equations, &completion.rules);
        }
        count += 1;
    }
    Some(count)
}

#[test]
fn completes_most_of_the_standard_problems_on_a_small_budget() {
    assert!(count_completed(10_000_000, false).is_none_or(|count| count >= 80));
}

#[test]
#[ignore = "takes half a minute, and needs eprover"]
fn completes_more_of_the_standard_problems_than_e() {
    if installed("eprover")
        && let Some(count) = count_completed(COMPLETION_STEPS, true)
    {
        println!("{count} problems completed and confirmed");
        assert!(count > 87);
    }
}

/// The value of a term in a two-element algebra whose tables are the bits of `algebra`.
fn evaluate(terms: &Terms, term: Term, algebra: u32, variables: u32) -> u32 {
    let Some((name, args)) = terms.parts(term) else { return variables >> term.as_var().unwrap() & 1 };
    let cell = args.iter().fold(0, |cell, &arg| 2 * cell + evaluate(terms, arg, algebra, variables));
    algebra >> ("abggh-f".find(terms.name(name)).unwrap() as u32 + cell) & 1
}

#[test]
fn completed_rules_hold_in_every_small_model_of_random_equations() {
    let (rng, mut checked) = (&mut rng(3), 0);
    for _ in 0..150 {
        let terms = &mut Terms::new();
        let equations = (0..rng.random_range(1..4)).map(|_| plain::random_rule(terms, rng));
        let equations = Vec::from_iter(equations.map(|rule| (rule.lhs(), rule.rhs())));
        let Ok(completion) = complete(terms, &equations, &Budget::of(500_000), 0) else {
            continue;
        };
        confirm(terms, &equations, &completion);
        for algebra in 0..1 << 10 {
            let holds = |(left, right)| {
                let assignments = 0..1 << terms.variable_bound(left).max(terms.variable_bound(right)).min(8);
                assignments
                    .into_iter()
                    .all(|x| evaluate(terms, left, algebra, x) == evaluate(terms, right, algebra, x))
            };
            if equations.iter().copied().all(holds) {
                assert!(completion.rules.iter().map(|rule| (rule.lhs(), rule.rhs())).all(holds));
                checked += 1;
            }
        }
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn says_that_terms_differ_only_with_a_convergent_system() {
    let group = include_str!("../../../examples/group.pl");
    let ac = "X + Y = Y + X.  (X + Y) + Z = X + (Y + Z).";
    for (text, left, right, answer) in [
        (group, "i(X * Y)", "i(Y) * i(X)", Answer::Yes),
        (group, "X * Y", "Y * X", Answer::No),
        (group, "_", "_", Answer::No),
        // The normal forms differ, but the rules are not confluent.
        ("a -> b.  a -> c.", "b", "c", Answer::Yes),
        ("a -> f(a).", "a", "f(f(a))", Answer::Yes),
        ("X + Y = Y + X.", "(a + b) + c", "c + (b + a)", Answer::Yes),
        (ac, "a+b+c+d+e+f+g+h+i+j+k+l", "l+k+j+(a+b)+i+h+g+f+e+d+c", Answer::Yes),
        (ac, "a+b+c+d+e+f", "f+e+d+c+b+b", Answer::Maybe),
        ("X + Y = Y + X.", "a + b", "a + c", Answer::Maybe),
        ("f(X) -> a :- X == b.", "f(b)", "a", Answer::Yes),
        ("f(X) -> a :- X == b.", "f(c)", "a", Answer::Maybe),
        (":- op(500, yfx, plus).  X plus 0 = X.", "a plus 0", "a", Answer::Yes),
    ] {
        let terms = &mut Terms::new();
        let theory = theory(terms, text);
        let [s, t] = theory.parse(terms, [left, right]).unwrap();
        let verdict = equal(terms, &theory, [s, t], &Budget::of(5_000_000), 0).unwrap();
        assert_eq!(verdict.answer, answer, "{left} = {right} in {text}");
    }
}
