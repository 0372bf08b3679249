"""Subsumption, generalisation, matching and the query learners, beside SWI-Prolog and Maude."""

import itertools
import math
import random
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from cases import Arguments, Job, case, write
from cases.rewriting import MAUDE

# The usual θ-subsumption in Prolog.
ALL = "all([], _).  all([Literal|Rest], Facts) :- member(Literal, Facts), all(Rest, Facts)."
# Both files hold only rules, and the specific ones are ground.
SUBSUMES = f"""{ALL}
rules(File, Rules) :- read_file_to_terms(File, Terms, []), maplist([(H :- B), H-L]>>comma_list(B, L), Terms, Rules).
main :- rules('general.pl', Gs), rules('specific.pl', Ss),
    forall(member(H-G, Gs), (forall(member(K-S, Ss), (H = K, all(G, S) -> write(1) ; write(0))), nl))."""
LGG = """
main :- read_file_to_terms('clauses.pl', [First|Rest], []), foldl(term_subsumer, Rest, First, Lgg), print(Lgg)."""
TEACHER = Path(__file__).resolve().parents[2] / "examples/teacher.py"


def swipl(folder: Path, program: str) -> Arguments:
    return ["swipl", "-O", "-g", "main", "-t", "halt", write(folder / "peer.pl", [program])]


def clause(head: str, body: Iterable[str]) -> str:
    return f"{head} :- {', '.join(body)}."


def molecule(rng: random.Random, name: str, atoms: int) -> str:
    """A chain with short branches. A capital name makes it a pattern."""
    body = []
    for atom in range(atoms):
        if atom:
            body.append(
                f"bond({name},{name}_{rng.randrange(max(0, atom - 3), atom)},{name}_{atom},{rng.choice('1127')})"
            )
        body.append(f"atom({name},{name}_{atom},{rng.choice('cccchhno')})")
    return clause(f"active({name})", body)


def subsumes(folder: Path, general: Iterable[str], specific: Iterable[str]) -> Job:
    files = [write(folder / "general.pl", general), write(folder / "specific.pl", specific)]
    python = "hornwood.subsumes_all(*(Path(f'{side}.pl').read_text().splitlines() for side in ['general', 'specific']))"
    return Job(["subsumes", *files], "1", ["subsumes", *files], python, swipl(folder, SUBSUMES))


@case("subsumes: 50 fragments in molecules", "molecules", 2, 100)
def fragments(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    general = [molecule(rng, "M", rng.randrange(2, 7)) for _ in range(50)]
    return subsumes(folder, general, (molecule(rng, f"m{number}", 25) for number in range(size)))


@case("subsumes: one long chain", "literals", 5, 500)
def chain(folder: Path, size: int) -> Job:
    general, specific = ([clause("h", (f"e({x}{i},{x}{i + 1})" for i in range(size)))] for x in "Xc")
    return subsumes(folder, general, specific)


def lgg(folder: Path, clauses: Iterable[str], expect: str) -> Job:
    path = write(folder / "clauses.pl", clauses)
    return Job(["lgg", path], expect, ["lgg", path], "hornwood.lgg(*Path('clauses.pl').read_text().splitlines())")


@case("lgg: two molecules", "pairs of literals", 30, 500)
def two_molecules(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    return lgg(folder, [molecule(rng, name, math.isqrt(size // 2)) for name in "ab"], "active(A) :- ")


@case("lgg: many clauses", "clauses", 3, 1_000)
def many_clauses(folder: Path, size: int) -> Job:
    rng = random.Random(1)

    def family(i: int) -> str:
        noise = [f"q{rng.randrange(9)}(b{i},e{j})" for j in range(6)]
        return clause(f"g(a{i},c{i})", [f"f(a{i},d{i})", f"f(a{i},b{i})", f"m(b{i},c{i})", *noise])

    return lgg(folder, map(family, range(size)), "m(C,B)")


@case("lgg: five long lists", "elements", 5, 2_000)
def long_lists(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    job = lgg(folder, [f"p({[rng.randrange(4) for _ in range(size)]})." for _ in range(5)], "p([")
    job.peer = swipl(folder, LGG)
    return job


@case("lgg: reducing one clause", "literals", 5, 2_000)
def reduction(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    body = (f"e{rng.randrange(3)}(X{rng.randrange(i + 1)},X{i + 1})" for i in range(size))
    return lgg(folder, [clause("h(X0)", body)], "h(A) :- ")


def matching(semantics: str, folder: Path, size: int) -> Job:
    """Finds the one buyer among many who also sells. Where the counts must agree, variables take the others."""
    people = [f"{role}{i}" for i in range(size // 2 - 1) for role in "bs"]
    trades = [f"{'buys' if person[0] == 'b' else 'sells'}({person})" for person in people] + ["buys(z)", "sells(z)"]
    others = [f"V{i}" for i in range(len(people))] if semantics in ["ordered", "onto"] else []
    pattern, tree = f"or({','.join([*others, 'buys(X),sells(X)'])})", f"or({','.join(trades)})"
    write(folder / "terms.pl", [pattern + ".", tree + "."])
    if semantics in ["onto", "into"]:
        module = [
            f"fmod M is sorts T S . subsort T < S . ops z {' '.join(people)} : -> T .",
            "ops buys sells : T -> T . op or : S S -> S [assoc comm] . endfm",
            f"match [1] or(buys(X:T),sells(X:T),Others:S) <=? {tree} .",
        ]
        peer: Arguments = [*MAUDE, write(folder / "peer.maude", module)]
    else:
        test = "P = T" if semantics == "ordered" else "P =.. [_|Ps], T =.. [_|Ts], all(Ps, Ts)"
        peer = swipl(folder, f"{ALL}\nmain :- read_file_to_terms('terms.pl', [P, T], []), {test}, print(P).")
    python = f"hornwood.match(*Path('terms.pl').read_text().splitlines(), semantics='{semantics}')"
    return Job(
        ["match", "--semantics", semantics, pattern, tree], "X = z.", ["match", semantics, pattern, tree], python, peer
    )


def for_each(variants: str, name: str, unit: str, tiny: int, usual: int, job: Callable[[str, Path, int], Job]) -> None:
    def register(variant: str) -> None:
        case(f"{name}: {variant}", unit, tiny, usual)(lambda folder, size: job(variant, folder, size))

    for variant in variants.split():
        register(variant)


for_each("ordered onto into many clausal", "match", "children", 4, 500, matching)


def random_pattern(rng: random.Random, nodes: int, variables: Iterator[int]) -> str:
    if nodes == 1:
        return f"X{next(variables)}" if rng.random() < 0.6 else f"c{rng.randrange(4)}"
    sizes = [1] * rng.randint(1, min(4, nodes - 1))
    for _ in range(nodes - 1 - len(sizes)):
        sizes[rng.randrange(len(sizes))] += 1
    return f"f{rng.randrange(4)}({','.join(random_pattern(rng, size, variables) for size in sizes)})"


def target(kind: str, size: int) -> list[str]:
    """One pattern of so many nodes, or a forest of as many in patterns of ten."""
    rng = random.Random(1)
    nodes, trees = (size, 1) if kind.endswith("tree") else (10, size // 10)
    variables = (
        itertools.count() if kind == "linear-forest" else (rng.randrange(2 + nodes // 8) for _ in itertools.count())
    )
    if kind == "clausal-forest":
        literals = (f"p{rng.randrange(trees + 3)}(X{next(variables)},X{next(variables)})" for _ in itertools.count())
        return [f"or({','.join(itertools.islice(literals, 3))})" for _ in range(trees)]
    return [random_pattern(rng, nodes, variables) for _ in range(trees)]


def identify(kind: str, folder: Path, size: int) -> Job:
    path = write(folder / "target.pl", (f"{pattern}." for pattern in target(kind, size)))
    return Job(["identify", kind, "--target", path, "--awkward", "30"], ").", ["identify", kind, path, "30"])


CLASSES = "ordered-tree ordered-forest linear-forest onto-tree onto-forest into-forest clausal-forest"
for_each(CLASSES, "identify", "nodes", 10, 100, identify)


@case("identify: a teacher in Python", "nodes", 10, 30)
def teacher_process(_: Path, size: int) -> Job:
    forest = target("ordered-forest", size)
    python = f"""import itertools, runpy
teacher, forest, serials = runpy.run_path({str(TEACHER)!r}), {forest}, itertools.count()
missed = lambda guess: next(((tree, True) for tree in teacher['missed'](forest, guess, next(serials))), None)
hornwood.identify('ordered-forest', equivalent=missed, subset=lambda tree: teacher['covers'](forest, tree))"""
    command = shlex.join([sys.executable, str(TEACHER), *forest])
    return Job(["identify", "ordered-forest", "--teacher", command], ").", python=python)
