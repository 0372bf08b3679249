import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import hornwood

GRANDFATHER = "examples/grandfather.pl"


def test_prolog_files_frames_and_tuples_give_the_same_rules(tmp_path: Path) -> None:
    rng = random.Random(1)
    people = [f"{number:04}" for number in range(300)]
    age = [(person, rng.randrange(18, 90)) for person in people]
    knows = [(person, rng.choice(people)) for person in people]
    smokes = [(person,) for person in people if rng.random() < 0.5]
    risk = [(a, years > 50 and (b,) in smokes) for (a, years), (_, b) in zip(age, knows, strict=True)]
    tuples = {"age": age, "knows": knows, "smokes": smokes}
    text = "".join(f"{name}({', '.join(map(repr, row))}).\n" for name, rows in tuples.items() for row in rows)
    text += "".join(f"{'pos' if label else 'neg'}(risk({person!r})).\n" for person, label in risk)
    tuples["risk"] = risk
    frames = {name: pd.DataFrame(rows, columns=["who", name][: len(rows[0])]) for name, rows in tuples.items()}
    for name, frame in frames.items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)

    expected = hornwood.learn(text)
    assert expected.score().accuracy == 1
    assert hornwood.learn(tmp_path, target="risk", label="risk") == expected
    assert hornwood.learn(frames, target="risk", label="risk") == expected
    assert hornwood.learn(tuples, target="risk", label="2") == expected
    assert expected.predict(frames["risk"][["who"]]) == [label for _, label in risk]


def test_gaps_and_indexes_of_frames() -> None:
    frame = pd.DataFrame({"id": ["a", "b"], "size": [3, None], "big": pd.array([True, pd.NA])}).set_index("id")
    theory = hornwood.Theory("", hornwood.Task({"t": frame[["size"]], "u": frame[["big"]]}))
    assert theory.predict(["t(a, 3)", "t(b, _)", "u(a, true)", "u(b, _)"]) == [True, False, True, False]
    with pytest.raises(TypeError, match="not Timestamp"):
        hornwood.learn({"t": [(pd.Timestamp(0),)]})


def test_a_goal_may_carry_facts() -> None:
    theory = hornwood.learn(GRANDFATHER)
    assert theory.predict(["grandfather(a, c) :- father(a, b), mother(b, c)", ("a", "c")]) == [True, False]
    assert theory.explain(("rose", "ted")).startswith("% rule 1 fails at father(rose,")
    assert theory.query("grandfather(john, X)", limit=1) == ["grandfather(john,tom)"]
    assert theory.task.query("mother(rose, X)") == ["mother(rose,bob)"]
    assert pickle.loads(pickle.dumps(theory)).predict([("john", "tom")]) == [True]


def test_exclusions_and_cross_validation() -> None:
    task = hornwood.Task("examples/tables/clinic", label="at_risk")
    assert "smokes" not in str(task.learn(exclude=["smokes"]))
    with pytest.raises(hornwood.InputError, match="did you mean `smokes`"):
        task.learn(exclude=["smoke"])
    assert sum(score.true_positives + score.false_negatives for score in task.cross_validate(3)) == 5


def test_errors_carry_their_place_through_pickling() -> None:
    with pytest.raises(hornwood.InputError) as caught:
        hornwood.learn("p(a).\nq(a b).")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == ("text", 2, 5)
    with pytest.raises(hornwood.InputError, match="missing.pl"):
        hornwood.learn("missing.pl")
    with pytest.raises(hornwood.NoResult):
        hornwood.learn("p(a). p(b). pos(t(a)). neg(t(a)).", exact=True)


def test_folds_and_theories_cross_processes() -> None:
    task = hornwood.Task(Path("examples/patients.pl").read_text())
    folds = task.folds(2)
    here = [fold.learn() for fold in folds]
    with multiprocessing.Pool(2) as pool:
        there = pool.map(hornwood.Fold.learn, folds)
    assert there == here
    scores = [fold.score(theory) for fold, theory in zip(folds, there, strict=True)]
    assert sum(score.true_positives + score.false_negatives for score in scores) == 4
    assert there[0].score() == here[0].score()


def test_ctrl_c_from_another_thread_stops_a_proof() -> None:
    theory = hornwood.Theory(
        "spin :- numlist(1, 3000, L), member(_, L), member(_, L), member(_, L), fail.", hornwood.Task()
    )
    # The timer runs only if the GIL is free, and the proof would end in NoResult.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        theory.predict(["spin"])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_thousand_runs_match_separate_ones_in_flat_memory() -> None:
    tasks = [GRANDFATHER, "examples/patients.pl", "examples/ancestor.pl", "examples/aleph/ripe"]
    script = "import hornwood, sys; print(hornwood.learn(sys.argv[1]), end='')"
    separate = [subprocess.check_output([sys.executable, "-c", script, task], text=True) for task in tasks]
    megabytes = []
    with ThreadPoolExecutor(8) as pool:
        for _ in range(5):
            assert [str(theory) for theory in pool.map(hornwood.learn, tasks * 50)] == separate * 50
            megabytes.append(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20)
    print("resident MiB after each 200 runs:", megabytes)
    assert megabytes[-1] - megabytes[1] < 20
