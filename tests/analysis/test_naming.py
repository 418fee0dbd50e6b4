import random

import pytest

from perceptron_gui.analysis.compare.naming import run_names
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def start(data="blobs", **options):
    return Run.start(Settings.of(**options), generate(Recipe(name=data), 42))


def titles(*runs):
    return [name.title for name in run_names(runs)]


def test_names_hold_only_what_differs():
    runs = [start(lr=1, l2=0.1, epochs=None), start(lr=0.1, l2=0.1, output="sigmoid")]
    assert run_names(runs) == (
        ("Learning rate 1", "", "η = 1"),
        ("Learning rate 0.1", "", "η = 0.1"),
    )


def test_a_title_is_enough_to_tell_the_run_and_the_rest_is_detail():
    runs = [start(optimizer="adam", lr=0.01), start(lr=1), start(lr=2)]
    adam, one, two = run_names(runs)
    assert (adam.title, adam.detail) == ("Adam", "Learning rate 0.01")
    assert adam.full == "Adam · Learning rate 0.01"
    assert (one.title, one.detail) == ("Gradient descent · Learning rate 1", "")
    assert two.short == "Descent · η = 2"


def test_the_perceptron_rule_is_not_named_by_settings_it_ignores():
    rule = start(optimizer="perceptron")
    assert titles(start(), rule) == ["Gradient descent", "Perceptron rule"]
    assert titles(start(), start(loss="squared-error"), rule) == [
        "Cross-entropy",
        "Squared error",
        "Perceptron rule",
    ]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("hidden", [(), (1,), (8, 4)], ["No hidden layer", "1 neuron", "8 + 4 neurons"]),
        ("batch_size", [1, None], ["Batch size 1", "Full batch"]),
        ("features", [POWERS[:1], POWERS[:9]], ["Degree 1", "Degree 9"]),
    ],
)
def test_settings_with_words_of_their_own(name, values, expected):
    assert titles(*(start("sine", **{name: value}) for value in values)) == expected


def test_of_several_penalties_each_run_names_its_own():
    runs = [start(hidden=(3,), **own) for own in ({}, {"l2": 0.01}, {"dropout": 0.5})]
    assert titles(*runs) == ["Unregularised network", "L2 regularisation 0.01", "Dropout 0.5"]


def test_equal_settings_are_told_apart_by_data_then_by_number():
    run = start(validation=0)
    assert titles(start(), start("moons")) == ["Blobs", "Moons"]
    assert titles(start("and"), start("or")) == ["AND", "OR"]
    more = Run.start(run.settings, run.dataset.added([0, 0], 1))
    counts = [f"{each.problem.size} points" for each in (run, more)]
    assert titles(run, more) == counts
    assert titles(run, run.advance(3)) == ["Run 1", "Run 2"]


def test_a_name_says_what_is_in_force_at_the_position():
    run = start().advance(5)
    edited = run.edited(run.settings.changed(lr=1), run.dataset).advance(5)
    assert titles(edited, start(lr=3))[0] == "Learning rate 1"
    assert titles(edited.seek(2), start(lr=3))[0] == "Learning rate 0.1"


def test_no_two_runs_ever_share_a_name():
    rng = random.Random(0)
    choices = {
        "lr": [0.1, 0.1 + 1e-12, 1],
        "optimizer": ["sgd", "momentum"],
        "momentum": [0.5, 0.9],
        "l1": [0, 0.1],
        "l2": [0, 0.1],
        "hidden": [(), (2,)],
        "epochs": [5, 10],
    }
    for _trial in range(100):
        varied = rng.sample(list(choices), rng.randint(1, 3))
        runs = [start("and", **{n: rng.choice(choices[n]) for n in varied}) for _run in range(4)]
        names = run_names(runs)
        assert len({name.title for name in names}) == len({name.short for name in names}) == 4
