import ast
import runpy
import subprocess
import sys

import numpy as np
import pytest

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import LIVE, Settings
from perceptron_gui.files.script.export import export_script, script_text
from tests.files.exported_runs import MODELS, SETTING_CASES, fractions, start


@pytest.fixture
def execute(tmp_path):
    def run_script(run):
        export_script(tmp_path / "run.py", run)
        with np.errstate():
            return runpy.run_path(str(tmp_path / "run.py"), run_name="__main__")

    return run_script


@np.errstate(all="ignore")
def assert_repeats(found, run):
    # The script adds the losses up in another order. Its weights are the same in any precision.
    rtol = {"float64": 1e-9, "float32": 1e-5}[run.settings.dtype]
    if not run.settings.rule.descends:
        assert found["mistakes"] == run.epochs[Logged.MISTAKES][1:].tolist()
    else:
        np.testing.assert_allclose(found["losses"], run.epochs[Logged.LOSS], rtol=rtol, atol=0)
    parameters = np.concatenate([p.ravel() for p in found["parameters"]])
    np.testing.assert_allclose(parameters, run.head.parameters, rtol=1e-9, atol=1e-12)
    score = run.seek(run.head.step).score
    validates = len(run.problem.validation.rows) > 0
    if run.dataset.regression:
        assert found["rmse"](found["TRAINING_POINTS"]) == pytest.approx(score.rmse)
    else:
        assert found["accuracy"](found["TRAINING_POINTS"]) == score.metric
    if validates and run.settings.rule.descends:
        curve = run.epochs[Logged.VALIDATION_LOSS]
        np.testing.assert_allclose(found["validation_losses"], curve, rtol=rtol, atol=0)
    if validates and run.dataset.regression:
        assert found["rmse"](found["VALIDATION_POINTS"]) == pytest.approx(score.validation_rmse)
    elif validates:
        assert found["accuracy"](found["VALIDATION_POINTS"]) == score.validation_metric


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_separate_python_prints_the_same_curve(tmp_path, optimizer):
    layers = (
        {"hidden": (5, 3), "l1": 1e-3, "l2": 1e-2} if OPTIMIZERS[optimizer].rule.descends else {}
    )
    run = start(optimizer=optimizer, batch_size=16, decay=0.5, decay_every=5, **layers).complete()
    export_script(tmp_path / "run.py", run)
    done = subprocess.run(
        [sys.executable, "-W", "error", tmp_path / "run.py"], capture_output=True, text=True
    )
    assert done.stderr == ""
    *epochs, training, validation = done.stdout.splitlines()
    assert training == f"training accuracy {run.score.metric:.1%}"
    assert validation == f"validation accuracy {run.score.validation_metric:.1%}"
    printed = [float(line.split()[3].rstrip(",")) for line in epochs]
    curve = run.epochs[Logged.LOSS] if layers else run.epochs[Logged.MISTAKES][1:]
    np.testing.assert_allclose(printed, curve, rtol=1e-9, atol=0)


@pytest.mark.parametrize(
    "settings",
    [
        *MODELS,
        {"data": "blobs", "output": "identity", "lr": 10, "epochs": 500},  # diverges
        {"data": "spirals", "hidden": (8, 8), "optimizer": "adam", "lr": 0.3, "epochs": 300},
        {"data": "spirals", "hidden": (32, 8), "optimizer": "adam", "lr": 0.01, "epochs": 300},
    ],
    ids=str,
)
def test_every_kind_of_model_is_repeated(execute, settings):
    run = start(**settings).complete()
    assert_repeats(execute(run), run)


@pytest.mark.parametrize("settings", MODELS, ids=str)
def test_every_kind_of_model_is_repeated_in_float32(execute, settings):
    run = start(**settings, dtype="float32").complete()
    assert_repeats(execute(run), run)


@pytest.mark.parametrize("name", Settings.model_fields)
def test_every_setting_reaches_the_script(execute, name):
    assert name in SETTING_CASES, (
        "Add this setting to SETTING_CASES, and to files/script/ and files/notebook/."
    )
    value, others = SETTING_CASES[name]
    plain, changed = start(**others), start(**others, **{name: value})
    # Each pair is what is exported, and the run that its script must repeat.
    pairs = [(changed, changed.complete()), (changed.complete(), changed.complete())]
    if name in LIVE:
        edited = plain.advance(2).edited(changed.settings, plain.dataset).complete()
        pairs.append((edited, edited))
    without = plain.complete().head.parameters.tolist()
    for exported, run in pairs:
        changes_nothing = run.head.parameters.tolist() == pytest.approx(without, rel=1e-9)
        assert not changes_nothing, "Choose a case in which the value matters."
        assert_repeats(execute(exported), run)


def test_the_points_of_a_test_file_stay_out_of_the_script(execute):
    run = start(batch_size=16)
    data = run.dataset.with_test_points([[9, 9], [8, 8]], [0, 1], "test.csv")
    tested = Run.start(run.settings, data).complete()
    assert script_text(tested) == script_text(run.complete())
    assert_repeats(execute(tested), tested)


def test_a_wide_chaotic_run_differs_by_the_engine_s_fast_tanh_alone(execute, monkeypatch):
    # At this rate, the last digit of one tanh grows into another curve.
    monkeypatch.setattr("perceptron_gui.core.fast.LONG_ARRAY", np.inf)
    run = start("spirals", hidden=(32, 8), optimizer="adam", lr=0.3, epochs=300).complete()
    assert_repeats(execute(run), run)


@pytest.mark.parametrize("columns", [1, 4])
@pytest.mark.parametrize("features", ["x1,x2", "x1^2,x1"])
def test_other_numbers_of_columns(execute, columns, features):
    x = np.random.default_rng(0).normal(size=(30, columns))
    run = Run.start(Settings.of(epochs=5, features=features), Dataset.from_arrays(x, x[:, 0] > 0))
    assert_repeats(execute(run.complete()), run.complete())


def test_a_run_paused_inside_an_epoch_and_rewound(execute):
    run = start(batch_size=16).advance(40).seek(3)
    assert run.head.cursor
    assert_repeats(execute(run), run)


@pytest.mark.parametrize("settings", [{}, {"target_loss": 0.4}, {"optimizer": "perceptron"}])
def test_a_run_that_has_not_begun_trains_to_its_stop_rule(execute, settings):
    run = start("blobs", **settings)
    assert_repeats(execute(run), run.complete())


@pytest.mark.parametrize("seed", range(30))
def test_random_edits_in_mid_run_are_repeated(execute, edit_at_random, seed):
    random = np.random.default_rng(seed)
    optimizer = list(OPTIMIZERS)[seed % len(OPTIMIZERS)]
    run = start(
        optimizer=optimizer,
        hidden=(3,) if OPTIMIZERS[optimizer].rule.descends and seed % 2 else (),
        batch_size=[None, 13, 50][seed % 3],
        bias=seed % 7 != 0,
        standardize=seed % 4 != 0,
        epochs=None,
    )
    for _edit in range(1 + seed % 9):
        run = edit_at_random(run.advance(int(random.integers(1, 60))), random)
    run = run.advance(25)
    assert_repeats(execute(run), run)


def test_points_drawn_one_by_one_are_repeated(execute):
    # So level that the first layer does not make up for the scaling of the next points.
    data = generate(Recipe.of(name="empty"), 0).added([[-2, 2], [2, 2.013]], [0, 1])
    run = Run.start(Settings.of(hidden=4), data).advance(20)
    for point, label in ([-2, -2], 1), ([2, -2], 0):
        run = run.edited(run.settings, run.dataset.added(point, label)).advance(20)
    assert_repeats(execute(run), run)


def test_clearing_the_points_inside_the_last_epoch_drops_none_of_its_steps(execute):
    run = start(batch_size=16).advance(12)
    cleared = run.edited(run.settings, run.dataset.without(slice(None)))
    assert script_text(cleared) == script_text(run)
    assert_repeats(execute(run), run)


@pytest.mark.parametrize(("data", "outputs"), [("xor", 1), ("three-classes", 3)])
def test_the_rule_for_ties_is_written_only_where_it_decides(execute, data, outputs):
    tied = start(data, lr=1e-9, weights=[np.full((2, outputs), 1e-9)])
    assert_repeats(execute(tied.complete()), tied.complete())
    assert "tie" in script_text(tied.complete())
    assert "tie" not in script_text(start(data).complete())


def test_the_usual_script_is_short_and_needs_only_numpy():
    text = script_text(start("blobs").complete())
    imports = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Import | ast.ImportFrom)]
    assert [ast.unparse(node) for node in imports] == ["import numpy as np"]
    assert text[: text.index("# The start")].count("\n") < 80
    assert not any(word in text for word in ("EDITS", "BATCH", "DECAY", "L2", "softmax"))


def test_names_stay_text(execute):
    name = '"""\nraise SystemExit(1)\r#\u2028是\udcff'
    dataset = Dataset.of(np.eye(2), np.arange(2), [name, "b"], columns=(name, "y"), title=name)
    run = Run.start(Settings.of(epochs=2), dataset).complete()
    assert_repeats(execute(run), run)


def test_no_points_is_refused():
    with pytest.raises(ValueError, match="no points"):
        script_text(start("empty"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_books_examples_repeat(execute, name):
    run = EXAMPLES[name].run().advance(30)
    assert_repeats(execute(run), run)


@pytest.mark.parametrize(
    "settings", [{}, {"hidden": 3, "batch_size": 7}, {"output": "tanh"}, {"bias": False}]
)
def test_a_regression_repeats_with_its_edits(execute, settings):
    random = np.random.default_rng(0)
    data = Dataset.from_arrays(random.normal(size=(30, 5)), random.normal(9, 3, (30, 2)))
    run = Run.start(Settings.of(columns_off="x₂", **settings), data).advance(4)
    run = run.edited(run.settings, run.dataset.added(np.ones(5), [30, 2])).advance(4)
    run = run.edited(run.settings, run.dataset.relabelled(-1, [5, 5])).advance(4)
    assert_repeats(execute(run), run)


def test_cross_entropy_on_fractions_repeats(execute):
    run = fractions()
    assert_repeats(execute(run), run)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("standardize", [False, True])
def test_a_run_on_pictures_is_repeated_with_its_edits(execute, standardize, dtype):
    digits = generate(Recipe.of(name="digits", points=90), 0)
    settings = Settings.of(hidden=5, batch_size=16, standardize=standardize, epochs=5, dtype=dtype)
    run = Run.start(settings, digits).advance(3)
    run = run.edited(settings, run.dataset.added(np.linspace(0, 1, 400), 2)).advance(4)
    run = run.edited(settings, run.dataset.without(range(5)).relabelled([7, 8], 1)).advance(2)
    run = run.with_parameters(run.state.parameters / 2).complete()
    assert_repeats(execute(run), run)


def test_the_script_for_all_the_digits_is_small():
    assert len(script_text(start("digits", hidden=32))) < 1_500_000
