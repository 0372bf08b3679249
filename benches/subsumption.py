#!/usr/bin/env python3
"""Time θ-subsumption beside Resumer2, in one run.

SUITE holds generate.py and, for each instance, nVARIABLES-lCONSTANTS.expected.
Hornwood's time is the whole process on one thread. The peer's is what it reports after parsing.
"""

import argparse
import re
import shlex
import statistics
import sys
import tempfile
from pathlib import Path

from measure import Run, measure

CAP = 120


def wrong(run: Run, expected: str) -> int:
    answers, truth = "".join(run.stdout.split()), "".join(expected.split())
    if len(answers) != len(truth):
        sys.exit(f"expected {len(truth)} answers, but got {len(answers)}:\n{run.stderr}")
    return sum(a != b for a, b in zip(answers, truth, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--hornwood", type=shlex.split, required=True, help="such as 'target/release/hornwood'")
    parser.add_argument("--peer", type=shlex.split, required=True, help="such as 'java -cp Peer.jar Resumer.java'")
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many runs of each")
    options = parser.parse_args()
    ratios = []
    print("instance\thornwood_s\thornwood_wrong\tpeer_s\tpeer_wrong\tratio")
    for path in sorted(options.suite.glob("*.expected")):
        with tempfile.TemporaryDirectory() as scratch:
            stem = Path(scratch) / path.stem
            measure([sys.executable, options.suite / "generate.py", stem, *re.findall(r"\d+", path.stem), "1"], CAP)
            files = [f"{stem}.general.pl", f"{stem}.specific.pl"]
            ours, theirs = (
                [measure([*command, *files], CAP) for _ in range(options.runs)]
                for command in ([*options.hornwood, "subsumes", "--threads", "1"], options.peer)
            )
        our_wrong, their_wrong = (max(wrong(run, path.read_text()) for run in runs) for runs in (ours, theirs))
        our_time = statistics.median(run.wall for run in ours)
        their_time = statistics.median(float(re.findall(r"(\S+) s after parsing", run.stderr)[0]) for run in theirs)
        ratios.append(their_time / our_time)
        print(
            f"{path.stem}\t{our_time:.4f}\t{our_wrong}\t{their_time:.3f}\t{their_wrong}\t{ratios[-1]:.0f}", flush=True
        )
    print(f"# {statistics.geometric_mean(ratios):.0f}x the peer's speed (geometric mean), least {min(ratios):.0f}x")


if __name__ == "__main__":
    main()
