"""Runs on pictures in .perceptron files."""

import json

import numpy as np
import pytest

from perceptron_gui.core.data_defaults import defaults_for
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from perceptron_gui.files.experiment.exercise import Exercise, ExerciseSheet
from perceptron_gui.lessons.report import report_on
from tests.files.archives import contents, pack


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.perceptron"


def imported():
    random = np.random.default_rng(0)
    pictures = random.integers(256, size=(90, 5, 7), dtype=np.uint8)
    dataset = Dataset.of_pictures(pictures[:70], np.arange(70) % 3, "abc", None, (16, 0))
    return dataset.with_test_pictures(pictures[70:], np.arange(20) % 3, "test")


def start(dataset, **settings):
    return Run.start(Settings.of(**defaults_for(dataset) | {"epochs": None} | settings), dataset)


def with_drawing(run, seed):
    drawing = np.random.default_rng(seed).random(len(run.dataset.columns))
    return run.edited(run.settings, run.dataset.added(drawing, 1))


def assert_same(one, other):
    assert len(one.segments) == len(other.segments)
    for a, b in zip(one.segments, other.segments, strict=True):
        assert a.settings == b.settings
        for name in ("points", "labels", "drawn", "held_out", "testing"):
            assert np.array_equal(getattr(a.dataset, name), getattr(b.dataset, name))
        for name in ("picture", "classes", "columns", "recipe", "test_title"):
            assert getattr(a.dataset, name) == getattr(b.dataset, name)
    for step in (1, one.head.step // 2, one.head.step + 3):
        at = [run.seek(0).advance(step).state.parameters for run in (one, other)]
        assert np.array_equal(*at)
    assert one.state.step == other.state.step


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    "make",
    [
        lambda: generate(Recipe.of(name="digits", digits="3,8", points=60), 0),
        lambda: generate(Recipe.of(name="empty-pictures"), 0).added(np.eye(400)[:4], [0, 1, 0, 1]),
        imported,
    ],
)
def test_an_edited_run_with_kept_runs_and_an_exercise_opens_whole(path, make, standardize):
    given = start(make(), hidden=3, standardize=standardize, batch_size=7)
    run = with_drawing(given.advance(4), 1).advance(3)
    kept = with_drawing(run, 2).advance(2)
    run = with_drawing(run, 3).advance(2)
    run = run.edited(run.settings, run.dataset.without([0]).relabelled([1], 0)).advance(5).seek(9)
    save_experiment(path, Experiment(run, (kept,), Exercise(ExerciseSheet(title="t"), given)))
    opened = load_experiment(path)
    for pair in ((run, opened.run), (kept, opened.pins[0]), (given, opened.exercise.given)):
        assert_same(*pair)


def test_the_built_in_digits_are_not_stored(path):
    run = with_drawing(start(generate(Recipe.of(name="digits"), 0)), 0)
    save_experiment(path, Experiment(run))
    assert path.stat().st_size < 50_000
    assert len(contents(path)["pictures.bin"]) == 400


def test_a_long_run_has_few_checkpoints_and_rewinding_brings_them_back(path):
    run = start(generate(Recipe.of(name="digits", points=300), 0), hidden=32).advance(150)
    save_experiment(path, Experiment(run))
    assert path.stat().st_size < 800_000
    rewound = load_experiment(path).run.seek(49)
    assert np.array_equal(rewound.state.parameters, run.seek(49).state.parameters)
    assert [state.step for state in rewound.checkpoints.states][:49] == list(range(1, 50))


def test_a_picture_that_was_removed_is_not_in_the_file(path):
    dataset = imported().without(range(10))
    save_experiment(path, Experiment(start(dataset)))
    assert contents(path)["pictures.bin"] == dataset.pictures_at(slice(None)).tobytes()


@pytest.mark.parametrize(
    ("place", "key", "value"),
    [
        (("pictures", 0), "count", 91),
        (("pictures", 0), "digits", True),
        (("datasets", 0, "picture"), "set", 1),
        (("datasets", 0, "picture"), "width", 8),
        (("datasets", 0, "picture"), "shades", [1, 1]),
        (("datasets", 0), "picture", None),
    ],
)
def test_damage_is_named(path, place, key, value):
    save_experiment(path, Experiment(start(imported())))
    members = contents(path)
    holder = description = json.loads(members["experiment.json"])
    for step in place:
        holder = holder[step]
    holder[key] = value
    pack(path, members | {"experiment.json": json.dumps(description)})
    with pytest.raises(UserError, match="is damaged"):
        load_experiment(path)


def test_the_report_tells_an_exercise_on_other_pictures_apart(tmp_path):
    sheet = ExerciseSheet(title="t", at_least={"accuracy": 0.5}, free=("training",))
    digits = generate(Recipe.of(name="digits", points=100), 0)
    for name, dataset in {"a": digits, "b": digits, "c": digits.moved(0, np.ones(400))}.items():
        exercise = Exercise(sheet, start(dataset)).signed(name, "")
        handed_in = Experiment(exercise.given.advance(20), exercise=exercise)
        save_experiment(tmp_path / f"{name}.perceptron", handed_in)
    assert [row.goal_met for row in report_on(tmp_path).rows] == [True, True, None]
