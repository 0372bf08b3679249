"""Goal-decomposition rules for PDDL. Each input is text, or a `Path` to a file."""

from collections.abc import Iterable

from . import _native
from ._common import Text

__all__ = ["learn", "solve"]


def learn(
    domain: Text, problems: Iterable[Text | tuple[Text, Text]], *, seed: int = 0, timeout: float | None = None
) -> str:
    """Learns rules from small problems, each alone or paired with a plan."""
    if isinstance(problems, str):
        raise TypeError("give a list of problems")
    pairs = [problem if isinstance(problem, tuple) else (problem, None) for problem in problems]
    return _native.learn_plans(domain, pairs, seed, timeout)


def solve(domain: Text, problem: Text, rules: Text, *, search: bool = True, timeout: float | None = None) -> list[str]:
    """A checked plan, as a list of actions. If the rules get stuck it searches, unless `search` is false."""
    return _native.solve(domain, problem, rules, search, timeout)
