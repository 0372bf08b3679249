"""The generated inputs that `features.py` times. Each module here registers its own with `case`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Arguments = Sequence[str | Path]


@dataclass
class Job:
    """One piece of work, as each interface is asked to do it. All run in the folder of the input."""

    command: Arguments
    """The arguments of `hornwood`."""
    expect: str = ""
    """Text that the command prints if its answer is right."""
    library: Arguments = ()
    """The name of a job in `benches/library`, and its arguments."""
    python: str = ""
    """Statements, with `hornwood` and `Path` imported."""
    peer: Arguments = ()
    """Another program's command for the same work. It is left out if the program is not installed."""
    peer_status: int = 0
    """The peer's exit status when it succeeds."""


Generator = Callable[[Path, int], Job]


@dataclass
class Case:
    name: str
    unit: str
    sizes: tuple[int, int, int]
    generate: Generator


CASES: list[Case] = []


def case(name: str, unit: str, tiny: int, usual: int) -> Callable[[Generator], Generator]:
    """Registers a function that writes an input of a given size, in `unit`s, into a folder."""

    def register(generate: Generator) -> Generator:
        CASES.append(Case(name, unit, (tiny, usual, 10 * usual), generate))
        return generate

    return register


def write(path: Path, *parts: Iterable[str]) -> Path:
    """Writes lines to a file."""
    path.write_text("".join(f"{line}\n" for part in parts for line in part))
    return path
