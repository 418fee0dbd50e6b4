"""What the window chooses learns within five seconds. `python -m tests.gui.test_automatic` counts
the seeds that do, from 0 to 19 or from the seed that is given.
"""

import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from perceptron_gui.analysis.diagnosis.diagnose import diagnose, trouble_to_try
from perceptron_gui.analysis.diagnosis.search import find_fix
from perceptron_gui.analysis.diagnosis.trials import quick_to_try
from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.gui.state.automatic import FIRST_WIDTH, automatic_rate
from perceptron_gui.gui.state.opening import default_settings, first_run

STEPS = 310  # five seconds at the usual speed
ONE_NEURON, ONE_CLICK = (), (FIRST_WIDTH,)
OVERLAPPING = ("overlapping", "imbalanced")
STRAIGHT = ("blobs", "badly-scaled", "and", "or", "three-classes", *OVERLAPPING)
BENT = ("xor", "xor-clouds", "circles", "moons")
CASES = [(name, ONE_NEURON) for name in STRAIGHT] + [(name, ONE_CLICK) for name in STRAIGHT + BENT]


def started(name, seed, **changes):
    dataset = generate(Recipe.of(name=name), seed)
    settings = default_settings(dataset).changed(seed=seed, **changes)
    return Run.start(settings.changed(lr=automatic_rate(settings, len(dataset.classes))), dataset)


def best_accuracy(run):
    return run.advance(STEPS).epochs.rows[:, Logged.METRIC].max()


def learns(name, hidden, seed):
    run, goal = started(name, seed, hidden=hidden), 0.95
    if name in OVERLAPPING:  # the best boundary between two such blobs is a line
        x, y = run.problem.training.inputs, run.problem.training.labels
        goal = min(goal, LogisticRegression(C=1e6).fit(x, y).score(x, y) - 0.02)
    return best_accuracy(run) >= goal


def spirals_are_fixed(hidden, seed):
    run = started("spirals", seed, hidden=hidden)
    while not trouble_to_try(run):
        if run.state.step >= STEPS:
            return False
        run = run.advance(STEPS // 10)
    fix = quick_to_try(run) and find_fix(run).changes
    if not fix:
        return False
    return best_accuracy(Run.start(run.settings.changed(**fix), run.dataset)) >= 0.95


def test_every_built_in_set_of_classes_is_covered():
    of_points = {name for name, each in GENERATORS.items() if each.classes and not each.pictures}
    assert {*STRAIGHT, *BENT, "spirals", "three-spirals", "empty"} == of_points


@pytest.mark.parametrize(("name", "hidden"), CASES)
def test_one_neuron_or_one_click_learns_in_five_seconds(name, hidden):
    assert sum(learns(name, hidden, seed) for seed in range(20)) >= 18


@pytest.mark.parametrize("hidden", [ONE_NEURON, ONE_CLICK])
def test_the_spirals_need_one_offered_fix(hidden):
    seed = first_run().settings.seed
    assert spirals_are_fixed(hidden, seed)


def test_the_example_of_three_spirals_learns_in_five_seconds():
    assert best_accuracy(EXAMPLES["three-spirals"].run()) >= 0.95


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"activation": "relu"},
        {"activation": "sigmoid"},
        {"activation": "identity"},
        {"hidden": (8,) * 3},
        {"hidden": (8,) * 6, "activation": "relu"},
        {"hidden": (64,), "activation": "relu"},
        {"optimizer": "momentum"},
        {"optimizer": "adam"},
        {"optimizer": "rmsprop"},
        {"batch_size": 10},
        {"batch_size": 1},
        {"standardize": False, "activation": "relu"},
        {"output": "identity", "activation": "relu"},
        {"output": "tanh"},
    ],
    ids=str,
)
def test_other_choices_do_not_blow_up(changes):
    for name in ["moons"] if "output" in changes else ["moons", "three-classes"]:
        for seed in range(3):
            run = started(name, seed, **{"hidden": ONE_CLICK, **changes}).advance(STEPS)
            losses = run.epochs.rows[:, Logged.LOSS]
            assert not run.stopped and np.median(losses[-10:]) < losses[0]
            assert not {"diverged", "oscillating"} & {finding.code for finding in diagnose(run)}


def test_step_neurons_are_at_fault_only_while_a_point_is_wrong():
    def faults(output_bias):
        run = started(
            "xor",
            0,
            hidden=(2,),
            activation="step",
            output="step",
            standardize=False,
            weights=[[[1, 1], [1, 1]], [[1], [-1]]],
            biases=[[-0.5, -1.5], [output_bias]],
        )
        return [[f.code for f in diagnose(run.advance(n)) if f.fault] for n in (0, 1200)]

    assert faults(-0.5) == [[], []]
    assert faults(0.5) == [["step-no-gradient"]] * 2


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 0
    seeds = range(first, first + 20)
    for name, hidden in CASES:
        print(name, hidden, sum(learns(name, hidden, seed) for seed in seeds))
    for hidden in (ONE_NEURON, ONE_CLICK):
        print("spirals", hidden, sum(spirals_are_fixed(hidden, seed) for seed in seeds))
