import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panel_parts.loss_chart import loss_chart
from tests.gui.driver import LEFT
from tests.gui.panels.on_runs import lineup, sweep
from tests.gui.panels.scenes import load


def chart(user):
    user.settle()
    return loss_chart(user.options, user.controller.clock.frame)


@pytest.mark.parametrize(
    ("name", "kept", "now", "heading"),
    [
        ("optimizer", "perceptron", "sgd", "Loss"),  # the kept run is not drawn
        ("output", "tanh", "sigmoid", "Losses of different scales"),
        ("output", "identity", "sigmoid", "Loss"),
        ("loss", "cross-entropy", "squared-error", "Losses of different scales"),
    ],
)
def test_different_scales_are_named_only_for_curves_that_have_them(user, name, kept, now, heading):
    if name == "output":
        user.set("loss", "squared-error")
    user.set(name, kept)
    user.train(5)
    user.command("pin")
    user.set(name, now)
    if name == "optimizer":
        user.set("output", "sigmoid")
    user.train(5)
    user.controller.view.maximise("loss")  # so that the title is whole
    user.settle()
    assert user.area.loss.header.title.text().split(":")[0] == heading
    assert list(user.area.loss.key.names) == ([1] if name == "optimizer" else [0, 1])


def test_each_run_has_its_colour_and_a_dashed_curve_that_goes_with_the_validation_points(user):
    sweep(user, "lr", "0.01, 1", step=30)
    user.loss_menu(user.area.loss.log_entry.text())

    def ends():
        return {(c.colour, c.dashed): c.points[-1].tolist() for c in chart(user).curves}

    scores = {theme().run(k): run.score for k, run in enumerate(lineup(user).runs)}
    solid = {(c, False): pytest.approx([30, score.loss]) for c, score in scores.items()}
    dashed = {(c, True): pytest.approx([30, score.validation_loss]) for c, score in scores.items()}
    assert ends() == solid | dashed
    assert user.area.loss.header.legend.text() == "Dashed: validation"
    user.controller.view.choose(validation=False)
    assert ends() == solid and user.area.loss.header.legend.text() == ""


def test_a_click_on_a_name_chooses_its_run_and_lays_its_curve_on_top(user):
    sweep(user, "lr", "0.01, 0.1, 1", step=3)
    key = user.area.loss.key
    assert key.isVisible() and list(key.names.values()) == ["η = 0.01", "η = 0.1", "η = 1"]
    QTest.mouseClick(key, LEFT, pos=QPoint(5, 5))
    assert chart(user).curves[-1].colour == theme().run(0) and user.run.settings.lr == 0.01
    user.command("end_comparison")
    assert not key.isVisible() and len(chart(user).curves) == 2


def test_a_curve_that_blows_up_does_not_flatten_the_others(user):
    load(user, "line")
    sweep(user, "lr", "0.1, 5", step=100)
    good, bad = lineup(user).runs
    low, high = chart(user).bounds  # in decades
    assert bad.score.loss > 1e100 and 10**low <= good.score.loss and high - low < 6
