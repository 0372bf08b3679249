"""A teacher of ordered patterns, as a model for your own.

hornwood identify ordered-forest --teacher "python3 examples/teacher.py 'f(X,g(X))' 'h(a,Y)'"

It reads plain names only, with no quotes, operators or lists.
"""

import json
import re
import sys
from collections.abc import Iterator
from itertools import count

Tree = tuple[str, tuple["Tree", ...]]


def parse(text: str) -> Tree:
    levels: list[list[Tree]] = [[]]
    for token in re.findall(r"\w+|[()]", text):
        if token == "(":
            levels.append([])
        elif token == ")":
            children = levels.pop()
            levels[-1][-1] = (levels[-1][-1][0], tuple(children))
        else:
            levels[-1].append((token, ()))
    return levels[0][0]


def fits(pattern: Tree, tree: Tree, values: dict[str, Tree]) -> bool:
    (label, children), (other, others) = pattern, tree
    if label[0].isupper():
        return values.setdefault(label, tree) == tree
    alike = label == other and len(children) == len(others)
    return alike and all(fits(child, subtree, values) for child, subtree in zip(children, others, strict=True))


def covers(forest: list[str], text: str) -> bool:
    return any(fits(parse(pattern), parse(text), {}) for pattern in forest)


def missed(holds: list[str], lacks: list[str], serial: int) -> Iterator[str]:
    """Instances of one forest that the other misses, with new constants for their variables."""
    return (re.sub(r"\b[A-Z]\w*", rf"k{serial}_\g<0>", tree) for tree in holds if not covers(lacks, tree))


def reply(target: list[str], line: str, serial: int) -> dict[str, bool | str]:
    request = json.loads(line)
    if request["query"] in ("member", "subset"):
        return {"answer": covers(target, request.get("tree") or request["pattern"])}
    for tree in missed(target, request["forest"], serial):
        return {"answer": False, "counterexample": tree, "positive": True}
    if request["query"] == "equivalent":
        for tree in missed(request["forest"], target, serial):
            return {"answer": False, "counterexample": tree, "positive": False}
    return {"answer": True}


if __name__ == "__main__":
    for serial, line in zip(count(), sys.stdin):
        print(json.dumps(reply(sys.argv[1:], line, serial)), flush=True)
