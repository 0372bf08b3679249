"""Learning from examples, and scoring rules."""

from pathlib import Path

from cases import Job, case, write


@case("learn: chain", "facts", 10, 10_000)
def chain(folder: Path, size: int) -> Job:
    facts = (f"next(n{i},n{i + 1})." for i in range(size))
    examples = (f"pos(skip(n{i},n{i + 2})). neg(skip(n{i},n{i + 3}))." for i in range(size // 2))
    task = write(folder / "task.pl", facts, examples)
    return Job(["learn", task], "next(A,C), next(C,B)", ["learn", task], "hornwood.learn('task.pl', threads=1)")
