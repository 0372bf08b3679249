#!/usr/bin/env python3
"""Time and score Hornwood beside Popper and Aleph, in one run.

SUITE holds tasks/NAME (Popper form, with test.pl), aleph/NAME, score.pl, baselines.tsv and best-peer.tsv.
Prints a TSV row for each task and system, then a summary of each kind of task as comments.
"""

import argparse
import csv
import random
import re
import shlex
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Run, measure

CAP = 60
GRACE = 10
Example = tuple[str, str]


@dataclass
class Task:
    kind: str
    native: Path
    popper: Path | None
    aleph: Path
    background: Path
    test: Path
    aleph_settings: str


@dataclass
class Result:
    accuracy: float
    literals: float
    cpu: float
    peak_mb: float
    capped: bool


def hornwood(command: list[str], task: Task) -> tuple[str, Run] | None:
    run = measure([*command, "learn", task.native], CAP)
    return run.stdout, run


def popper(command: list[str], task: Task) -> tuple[str, Run] | None:
    if task.popper is None:
        return None
    noisy = ["--noisy"] if task.kind == "noisy" else []
    run = measure([*command, task.popper, "--timeout", str(CAP), *noisy], CAP + GRACE)
    # A run that is killed has still printed its best program so far.
    last = re.split(r"SOLUTION|New best hypothesis", run.stderr + run.stdout)[-1]
    return "\n".join(re.findall(r"[a-z]\w*\([\w,]*\):-.*\.$", last, re.MULTILINE)), run


def aleph(command: list[str], task: Task) -> tuple[str, Run] | None:
    with tempfile.NamedTemporaryFile("r") as rules:
        goal = (
            f"read_all('{task.aleph.name}'), {task.aleph_settings}"
            f" catch(call_with_time_limit({CAP}, induce), _, true), write_rules('{rules.name}'), halt"
        )
        run = measure([*command[:1], "-g", goal, *command[1:]], CAP + GRACE, task.aleph.parent)
        return rules.read(), run


SYSTEMS: dict[str, Callable[[list[str], Task], tuple[str, Run] | None]] = {
    "hornwood": hornwood,
    "popper": popper,
    "aleph": aleph,
}


def score(suite: Path, task: Task, program: str, run: Run) -> Result:
    """Balanced accuracy in plain SWI-Prolog; a program that does not load scores zero."""
    with tempfile.NamedTemporaryFile("w", suffix=".pl") as file:
        file.write(program)
        file.flush()
        output = measure(["swipl", suite / "score.pl", "--", task.background, file.name, task.test], 600).stdout
    line = re.search(r"SCORE (.*)", output)
    tp, fn, tn, fp, literals = map(int, line[1].split()) if line else (0, 1, 0, 1, 0)
    return Result((tp / (tp + fn) + tn / (tn + fp)) / 2, literals, run.cpu, run.peak_mb, run.wall >= CAP)


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def find_task(suite: Path, row: dict[str, str]) -> Task:
    folder = suite / "tasks" / row["task"]
    stem = next(p for d in (suite / "aleph" / row["task"], folder) for p in d.glob("*.b")).with_suffix("")
    background = next(p for name in ("test_bk.pl", "bk.pl", "*.b") for p in folder.glob(name))
    popper_form = folder if (folder / "bias.pl").exists() else None
    # Aleph gets the settings of its recorded run, which some tasks' own files lack.
    recorded = next(
        r for r in read_table(suite / "baselines.tsv") if (r["task"], r["system"]) == (row["task"], "aleph")
    )
    settings = "".join(f"set({key}, {value})," for key, value in re.findall(r"(\w+)=([\d.]+)", recorded["options"]))
    return Task(row["kind"], suite / row["input"], popper_form, stem, background, folder / "test.pl", settings)


def write_examples(path: Path, examples: list[Example]) -> None:
    path.write_text("".join(f"{sign}({atom}).\n" for sign, atom in examples))


def folds(task: Task, count: int, scratch: Path) -> Iterator[Task]:
    """Seeded, stratified folds of the training examples, each written in every form."""
    suffixes = {"pos": ".f", "neg": ".n"}
    examples: list[Example] = []
    for sign, suffix in suffixes.items():
        atoms = re.findall(r"^([a-z].*)\.\s*$", task.aleph.with_suffix(suffix).read_text(), re.MULTILINE)
        random.Random(0).shuffle(atoms)
        examples += [(sign, atom) for atom in atoms]
    stem, folder = scratch / task.aleph.name, scratch / "popper"
    background = shutil.copyfile(task.aleph.with_suffix(".b"), stem.with_suffix(".b"))
    if task.popper:
        folder.mkdir()
        shutil.copyfile(task.popper / "bias.pl", folder / "bias.pl")
        background = shutil.copyfile(task.popper / "bk.pl", folder / "bk.pl")
    for fold in range(count):
        train = [e for i, e in enumerate(examples) if i % count != fold]
        write_examples(scratch / "test.pl", examples[fold::count])
        for sign, suffix in suffixes.items():
            stem.with_suffix(suffix).write_text("".join(f"{atom}.\n" for s, atom in train if s == sign))
        if task.popper:
            write_examples(folder / "exs.pl", train)
        native = folder if task.native == task.popper else stem
        yield Task(
            task.kind, native, task.popper and folder, stem, background, scratch / "test.pl", task.aleph_settings
        )


def evaluate(suite: Path, task: Task, system: str, command: list[str], fold_count: int) -> Result | None:
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for part in folds(task, fold_count, Path(scratch)) if fold_count else [task]:
            if not (learned := SYSTEMS[system](command, part)):
                return None
            results.append(score(suite, part, *learned))
    return Result(
        statistics.mean(r.accuracy for r in results),
        statistics.mean(r.literals for r in results),
        statistics.mean(r.cpu for r in results),
        max(r.peak_mb for r in results),
        any(r.capped for r in results),
    )


def summarise(kind: str, tasks: list[dict[str, Result]]) -> None:
    """A task's best peer is the fastest one within a point of the best accuracy."""
    line = f"# {kind}:"
    for system in SYSTEMS:
        if ran := [t[system] for t in tasks if system in t]:
            accuracy, size = statistics.mean(r.accuracy for r in ran), statistics.mean(r.literals for r in ran)
            cpu = statistics.geometric_mean(r.cpu for r in ran)
            line += f" {system} {accuracy:.1%}, {size:.1f} literals, {cpu:.3f} s ({len(ran)} tasks);"
    pairs = []
    for task in tasks:
        if "hornwood" in task and (peers := [r for name, r in task.items() if name != "hornwood"]):
            best = max(r.accuracy for r in peers)
            peer = min((r for r in peers if r.accuracy >= best - 0.01), key=lambda r: r.cpu)
            pairs.append((best, peer, peer.cpu / task["hornwood"].cpu))
    if pairs:
        ratios = [ratio for _, _, ratio in pairs]
        line += f" best peer {statistics.mean(best for best, _, _ in pairs):.1%},"
        line += f" {statistics.mean(peer.literals for _, peer, _ in pairs):.1f} literals;"
        line += f" {statistics.geometric_mean(ratios):.0f}x its speed, least {min(ratios):.1f}x"
    if uncapped := [ratio for _, peer, ratio in pairs if not peer.capped]:
        line += f", {statistics.geometric_mean(uncapped):.0f}x without capped runs"
    print(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=lambda path: Path(path).resolve())
    parser.add_argument("only", nargs="*", help="task names or kinds (default: all)")
    parser.add_argument("--hornwood", type=shlex.split, help="such as 'target/release/hornwood'")
    parser.add_argument("--popper", type=shlex.split, help="such as 'python /path/to/popper.py'")
    parser.add_argument("--aleph", type=shlex.split, help="such as 'swipl /path/to/aleph_orig.pl'")
    parser.add_argument("--folds", type=int, default=0, help="cross-validate the training examples instead")
    options = parser.parse_args()
    kinds: dict[str, list[dict[str, Result]]] = {}
    print("task\tkind\tsystem\tbalanced_accuracy\tliterals\tcpu_s\tpeak_mb\tcapped")
    for row in read_table(options.suite / "best-peer.tsv"):
        if options.only and not {row["task"], row["kind"]} & set(options.only):
            continue
        task, results = find_task(options.suite, row), {}
        for system in SYSTEMS:
            command = getattr(options, system)
            if command and (r := evaluate(options.suite, task, system, command, options.folds)):
                results[system] = r
                figures = f"{r.accuracy:.4f}\t{r.literals:g}\t{r.cpu:.4f}\t{r.peak_mb:.0f}\t{r.capped}"
                print(row["task"], task.kind, system, figures, sep="\t", flush=True)
        kinds.setdefault(task.kind, []).append(results)
    kinds["all"] = [task for group in kinds.values() for task in group]
    for kind, tasks in kinds.items():
        summarise(kind, tasks)


if __name__ == "__main__":
    main()
