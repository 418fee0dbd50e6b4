"""Several runs on the window's timeline: moving, editing, choosing, removing and saving them."""

import random
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from perceptron_gui.core.lineup import MAX_RUNS
from perceptron_gui.files.experiment.archive import load_experiment
from tests.gui.answers import answering, discarding
from tests.gui.driver import CTRL, LEFT
from tests.gui.panels.on_runs import (
    assert_each_as_if_alone,
    click_tile,
    go_to,
    heads,
    lineup,
    open_race,
    snapshot,
    steps,
    study,
    sweep,
)
from tests.gui.panels.scenes import load

FIXTURES = Path(__file__).parents[2] / "files" / "fixtures"


def press(user, name):
    user.click(user.window.workspace.transport.buttons[name])
    user.settle()


def play(user, count):
    button, goal = user.window.workspace.transport.buttons["play"], lineup(user).step + count
    user.click(button)
    user.until(lambda: lineup(user).step >= goal or not user.controller.clock.playing)
    if user.controller.clock.playing:
        user.click(button)
    user.settle()


def open_file(user, path):
    with answering(path):
        user.key(Qt.Key.Key_O, CTRL)
        user.until(lambda: user.controller.document.path == path)
    user.settle()


def test_play_step_rewind_and_reset_move_every_run(user):
    load(user, "blobs", points=20, validation=0)
    sweep(user, "batch_size", "1, 5, all")
    click_tile(user, 1)
    play(user, 3)
    go_to(user, 7)
    assert steps(user) == [35, 7, 1]
    press(user, "step")
    assert steps(user) == [40, 8, 2]
    press(user, "back")
    press(user, "back")
    assert steps(user) == [30, 6, 1]
    press(user, "epoch")
    assert steps(user) == [40, 8, 2]
    assert_each_as_if_alone(user)
    press(user, "reset")
    assert heads(user) == [0, 0, 0]


@pytest.mark.parametrize(
    ("name", "values"),
    [("lr", "0.05, 0.3, 1e12"), ("batch_size", "3, 7, all"), ("target_loss", "0.1, 0.03, 0.001")],
)
def test_whatever_the_user_does_each_run_is_the_run_trained_alone(user, name, values):
    load(user, "blobs", points=12, validation=0, output="identity", loss="squared-error")
    sweep(user, name, values, step=20)
    rng, undos = random.Random(name), len(user.controller.editor.history.past)

    def undo_but_keep_the_sweep():
        if len(user.controller.editor.history.past) > undos:
            user.command("undo")

    actions = [
        lambda: play(user, 2),
        lambda: press(user, "step"),
        lambda: go_to(user, rng.randrange(40)),
        lambda: click_tile(user, rng.randrange(3)),
        lambda: user.key(Qt.Key.Key_C),
        lambda: user.set("l2", rng.choice([0.01, 0.1])),
        lambda: user.controller.edit_points(user.run.dataset.added([rng.random(), 0], 1)),
        undo_but_keep_the_sweep,
    ]
    for action in rng.sample(actions * 2, 2 * len(actions)):
        action()
        user.settle()
        runs = lineup(user).runs
        assert lineup(user).level and len(runs) == 3
        assert all(run.settings.differences(user.run.settings).keys() <= {name} for run in runs)
        assert all(run.dataset.same_points(user.run.dataset) for run in runs)
        assert_each_as_if_alone(user)


def test_an_edit_in_mid_run_trains_a_comparison_again_up_to_the_position(user):
    sweep(user, "lr", "0.1, 1", step=30)
    go_to(user, 12)
    user.set("l2", 0.2)
    user.settle()
    assert steps(user) == [12, 12] and heads(user) == [30, 30]
    assert [run.seek(0).settings.l2 for run in lineup(user).runs] == [0.2, 0.2]


def test_an_edit_leaves_a_kept_run_alone(user):
    user.train(5)
    user.key(Qt.Key.Key_P, CTRL)
    user.set("l2", 0.2)
    user.train(5)
    kept, own = lineup(user).runs
    assert (len(kept.segments), kept.settings.l2) == (1, 0) and steps(user) == [10, 10]
    assert [segment.settings.l2 for segment in own.segments] == [0, 0.2]


def test_the_timeline_goes_on_after_the_chosen_run_has_diverged(user):
    load(user, "blobs", points=12, output="identity", loss="squared-error")
    sweep(user, "lr", "1e12, 0.2", step=50)
    assert user.run.stopped and steps(user)[0] < 20 and steps(user)[1] == 50
    play(user, 2)
    reached = steps(user)[1]
    assert reached >= 52 and user.window.workspace.timeline.slider.value() == reached
    for place in (1, 0):
        click_tile(user, place)
        assert lineup(user).step == steps(user)[1] == reached


def test_a_tile_chooses_enlarges_and_removes_its_run(user):
    open_race(user)
    go_to(user, 5)
    tiles, bar, before = user.area.tiles, user.area.run_bar, snapshot(user)
    click_tile(user, 2)
    assert user.run.settings.optimizer == "rmsprop" and snapshot(user) == before
    QTest.mouseClick(tiles, LEFT, pos=tiles.places[0].cross.center().toPoint())
    user.settle()
    assert snapshot(user) == before[1:] and user.run.settings.optimizer == "rmsprop"
    tiles.setFocus()
    user.key(Qt.Key.Key_Delete)
    user.settle()
    assert [tile.name.title for tile in tiles.tiles] == ["Momentum", "Adam"]
    user.command("undo")
    user.command("undo")
    assert snapshot(user) == before
    QTest.mouseDClick(tiles, LEFT, pos=tiles.places[2].plot.center().toPoint())
    user.settle()
    assert not tiles.isVisible() and user.canvas.isVisible()
    assert bar.chooser.currentText().startswith("RMSprop")
    user.click(bar.end_button)
    user.settle()
    assert snapshot(user) == before[2:3] and not bar.isVisible()


def test_the_oldest_kept_run_makes_room(user):
    for k in range(MAX_RUNS):
        user.controller.change_settings(lr=k + 1)
        user.controller.comparing.keep()
    user.settle()
    assert [run.settings.lr for run in lineup(user).runs] == [*range(2, MAX_RUNS + 1), MAX_RUNS]
    assert "the oldest was removed" in user.toast


def test_a_comparison_and_a_wall_are_saved_and_opened_again(user, path):
    load(user, "moons", points=20, hidden=(2,))
    sweep(user, "lr", "1, 0.01, 0.3", step=20)
    click_tile(user, 1)
    go_to(user, 15)
    wall = study(user, "starts", count=3, epochs=10).studies.get("starts").result
    before = [each[1:] for each in snapshot(user)]
    with answering(path):
        user.key(Qt.Key.Key_S, CTRL)
    user.until(path.exists)
    with discarding():
        user.key(Qt.Key.Key_N, CTRL)
        user.settle()
    assert not lineup(user).several
    open_file(user, path)
    assert [each[1:] for each in snapshot(user)] == before
    assert (lineup(user).chosen, lineup(user).varied) == (1, {"lr"})
    assert user.area.tiles.isVisible() and not user.controller.document.unsaved
    compare = user.view("compare")
    user.until(compare.study.wall.isVisible)
    assert (
        compare.study.studies.get("starts").result.stack.parameters == wall.stack.parameters
    ).all()
    user.click(compare.pages.buttons["runs"])
    user.set("l2", 0.1)  # the runs still share all but their learning rate
    user.settle()
    assert compare.runs.form.values.text() == "1, 0.01, 0.3"
    assert {run.settings.l2 for run in lineup(user).runs} == {0.1}


@pytest.mark.parametrize("name", ["version-1", "version-2-regression", "version-2-hand-in"])
def test_an_old_file_keeps_its_kept_run_and_opening_trains_nothing(user, tmp_path, name):
    path = Path(shutil.copy(FIXTURES / f"{name}.perceptron", tmp_path))
    stored = load_experiment(path)
    with answering(path):
        user.key(Qt.Key.Key_O, CTRL)
        user.until(lambda: lineup(user).several)
    for view in ("landscape", "compare"):
        user.view(view)
    assert user.run.state.step == stored.run.state.step and lineup(user).varied is None
    for run, expected in zip(lineup(user).runs, (*stored.pins, stored.run), strict=True):
        assert run.head.parameters.tobytes() == expected.head.parameters.tobytes()
        assert run.head.step == expected.head.step
    assert not user.controller.document.unsaved
