"""CSV files: reading them, and learning from noisy ones."""

import random
from pathlib import Path

from cases import Job, case, write


def loans(folder: Path, rows: int, extra: int) -> Job:
    """A rule decides 95% of the labels. The extra columns are categories and measurements that tell nothing."""
    rng = random.Random(1)

    def row(key: int) -> str:
        debt, home = rng.random(), rng.choice(["rents", "owns", "shares"])
        others = (f"k{rng.randrange(5)}" if column % 2 else f"{rng.gauss(0, 1):.3f}" for column in range(extra))
        late = (debt > 0.4 and home == "rents") != (rng.random() < 0.05)
        return f"loan{key},{debt:.3f},{home},{','.join(others)},{'yes' if late else 'no'}"

    header = f"id,debt,home,{','.join(f'x{column}' for column in range(extra))},late"
    write(folder / "loans.csv", [header], map(row, range(rows)))
    python = "hornwood.learn('loans.csv', label='late', threads=1)"
    return Job(["learn", "loans.csv", "--label", "late"], "home(A,rents)", ["label", "late", "loans.csv"], python)


@case("learn: long, noisy CSV", "rows", 100, 20_000)
def long_table(folder: Path, size: int) -> Job:
    return loans(folder, size, 8)


@case("learn: wide, noisy CSV", "columns", 2, 50)
def wide_table(folder: Path, size: int) -> Job:
    return loans(folder, 1_000, size)


@case("read CSV", "rows", 10, 100_000)
def reading(folder: Path, size: int) -> Job:
    rng = random.Random(1)
    rows = (
        f'order{key},"Shop, no. {rng.randrange(900)}",{rng.randrange(50)},{rng.random():.4f}' for key in range(size)
    )
    write(folder / "orders.csv", ["id,shop,count,price"], rows)
    goal = "orders(order7,_,_,_)"
    peer = f"csv_read_file('orders.csv', Rows, [functor(orders)]), maplist(assertz, Rows), {goal}, halt"
    python = f"assert hornwood.Task('orders.csv').query({goal!r})"
    return Job(["query", "orders.csv", "--goal", goal], "order7", ["load", "orders.csv"], python, ["swipl", "-g", peer])
