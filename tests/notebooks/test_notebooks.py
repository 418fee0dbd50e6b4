"""Exported notebooks, run from top to bottom in PyTorch: `python dev.py test-notebooks`."""

import itertools
import re

import matplotlib
import matplotlib.pyplot as plt
import nbclient
import nbformat
import numpy as np
import pytest
import torch

import perceptron_gui
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.files.notebook.export import notebook_text
from perceptron_gui.i18n import set_language
from tests.files.archives import FIXTURES
from tests.files.exported_runs import MODELS, SETTING_CASES, fractions, start

matplotlib.use("agg")
DESCENDING = [name for name, optimizer in OPTIMIZERS.items() if optimizer.rule.descends]


def with_the_apps_masks(problem):
    """In the place of PyTorch's dropout, so that all but its random numbers can be compared."""
    calls = itertools.count()

    def dropout(a, p, training, inplace):
        if not training:
            return a
        step, layer = divmod(next(calls), len(problem.settings.hidden))
        return a * torch.tensor(problem.dropout(step, len(a)).masks[layer]) / (1 - p)

    return dropout


@pytest.fixture
def execute(monkeypatch):
    """In this process, which is quick. Only with `draw` are the plots rendered too."""

    def run_cells(run, draw=False, own_masks=False):
        if run.settings.drops_neurons and not own_masks:
            monkeypatch.setattr(torch.nn.functional, "dropout", with_the_apps_masks(run.problem))

        def show():
            if draw:
                plt.gcf().canvas.draw()
            plt.close("all")

        monkeypatch.setattr(plt, "show", show)
        found = {}
        with matplotlib.rc_context():
            for cell in nbformat.reads(notebook_text(run), 4).cells:
                if cell.cell_type == "code":
                    exec(cell.source, found)
        return found

    yield run_cells
    torch.set_default_dtype(torch.float32)


def assert_repeats(found, run):
    share = {"float64": 1e-9, "float32": 1e-5}[run.settings.dtype]

    def assert_close(values, wanted):
        np.testing.assert_allclose(values, wanted, rtol=share, atol=1e-12)

    run = run.seek(run.head.step)
    sets = {"train": (Logged.LOSS, run.score.metric, run.score.rmse)}
    if len(run.problem.validation.rows):
        score = run.score
        sets["val"] = (Logged.VALIDATION_LOSS, score.validation_metric, score.validation_rmse)
    for name, (curve, accuracy, rmse) in sets.items():
        if run.settings.rule.descends:
            assert_close(found[f"{name}_losses"], run.epochs[curve])
        points = found[f"{name}_points"], found[f"{name}_labels"]
        if run.dataset.regression:
            assert_close(found["rmse"](*points), rmse)
        else:
            assert found["accuracy"](*points) == accuracy
    if not run.settings.rule.descends:
        assert found["mistakes"] == run.epochs[Logged.MISTAKES][1:].tolist()
    parameters = [p.detach().numpy().T.ravel() for p in found["model"].parameters()]
    # Relative to the largest, since a bias near 0 is what is left of much larger numbers.
    largest = np.abs(run.head.parameters).max()
    np.testing.assert_allclose(np.concatenate(parameters), run.head.parameters, 0, share * largest)


def last_pair(printed):
    """The two numbers with which a notebook ends."""
    found = re.search(r"PyTorch +(\S+)\n +Perceptron GUI +(\S+)\n$", printed)
    return float(found[1]), float(found[2])


@pytest.mark.parametrize(
    ("data", "settings", "language"),
    [
        ("moons", {"hidden": (6,), "optimizer": "adam", "batch_size": 32, "epochs": 30}, "zh_CN"),
        ("digits", {"hidden": (16,), "epochs": 3, "dtype": "float64"}, "en"),
    ],
)
def test_in_a_jupyter_kernel(tmp_path, data, settings, language):
    run = perceptron_gui.train(data, **settings)
    run.export(tmp_path / "lesson.ipynb", language=language)
    notebook = nbformat.read(tmp_path / "lesson.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3
    printed = "".join(output.text for output in notebook.cells[-1].outputs)
    assert last_pair(printed) == pytest.approx([run.losses[-1]] * 2, rel=1e-9)


def test_show_returns_to_a_jupyter_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    source = """
import perceptron_gui, psutil
run = perceptron_gui.train("xor")
run.show(), run.show()
windows = psutil.Process().children()
print(len(windows))
for window in windows:
    window.kill()
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbclient.execute(notebook, cwd=tmp_path)
    assert [output.text for output in notebook.cells[0].outputs] == ["2\n"]


@pytest.mark.parametrize("settings", MODELS, ids=str)
def test_every_kind_of_model(execute, settings):
    run = start(**settings).complete()
    assert_repeats(execute(run), run)


@pytest.mark.parametrize("name", Settings.model_fields)
def test_every_setting(execute, name):
    value, others = SETTING_CASES[name]
    run = start(**others, **{name: value})
    assert_repeats(execute(run), run.complete())


@pytest.mark.parametrize("beta", [0, 0.7])
@pytest.mark.parametrize("optimizer", DESCENDING)
def test_every_optimiser_with_everything_on(execute, optimizer, beta):
    more = {"l1": 1e-3, "l2": 1e-2, "batch_size": 16, "decay": 0.5, "decay_every": 5, "lr": 0.02}
    run = start(optimizer=optimizer, momentum=beta, hidden=(5, 3), bias=bool(beta), **more)
    assert_repeats(execute(run), run.complete())


@pytest.mark.parametrize(("columns", "targets"), [(1, 1), (1, 2), (2, 1), (5, 3)])
@pytest.mark.parametrize(
    "settings",
    [{"hidden": 3, "batch_size": 7}, {"output": "tanh", "features": "x1,x1^2,1", "validation": 0}],
    ids=str,
)
def test_regression(execute, columns, targets, settings):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(30, columns)), random.normal(9, 3, (30, targets))
    run = Run.start(Settings.of(epochs=20, **settings), Dataset.from_arrays(x, y)).complete()
    assert_repeats(execute(run, draw=True), run)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("columns", [1, 4])
def test_constant_columns_and_other_numbers_of_them(execute, task, columns):
    x = np.random.default_rng(0).normal(size=(30, columns))
    x[:, 1:2] = 0.1
    y = x[:, 0] > 0 if task == "classification" else np.column_stack([x[:, 0], np.full(30, 0.7)])
    run = Run.start(Settings.of(epochs=9), Dataset.from_arrays(x, y, task)).complete()
    assert_repeats(execute(run, draw=True), run)


@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "momentum", "batch_size": 16, "l2": 0.001, "standardize": False},
        {"hidden": 23, "activation": "relu", "batch_size": 50, "shuffle": False, "lr": 0.01},
        {"optimizer": "perceptron", "standardize": False},
    ],
    ids=str,
)
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_pictures(execute, settings, dtype):
    digits = generate(Recipe.of(name="digits", points=90), 0)
    run = Run.start(Settings.of(epochs=4, dtype=dtype, **settings), digits).complete()
    assert_repeats(execute(run, draw=True), run)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_books_examples(execute, name):
    run = EXAMPLES[name].run()
    run = run.advance(6 * run.problem.steps_per_epoch)
    assert_repeats(execute(run), run)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.perceptron")), ids=lambda path: path.name)
def test_released_files(execute, capsys, path):
    run = load_experiment(path).run
    execute(run)
    here, in_app = last_pair(capsys.readouterr().out)
    assert (here == pytest.approx(in_app, rel=1e-9)) != ("will differ" in notebook_text(run))


def test_pytorchs_own_dropout_learns_too_and_repeats_itself(execute):
    run = start(hidden=16, dropout=0.2, optimizer="adam", lr=0.05, epochs=100).complete()
    losses = execute(run, own_masks=True)["train_losses"]
    assert losses[0] == pytest.approx(run.epochs[Logged.LOSS][0], rel=1e-9)
    assert losses[-1] < losses[0] / 2 and losses[-1] != pytest.approx(run.score.loss)
    assert execute(run, own_masks=True)["train_losses"] == losses


def test_cross_entropy_on_fractions(execute):
    run = fractions()
    assert_repeats(execute(run), run)


def test_a_tie_counts_as_in_the_app(execute):
    run = start("xor", lr=1e-9, weights=[[[1e-9], [1e-9]]]).complete()
    assert_repeats(execute(run), run)


def test_a_run_paused_inside_an_epoch_is_repeated_to_its_last_whole_one(execute, capsys):
    run = start(batch_size=70)
    assert_repeats(execute(run.advance(7).seek(1)), run.advance(6))
    assert last_pair(capsys.readouterr().out) == pytest.approx([run.advance(6).score.loss] * 2)
    assert_repeats(execute(run.advance(1)), run.complete())


def test_an_edited_run_is_trained_with_its_last_settings_and_points(execute, capsys):
    run = start().advance(4)
    run = run.edited(run.settings.changed(lr=0.5), run.dataset.added([1, 1], 0)).complete()
    assert_repeats(execute(run), run.restarted().complete())
    assert last_pair(capsys.readouterr().out)[1] == pytest.approx(run.score.loss)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # numbers near 1e308 overflow in the plot
def test_a_run_that_diverged(execute):
    run = start("blobs", output="identity", lr=10, epochs=500).complete()
    assert_repeats(execute(run, draw=True), run)


@pytest.mark.parametrize("columns", [2, 3])
@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_names_stay_text(execute, language, columns):
    set_language(language)
    name = '_"""\n%% code\nraise SystemExit(1)\r#\u2028是\udcff $\\wrong{$'
    names = (name, "y", "z")[:columns]
    data = Dataset.of(np.eye(2, columns), np.arange(2), [name, "b"], columns=names, title=name)
    run = Run.start(Settings.of(epochs=2), data).complete()
    found = execute(run, draw=True)
    assert_repeats(found, run)
    assert found["class_names"][0] == '_""" %% code raise SystemExit(1) # 是  $\\wrong{$'
