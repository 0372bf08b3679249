"""Tasks, and the theories that are learned from them."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from . import _native

Part: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Goal: TypeAlias = str | Sequence[object]


def _rows(table: Any) -> list[Sequence[object]]:
    if hasattr(table, "columns"):
        table = table.astype(object).where(table.notna(), None).to_numpy()
    if hasattr(table, "tolist"):
        table = table.tolist()
    return [row if isinstance(row, tuple | list) else (row,) for row in table]


def _table(name: str, table: Any) -> tuple[str, list[str] | None, list[Sequence[object]]]:
    if isinstance(table, str | os.PathLike | Mapping):
        raise TypeError(f"table {name!r} must be a data frame or a list of tuples")
    if not hasattr(table, "columns"):
        return name, None, _rows(table)
    if any(table.index.names):
        table = table.reset_index()
    return name, [str(column) for column in table.columns], _rows(table)


def _is_prolog(part: str) -> bool:
    """Every clause ends in a dot, where paths almost never do."""
    return not os.path.exists(part) and re.search(r"\n|\)\s*\.(\s|%|$)|\w\.$", part) is not None


def _without_caches(owner: object) -> dict[str, object]:
    return {name: value for name, value in vars(owner).items() if not name.startswith("_")}


@dataclass(frozen=True)
class Settings:
    """How to learn. Each is the command line's option of the same name."""

    exact: bool = False
    positive_weight: float | None = None
    effort: float = 1.0
    negation: bool = False
    invention: bool = False
    recursion: bool | None = None
    max_vars: int | None = None
    max_body: int | None = None
    exclude: Sequence[str] = ()
    seed: int = 0
    threads: int | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.exclude, str):
            raise TypeError("exclude is a list of names")
        if not all(value is None or 1e-6 <= value <= 1e6 for value in (self.effort, self.positive_weight)):
            raise ValueError("effort and positive_weight are numbers from 0.000001 to 1000000")


@dataclass(frozen=True)
class Score:
    """How a theory does on some examples. A share is `None` if it would be 0/0."""

    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int
    accuracy: float | None
    balanced_accuracy: float | None
    precision: float | None
    recall: float | None
    coverage: list[tuple[int, int]]
    """The positives and negatives that each rule proves."""
    wrong: list[str] = field(repr=False)
    """The examples that the theory gets wrong."""
    faults: int
    """The proofs that raised an error or were cut off. Each counts as failed."""


class Task:
    """Background, examples and bias, from any mix of paths, Prolog text and dicts of tables by name.

    A table is a pandas data frame or a list of tuples. The keywords say where tables hold the examples, as on
    the command line. A pickled task holds its text and tables, and the absolute paths of its files.
    """

    def __init__(
        self,
        *parts: Part,
        target: str | None = None,
        negatives: str | None = None,
        label: str | None = None,
        positive: object = None,
        header: bool | None = None,
    ) -> None:
        self.paths: list[str] = []
        self.texts: list[str] = []
        self.tables: list[tuple[str, list[str] | None, list[Sequence[object]]]] = []
        for part in parts:
            if isinstance(part, Mapping):
                self.tables.extend(_table(name, table) for name, table in part.items())
            elif isinstance(part, str) and _is_prolog(part):
                self.texts.append(part)
            elif isinstance(part, str | os.PathLike):
                self.paths.append(os.path.abspath(part))
            else:
                raise TypeError("give a path, Prolog text, or tables by name, as in {'patients': frame}")
        self.target, self.negatives, self.label, self.header = target, negatives, label, header
        self.positive = None if positive is None else str(positive)

    @cached_property
    def _loaded(self) -> _native.Task:
        loaded = _native.Task(self)
        for warning in loaded.warnings():
            warnings.warn(warning, stacklevel=4)
        return loaded

    @cached_property
    def _background(self) -> _native.Rules:
        return _native.Rules(self._loaded, "")

    def __getstate__(self) -> dict[str, object]:
        return _without_caches(self)

    def query(self, goal: str, limit: int | None = None, timeout: float | None = None) -> list[str]:
        """The answers to a Prolog goal from the background, as instances of it."""
        return self._background.query(goal, limit, timeout)

    def learn(self, **settings: Any) -> Theory:
        """Learns a theory. The keywords are those of `Settings`."""
        return Theory(task=self, **self._loaded.learn(Settings(**settings), None))

    def folds(self, count: int, seed: int = 0) -> list[Fold]:
        """Splits the examples into stratified folds."""
        return [Fold(self, count, number, seed) for number in range(count)]

    def cross_validate(self, count: int, **settings: Any) -> list[Score]:
        """Scores each of `count` folds with a theory learned from the others. The keywords are those of `Settings`."""
        return [fold.score(fold.learn(**settings)) for fold in self.folds(count, settings.get("seed", 0))]


class Fold(NamedTuple):
    """One part of a task's examples, held out from the rest."""

    task: Task
    among: int
    number: int
    seed: int

    def learn(self, **settings: Any) -> Theory:
        """Learns from the examples outside this fold."""
        return Theory(task=self.task, **self.task._loaded.learn(Settings(**settings), self[1:]))

    def score(self, theory: Theory) -> Score:
        """Scores a theory on the examples in this fold."""
        return Score(**theory.on(self.task)._rules.score(None, self[1:]))


@dataclass(frozen=True)
class Theory:
    """Rules, with the task whose background they call. It prints as Prolog, and is false if it has no rules."""

    text: str
    task: Task = field(repr=False, compare=False)
    stop: str = field(default="", repr=False, compare=False)
    """Why the search ended."""
    interrupted: bool = field(default=False, repr=False, compare=False)
    """Whether the timeout passed, so that these are only the best rules until then."""
    notes: list[str] = field(default_factory=list, repr=False, compare=False)
    """What was assumed, and what looked wrong in the bias."""

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return bool(self.text)

    def __getstate__(self) -> dict[str, object]:
        return _without_caches(self)

    @cached_property
    def _rules(self) -> _native.Rules:
        return _native.Rules(self.task._loaded, self.text)

    def on(self, task: Task) -> Theory:
        """The same rules over another task's background and examples."""
        return Theory(self.text, task)

    def predict(self, goals: Iterable[Goal]) -> list[bool]:
        """Whether each goal is proved. Give Prolog text, tuples of the target's arguments, or a frame of them."""
        if isinstance(goals, str):
            raise TypeError("give a list of goals")
        return self._rules.predict(_rows(goals) if hasattr(goals, "shape") else list(goals))

    def explain(self, goal: Goal) -> str:
        """A proof of the goal or, if it has none, where each rule fails, as Prolog comments."""
        return self._rules.explain([goal])[0]

    def query(self, goal: str, limit: int | None = None, timeout: float | None = None) -> list[str]:
        """The answers to a Prolog goal from the rules and the background, as instances of it."""
        return self._rules.query(goal, limit, timeout)

    def score(self, examples: Task | None = None) -> Score:
        """Scores the rules, over their own background, on the task's examples or on those of another."""
        return Score(**self._rules.score(examples, None))


def learn(*parts: Part, **options: Any) -> Theory:
    """Learns a theory. It takes the arguments of `Task`, and the keywords of `Settings`."""
    layout = {name: options.pop(name, None) for name in ("target", "negatives", "label", "positive", "header")}
    return Task(*parts, **layout).learn(**options)
