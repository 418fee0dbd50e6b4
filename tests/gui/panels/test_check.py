import numpy as np
import pytest

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.training import step
from tests.gui.cells import column_of, numbers_of, pick, prose


def opened(user):
    network = user.phase("backward")
    user.click(network.formulas.check_button)
    user.settle()
    return network.details("check")


def checked(user):
    panel = opened(user)
    user.finish_jobs()
    return panel


def test_one_button_checks_every_parameter(user):
    user.controller.change_settings(hidden=(4, 2))
    panel = checked(user)
    assert prose(panel.verdict).startswith("Passed")
    gradient = user.controller.clock.frame.trace.gradient
    assert numbers_of(panel.table, "Analytic") == pytest.approx(gradient, rel=1e-8)
    assert numbers_of(panel.table, "Numeric") == pytest.approx(gradient, abs=1e-8)


def test_each_planted_bug_is_caught_and_training_is_untouched(user):
    user.controller.change_settings(hidden=3)
    panel = checked(user)
    expected = step(user.run.problem, user.run.state)[0].parameters
    for name, bug in BUGS.items():
        pick(panel.bug_box, bug.title)
        user.settle()
        user.finish_jobs()
        assert (panel.result.bug, panel.result.bug_fate) == (name, "caught")
        assert prose(panel.verdict).startswith("Failed")
        assert "wrong" in column_of(panel.table, "Verdict")
    user.train(1)
    assert np.array_equal(user.run.state.parameters, expected)


def test_a_harmless_bug_is_said_to_be_harmless(user):
    panel = checked(user)
    pick(panel.bug_box, BUGS["no-slope"].title)
    user.settle()
    user.finish_jobs()
    assert "changes nothing here" in prose(panel.verdict)


def test_it_follows_the_timeline_and_owns_up_while_it_lags(user):
    panel = checked(user)
    user.controller.clock.set_playing(True)
    user.until(lambda: "out of date" in prose(panel.verdict))
    user.controller.clock.set_playing(False)
    user.settle()
    user.finish_jobs()
    assert panel.result.step == user.run.state.step > 0
    assert "out of date" not in prose(panel.verdict)


def test_it_stands_under_backward_only(user):
    panel = checked(user)
    network = user.phase("update")
    assert not panel.isVisible() and not network.formulas.check_button.isVisible()
    user.train(1)
    user.phase("backward")
    user.finish_jobs()
    assert panel.isVisible() and panel.result.step == 1
    user.click(network.formulas.check_button)
    assert not panel.isVisible()


def test_it_can_be_cancelled(user):
    panel = checked(user)
    user.controller.change_settings(hidden=(64,) * 8)
    user.until(lambda: panel.job_bar.cancel_button.isVisible())
    user.click(panel.job_bar.cancel_button)
    user.finish_jobs()
    assert "out of date" in prose(panel.verdict)


def test_it_says_when_there_is_nothing_to_check(user):
    panel = checked(user)
    user.controller.change_settings(optimizer="perceptron")
    user.settle()
    user.finish_jobs()
    assert prose(panel.verdict).startswith("Nothing to check")
    user.controller.loader.load_recipe(Recipe.of(name="empty"))
    user.settle()
    user.finish_jobs()
    assert panel.result is None
    assert "no points" in prose(panel.verdict)
