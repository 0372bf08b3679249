from pathlib import Path

import pytest

import hornwood
from hornwood import rewrite


def test_a_teacher_s_exception_reaches_the_caller() -> None:
    with pytest.raises(ZeroDivisionError):
        hornwood.identify("ordered-tree", equivalent=lambda _: 1 / 0)
    with pytest.raises(KeyError):
        rewrite.learn("s/1,z/0", {}.__getitem__)


def test_a_bad_teacher_is_refused() -> None:
    with pytest.raises(hornwood.InputError, match="must have no variables"):
        hornwood.identify("ordered-tree", equivalent=lambda _: ("f(X)", True))
    with pytest.raises(hornwood.InputError, match="needs `superset`"):
        hornwood.identify("onto-tree", equivalent=lambda _: ("f(a,b)", True))
    with pytest.raises(hornwood.NoResult):
        rewrite.learn("s/1,z/0", len, max_classes=5)


def test_verdicts() -> None:
    assert rewrite.equal(Path("examples/group.pl"), "i(X * Y)", "i(Y) * i(X)")
    assert not rewrite.check("a -> b. a -> c.")
    with pytest.raises(hornwood.NoResult):
        bool(rewrite.Verdict("MAYBE", ""))
