"""A file has the oldest version that can hold it, and an unknown name means a newer program."""

from contextlib import contextmanager
from typing import Literal

import pytest
from pydantic.fields import FieldInfo

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import LIVE, Settings
from perceptron_gui.core.starts import SCALES
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment import stored_runs
from perceptron_gui.files.experiment.archive import Experiment, load_experiment, save_experiment
from tests.files.archives import FIXTURES, members, repack

NEWER = r"a\.perceptron was saved by a newer version.*“{}”"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.perceptron"


def start(data="moons", **settings):
    return Run.start(Settings.of(**settings), generate(Recipe.of(name=data, points=30), 1))


def description_of(path, run, *pins):
    save_experiment(path, Experiment(run, pins))
    return members(path)[0]


@contextmanager
def declaring(name, kind, default):
    """As if a developer had added this setting, which can change during a run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(Settings.model_fields, name, FieldInfo(annotation=kind, default=default))
        patch.setattr("perceptron_gui.core.run.LIVE", LIVE | {name})
        patch.setattr(stored_runs, "LIVE", LIVE | {name})
        patch.setattr(stored_runs, "_EDITS", stored_runs._EDITS | {name})
        Settings.model_rebuild(force=True)
        try:
            yield
        finally:
            patch.undo()
            Settings.model_rebuild(force=True)


def with_change(run, **changes):
    return run.edited(run.settings.changed(**changes), run.dataset)


def test_a_new_setting_changes_no_file_that_does_not_use_it(path):
    before = description_of(path, start().advance(2))
    with declaring("patience", int, 5):
        assert load_experiment(path).run.settings.patience == 5
        assert description_of(path, start().advance(2)) == before
    assert before["version"] == 1


@pytest.mark.parametrize(
    ("use", "value"),
    [
        (lambda: start(patience=0), 0),
        (lambda: with_change(start().advance(2), patience=9), 9),
        (lambda: with_change(with_change(start().advance(2), patience=9), patience=5), 5),
    ],
    ids=["from the start", "in mid-run", "put back"],
)
def test_a_file_that_uses_a_new_setting_is_called_newer(path, use, value):
    with declaring("patience", int, 5):
        assert description_of(path, start(), use())["version"] == 3
        assert load_experiment(path).pins[0].settings.patience == value
    with pytest.raises(UserError, match=NEWER.format("patience")):
        load_experiment(path)


def test_a_new_choice_makes_a_file_version_3(path, monkeypatch):
    monkeypatch.setitem(SCALES, "lecun", 1.0)
    with declaring("init", Literal["auto", "lecun"], "auto"):
        assert description_of(path, start())["version"] == 1
        assert description_of(path, start(init="lecun"))["version"] == 3
    with pytest.raises(UserError, match=NEWER.format("lecun")):
        load_experiment(path)


def test_each_file_has_the_oldest_version_that_can_hold_it(path):
    table = Dataset.from_arrays([[0, 1], [1, 0]], [0, 1])
    runs = {
        1: [
            start(hidden=64, optimizer="adam"),
            start("three-classes"),
            Run.start(Settings.of(), table),
        ],
        2: [start("sine"), start(features="x1^3"), start(class_weight="balanced")],
        3: [
            Run.start(Settings.of(), table.with_test_points([[2, 2]], [1], "test.csv")),
            start("three-classes", output="sigmoid"),
            start(hidden=65),
            start("digits"),
            start("three-classes", optimizer="perceptron"),
        ],
    }
    for version, examples in runs.items():
        assert {description_of(path, run)["version"] for run in examples} == {version}


@pytest.mark.parametrize(
    ("place", "key", "value", "unknown"),
    [
        ((), "novel", 1, "novel"),
        (("tables", 0), "novel", 1, "novel"),
        (("datasets", 0), "novel", 1, "novel"),
        (("datasets", 0, "recipe"), "novel", 1, "novel"),
        (("datasets", 0, "recipe"), "name", "novel", "novel"),
        (("run",), "stop_reason", "novel", "novel"),
        (("run", "settings"), "optimizer", "novel", "novel"),
        (("pins", 0, "settings"), "activation", ["tanh", "novel"], "novel"),
        (("run", "segments", 0, "changes"), "novel", 1, "novel"),
        (("exercise", "sheet"), "novel", 1, "novel"),
        (("exercise", "sheet", "at_least"), "novel", 1, "novel"),
        (("exercise", "given", "settings"), "novel", 1, "novel"),
        (("run", "settings"), "lr", -1, None),
        (("run", "settings"), "optimizer", 7, None),
        (("exercise", "sheet"), "title", [], None),
        ((), "version", "two", None),
    ],
)
def test_an_unknown_name_is_newer_and_a_wrong_value_is_damage(path, place, key, value, unknown):
    description, numbers = members(FIXTURES / "version-2-hand-in.perceptron")
    holder = description
    for step in place:
        holder = holder[step]
    holder[key] = value
    repack(path, description, numbers)
    with pytest.raises(UserError, match=NEWER.format(unknown) if unknown else "is damaged"):
        load_experiment(path)
