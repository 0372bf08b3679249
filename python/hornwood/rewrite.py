"""Term rewriting. Rules and equations are Prolog text, or a `Path` to a .pl or .ari file."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from . import _native
from ._common import NoResult, Text

__all__ = ["Verdict", "check", "complete", "equal", "learn", "normalize", "normalize_all"]


@dataclass(frozen=True)
class Verdict:
    """An answer with its reason. As a condition it raises `NoResult` for MAYBE, which is not a no."""

    answer: Literal["YES", "NO", "MAYBE"]
    reason: str

    def __bool__(self) -> bool:
        if self.answer == "MAYBE":
            raise NoResult(self.reason)
        return self.answer == "YES"


def normalize(rules: Text, term: str, *, timeout: float | None = None) -> str:
    """The normal form of a term."""
    return normalize_all(rules, [term], timeout=timeout)[0]


def normalize_all(rules: Text, terms: Sequence[str], *, timeout: float | None = None) -> list[str]:
    """The normal form of each term. The rules are read and compiled once."""
    return _native.normalize(rules, terms, timeout)


def check(rules: Text, *, termination: bool = False, timeout: float | None = None) -> Verdict:
    """Whether the rules are confluent or, if asked, whether they terminate."""
    return Verdict(*_native.check(rules, termination, timeout))


def complete(equations: Text, *, timeout: float | None = None) -> str:
    """A reduced convergent system for the equations."""
    return _native.complete(equations, timeout)


def equal(equations: Text, left: str, right: str, *, timeout: float | None = None) -> Verdict:
    """Whether the equations make two terms equal."""
    return Verdict(*_native.equal(equations, left, right, timeout))


def learn(
    signature: str,
    classify: Callable[[str], Hashable],
    *,
    generalize: bool = False,
    max_classes: int = 500,
    timeout: float | None = None,
) -> str:
    """Learns rules over a signature such as "a/2,c/0". `classify` gives equal values just for congruent trees."""
    numbers: dict[Hashable, int] = {}
    callables = {"class": lambda tree: numbers.setdefault(classify(tree), len(numbers))}
    return _native.learn_rewrites(signature, callables, generalize, max_classes, timeout)
