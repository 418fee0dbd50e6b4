import copy
from dataclasses import fields

import numpy as np
import pytest

import perceptron_gui
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment import archive as experiment_file
from perceptron_gui.files.experiment import stored_datasets
from perceptron_gui.files.experiment.archive import (
    Experiment,
    load_experiment,
    save_experiment,
)
from tests.files.archives import FIXTURES, members, places, repack

VERSION_1 = FIXTURES / "version-1.perceptron"


def start(data="moons", points=None, **settings):
    return Run.start(Settings.of(**settings), generate(Recipe.of(name=data, points=points), 1))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "实验.perceptron"


def reopened(path, run, *pins):
    save_experiment(path, Experiment(run, pins))
    return load_experiment(path)


def contents(run):
    def dataset(data):
        return {field.name: getattr(data, field.name) for field in fields(data)}

    return [
        [(dict(s.settings), dataset(s.dataset), s.scaler, s.state, s.edits) for s in run.segments],
        [s.target_scaler for s in run.segments],
        (run.state, run.head, run.stop_reason),
        (run.epochs.rows, run.epochs.stride, run.gradients.rows, run.gradients.stride),
        (run.checkpoints.states, run.checkpoints.stride),
    ]


def assert_same(found, expected):
    np.testing.assert_equal(contents(found), contents(expected))


@pytest.mark.parametrize("seed", range(15))
def test_an_edited_run_reopens_whole_and_trains_on_alike(path, edit_at_random, seed):
    random = np.random.default_rng(seed)
    optimizer = ["sgd", "momentum", "rmsprop", "adam", "perceptron"][seed % 5]
    run = start(optimizer=optimizer, batch_size=[None, 13, 50][seed % 3], bias=seed % 4 > 0)
    for _edit in range(8):
        run = edit_at_random(run.advance(int(random.integers(1, 12))), random)
    run = run.advance(seed).seek(int(random.integers(run.head.step)))
    found = reopened(path, run).run
    assert_same(found, run)
    assert_same(found.seek(1).advance(150), run.seek(1).advance(150))


@pytest.mark.parametrize(
    "make",
    [
        lambda: start("empty"),
        lambda: start("three-classes", hidden=(4, 3)).complete(),
        lambda: start("blobs", output="identity", lr=10, epochs=900).complete(),
        lambda: start(output="identity", optimizer="adam", weights=[[[1e153], [1]]]).advance(3),
        lambda: start(output="identity", lr=1e300).complete(),
        lambda: start("xor", optimizer="perceptron", epochs=1600).complete(),  # thinned
        lambda: (run := start().advance(4)).edited(run.settings, run.dataset.without(slice(None))),
    ],
    ids=["empty", "softmax", "diverged", "overflow", "at once", "long", "cleared"],
)
def test_unusual_runs_reopen_whole(path, make):
    run = make()
    assert_same(reopened(path, run).run, run)


def test_opening_and_rewinding_train_nothing(path, monkeypatch):
    run = start(optimizer="adam").advance(30).seek(7)
    monkeypatch.setattr("perceptron_gui.core.run.step", None)
    monkeypatch.setattr("perceptron_gui.core.loop.step", None)
    assert_same(reopened(path, run).run.seek(20), run.seek(20))


@pytest.mark.parametrize("labels", [[False, True], [-1, 1], [0.5, 1.0], ["1", "是\udcff"]])
def test_labels_keep_their_type(path, labels):
    perceptron_gui.train([[0, 0, 1], [1, 1, 0]], labels, epochs=3).save(path)
    assert repr(perceptron_gui.load(path).classes) == repr(labels)


def test_pins_and_segments_share_their_points(path):
    run = start().advance(5)
    run = run.edited(run.settings.changed(lr=1), run.dataset.renamed(0, "moon")).advance(5)
    pins = Run.start(Settings.of(hidden=(2,)), run.dataset).advance(3), start("xor")
    found = reopened(path, run, *pins)
    for found_pin, pin in zip(found.pins, pins, strict=True):
        assert_same(found_pin, pin)
    assert found.pins[0].dataset is found.run.dataset
    assert found.run.segments[0].dataset.points is found.run.dataset.points


def test_hundreds_of_edits_cost_less_than_a_second_copy_of_the_points(path):
    run, random = start(points=6000, epochs=None), np.random.default_rng(0)
    save_experiment(path, Experiment(run))
    plain = path.stat().st_size
    for k in range(200):
        run, data = run.advance(1), run.dataset
        erased = random.integers(len(data), size=8)
        run = run.edited(run.settings, data.added([k, 0], 1) if k % 2 else data.without(erased))
    assert_same(reopened(path, run).run, run)
    assert path.stat().st_size < 2 * plain


def test_the_version_1_file_still_opens():
    found = load_experiment(VERSION_1)
    run, (pin,) = found.run, found.pins
    assert (run.state.step, run.head.step, run.dataset.classes) == (10, 18, ("是", "=1+1"))
    assert [sorted(segment.edits) for segment in run.segments] == [[], ["lr"], ["points"]]
    assert (len(run.dataset), run.dataset.points[-1].tolist()) == (25, [0.5, -2.0])
    assert (run.settings.optimizer, run.settings.lr, pin.stop_reason) == ("adam", 0.05, "diverged")
    replayed = Run.start(run.segments[0].settings, run.segments[0].dataset).advance(6)
    np.testing.assert_allclose(replayed.epochs[Logged.LOSS], run.epochs[Logged.LOSS][:4])
    assert run.advance(20).head.step == 30


def test_a_newer_file_says_so(path):
    repack(path, {"format": "perceptron-gui", "version": 4, "other": []}, b"")
    with pytest.raises(ValueError, match=r"newer.*format 4"):
        load_experiment(path)


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", VERSION_1.read_bytes()[:-40]])
def test_other_files_are_called_damaged(path, content):
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"实验.perceptron is damaged"):
        load_experiment(path)


def test_a_missing_file_is_named(path):
    with pytest.raises(ValueError, match=r"实验.perceptron cannot be opened"):
        load_experiment(path)


def test_size_limits_hold_for_reading_and_for_writing(path, monkeypatch):
    run = load_experiment(VERSION_1).run
    with monkeypatch.context() as patch:
        patch.setattr(stored_datasets, "MAX_COORDINATES", 60)
        with pytest.raises(ValueError, match="tables"):
            load_experiment(VERSION_1)
    monkeypatch.setitem(experiment_file.MAX_BYTES, "numbers.bin", 1000)
    with pytest.raises(ValueError, match="unpacks to more than"):
        load_experiment(VERSION_1)
    with pytest.raises(ValueError, match="too large"):
        save_experiment(path, Experiment(run))
    assert not path.exists()


def test_a_mangled_file_is_refused_or_usable(path):
    random = np.random.default_rng(0)
    original, (description, numbers) = VERSION_1.read_bytes(), members(VERSION_1)
    values = [None, -1, 0, 1, 2, 3, 10**6, 10**30, 0.5, float("nan"), "", "adam", [], {}, [[]]]
    opened = 0
    for trial in range(900):
        if trial % 3 == 0:
            raw = bytearray(original)
            in_a_header = random.integers(-200, 100)
            raw[in_a_header if trial % 2 else random.integers(len(raw))] ^= 1 << (trial % 8)
            path.write_bytes(raw)
        elif trial % 3 == 1:
            mangled = copy.deepcopy(description)
            everywhere = list(places(mangled))
            holder, key = everywhere[random.integers(len(everywhere))]
            holder[key] = values[random.integers(len(values))]
            repack(path, mangled, numbers)
        else:
            block = np.frombuffer(numbers).copy()
            block[random.integers(len(block))] = random.choice([np.nan, np.inf, -1, 0, 7, 1e300])
            repack(path, description, block.tobytes())
        try:
            found = load_experiment(path)
        except UserError as error:
            assert path.name in str(error)
            continue
        opened += 1
        for run in (found.run, *found.pins):
            assert run.seek(1).advance(run.head.step + 3).head.step >= run.segments[-1].state.step
            assert perceptron_gui.Result(run).losses.shape == (run.head.epoch + 1,)
    assert 0 < opened < 600


def test_all_that_versions_2_and_3_add_comes_back(path):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(40, 20)), random.normal(9, 3, (40, 2))
    sources = ("town",) * 3 + tuple("abcdefghijklmnopq")
    data = Dataset.from_arrays(x[:35], y[:35], sources=sources, left_out={"id": "an ID"})
    data = data.with_test_points(x[35:], y[35:], "test.csv")
    run = Run.start(
        Settings.of(columns_off="town", features="x1,x1^7", batch_size=9), data
    ).advance(4)
    run = run.edited(run.settings, run.dataset.added(x[0], [30, 2])).advance(4).seek(2)
    assert (run.epochs[Logged.VALIDATION_METRIC] < 0).any()
    # The first two pins have tables of one width: two inputs and a class, or a target.
    pins = [start("blobs").advance(2), start("plane").advance(2), start("empty-regression")]
    pins += [example.run().advance(3) for example in EXAMPLES.values()]
    found = reopened(path, run, *pins)
    assert members(path)[0]["version"] == 3
    for each, expected in zip((found.run, *found.pins), (run, *pins), strict=True):
        assert_same(each, expected)
    assert_same(found.run.advance(20), run.advance(20))
