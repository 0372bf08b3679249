#!/usr/bin/env python3
"""Time and score the `rewrite` commands, and normalisation beside Maude in one run.

SUITE holds rec/, confluence/, completion/ and nonterminating.tar.xz.
Prints a TSV row for each problem, then a summary as comments. Times are CPU seconds of the whole process.
"""

import argparse
import csv
import hashlib
import shlex
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from measure import Run, measure

CAP = 120
CHECK_SECONDS = 1
COMPLETION_SECONDS = 2
MAUDE_FLAGS = ["-no-banner", "-no-advise", "-no-wrap", "-no-prelude", "-batch"]


def rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open() as file:
        yield from csv.DictReader(file, delimiter="\t")


def measure_into(command: list[str], output: Path) -> Run:
    """Keeps large results out of this process, whose size is a floor under each child's peak memory."""
    script = f"ulimit -s unlimited; exec {shlex.join(command)} > {shlex.quote(str(output))}"
    return measure(["sh", "-c", script], CAP)


def normal_form_hash(path: Path) -> str:
    """The hash of the lines without quotes, spaces or the last newline."""
    digest, left = hashlib.sha256(), path.stat().st_size - 1
    with path.open("rb") as file:
        while left > 0 and (block := file.read(min(left, 1 << 16))):
            digest.update(block.translate(None, b"' "))
            left -= len(block)
    return digest.hexdigest()


def normalization(hornwood: list[str], maude: list[str], suite: Path, scratch: Path) -> None:
    print("name\thash_matches\tcpu\tmaude_cpu\tspeedup\tpeak_mb\tmaude_peak_mb")
    speedups, output = [], scratch / "output"
    for row in rows(suite / "rec/baselines.tsv"):
        stem = suite / "rec" / row["name"]
        peer = measure_into([*maude, *MAUDE_FLAGS, f"{stem}.maude"], output)
        ours = measure_into([*hornwood, "normalize", f"{stem}.pl"], output)
        speedups.append(peer.cpu / ours.cpu)
        print(
            f"{row['name']}\t{normal_form_hash(output) == row['nf_sha256']}\t{ours.cpu:.2f}\t{peer.cpu:.2f}"
            f"\t{speedups[-1]:.1f}\t{ours.peak_mb:.0f}\t{peer.peak_mb:.0f}",
            flush=True,
        )
    print(f"# speedup: geometric mean {statistics.geometric_mean(speedups):.2f}, least {min(speedups):.2f}")


def check(command: list[str], problems: list[tuple[Path, str]]) -> None:
    """Scores answers against the expected ones. An answer that comes too late counts as none."""
    print("name\texpected\tanswer\tcpu")
    tally: Counter[tuple[str, str]] = Counter()
    times = []
    for path, expected in problems:
        run = measure([*command, path], CAP)
        answer = run.stdout.partition("\n")[0] or "ERROR"
        tally[expected, answer if run.wall <= CHECK_SECONDS else f"{answer}, late"] += 1
        times.append(run.cpu)
        print(f"{path.parent.name}/{path.stem}\t{expected}\t{answer}\t{run.cpu:.3f}")
    for (expected, answer), count in sorted(tally.items()):
        print(f"# expected {expected}, answered {answer}: {count}")
    print(f"# cpu: median {statistics.median(times):.3f}, most {max(times):.2f}")


def completion(hornwood: list[str], suite: Path) -> None:
    print("name\te_status\tcompleted\trules\tcpu")
    tally: Counter[tuple[bool, bool]] = Counter()
    times = []
    for row in rows(suite / "completion/baselines.tsv"):
        run = measure([*hornwood, "complete", suite / f"completion/pl/{row['name']}.pl"], CAP)
        completed = bool(run.stdout) and run.wall <= COMPLETION_SECONDS
        tally[completed, row["status"] == "complete"] += 1
        times.append(run.cpu)
        print(f"{row['name']}\t{row['status']}\t{completed}\t{len(run.stdout.splitlines())}\t{run.cpu:.3f}")
    print(f"# both: {tally[True, True]}, only Hornwood: {tally[True, False]}, only E: {tally[False, True]}")
    print(f"# cpu: median {statistics.median(times):.3f}, most {max(times):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["normalization", "confluence", "termination", "completion"])
    parser.add_argument("--suite", type=Path, default=Path("../shared/rewriting"))
    parser.add_argument("--hornwood", type=shlex.split, default="target/release/hornwood")
    parser.add_argument("--maude", type=shlex.split, default="maude")
    args = parser.parse_args()
    hornwood, suite = [*args.hornwood, "rewrite"], args.suite.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        if args.part == "normalization":
            normalization(hornwood, args.maude, suite, Path(scratch))
        elif args.part == "confluence":
            folder = suite / "confluence"
            problems = [(folder / "problems" / r["file"], r["expected"]) for r in rows(folder / "expected.tsv")]
            check([*hornwood, "check"], problems)
        elif args.part == "termination":
            subprocess.run(["tar", "xf", suite / "nonterminating.tar.xz", "-C", scratch], check=True)
            problems = [(path, "NO") for path in sorted(Path(scratch).rglob("*.ari"))]
            check([*hornwood, "check", "--termination"], problems)
        else:
            completion(hornwood, suite)


if __name__ == "__main__":
    main()
