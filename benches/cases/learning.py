"""Learning from examples: each case plants a rule in data of some shape."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from cases import Job, case, write


def learn(task: str, expect: str, peer: bool = False) -> Job:
    python = f"hornwood.learn({task!r}, threads=1)"
    return Job(["learn", task], expect, ["learn", task], python, ["popper", task] if peer else ())


def labelled(atoms: Iterable[tuple[str, bool]]) -> list[str]:
    return sorted(f"{'pos' if true else 'neg'}({atom})." for atom, true in dict(atoms).items())


def modes(head: str, *body: str) -> Iterator[str]:
    """Popper's declarations, from literals such as `owns(in person, out thing)`."""
    for literal in (head, *body):
        name, places = literal.rstrip(")").split("(")
        directions, types = zip(*(place.split() for place in places.split(",")), strict=True)
        yield f"{'head' if literal == head else 'body'}_pred({name},{len(types)})."
        yield f"type({name},({','.join(types)},)). direction({name},({','.join(directions)},))."


def family(size: int) -> tuple[list[str], list[tuple[int, int]], list[tuple[int, int]]]:
    """The facts of a family tree in no order, pairs of grandparent and grandchild, and near misses."""
    rng = random.Random(1)
    parents = {child: rng.sample(range(child // 4, child // 2), 2) for child in range(8, size)}
    facts = [f"parent(p{parent},p{child})." for child in parents for parent in parents[child]]
    facts += [f"{rng.choice(['male', 'female'])}(p{person})." for person in range(size)]
    rng.shuffle(facts)
    true = {(old, child) for child in parents for parent in parents[child] for old in parents.get(parent, [])}
    misses = {(rng.choice([old + 1, parents[child][0], child]), child) for old, child in true} - true
    return sorted(facts, key=lambda fact: fact[0]), sorted(true), sorted(misses)


def grandparents(size: int) -> tuple[list[str], list[str]]:
    facts, true, misses = family(size)
    pairs = [(pair, True) for pair in true[::4]] + [(pair, False) for pair in misses[::4]]
    return facts, labelled((f"grandparent(p{old},p{young})", label) for (old, young), label in pairs)


@case("learn: no bias", "people", 40, 20_000)
def no_bias(folder: Path, size: int) -> Job:
    write(folder / "task.pl", *grandparents(size))
    return learn("task.pl", "parent(A,C), parent(C,B).")


@case("learn: Popper folder", "people", 40, 2_000)
def popper_folder(folder: Path, size: int) -> Job:
    facts, examples = grandparents(size)
    write(folder / "bk.pl", facts)
    write(folder / "exs.pl", examples)
    write(folder / "bias.pl", modes("grandparent(in p, out p)", "parent(in p, out p)", "male(in p)", "female(in p)"))
    return learn(".", "parent(A,C), parent(C,B).", peer=True)


@case("learn: positives only", "people", 60, 20_000)
def positives_only(folder: Path, size: int) -> Job:
    facts, examples = grandparents(size)
    write(folder / "task.pl", facts, (example for example in examples if example.startswith("pos")))
    return learn("task.pl", "parent(A,C), parent(C,B).")


@case("learn: five folds", "people", 60, 20_000)
def folds(folder: Path, size: int) -> Job:
    write(folder / "task.pl", *grandparents(size))
    python = "hornwood.Task('task.pl').cross_validate(5, threads=1)"
    return Job(["learn", "task.pl", "--folds", "5"], "% accuracy 100.0%", ["folds", "task.pl"], python)


@case("learn: many predicates", "predicates", 10, 500)
def many_predicates(folder: Path, size: int) -> Job:
    """Among relations over the same people that tell nothing."""
    rng = random.Random(1)
    pairs = ((k, rng.randrange(1_000), rng.randrange(1_000)) for k in range(size) for _ in range(50))
    others = (f"link{k}(p{a},p{b})." if k % 2 else f"mark{k}(p{a})." for k, a, b in pairs)
    write(folder / "task.pl", others, *grandparents(1_000))
    return learn("task.pl", "parent(A,C), parent(C,B).")


@case("learn: many declarations", "predicates", 10, 500)
def many_declarations(folder: Path, size: int) -> Job:
    rng, things = random.Random(1), range(200)
    marks = [set(rng.sample(things, 100)) for _ in range(size)]
    write(folder / "bk.pl", (f"mark{k}(t{a})." for k, mark in enumerate(marks) for a in sorted(mark)))
    write(folder / "exs.pl", labelled((f"target(t{a})", a in marks[1] and a in marks[-1]) for a in things))
    write(folder / "bias.pl", modes("target(in t)", *(f"mark{k}(in t)" for k in range(size))))
    return learn(".", "mark1(A)", peer=True)


@case("learn: many targets", "targets", 2, 50)
def many_targets(folder: Path, size: int) -> Job:
    rng, things = random.Random(1), range(300)
    marks = [set(rng.sample(things, 150)) for _ in range(20)]
    rules = [[1, 2]] + [rng.sample(range(20), 2) for _ in range(size - 1)]
    examples = ((f"target{k}(t{a})", a in marks[x] & marks[y]) for k, (x, y) in enumerate(rules) for a in things)
    facts = (f"mark{k}(t{a})." for k, mark in enumerate(marks) for a in sorted(mark))
    write(folder / "task.pl", facts, labelled(examples))
    return learn("task.pl", "target0(A) :- mark")


@case("learn: wide relation", "columns", 4, 19)
def wide_relation(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    rows = [[f"c{column}_{rng.randrange(3)}" for column in range(size)] for _ in range(2_000)]
    facts = (f"record(r{key},{','.join(row)})." for key, row in enumerate(rows))
    examples = ((f"target(r{key})", row[1] == "c1_0" and row[-1].endswith("_2")) for key, row in enumerate(rows))
    write(folder / "task.pl", facts, labelled(examples))
    return learn("task.pl", "c1_0")


@case("learn: skewed joins", "links", 200, 20_000)
def skewed_joins(folder: Path, size: int) -> Job:
    """A few pages have most of the links, in both directions."""
    rng, pages = random.Random(1), range(size // 4)
    ends = rng.choices(pages, [1 / (page + 1) for page in pages], k=2 * size)
    links = sorted(set(zip(ends[::2], ends[1::2], strict=True)))
    spam = set(rng.sample(pages[5:], len(pages) // 5))
    near = {a for a, b in links if b in spam}
    far = {a for a, b in links if b in near and b % 3 == 1}
    facts = [f"links(w{a},w{b})." for a, b in links] + [f"spam(w{a})." for a in sorted(spam)]
    facts += [f"blog(w{a})." for a in pages if a % 3 == 1]
    write(folder / "task.pl", facts, labelled((f"suspect(w{a})", a in far) for a in pages))
    return learn("task.pl", "spam(C)")


@case("learn: own facts", "examples", 30, 2_000)
def own_facts(folder: Path, size: int) -> Job:
    rng = random.Random(1)

    def example(number: int) -> tuple[str, bool]:
        parts = [(rng.choice(["red", "blue", "green"]), rng.choice(["big", "small"])) for _ in range(4)]
        facts = (f"part(s{number},o{k}), {colour}(o{k}), {bulk}(o{k})" for k, (colour, bulk) in enumerate(parts))
        return f"(stack(s{number}) :- {', '.join(facts)})", ("red", "big") in parts

    write(folder / "task.pl", ["bold(X) :- red(X), big(X)."], labelled(map(example, range(size))))
    return learn("task.pl", "bold(B)")


@case("learn: long lists", "elements", 5, 100)
def long_lists(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    lists = [rng.sample(range(10 * size), rng.randint(size // 2, size)) for _ in range(20)]
    write(folder / "bk.pl", ["head([X|_], X). tail([_|Xs], Xs). empty([])."])
    write(folder / "exs.pl", labelled((f"final({xs},{xs[at]})", at == -1) for xs in lists for at in (-1, 0, -2)))
    bias = modes("final(in list, out item)", "head(in list, out item)", "tail(in list, out list)", "empty(in list)")
    write(folder / "bias.pl", bias, ["enable_recursion."])
    return learn(".", "final(C,B)", peer=True)


@case("learn: deep recursion", "nodes", 30, 2_000)
def deep_recursion(folder: Path, size: int) -> Job:
    """Two rivers, each as long as half the nodes."""
    rng = random.Random(1)
    pairs = [(rng.randrange(size), rng.randrange(size)) for _ in range(200)]
    examples = ((f"upstream(n{a},n{b})", a < b and a % 2 == b % 2) for a, b in pairs)
    write(folder / "task.pl", (f"flows(n{a},n{a + 2})." for a in range(size - 2)), labelled(examples))
    return learn("task.pl", "upstream(C,B)")


@case("learn: many rules", "rules", 2, 10)
def many_rules(folder: Path, size: int) -> Job:
    rng, things, values = random.Random(1), range(200 * size), round((3 * size) ** 0.5) + 1
    rows = [[rng.randrange(values) for _ in range(6)] for _ in things]
    rules = [(0, 1, 0, 0)] + [(*rng.sample(range(6), 2), *rng.choices(range(values), k=2)) for _ in range(size - 1)]
    facts = (f"trait{k}(t{a},v{k}_{rows[a][k]})." for k in range(6) for a in things)
    holds = [any(row[j] == x and row[k] == y for j, k, x, y in rules) for row in rows]
    write(folder / "task.pl", facts, labelled((f"target(t{a})", holds[a]) for a in things))
    return learn("task.pl", "trait0(A,v0_0)")
