import pytest

from perceptron_gui.gui.panels.loss import LossPanel, _chart
from tests.gui.driver import click_entry


@pytest.mark.parametrize(
    ("name", "pinned", "now", "heading"),
    [
        ("optimizer", "perceptron", "sgd", "Loss"),  # the pin is not drawn
        ("output", "tanh", "sigmoid", "Losses of different scales"),
        ("output", "identity", "sigmoid", "Loss"),
        ("loss", "cross-entropy", "squared-error", "Losses of different scales"),
    ],
)
def test_different_scales_are_named_only_for_curves_that_have_them(
    user, name, pinned, now, heading
):
    if name == "output":
        user.set("loss", "squared-error")
    user.set(name, pinned)
    user.train(5)
    user.controller.kept_runs.keep()
    user.set(name, now)
    if name == "optimizer":
        user.set("output", "sigmoid")
    user.train(5)
    user.controller.view.maximise("loss")  # so that the title is whole
    user.settle()
    assert user.window.findChild(LossPanel).heading.text().split(":")[0] == heading


def test_a_kept_runs_validation_curve_is_dashed_and_goes_with_the_validation_points(user):
    user.train(30)
    kept = user.run.score
    user.controller.kept_runs.keep()
    user.set("lr", 0.01)
    user.settle()
    panel = user.window.findChild(LossPanel)

    def dashed_ends():
        chart = _chart(user.controller.view.options, user.controller.clock.frame)
        return [curve.points[-1, 1] for curve in chart.curves if curve.dashed]

    assert dashed_ends() == [pytest.approx(kept.validation_loss)]
    assert "Dashed: validation" in panel.kept.names.text()
    user.controller.view.choose(validation=False)
    user.settle()
    assert dashed_ends() == []
    assert "Dashed" not in panel.kept.names.text()


def test_kept_runs_are_removed_on_the_chart(user):
    kept, clock = user.area.loss.kept, user.controller.clock
    assert not kept.isVisible()
    for rate in (0.3, 0.01):
        user.set("lr", rate)
        user.train(5)
        user.controller.kept_runs.keep()
    user.set("lr", 1)
    user.settle()
    user.click(kept.remove_button)
    [entry] = [each.text() for each in kept.menu.actions() if "0.3" in each.text()]
    click_entry(kept.menu, entry)
    user.settle()
    assert [pin.settings.lr for pin in clock.pins] == [0.01]
    assert "0.01" in kept.names.text() and "0.3" not in kept.names.text()
    user.click(kept.remove_button)  # the only one needs no menu
    user.settle()
    assert not clock.pins and not kept.isVisible()
    assert len(_chart(user.options, clock.frame).curves) == 2
    user.command("undo")
    assert [pin.settings.lr for pin in clock.pins] == [0.01] and kept.isVisible()
