import re

import numpy as np
import pytest

from perceptron_gui.lessons.catalogue import load_lesson
from perceptron_gui.lessons.challenge import challenge_of, describe_changes, wanted_in_words
from perceptron_gui.lessons.conditions import Condition
from perceptron_gui.lessons.judging import is_right
from tests.exercises import SOLUTION, moons_exercise, worked

EXERCISE = moons_exercise()
CHALLENGE = challenge_of(EXERCISE)


@pytest.mark.parametrize(
    ("changes", "met"),
    [
        (SOLUTION, True),
        ({**SOLUTION, "hidden": (3, 3)}, True),
        ({**SOLUTION, "hidden": (6,), "optimizer": "rmsprop", "lr": 0.05}, True),
        ({}, False),
        ({**SOLUTION, "hidden": (7,)}, False),
        ({**SOLUTION, "l2": 1e-6}, False),
    ],
)
def test_any_solution_within_the_limits_and_locks_counts(changes, met):
    run = worked(EXERCISE, **changes)
    assert CHALLENGE.is_met(run) == met
    assert (run.score.validation_metric >= 0.95) == bool(changes)


def test_the_goal_reads_as_words():
    assert [wanted_in_words(each) for each in CHALLENGE.goal] == ["at least 95 %", "at most 6"]
    goal = (Condition("accuracy", ">=", 1, None), Condition("converged", "==", 1, None))
    assert [wanted_in_words(each) for each in goal] == ["exactly 100 %", ""]


def test_a_locked_setting_that_was_changed_in_mid_run_and_put_back_is_found():
    run = worked(EXERCISE, **SOLUTION).seek(10)
    run = run.edited(run.settings.changed(batch_size=5), run.dataset).advance(28)
    run = run.edited(run.settings.changed(batch_size=None), run.dataset).complete()
    assert CHALLENGE.locked_changes(run) == ["batch_size"]


def test_points_and_weights_by_hand_are_changes_at_any_step():
    for run in (EXERCISE.given, EXERCISE.given.advance(3)):
        assert CHALLENGE.locked_changes(run.with_parameters(np.ones(3))) == ["weights"]
        fewer = run.edited(run.settings, run.dataset.without(0))
        assert CHALLENGE.locked_changes(fewer) == ["points"]


def test_what_only_follows_from_a_free_change_is_no_change():
    changes = CHALLENGE.changes(worked(EXERCISE, optimizer="perceptron", loss=None))
    assert describe_changes(changes) == "Method Perceptron rule"
    spelled_out = worked(EXERCISE, output="sigmoid", hidden=(2, 2), activation=("tanh", "tanh"))
    assert not CHALLENGE.locked_changes(spelled_out)


def test_a_file_cannot_free_the_points():
    assert challenge_of(moons_exercise(free=("points", "nonsense", "lr"))).free == {"lr"}


@pytest.mark.parametrize(
    ("typed", "value", "right"),
    [
        (0.11, 0.1051, True),
        (0.105, 0.1051, True),
        (0.1, 0.1051, False),
        (0, 0.004, False),
        (0, 1e-17, True),
        (-0.5, 0.5, False),
        (1, float("nan"), False),
    ],
)
def test_a_number_by_hand_may_be_rounded_to_two_digits(typed, value, right):
    assert is_right(typed, value) == right


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("neurons <= 6", "w1 <= 6", "A goal compares one of these figures"),
        ("neurons <= 6", "neurons <= layers", "with a number"),
        ('free = ["hidden"', 'free = ["hiden"', "no setting called hiden"),
        ('free = ["hidden"', 'free = ["l2"', "changes “hidden”, so “free” must list it"),
        ("goal =", 'until = ["step > 1"]\ngoal =', "cannot have “until”"),
        ("goal =", "until =", "“free” needs “goal”"),
        ("pin = {}", 'pin = {}\nanswer = "los"', "no figure called “los”"),
        ("pin = {}", 'pin = {}\nanswer = "loss"', "has no choices"),
    ],
)
def test_a_teachers_mistake_in_a_challenge_is_named(folder, old, new, message):
    text = (folder / "lesson.toml").read_text(encoding="utf-8")
    assert old in text
    (folder / "lesson.toml").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=re.escape(message)):
        load_lesson(folder)
