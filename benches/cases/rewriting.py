"""Normalising beside Maude, completion and the word problem beside E, the checks, and the learner."""

import functools
import math
import random
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

from cases import Arguments, Job, case, write

MAUDE = ["maude", "-no-banner", "-no-advise", "-no-wrap", "-no-prelude", "-batch"]
EPROVER = ["eprover", "--silent", "--auto"]
GROUP = ["m(e,X) = X", "m(i(X),X) = e", "m(m(X,Y),Z) = m(X,m(Y,Z))"]


def nest(name: str, depth: int, inner: str) -> str:
    return f"{name}(" * depth + inner + ")" * depth


def statements(folder: Path, lines: Iterable[str]) -> Path:
    return write(folder / "rules.pl", (f"{line}." for line in lines))


def normalize(folder: Path, arities: dict[str, int], rules: list[str], queries: list[str], expect: str) -> Job:
    path = statements(folder, rules + [f"?- {query}" for query in queries])
    write(folder / "only-rules.pl", (f"{rule}." for rule in rules))
    write(folder / "queries.txt", queries)
    module = [
        "set show command off . set show stats off . fmod M is sort T . vars X Y Z : T .",
        *(f"op {name} : {'T ' * arity}-> T ." for name, arity in arities.items()),
        *(f"eq {rule.replace('->', '=')} ." for rule in rules),
        "endfm",
        *(f"red {query} ." for query in queries),
    ]
    python = "hornwood.rewrite.normalize_all(Path('only-rules.pl'), Path('queries.txt').read_text().splitlines())"
    peer: Arguments = [*MAUDE, write(folder / "peer.maude", module)]
    return Job(["rewrite", "normalize", path], expect, ["normalize", path], python, peer)


@case("normalize: a table, and as many queries", "rules", 5, 1_000)
def table(folder: Path, size: int) -> Job:
    arities = {"next": 1} | {f"c{i}": 0 for i in range(size)}
    rules = [f"next(c{i}) -> c{(i + 1) % size}" for i in range(size)]
    return normalize(folder, arities, rules, [nest("next", 3, f"c{i}") for i in range(size)], "c3\nc4\n")


@case("normalize: thousands of functions", "rules", 5, 1_000)
def functions(folder: Path, size: int) -> Job:
    arities = {"z": 0, "s": 1} | {f"f{i}": 1 for i in range(size + 1)}
    return normalize(folder, arities, [f"f{i}(X) -> f{i + 1}(s(X))" for i in range(size)], ["f0(z)"], f"f{size}(s(")


@case("normalize: a large result", "nodes", 10, 100_000)
def large_result(folder: Path, size: int) -> Job:
    rules = ["row(z) -> z", "row(s(X)) -> s(row(X))", "grid(z,Y) -> z", "grid(s(X),Y) -> line(row(Y),grid(X,Y))"]
    side = nest("s", math.isqrt(size), "z")
    arities = {"z": 0, "s": 1, "row": 1, "grid": 2, "line": 2}
    return normalize(folder, arities, rules, [f"grid({side},{side})"], "line(s(")


def recursive_functions(size: int) -> list[str]:
    """Primitive recursive functions, each of which calls an earlier one."""
    rng = random.Random(1)
    rules = ["f0(X,Y) -> s(Y)"]
    for i in range(1, size // 2 + 1):
        rules += [f"f{i}(z,Y) -> Y", f"f{i}(s(X),Y) -> f{rng.randrange(i)}(X,f{i}(X,Y))"]
    return rules


def check(path: Path, termination: bool) -> Job:
    command: Arguments = ["rewrite", "check", path, *["--termination"] * termination]
    python = f"hornwood.rewrite.check(Path({path.name!r}), termination={termination})"
    return Job(command, "YES\n", ["termination" if termination else "confluence", path], python)


@case("check: termination", "rules", 4, 1_000)
def termination(folder: Path, size: int) -> Job:
    return check(statements(folder, recursive_functions(size)), True)


@case("check: confluence, with overlaps", "rules", 4, 1_000)
def confluence(folder: Path, size: int) -> Job:
    return check(statements(folder, ["h(h(X)) -> h(X)", *(f"g{i}(h(X)) -> g{i}(X)" for i in range(size))]), False)


@case("check: an .ari file", "rules", 4, 5_000)
def ari(folder: Path, size: int) -> Job:
    symbols = ["(format TRS)", "(fun s 1)", *(f"(fun f{i} 2)" for i in range(size + 1))]
    rules = (f"(rule (f{i} (s x) y) (f{i + 1} x (s y)))" for i in range(size))
    return check(write(folder / "rules.ari", symbols, rules), False)


def axioms(equations: Iterable[str]) -> list[str]:
    return [f"cnf(a, axiom, {equation})." for equation in equations]


def complete(folder: Path, equations: list[str]) -> Job:
    path = statements(folder, equations)
    peer: Arguments = [*EPROVER, write(folder / "peer.p", axioms(equations))]
    python = "hornwood.rewrite.complete(Path('rules.pl'))"
    return Job(["rewrite", "complete", path], " -> ", ["complete", path], python, peer, peer_status=1)


@case("complete: ground equations", "equations", 5, 500)
def ground(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    return complete(folder, [f"f(c{rng.randrange(size)}) = c{rng.randrange(size)}" for _ in range(size)])


@case("complete: many groups", "groups", 1, 10)
def groups(folder: Path, size: int) -> Job:
    job = complete(folder, [re.sub("[mei]", rf"\g<0>{group}", law) for group in range(size) for law in GROUP])
    # E does not finish ten groups in 20 s.
    job.peer = ()
    return job


@case("complete: a dihedral group", "rotations", 3, 20)
def dihedral(folder: Path, size: int) -> Job:
    return complete(folder, [f"{nest('a', size, 'X')} = X", "b(b(X)) = X", "a(b(a(b(X)))) = X"])


def equal(folder: Path, equations: list[str], left: str, right: str) -> Job:
    arguments: Arguments = ["equal", statements(folder, equations), left, right]
    goal = write(folder / "peer.p", axioms(equations), [f"cnf(goal, negated_conjecture, {left} != {right})."])
    python = f"hornwood.rewrite.equal(Path('rules.pl'), '{left}', '{right}')"
    return Job(["rewrite", *arguments], "YES\n", arguments, python, [*EPROVER, goal])


def product(factors: list[str]) -> str:
    return functools.reduce(lambda right, left: f"m({left},{right})", reversed(factors))


@case("equal: the inverse of a word in a group", "letters", 3, 50)
def inverse(folder: Path, size: int) -> Job:
    word = random.Random(1).choices("abc", k=size)
    return equal(folder, GROUP, f"i({product(word)})", product([f"i({letter})" for letter in reversed(word)]))


@case("equal: a shuffled commutative product", "factors", 3, 10)
def shuffled(folder: Path, size: int) -> Job:
    word = [f"c{i}" for i in range(size)]
    return equal(folder, ["m(X,Y) = m(Y,X)", GROUP[2]], product(word), product(random.Random(1).sample(word, size)))


def algebra(size: int) -> tuple[str, list[str]]:
    """A signature and random tables over 20 classes, which take about so many queries to learn."""
    rng, classes = random.Random(1), min(20, math.isqrt(size))
    names, cells = [f"f{i}" for i in range(size // classes**2)], range(classes)
    rules = [f"{name}(c{a},c{b}) -> c{rng.choice(cells)}" for name in names for a in cells for b in cells]
    return ",".join([f"c{a}/0" for a in cells] + [f"{name}/2" for name in names]), rules


@case("rewrite learn: a target", "queries", 9, 10_000)
def learn(folder: Path, size: int) -> Job:
    signature, rules = algebra(size)
    path = statements(folder, rules)
    return Job(
        ["rewrite", "learn", "--signature", signature, "--target", path], rules[-1], ["learn-rewrites", path, signature]
    )


@case("rewrite learn: a teacher in Python", "queries", 9, 2_000)
def learn_from_process(_: Path, size: int) -> Job:
    """The class of a tree is its leftmost constant."""
    signature, leftmost = algebra(size)[0], r"re.search('c[0-9]+', {})[0]"
    teacher = f"""import json, re, sys
for line in sys.stdin: print(json.dumps({{'class': {leftmost.format("line")}}}), flush=True)"""
    python = f"import re\nhornwood.rewrite.learn('{signature}', lambda tree: {leftmost.format('tree')})"
    command = shlex.join([sys.executable, "-c", teacher])
    return Job(["rewrite", "learn", "--signature", signature, "--teacher", command], "f0(c1,c0) -> c1.", python=python)
