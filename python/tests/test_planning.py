from pathlib import Path

import pytest

import hornwood
from hornwood import plan

DOMAIN = """(define (domain lamps) (:predicates (at ?x) (lit ?x))
  (:action go :parameters (?a ?b) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b)))
  (:action light :parameters (?a) :precondition (at ?a) :effect (lit ?a)))"""


def problem(goal: str) -> str:
    return f"(define (problem p) (:objects a b c d) (:init (at a)) (:goal (and {goal})))"


def test_rules_from_a_plan_solve_another_problem() -> None:
    rules = plan.learn(DOMAIN, [(problem("(lit b) (lit c)"), "(go a b) (light b) (go b c) (light c)")])
    assert plan.solve(DOMAIN, problem("(lit d)"), rules, search=False) == ["(go a d)", "(light d)"]


def test_search_stands_in_for_missing_rules() -> None:
    assert plan.solve(DOMAIN, problem("(lit a)")) == ["(light a)"]
    with pytest.raises(hornwood.NoResult):
        plan.solve(DOMAIN, problem("(lit a)"), "", search=False)


def test_a_fault_in_a_file_has_its_place(tmp_path: Path) -> None:
    file = tmp_path / "p.pddl"
    file.write_text("\n" + problem("(dark a)"))
    with pytest.raises(hornwood.InputError) as caught:
        plan.solve(DOMAIN, file, "")
    assert (caught.value.file, caught.value.line) == (str(file), 2)


def test_a_folder_is_read_with_its_plans(tmp_path: Path) -> None:
    (tmp_path / "p.pddl").write_text(problem("(lit b) (lit c)"))
    assert "do(light(" in plan.learn(DOMAIN, tmp_path, effort=0.01)
    (tmp_path / "p.plan").write_text("(light b)")
    with pytest.raises(hornwood.InputError, match=r"p\.plan:1:1: \(light b\) needs \(at b\)"):
        plan.learn(DOMAIN, tmp_path)
