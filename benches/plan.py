#!/usr/bin/env python3
"""Learn rules for each planning domain, then score them or race them against another planner.

SUITE holds check_plan.py, ipc23/best_costs.tsv and ipc23/DOMAIN/{domain.pddl,train,test}.
Prints TSV: a row for each domain, or with --peer for each problem of a sample.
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
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Run, measure

CAP = 300
LEVELS = ("easy", "medium", "hard")
WORD = re.compile(r"[^\s()]+")
KEYWORDS = {"define", "domain", "problem", "and", "not", "object", "increase", "total-cost", "minimize", "-", "="}


@dataclass
class Domain:
    name: str
    hornwood: list[str]
    folder: Path
    rules: Path

    def learn(self, seed: int) -> Run:
        files = [self.folder / "domain.pddl", self.folder / "train"]
        run = measure([*self.hornwood, "plan", "learn", *files, "--seed", str(seed)], CAP)
        self.rules.write_text(run.stdout)
        return run

    def solve(self, problem: Path) -> Run:
        files = [self.folder / "domain.pddl", problem]
        return measure([*self.hornwood, "plan", "solve", *files, "--rules", self.rules, "--no-search"], CAP)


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
        if run.stderr:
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


def race(domain: Domain, peer: list[str], sample: list[str], cap: float) -> Iterator[float]:
    """The ratio of the times, for each problem of the sample that both solve."""
    for problem in (domain.folder / "test" / f"{name}.pddl" for name in sample):
        ours = sorted((domain.solve(problem) for _ in range(3)), key=lambda run: run.wall)[1]
        with tempfile.TemporaryDirectory() as scratch:
            theirs = measure([*peer, domain.folder / "domain.pddl", problem], cap, Path(scratch))
            solved = [not ours.stderr, any(Path(scratch).glob("sas_plan*"))]
        times = [f"{run.wall:.4f}" if ok else "-" for run, ok in zip([ours, theirs], solved, strict=True)]
        print(domain.name, problem.stem, *times, sep="\t", flush=True)
        if all(solved):
            yield theirs.wall / ours.wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--hornwood", type=shlex.split, default=["target/release/hornwood"], metavar="COMMAND")
    parser.add_argument("--domains", nargs="+", help="default: all")
    parser.add_argument("--rules", type=Path, metavar="FOLDER", help="keep the rules here; a race reuses them")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rename", action="store_true", help="rename all predicates, actions, types and objects")
    parser.add_argument("--peer", type=shlex.split, metavar="COMMAND", help="takes DOMAIN PROBLEM, writes sas_plan")
    parser.add_argument("--sample", nargs="+", default=["medium-p05", "medium-p15", "hard-p03"])
    parser.add_argument("--cap", type=float, default=10, help="the peer's seconds for each problem")
    args = parser.parse_args()
    with (args.suite / "ipc23/best_costs.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        best = {(row["domain"], row["problem"]): int(row["best_known_cost"]) for row in rows}
    scores = ["rules", "training_s", *LEVELS, "problems", "quality", "slowest_s"]
    print("domain", *(["problem", "hornwood_s", "peer_s"] if args.peer else scores), sep="\t")
    ratios: list[float] = []
    for name in args.domains or sorted({name for name, _ in best}):
        with tempfile.TemporaryDirectory() as scratch:
            domain = Domain(name, args.hornwood, Path(scratch), (args.rules or Path(scratch)) / f"{name}.pl")
            unpack(args.suite / "ipc23" / name, domain.folder, args.rename)
            if not args.peer:
                score(domain, args.suite, best, args.seed)
                continue
            if not domain.rules.exists():
                domain.learn(args.seed)
            ratios += race(domain, args.peer, args.sample, args.cap)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"# {mean:.0f} times as fast (geometric mean; least {min(ratios):.0f}) on {len(ratios)} that both solve")


if __name__ == "__main__":
    main()
