#!/usr/bin/env python3
"""Draw the output of ilp.py: each task's accuracy and CPU time, for each system."""

import argparse
import csv
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

STYLES = {"popper": ("#e69f00", "s"), "aleph": ("#56b4e9", "^"), "hornwood": ("#000000", "o")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("picture", type=Path)
    options = parser.parse_args()
    lines = [line for line in options.results.read_text().splitlines() if not line.startswith("#")]
    rows = list(csv.DictReader(lines, delimiter="\t"))
    tasks = list(dict.fromkeys(row["task"] for row in rows))
    figure = Figure(figsize=(10, 8), layout="constrained")
    accuracy = figure.add_subplot(1, 2, 1, xlabel="held-out balanced accuracy (%)")
    time = figure.add_subplot(1, 2, 2, xlabel="CPU seconds", xscale="log", sharey=accuracy)
    for system, (colour, marker) in STYLES.items():
        own = [row for row in rows if row["system"] == system]
        places = [tasks.index(row["task"]) for row in own]
        size = 16 if system == "hornwood" else 50
        accuracy.scatter([100 * float(row["balanced_accuracy"]) for row in own], places, size, colour, marker=marker)
        time.scatter([float(row["cpu_s"]) for row in own], places, size, colour, marker=marker, label=system.title())
    accuracy.set_yticks(range(len(tasks)), tasks)
    accuracy.invert_yaxis()
    time.tick_params(labelleft=False)
    for axes in (accuracy, time):
        axes.grid(color="#e0e0e0")
        axes.set_axisbelow(True)
    figure.legend(loc="outside upper center", ncols=len(STYLES))
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "hornwood"}):
        figure.savefig(options.picture, metadata={"Date": None} if options.picture.suffix == ".svg" else None)


if __name__ == "__main__":
    main()
