#!/usr/bin/env python3
"""Learn planted rules from a generated task of each size, and time loading beside SWI-Prolog's consult.

The task is one .pl file with no bias, and has one example for every 100 facts.
"""

import argparse
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import measure

ORDERS_EACH = 4
FACTS_EACH = 2 + 2 * ORDERS_EACH
PLANTED = [
    "target(A) :- placed(A,B), item(B,C), fragile(C), lives_in(A,D), coastal(D).",
    "target(A) :- knows(A,B), lives_in(B,C), lives_in(A,C).",
]


def generate(path: Path, facts: int, shuffle: bool) -> None:
    rng = random.Random(1)
    people, products, towns = facts // FACTS_EACH, 5000, 400
    town = [rng.randrange(towns) for _ in range(people)]
    residents: list[list[int]] = [[] for _ in range(towns)]
    for person, home in enumerate(town):
        residents[home].append(person)
    friend = [rng.choice(residents[home]) if rng.random() < 0.2 else rng.randrange(people) for home in town]
    item = [rng.randrange(products) for _ in range(people * ORDERS_EACH)]
    fragile, coastal = set(rng.sample(range(products), products // 8)), set(rng.sample(range(towns), towns // 2))

    def label(person: int) -> str:
        bought = item[person * ORDERS_EACH : (person + 1) * ORDERS_EACH]
        first = town[person] in coastal and not fragile.isdisjoint(bought)
        return "pos" if first or town[friend[person]] == town[person] else "neg"

    tables = [
        [f"lives_in(person{p},town{t}).\n" for p, t in enumerate(town)],
        [f"knows(person{p},person{f}).\n" for p, f in enumerate(friend)],
        [f"placed(person{o // ORDERS_EACH},order{o}).\n" for o in range(len(item))],
        [f"item(order{o},product{i}).\n" for o, i in enumerate(item)],
        [f"fragile(product{i}).\n" for i in sorted(fragile)],
        [f"coastal(town{t}).\n" for t in sorted(coastal)],
    ]
    examples = sorted(f"{label(p)}(target(person{p})).\n" for p in rng.sample(range(people), facts // 100))
    with path.open("w") as out:
        for rows in tables:
            out.writelines(rng.sample(rows, len(rows)) if shuffle else rows)
        out.writelines(examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hornwood")
    parser.add_argument("facts", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--swipl", help="also time this SWI-Prolog")
    parser.add_argument("--shuffle", action="store_true", help="put each table's rows in random order")
    options = parser.parse_args()
    print("planted:", *PLANTED, sep="\n  ")
    for facts in options.facts:
        with tempfile.TemporaryDirectory() as scratch:
            task = Path(scratch) / "task.pl"
            # A command's peak memory starts at this process's, so the tables are made in another.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(generate, task, facts, options.shuffle).result()
            load = measure([options.hornwood, "query", task, "--goal", "true"], 600)
            learn = measure([options.hornwood, "learn", task], 600)
            print(f"{facts} facts: load {load.cpu:.2f} s, whole run {learn.cpu:.2f} s, {learn.peak_mb:.0f} MB")
            print(*("  " + line for line in learn.stdout.splitlines()), sep="\n")
            if options.swipl:
                peer = measure([options.swipl, "-g", "halt", task], 3600)
                print(f"  consult {peer.cpu:.1f} s, {peer.peak_mb:.0f} MB: {peer.cpu / load.cpu:.0f}x our loading time")


if __name__ == "__main__":
    main()
