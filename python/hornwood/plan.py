"""Goal-decomposition rules for PDDL. Each input is text, or a `Path` to a file."""

from collections.abc import Iterable
from os import PathLike

from . import _native
from ._common import Text

__all__ = ["learn", "solve"]


def learn(
    domain: Text,
    problems: PathLike[str] | Iterable[Text | tuple[Text, Text]],
    *,
    effort: float = 1.0,
    seed: int = 0,
    timeout: float | None = None,
) -> str:
    """Learns rules from a folder of small problems, or from a list of them, each alone or paired with a plan."""
    if not effort > 0:
        raise ValueError("effort is a number above zero")
    if isinstance(problems, str):
        raise TypeError("give a list of problems, or the Path of a folder")
    if isinstance(problems, PathLike):
        return _native.learn_plans(domain, problems, effort, seed, timeout)
    pairs = [problem if isinstance(problem, tuple) else (problem, None) for problem in problems]
    return _native.learn_plans(domain, pairs, effort, seed, timeout)


def solve(
    domain: Text, problem: Text, rules: Text = "", *, search: bool = True, timeout: float | None = None
) -> list[str]:
    """A checked plan, as a list of actions. If the rules get stuck it searches, unless `search` is false."""
    return _native.solve(domain, problem, rules, search, timeout)
