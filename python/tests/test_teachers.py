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


def test_matching() -> None:
    assert hornwood.match("f(X, g(X), _)", "f(g(Var), b, Var)", semantics="onto") == {"X": "Var"}
    assert hornwood.match("f(a)", "f(b, a)", semantics="into") == {}
    assert hornwood.match("f(a)", "f(b, a)", semantics="ordered") is None
    with pytest.raises(hornwood.InputError, match="tree:1:5"):
        hornwood.match("X", "f(a b)", semantics="many")


def test_many_at_once() -> None:
    assert hornwood.subsumes_all(["p(X)", "p(a)"], ["p(a)", "p(b)"]) == [[True, True], [True, False]]
    assert rewrite.normalize_all("s(s(X)) -> X.", ["s(s(z))", "s(z)"]) == ["z", "s(z)"]
