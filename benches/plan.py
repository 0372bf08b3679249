#!/usr/bin/env python3
"""Learn rules for each planning domain, then score them or race them against another planner.

SUITE holds check_plan.py, ipc23/best_costs.tsv and ipc23/DOMAIN/{domain.pddl,train,test}.
Prints TSV: a row for each domain, or with --peer for each problem of a sample. A race times `plan solve`
with the rules and with none.
"""

import argparse
import csv
import hashlib
import re
import shlex
import statistics
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import Run, measure

CAP = 300
REPEATS, REPEAT_SECONDS = 5, 0.5
LEVELS = ("easy", "medium", "hard")
WORD = re.compile(r"[^\s()]+")
KEYWORDS = {"define", "domain", "problem", "and", "not", "object", "increase", "total-cost", "minimize", "-", "="}
# The seconds of each planner that solved a problem.
Times = dict[str, float]


@dataclass
class Domain:
    name: str
    hornwood: Path
    folder: Path
    rules: Path

    def learn(self, seed: int) -> Run:
        files = [self.folder / "domain.pddl", self.folder / "train"]
        run = measure([self.hornwood, "plan", "learn", *files, "--seed", str(seed)], CAP)
        self.rules.write_text(run.stdout)
        return run

    def solve(self, problem: Path) -> Run:
        files = [self.folder / "domain.pddl", problem]
        return measure([self.hornwood, "plan", "solve", *files, "--rules", self.rules, "--no-search"], CAP)


def renamed(text: str) -> str:
    """PDDL or a plan, with every name but the keywords replaced by a meaningless one."""
    text = re.sub(r";.*", "", text.lower())
    names = {word for word in WORD.findall(text) if word not in KEYWORDS and word[0] not in ":?0123456789"}
    new = {name: "n" + hashlib.sha256(name.encode()).hexdigest()[:10] for name in names}
    return WORD.sub(lambda word: new.get(word[0], word[0]), text)


def unpack(source: Path, target: Path, rename: bool) -> None:
    def files() -> Iterator[tuple[Path, str]]:
        for file in source.rglob("*.*"):
            if file.suffix != ".xz":
                yield file.relative_to(source), file.read_text()
                continue
            with tarfile.open(file) as archive:
                for member in archive:
                    if packed := archive.extractfile(member):
                        yield Path("test", Path(member.name).name), packed.read().decode()

    for path, text in files():
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).write_text(renamed(text) if rename else text)


def score(domain: Domain, suite: Path, best: dict[tuple[str, str], int], seed: int) -> None:
    training = domain.learn(seed)
    solved, quality, slowest = dict.fromkeys(LEVELS, 0), 0.0, 0.0
    problems = sorted((domain.folder / "test").glob("*.pddl"))
    for problem in problems:
        run = domain.solve(problem)
        slowest = max(slowest, run.cpu)
        if run.status != 0:
            continue
        plan = domain.folder / "found.plan"
        plan.write_text(run.stdout)
        check = measure([sys.executable, suite / "check_plan.py", domain.folder / "domain.pddl", problem, plan], CAP)
        if not check.stdout:
            sys.exit(f"{domain.name} {problem.name}: {check.stderr}")
        solved[problem.name.split("-")[0]] += 1
        quality += min(1.0, best[domain.name, problem.name] / max(1, int(check.stdout)))
    counts = [training.stdout.count("=>"), f"{training.cpu:.1f}", *solved.values(), len(problems)]
    print(domain.name, *counts, f"{quality:.1f}", f"{slowest:.2f}", sep="\t", flush=True)


def cpu_time(command: Sequence[str | Path], cap: float) -> float | None:
    """The median CPU seconds of a few runs, or of one long one, unless it fails or reaches the cap."""
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < REPEAT_SECONDS:
        with tempfile.TemporaryDirectory() as scratch:
            run = measure(command, cap, Path(scratch))
        if run.status != 0:
            return None
        times.append(run.cpu)
    return statistics.median(times)


def race(domain: Domain, peer: list[str], name: str, cap: float) -> Times:
    files = [domain.folder / "domain.pddl", domain.folder / "test" / f"{name}.pddl"]
    search: list[str | Path] = [domain.hornwood, "plan", "solve", *files]
    commands: dict[str, Sequence[str | Path]] = {
        "rules": [*search, "--rules", domain.rules],
        "search": search,
        "peer": [*peer, *files],
    }
    times = {planner: cpu_time(command, cap) for planner, command in commands.items()}
    print(domain.name, name, *("-" if time is None else f"{time:.4f}" for time in times.values()), sep="\t", flush=True)
    return {planner: time for planner, time in times.items() if time is not None}


def summarise(races: list[Times]) -> None:
    print(f"# peer: solved {sum('peer' in times for times in races)} of {len(races)}")
    for planner in ("rules", "search"):
        solved = [times for times in races if planner in times]
        print(f"# {planner}: solved {len(solved)}")
        if ratios := [times["peer"] / times[planner] for times in solved if "peer" in times]:
            mean, spread = statistics.geometric_mean(ratios), f"from {min(ratios):.2f} to {max(ratios):.0f}"
            print(f"#   {mean:.1f} times as fast on the {len(ratios)} that both solve (geometric mean; {spread})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--hornwood", type=Path, default=Path("target/release/hornwood"))
    parser.add_argument("--domains", nargs="+", help="default: all")
    parser.add_argument("--rules", type=Path, metavar="FOLDER", help="keep the rules here; a race reuses them")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rename", action="store_true", help="rename all predicates, actions, types and objects")
    parser.add_argument(
        "--peer", type=shlex.split, metavar="COMMAND", help="takes DOMAIN PROBLEM, and exits with 0 if solved"
    )
    parser.add_argument("--sample", nargs="+", default=["medium-p05", "medium-p15", "hard-p03"])
    parser.add_argument("--cap", type=float, default=10, help="the seconds for each planner and problem in a race")
    args = parser.parse_args()
    with (args.suite / "ipc23/best_costs.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        best = {(row["domain"], row["problem"]): int(row["best_known_cost"]) for row in rows}
    scores = ["rules", "training_s", *LEVELS, "problems", "quality", "slowest_s"]
    print("domain", *(["problem", "rules_s", "search_s", "peer_s"] if args.peer else scores), sep="\t")
    races: list[Times] = []
    for name in args.domains or sorted({name for name, _ in best}):
        with tempfile.TemporaryDirectory() as scratch:
            rules = (args.rules or Path(scratch)).resolve() / f"{name}.pl"
            domain = Domain(name, args.hornwood.resolve(), Path(scratch), rules)
            unpack(args.suite / "ipc23" / name, domain.folder, args.rename)
            if not args.peer:
                score(domain, args.suite, best, args.seed)
                continue
            if not domain.rules.exists():
                domain.learn(args.seed)
            races += [race(domain, args.peer, problem, args.cap) for problem in args.sample]
    if races:
        summarise(races)


if __name__ == "__main__":
    main()
