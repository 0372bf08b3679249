"""The exceptions, and the type of textual input."""

import os
from typing import TypeAlias

Text: TypeAlias = str | os.PathLike[str]
"""A `str` is the text itself. Give a `pathlib.Path` for a file."""


class InputError(ValueError):
    """Bad input. `file`, `line` and `column` give the place of the first fault, where it has one."""

    def __init__(
        self, message: str, file: str | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(message)
        self.file, self.line, self.column = file, line, column


class NoResult(RuntimeError):
    """The input was sound, but there is no result: none was found, or a budget ran out."""
