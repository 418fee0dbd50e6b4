"""Click in points, train, rewind: through real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QThread
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from perceptron_gui.core import loop
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.history import Logged
from perceptron_gui.gui.state.clock import SPEEDS
from tests.gui.driver import CTRL, LEFT, RIGHT

Key = Qt.Key


def play_until(user, epoch):
    transport = user.window.workspace.transport
    QTest.keyClick(transport.speed, Key.Key_End)
    user.click(transport.buttons["play"])
    user.until(lambda: user.run.state.epoch >= epoch)
    user.key(Key.Key_Space)
    user.settle()


def test_one_neuron_fails_on_clicked_in_xor_and_a_hidden_layer_solves_it(user):
    user.set("name", "empty")
    for x, y, button in ((-2, -2, LEFT), (2, 2, LEFT), (-2, 2, RIGHT), (2, -2, RIGHT)):
        user.click_at(x, y, button)
    assert user.run.dataset.labels.tolist() == [0, 0, 1, 1]
    np.testing.assert_allclose(np.abs(user.run.dataset.points), 2, atol=0.03)
    play_until(user, 1500)
    assert user.run.epochs[Logged.METRIC].max() <= 0.75

    user.click(user.layers().count.add_button)
    assert "restarts" in user.toast
    assert (user.run.settings.hidden, user.run.settings.activation) == ((8,), ("tanh",))
    play_until(user, 1500)
    assert "Accuracy 100 %" in user.window.workspace.transport.scores.text()


def test_dots_regions_and_predictions_agree_on_lopsided_data(user):
    # Class 1 sits in one corner of a wide, flat, far-off sheet: any flip or swap shows.
    random = np.random.default_rng(0)
    points = np.array([(100, -5), (900, -5), (100, -4), (900, -4)]).repeat(5, axis=0)
    labels = np.array([0, 1, 0, 0]).repeat(5)
    user.controller.loader.load_data(
        Dataset.from_arrays(points + random.normal(size=(20, 2)) * (0.5, 0.001), labels)
    )
    user.controller.change_settings(hidden=4, lr=1, validation=0)
    user.train(300)
    assert user.controller.clock.frame.predicted.tolist() == labels.tolist()
    picture = user.canvas.viewport().grab().toImage()
    for (x, y), label in zip(user.run.dataset.points[::5], labels[::5], strict=True):
        dot, region = (QColor(picture.pixel(user.pixel(x, y) + QPoint(0, dy))) for dy in (0, 27))
        assert (dot.red() > dot.blue()) == (region.red() > region.blue()) == bool(label)
        assert dot.lightness() < region.lightness()
        user.hover(x, y)
        assert user.window.boundary.readout.text().endswith(f"predicts {label}")


def test_steps_run_off_the_gui_thread(user, monkeypatch):
    threads, real = [], loop.step

    def spy(*arguments):
        threads.append(QThread.isMainThread())
        return real(*arguments)

    monkeypatch.setattr(loop, "step", spy)
    user.key(Key.Key_Right)
    user.settle()
    play_until(user, 50)
    assert len(threads) >= 50
    assert not any(threads)


def test_the_default_speed_is_one_step_a_frame(user):
    steps = []
    user.controller.clock.frame_ready.connect(lambda frame: steps.append(frame.run.state.step))
    user.key(Key.Key_Space)
    user.until(lambda: len(steps) > 10)
    assert steps[:10] == list(range(1, 11))
    assert (SPEEDS[0], SPEEDS[-1]) == (1, np.inf)


def test_the_first_line_is_wrong_and_travels_for_seconds(user):
    def degrees():
        return np.degrees(np.arctan2(*user.run.state.parameters[:2]))

    assert user.run.score.metric < 0.5
    angles = [degrees()]
    for steps in (60, 340):
        user.train(steps)
        angles.append(degrees())
    assert np.diff(angles).min() > 10
    assert user.run.score.metric > 0.98


def test_step_back_epoch_and_reset(user):
    user.set("batch_size", 40)
    user.canvas.setFocus()
    for key, step in (
        (Key.Key_Right, 1),
        (Key.Key_Right, 2),
        (Key.Key_Left, 1),
        (Key.Key_E, 4),
        (Key.Key_E, 8),
    ):
        user.key(key)
        user.settle()
        assert user.run.state.step == step
    first = user.run.state.parameters
    user.key(Key.Key_R)
    assert user.run.head.step == 0
    user.train(8)
    np.testing.assert_array_equal(user.run.state.parameters, first)
    points = user.run.dataset.points
    user.key(Key.Key_N)
    assert user.run.settings.weights is None
    assert user.run.dataset.points is points


def test_the_timeline_rewinds_every_panel_and_replays_the_same(user):
    user.train(50)
    user.set("lr", "3e-1")
    user.train(50)
    last, slider = user.run.state.parameters, user.window.workspace.timeline.slider
    loss = user.area.loss
    assert loss.plot.marks == [(50, "Learning rate 0.3")]
    QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() // 4, slider.height() // 2))
    user.settle()
    step = user.run.state.step
    assert 20 < step < 30
    assert user.shown_rate == 0.1
    for slot, shown in (
        ("loss", f"{user.run.epochs[Logged.LOSS][step]:.4g}"),
        ("gradients", f"{user.run.gradients[2][step]:.3g}"),
    ):
        user.command(f"maximise_{slot}")  # so that its legend has room for the values
        assert shown in user.area.slots[slot].legend.text()
    user.train(100 - step)
    np.testing.assert_array_equal(user.run.state.parameters, last)


def test_hovering_the_loss_gives_exact_values(user):
    user.train(20)
    loss = user.area.loss
    user.hover(7, 0.1, loss.plot)
    exact = f"{user.run.epochs[Logged.LOSS][7]:.7g}"
    assert loss.heading.text() == "Epoch 7"
    assert loss.legend.text().removeprefix("Training ").startswith(exact)
    user.loss_menu("Logarithmic axis")
    assert loss.plot.left_axis.decades
    user.loss_menu("Accuracy")
    user.hover(7, 50, loss.plot)
    assert "%" in loss.legend.text()


def test_a_restart_can_be_undone(user):
    user.train(30)
    before = user.run.state.parameters
    user.set("standardize", True)
    assert user.run.head.step == 0
    user.key(Key.Key_Z, CTRL)
    assert user.run.state.parameters is before
    assert not user.fields["standardize"].isChecked()


def test_the_step_function_selects_the_rule_and_descent_can_be_forced(user):
    gradients = user.area.gradients
    user.set("output", "step")
    user.settle()
    assert user.fields["optimizer"].currentData() == "perceptron"
    assert gradients.heading.text() == "Correction size"
    user.set("optimizer", "sgd")
    user.train(20)
    np.testing.assert_array_equal(user.run.state.parameters, user.run.seek(0).state.parameters)
    assert "exactly 0" in gradients.plot.notice


def test_an_impossible_pair_cannot_be_chosen_and_says_why(user):
    user.set("loss", "cross-entropy")
    user.set("output", "relu")
    loss = user.fields["loss"]
    index = loss.findData("cross-entropy")
    assert loss.currentData() == "squared-error"
    assert not loss.model().item(index).isEnabled()
    assert "needs a probability" in loss.itemText(index)


def test_cross_entropy_cannot_be_chosen_for_targets_outside_0_to_1(user):
    user.click(user.window.workspace.sidebar.pictures.tasks.buttons["regression"])
    user.set("output", "sigmoid")
    loss = user.field("loss")
    index = loss.findData("cross-entropy")
    assert not loss.model().item(index).isEnabled()
    assert "needs targets from 0 to 1" in loss.itemText(index)


@pytest.mark.parametrize(
    ("typed", "rate"), [("0,003", 0.003), ("1e-3", 0.001), ("-1", 0.1), ("x", 0.1)]
)
def test_typed_rates(user, typed, rate):
    user.set("lr", typed)
    assert user.run.settings.lr == user.shown_rate == rate
    assert ("cannot be" in user.toast) == (rate == 0.1)


def test_playing_needs_a_point_and_one_is_enough(user):
    user.set("name", "empty")
    user.key(Key.Key_Space)
    user.settle()
    assert "no points" in user.toast
    user.click_at(1, 1)
    user.train(3)
    assert user.controller.run.head.step >= 3


def test_divergence_halts_on_the_last_finite_step(user):
    user.controller.change_settings(output="identity", lr=10)
    user.train(1000)
    assert "overflowed" in user.toast
    assert np.isfinite(user.controller.clock.frame.score.loss)
    assert not user.window.grab().isNull()


def test_a_typed_number_counts_without_enter_and_leaves_the_keys_free(user):
    rate = user.field("lr")
    user.click(rate)
    rate.selectAll()
    QTest.keyClicks(rate, "0.5")
    user.click(user.window.workspace.transport.buttons["step"])
    user.settle()
    assert (user.run.settings.lr, user.run.state.step) == (0.5, 1)
    user.click(rate)
    user.type_into(rate, "2")
    user.key(Key.Key_Right)
    user.settle()
    user.key(Key.Key_Z, CTRL)
    assert (user.run.settings.lr, user.run.state.step) == (0.5, 2)


def test_undo_while_rewound_loses_no_step(user):
    user.train(10)
    user.click_at(3, -2.5)
    user.train(10)
    user.train(-20)
    user.key(Key.Key_Z, CTRL)
    assert (len(user.run.dataset), user.run.head.step) == (200, 20)
