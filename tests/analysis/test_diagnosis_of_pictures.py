"""The diagnosis on the built-in digits."""

import pytest

import perceptron_gui
from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.search_process import SearchProcess
from perceptron_gui.analysis.diagnosis.trials import quick_to_try
from perceptron_gui.core.data_defaults import defaults_beside
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run, unwatched
from perceptron_gui.core.settings import Settings


def start(**given):
    digits, given = generate(Recipe.of(name="digits"), 0), {"epochs": None, **given}
    return Run.start(Settings.of(**given, **defaults_beside(given, digits)), digits)


@pytest.mark.parametrize("hidden", [(), (32,)])
def test_a_healthy_run_is_never_at_fault(hidden):
    run = start(hidden=hidden)
    for steps in (1, 19, 20, 60):
        run = run.advance(steps)
        assert not any(finding.fault for finding in diagnose(run))
    assert diagnose(run) == []


def test_one_drawing_more_does_not_unsettle_training():
    run = start().advance(100)
    run = run.edited(run.settings, run.dataset.added(run.dataset.points[0], 0)).advance(300)
    assert run.epochs[Logged.VALIDATION_METRIC][4:].min() > 0.9
    assert diagnose(run) == []


def test_small_batches_get_a_learning_rate_that_suits_them():
    run = perceptron_gui.train("digits", batch_size=10, epochs=2)
    assert (run.settings.lr, run.findings) == (0.02, [])


@pytest.mark.parametrize(
    ("broken", "words", "fix"),
    [
        ({"lr": 100}, "learning rate", {"lr": 0.2}),
        ({"hidden": 16, "init": "zeros"}, "copies of each other", {"init": "auto"}),
        ({"hidden": 2}, "pictures need a larger network", {"hidden": (32,)}),
    ],
)
def test_a_broken_run_gets_its_cause_and_one_fix(broken, words, fix):
    finding = perceptron_gui.train("digits", **broken).findings[0]
    assert words in finding.message
    assert finding.fix == fix


def test_the_window_tries_fixes_unasked_in_its_child_process():
    run, process = start(hidden=32, init="zeros").advance(40), SearchProcess()
    assert quick_to_try(run)
    try:
        assert process._ask(run, unwatched).changes == {"init": "auto"}
    finally:
        process.stop()
