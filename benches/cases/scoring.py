"""Scoring rules on examples, beside SWI-Prolog."""

import random
from collections.abc import Iterable
from pathlib import Path

from cases import Job, case, write
from cases.learning import grandparents, labelled

COUNT = "forall(member(L, [pos, neg]), (aggregate_all(count, (call(L, E), once(E)), N), print(N))), halt"


def test(folder: Path, rules: Iterable[str], *task: Iterable[str]) -> Job:
    write(folder / "rules.pl", rules)
    write(folder / "task.pl", *task)
    python = "hornwood.Theory(Path('rules.pl').read_text(), hornwood.Task('task.pl')).score()"
    files = ["rules.pl", "task.pl"]
    return Job(["test", *files], "% accuracy 100.0%", ["test", *files], python, ["swipl", "-O", "-g", COUNT, *files])


@case("test: many examples", "people", 40, 20_000)
def many_examples(folder: Path, size: int) -> Job:
    return test(folder, ["grandparent(A,B) :- parent(C,B), parent(A,C)."], *grandparents(size))


@case("test: many rules", "rules", 3, 100)
def many_rules(folder: Path, size: int) -> Job:
    rng, things = random.Random(1), range(5_000)
    rows = [(rng.randrange(size), rng.randrange(2)) for _ in things]
    facts = [f"code(t{a},c{rows[a][0]})." for a in things] + [f"flag(t{a},f{rows[a][1]})." for a in things]
    rules = (f"target(A) :- code(A,c{code}), flag(A,f{code % 2})." for code in range(size))
    return test(folder, rules, facts, labelled((f"target(t{a})", rows[a][0] % 2 == rows[a][1]) for a in things))


@case("test: recursive rules", "nodes", 30, 2_000)
def recursive_rules(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    pairs = [(rng.randrange(size), rng.randrange(size)) for _ in range(200)]
    rules = ["upstream(A,B) :- flows(A,B).", "upstream(A,B) :- flows(A,C), upstream(C,B)."]
    facts = (f"flows(n{a},n{a + 1})." for a in range(size - 1))
    return test(folder, rules, facts, labelled((f"upstream(n{a},n{b})", a < b) for a, b in pairs))
