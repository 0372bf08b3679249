#!/usr/bin/env python3
"""Time every feature on generated inputs of three sizes, through each interface and beside a peer.

Prints a Markdown table of milliseconds on one thread. Python is timed if this interpreter has the package,
and a peer if its command is on the PATH.
"""

import argparse
import importlib
import importlib.util
import json
import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cases
from cases import CASES, Arguments, Case
from measure import measure

CAP = 20
# A short run is repeated, and the best time counts.
REPEATS, REPEAT_SECONDS = 5, 0.5
PYTHON = """import time, hornwood
from pathlib import Path
start = time.process_time()
{}
print(time.process_time() - start)"""


@dataclass
class Times:
    """Seconds, or None for an interface that was not run."""

    library: float | None
    command: float
    python: float | None
    peer: float | None
    peer_name: str


def build(profile: str, *target: str) -> Path:
    command = ["cargo", "build", "--profile", profile, "--message-format", "json-render-diagnostics", *target]
    output = subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True).stdout
    artifacts = [json.loads(line) for line in output.splitlines()]
    return next(
        Path(item["executable"])
        for item in artifacts
        if item.get("target", {}).get("name") == target[-1] and item["executable"]
    )


def best_time(command: Arguments, folder: Path, expect: str = "", own_clock: bool = False, status: int = 0) -> float:
    """CPU seconds, or those that a program with its `own_clock` prints last. A run past the cap counts as the cap."""
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < REPEAT_SECONDS:
        run = measure(command, CAP, folder)
        if run.wall >= CAP:
            return CAP
        if run.status != status or expect not in run.stdout:
            print(f"wrong result from {command}:\n{run.stdout[-500:]}{run.stderr[-500:]}", file=sys.stderr)
            return float("nan")
        times.append(float(run.stdout.split()[-1]) if own_clock else run.cpu)
    return min(times)


def time_case(case: Case, size: int, hornwood: Path, library: Path | None) -> Times:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        job = case.generate(folder, size)
        python = [sys.executable, "-c", PYTHON.format(job.python)]
        has_python = job.python and library and importlib.util.find_spec("hornwood")
        return Times(
            best_time([library, *job.library], folder, own_clock=True) if job.library and library else None,
            best_time([hornwood, *job.command], folder, job.expect),
            best_time(python, folder, own_clock=True) if has_python else None,
            best_time(job.peer, folder, status=job.peer_status) if job.peer and shutil.which(job.peer[0]) else None,
            Path(job.peer[0]).name if job.peer else "",
        )


def figure(value: float) -> str:
    return "wrong" if value != value else f"{value:.2g}" if value < 10 else f"{value:.0f}"


def row(case: Case, times: list[Times]) -> list[str]:
    def cell(values: list[float | None], scale: float = 1000) -> str:
        return " / ".join(figure(scale * value) for value in values if value is not None)

    _, usual, large = times
    ratios = [each.peer and each.peer / each.command for each in times]
    return [
        case.name,
        f"{case.sizes[1]:,} {case.unit}",
        cell([each.library for each in times]),
        cell([each.command for each in times]),
        cell([each.python for each in times]),
        figure(large.command / usual.command),
        f"{usual.peer_name} {cell(ratios, 1)}" if usual.peer else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the cases whose name or module has one of these")
    parser.add_argument("--profile", default="release", help="the Cargo profile to build")
    parser.add_argument("--hornwood", type=Path, help="time just this binary, and build nothing")
    options = parser.parse_args()
    for module in pkgutil.iter_modules(cases.__path__):
        importlib.import_module(f"cases.{module.name}")
    hornwood = options.hornwood.resolve() if options.hornwood else build(options.profile, "--bin", "hornwood")
    library = None if options.hornwood else build(options.profile, "--bench", "library")
    os.environ["RAYON_NUM_THREADS"] = "1"
    print("| Case | Usual size | Library | Command | Python | Growth | Peer's time ÷ ours |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for case in CASES:
        if any(word in f"{case.name} {case.generate.__module__}" for word in options.words or [""]):
            times = [time_case(case, size, hornwood, library) for size in case.sizes]
            print("|", " | ".join(row(case, times)), "|", flush=True)


if __name__ == "__main__":
    main()
