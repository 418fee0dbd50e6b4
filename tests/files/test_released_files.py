"""Files that released programs saved. The figures here are those that they showed."""

import numpy as np
import pytest

from perceptron_gui.analysis.scoring import score_on_test
from perceptron_gui.core.history import Logged
from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import load_experiment, save_experiment
from perceptron_gui.files.experiment.exercise import ExerciseSheet
from tests.files.archives import FIXTURES, members

SHEET = {
    "title": "两个月牙",
    "text": "Separate the moons.\nUse few neurons.",
    "at_least": {"validation_accuracy": 0.75},
    "at_most": {"neurons": 6},
    "free": ("hidden", "optimizer", "lr", "training"),
}
EVERY_FILE = sorted(FIXTURES.glob("*.perceptron"))


def version_2(name):
    return load_experiment(FIXTURES / f"version-2-{name}.perceptron")


@pytest.mark.parametrize("file", EVERY_FILE, ids=lambda file: file.stem)
def test_saving_it_again_changes_nothing(file, tmp_path):
    save_experiment(tmp_path / "again", load_experiment(file))
    assert members(tmp_path / "again") == members(file)


@pytest.mark.parametrize("name", ["regression", "hand-in", "test-file"])
def test_training_from_its_start_gives_its_curve(name):
    run = version_2(name).run
    first = run.segments[0]
    again = Run.start(first.settings, first.dataset).advance(6)
    losses = again.epochs[Logged.LOSS]
    assert len(losses) > 2
    np.testing.assert_allclose(losses, run.epochs[Logged.LOSS][: len(losses)])


def test_a_regression():
    found = version_2("regression")
    run, (pin,) = found.run, found.pins
    assert (run.state.step, run.head.step) == (13, 18)
    assert [sorted(segment.edits) for segment in run.segments] == [[], ["lr"], ["points"]]
    assert (run.settings.features, run.settings.columns_off) == (("x1", "x2", "x1^3"), ("noise",))
    assert (len(run.dataset), run.dataset.target_names) == (31, ("y₁", "y₂"))
    assert run.dataset.labels[-1].tolist() == [70, 1]
    figures = (0.26388662, 0.73611338, 0.16482503, -3.15350802, 3.48654843, 2.47301054)
    assert run.score == pytest.approx(figures)
    assert (pin.dataset.recipe.name, pin.score.metric) == ("sine", pytest.approx(0.25555897))
    assert run.advance(20).head.step == 33


def test_an_exercise():
    found = version_2("exercise")
    assert found.exercise.sheet == ExerciseSheet(**SHEET)
    for run in (found.run, found.exercise.given):
        assert (run.head.step, run.settings.epochs, len(run.dataset)) == (0, 40, 40)
        assert run.score[:4] == pytest.approx((0.69589133, 0.5, 0.69456966, 0.5))


def test_a_hand_in():
    found = version_2("hand-in")
    notes = "I tried the perceptron rule first."
    assert found.exercise.sheet == ExerciseSheet(**SHEET, student="李明", notes=notes)
    assert found.exercise.given.settings == version_2("exercise").run.settings
    run, (pin,) = found.run, found.pins
    assert (run.settings.hidden, run.head.epoch, run.stop_reason) == ((4,), 40, "finished")
    assert run.score[:4] == pytest.approx((0.17675210, 26 / 28, 1.32964143, 8 / 12))
    assert (pin.settings.zero_is_mistake, pin.score.metric) == (True, 24 / 28)


def test_a_run_with_a_test_file():
    run = version_2("test-file").run
    data = run.dataset
    assert (data.test_title, data.classes) == ("test.csv", ("否", "是"))
    assert data.sources == ("length", "width", "colour", "colour")
    assert data.left_out == {"id": "it is an ID or a row number"}
    assert (data.training.sum(), data.testing.sum()) == (32, 12)
    assert run.settings.class_weight == "balanced"
    assert run.score[:2] == pytest.approx((0.52499184, 0.75))
    tested = score_on_test(run)
    assert (tested.loss, tested.metric) == pytest.approx((0.61142416, 0.75))
