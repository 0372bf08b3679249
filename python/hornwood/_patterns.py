"""Subsumption, generalisation, matching and the query learners. Clauses, trees and patterns are Prolog text."""

from collections.abc import Callable, Sequence
from typing import Literal

from . import _native

Semantics = Literal["ordered", "onto", "into", "many", "clausal"]
Class = Literal[
    "ordered-tree", "ordered-forest", "linear-forest", "onto-tree", "onto-forest", "into-forest", "clausal-forest"
]


def subsumes(general: str, specific: str, *, timeout: float | None = None) -> bool:
    """Whether one clause θ-subsumes another."""
    return subsumes_all([general], [specific], timeout=timeout)[0][0]


def subsumes_all(general: Sequence[str], specific: Sequence[str], *, timeout: float | None = None) -> list[list[bool]]:
    """For each general clause, whether it θ-subsumes each specific one. Every clause is read and indexed once."""
    return _native.subsumes(general, specific, timeout)


def match(pattern: str, tree: str, *, semantics: Semantics, timeout: float | None = None) -> dict[str, str] | None:
    """The value of each named variable by which a pattern matches a tree, or `None` if it does not."""
    found = _native.find_match(pattern, tree, semantics, timeout)
    return None if found is None else {name: value for name, value in found if name != "_"}


def lgg(first: str, *rest: str, timeout: float | None = None) -> str | None:
    """The reduced least general generalisation of clauses, or `None` if their heads' predicates differ."""
    return _native.lgg(first, rest, timeout)


def identify(
    kind: Class,
    *,
    equivalent: Callable[[list[str]], tuple[str, bool] | None],
    subset: Callable[[str], bool] | None = None,
    member: Callable[[str], bool] | None = None,
    superset: Callable[[list[str]], str | None] | None = None,
    timeout: float | None = None,
) -> list[str]:
    """Identifies a forest of patterns by asking the callables.

    `equivalent` returns `None` for the right forest, or else a tree that it gets wrong and whether that tree is
    in the target. `superset` returns a tree of the target that the forest misses, or `None`. Without `subset`,
    `member` is asked instead.
    """
    callables = {"equivalent": equivalent, "subset": subset, "member": member, "superset": superset}
    return _native.identify(kind, callables, subset is None and member is not None, timeout)
