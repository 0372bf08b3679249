"""Learn readable rules from tables and Prolog."""

from . import plan, rewrite
from ._common import InputError, NoResult
from ._learning import Fold, Score, Settings, Task, Theory, learn
from ._patterns import identify, lgg, match, subsumes, subsumes_all

__all__ = [
    "Fold",
    "InputError",
    "NoResult",
    "Score",
    "Settings",
    "Task",
    "Theory",
    "identify",
    "learn",
    "lgg",
    "match",
    "plan",
    "rewrite",
    "subsumes",
    "subsumes_all",
]
