"""Answering queries, beside SWI-Prolog: the programs in benches/programs, and rules over generated facts."""

import random
import shutil
from collections.abc import Iterable
from pathlib import Path

from cases import Job, case, write

PROGRAMS = Path(__file__).parent.parent / "programs"


def query(goal: str, expect: str = "", options: Iterable[str] = ()) -> Job:
    """Each side prints every answer. SWI-Prolog gets optimised arithmetic and room for its stacks and tables."""
    limits = ["--stack-limit=4g", "--table-space=4g"]
    peer = ["swipl", "-O", *limits, "-g", f"G = ({goal}), forall(G, (writeq(G), nl))", "-t", "halt", "p.pl"]
    python = f"hornwood.Task('p.pl').query({goal!r})"
    return Job(["query", "p.pl", "--goal", goal, *options], expect, ["query", "p.pl", goal], python, peer)


def program(name: str, file: str, unit: str, tiny: int, usual: int) -> None:
    @case(f"query: {name}", unit, tiny, usual)
    def generate(folder: Path, size: int) -> Job:
        shutil.copy(PROGRAMS / file, folder / "p.pl")
        return query(f"run({size})")


program("naive reverse", "reverse.pl", "runs", 1, 4_000)
program("tak and fib", "takeuchi.pl", "runs", 1, 5)
program("eight queens", "queens.pl", "runs", 1, 20)
program("zebra", "zebra.pl", "runs", 1, 100)
program("sorting", "sorting.pl", "numbers", 100, 40_000)
program("derivatives", "derivative.pl", "runs", 1, 2_000)
program("primes", "primes.pl", "numbers", 100, 30_000)
program("floats", "floats.pl", "points", 100, 5_000)
program("long lists", "lists.pl", "elements", 100, 100_000)
program("grammar and text", "grammar.pl", "numbers", 100, 30_000)
program("assert and retract", "memo.pl", "numbers", 100, 15_000)


def edges(nodes: int, count: int) -> list[str]:
    rng = random.Random(1)
    return [f"edge(n{rng.randrange(nodes)},n{rng.randrange(nodes)})." for _ in range(count)]


def counted(goal: str, count: int | None = None) -> Job:
    return query(f"aggregate_all(count, ({goal}), N)", "" if count is None else f",{count}).")


@case("query: loading facts", "facts", 1, 20_000)
def facts(folder: Path, size: int) -> Job:
    write(folder / "p.pl", edges(size, size))
    return counted("edge(_,_)", size)


@case("query: many predicates", "predicates", 10, 3_000)
def many_predicates(folder: Path, size: int) -> Job:
    rules = (f"p{k}(X, [Y|Ys]) :- X >= 0, Y is X + {k}, p{k + 1}(X, Ys)." for k in range(size))
    write(folder / "p.pl", rules, [f"p{size}(_, [])."])
    return counted("between(1, 10, X), p0(X, _)", 10)


@case("query: many clauses", "clauses", 10, 3_000)
def many_clauses(folder: Path, size: int) -> Job:
    """Only the inside of the second argument tells the clauses apart."""
    write(folder / "p.pl", (f"rule(X, key({k}, X), Y) :- Y is X + {k}." for k in range(size)))
    return counted(f"between(1, 20, X), between(1, {size}, K), rule(X, key(K, _), _)", 20 * (size - 1))


@case("query: grouping", "facts", 20, 10_000)
def grouping(folder: Path, size: int) -> Job:
    rules = [
        "fan(X, N) :- setof(Y, edge(X, Y), Ys), length(Ys, N).",
        "fan(Y, N) :- bagof(X, edge(X, Y), Xs), length(Xs, N).",
        "fan(X, N) :- edge(X, _), findall(Z, (edge(X, Y), edge(Y, Z)), Zs), length(Zs, N).",
    ]
    write(folder / "p.pl", edges(size // 5, size), rules)
    return query("aggregate_all(max(N), fan(_, N), Most)")


@case("query: skewed join", "facts", 20, 3_000)
def skewed_join(folder: Path, size: int) -> Job:
    """Triangles, where a few nodes have most of the edges."""
    rng, nodes = random.Random(1), range(size // 2)
    ends = rng.choices(nodes, [1 / (node + 1) for node in nodes], k=2 * size)
    write(folder / "p.pl", (f"edge(n{a},n{b})." for a, b in dict.fromkeys(zip(ends[::2], ends[1::2], strict=True))))
    return counted("edge(A,B), edge(B,C), edge(C,A)")


@case("query: wide relation", "rows", 10, 1_000)
def wide_relation(folder: Path, size: int) -> Job:
    rng, gap = random.Random(1), "_," * 98
    rows = (",".join(str(rng.randrange(size)) for _ in range(100)) for _ in range(size))
    write(folder / "p.pl", (f"row({row})." for row in rows))
    return counted(f"row(_,{gap}A), row(B,{gap}A), row(_,{gap}B)")


def closure(name: str, rule: str, nodes: int) -> None:
    @case(f"query: closure by {name} recursion", "nodes", 10, nodes)
    def generate(folder: Path, size: int) -> Job:
        """All pairs on rings of 50 nodes."""
        ring = min(size, 50)
        facts = (f"edge({a},{a - a % ring + (a + 1) % ring})." for a in range(size))
        write(folder / "p.pl", [":- table path/2.", "path(X,Y) :- edge(X,Y).", f"path(X,Y) :- {rule}."], facts)
        return counted("path(_,_)", size * ring)


closure("left", "path(X,Z), edge(Z,Y)", 2_000)
closure("right", "edge(X,Z), path(Z,Y)", 1_000)
closure("double", "path(X,Z), path(Z,Y)", 100)


@case("query: descendants on a chain", "nodes", 10, 10_000)
def chain(folder: Path, size: int) -> Job:
    """No directive asks for tables, so SWI-Prolog uses none."""
    rules = ["path(X,Y) :- edge(X,Y).", "path(X,Y) :- edge(X,Z), path(Z,Y).", "far(N) :- path(0, N), \\+ edge(N, _)."]
    write(folder / "p.pl", rules, (f"edge({a},{a + 1})." for a in range(size)))
    return query("far(N)", f"far({size}).")


@case("query: same generation", "nodes", 10, 150)
def same_generation(folder: Path, size: int) -> Job:
    rules = [":- table level/2.", "level(0,0).", "level(X,Y) :- parent(X,A), level(A,B), parent(Y,B)."]
    write(folder / "p.pl", rules, (f"parent({child},{(child - 1) // 3})." for child in range(1, size)))
    return counted("level(_,_)")


@case("query: printing answers", "answers", 1_000, 100_000)
def printing(folder: Path, size: int) -> Job:
    write(
        folder / "p.pl", (f"item(i{a})." for a in range(1000)), [f"pair(X,N) :- item(X), between(1,{size // 1000},N)."]
    )
    return query("pair(X,N)", f"pair(i999,{size // 1000}).")


@case("query: explaining answers", "answers", 10, 10_000)
def explaining(folder: Path, size: int) -> Job:
    write(folder / "p.pl", edges(size // 4, size // 2), ["two(X,Z) :- edge(X,Y), edge(Y,Z), \\+ edge(Z,X)."])
    return Job(["query", "p.pl", "--goal", "two(X,Z)", "--explain"], "%   edge(")
