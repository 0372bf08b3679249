"""Reading PDDL, learning decomposition rules, and planning with and without them."""

import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cases import Arguments, Job, case, write

ROOT = Path(__file__).resolve().parents[2]
COURIER = ROOT / "examples/courier/domain.pddl"
COURIER_RULES = ROOT / "examples/courier/rules.pl"
TOWERS = ROOT / "tests/suite/planning/domains/towers.pddl"
TOWER_RULES = """todo(on(A,B)), grounded(A), top(A), top(B), placed(on:1,B) => do(raise(A,B)).
todo(on(A,_)), on(A,B) => top(A), do(lower(A,B)).
todo(on(_,B)), placed(on:1,B) => top(B).
todo(grounded(A)), on(A,B) => top(A), do(lower(A,B)).
top(A), on(B,A) => top(B), do(lower(B,A))."""
LAMA = ["fast-downward.py", "--alias", "lama-first"]
TRANSLATOR = ["fast-downward.py", "--translate"]
EFFORT = 0.05


def problem(path: Path, domain: str, objects: Iterable[str], init: Iterable[str], goals: Iterable[str]) -> Path:
    header = f"(define (problem p) (:domain {domain}) (:objects"
    return write(path, [header], objects, [") (:init"], init, [") (:goal (and"], goals, [")))"])


def deliveries(path: Path, roads: list[tuple[int, int]], vans: int, parcels: int, seed: int = 0) -> Path:
    """Vans and parcels at random places on two-way roads."""
    rng, towns = random.Random(seed), 1 + max(map(max, roads))
    counts = {"town": towns, "van": vans, "parcel": parcels}
    objects = (f"{kind}{i} - {kind}" for kind, count in counts.items() for i in range(count))
    init = [f"(road town{a} town{b}) (road town{b} town{a})" for a, b in roads]
    init += [f"(parked van{i} town{rng.randrange(towns)})" for i in range(vans)]
    trips = [rng.sample(range(towns), 2) for _ in range(parcels)]
    init += [f"(lies parcel{i} town{start})" for i, (start, _) in enumerate(trips)]
    return problem(path, "courier", objects, init, (f"(lies parcel{i} town{end})" for i, (_, end) in enumerate(trips)))


def tree(towns: int, seed: int = 0) -> list[tuple[int, int]]:
    rng = random.Random(seed)
    return [(town, rng.randrange(town)) for town in range(1, towns)]


def solve(domain: Path, task: Path, rules: Path, expect: str, peer: Arguments = ()) -> Job:
    paths = ", ".join(f"Path({str(path)!r})" for path in (domain, task, rules))
    return Job(
        ["plan", "solve", domain, task, "--rules", rules],
        expect,
        ["plan-solve", domain, task, rules],
        f"hornwood.plan.solve({paths})",
        [*peer, domain, task] if peer else (),
    )


@case("plan solve: reading a dense map", "roads", 10, 10_000)
def dense_map(folder: Path, size: int) -> Job:
    """The van can reach only one road, so the peer has next to nothing to ground."""
    towns = range(round(size**0.5))
    roads = [f"(road town{a} town{b})" for a in towns for b in towns]
    objects = [*(f"town{i}" for i in towns), "here there - town v - van p - parcel"]
    init = [*roads, "(road here there) (parked v here) (lies p here)"]
    task = problem(folder / "p.pddl", "courier", objects, init, ["(lies p there)"])
    return solve(COURIER, task, COURIER_RULES, "(deliver p v there)", TRANSLATOR)


@case("plan solve: reading a wide domain and its rules", "actions", 3, 200)
def wide_domain(folder: Path, size: int) -> Job:
    kinds = range(size)
    action = "(:action make{0} :parameters (?x - kind{0}) :precondition (raw{0} ?x) :effect (made{0} ?x))"
    domain = write(
        folder / "d.pddl",
        ["(define (domain wide) (:requirements :typing) (:types", *(f"kind{i}" for i in kinds), ") (:predicates"],
        (f"(raw{i} ?x - kind{i}) (made{i} ?x - kind{i})" for i in kinds),
        [")", *map(action.format, kinds), ")"],
    )
    objects, init = (f"o{i} - kind{i}" for i in kinds), (f"(raw{i} o{i})" for i in kinds)
    task = problem(folder / "p.pddl", "wide", objects, init, (f"(made{i} o{i})" for i in kinds))
    rules = write(folder / "rules.pl", (f"todo(made{i}(X)) => do(make{i}(X))." for i in kinds))
    return solve(domain, task, rules, "(make0 o0)", TRANSLATOR)


@case("plan solve: deliveries", "parcels", 2, 25)
def fleet(folder: Path, size: int) -> Job:
    task = deliveries(folder / "p.pddl", tree(size + 1), 1 + size // 20, size)
    return solve(COURIER, task, COURIER_RULES, "(deliver parcel0 ", LAMA if size <= 25 else ())


@case("plan solve: many deliveries", "parcels", 10, 300)
def large_fleet(folder: Path, size: int) -> Job:
    return replace(fleet(folder, size), peer=())


@case("plan solve: long corridor", "towns", 10, 300)
def corridor(folder: Path, size: int) -> Job:
    task = deliveries(folder / "p.pddl", [(town, town - 1) for town in range(1, size)], 1, 3)
    return solve(COURIER, task, COURIER_RULES, "(deliver parcel0 ", LAMA if size <= 300 else ())


@case("plan solve: one deep tower", "blocks", 5, 3000)
def tower(folder: Path, size: int) -> Job:
    rng, blocks = random.Random(0), [f"b{i}" for i in range(size)]

    def stacked(order: list[str]) -> list[str]:
        facts = [*map("(on {} {})".format, order, order[1:]), f"(grounded {order[-1]})"]
        return rng.sample(facts, size)

    init = ["(top b0)", *stacked(blocks)]
    task = problem(folder / "p.pddl", "towers", blocks, init, stacked(rng.sample(blocks, size)))
    return solve(TOWERS, task, write(folder / "rules.pl", [TOWER_RULES]), "(raise ")


@case("plan solve: search with no rules", "parcels", 2, 4)
def search(folder: Path, size: int) -> Job:
    task = deliveries(folder / "p.pddl", tree(size + 1), 1 + size // 20, size)
    return solve(COURIER, task, write(folder / "none.pl"), "(deliver parcel0 ", LAMA)


@case("plan learn: no plans given", "problems", 2, 20)
def learn(folder: Path, size: int) -> Job:
    for seed in range(size):
        deliveries(folder / f"p{seed}.pddl", tree(4 + seed % 5, seed), 1 + seed % 2, 2 + seed % 4, seed)
    python = f"hornwood.plan.learn(Path({str(COURIER)!r}), Path(), effort={EFFORT})"
    command: Arguments = ["plan", "learn", COURIER, folder, "--effort", str(EFFORT)]
    return Job(command, "do(deliver(", ["plan-learn", COURIER, folder, str(EFFORT)], python)
