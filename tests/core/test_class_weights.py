import runpy

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

import perceptron_gui
from perceptron_gui.analysis.explain.explanation import Explanation
from perceptron_gui.analysis.explain.formulas import PointFormulas
from perceptron_gui.analysis.explain.notation import Notation
from perceptron_gui.analysis.gradcheck.check import check_gradient
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.history import Logged
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import REGRESSION, Settings
from perceptron_gui.core.training import measure, step
from perceptron_gui.files.script.export import export_script
from tests.calculator import calculator

MODELS = [
    (2, {}),
    (2, {"output": "tanh", "hidden": 3}),
    (2, {"loss": "squared-error", "batch_size": 7}),
    (3, {"hidden": 3}),
]


def points(classes):
    y = np.repeat(np.arange(classes), (45, 10, 5)[:classes])
    return np.random.default_rng(0).normal(size=(len(y), 2)) + y[:, None] / 2, y


def started(classes, **settings):
    settings = Settings.of(class_weight="balanced", **settings)
    return Run.start(settings, Dataset.from_arrays(*points(classes)))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_fit_and_the_loss_are_those_of_scikit_learn(classes):
    x, y = points(classes)
    run = perceptron_gui.train(x, y, class_weight="balanced", validation=0, lr=1, epochs=3000)
    model = LogisticRegression(C=1e12, class_weight="balanced", tol=1e-10).fit(x, y)
    assert run.predict_proba(x) == pytest.approx(model.predict_proba(x), abs=1e-4)
    weights = compute_sample_weight("balanced", y)
    assert run.losses[-1] == pytest.approx(log_loss(y, run.predict_proba(x), sample_weight=weights))


@pytest.mark.parametrize(("classes", "settings"), MODELS)
def test_the_gradient_is_that_of_the_weighted_loss(classes, settings):
    run = started(classes, **settings).advance(3)
    problem, parameters = run.problem, run.state.parameters
    trace = step(problem, run.state)[1]
    nudges = 1e-6 * np.eye(len(parameters))
    up, down = (measure(problem, parameters + s * nudges, trace.batch)[0] for s in (1, -1))
    assert trace.gradient == pytest.approx((up - down) / 2e-6, abs=1e-8)
    assert check_gradient(problem, run.state).passed


@pytest.mark.parametrize(("classes", "settings"), MODELS)
def test_the_formulas_show_the_weight_and_work_out(classes, settings):
    run = started(classes, **settings).advance(3)
    update = Explanation.of(run.problem, run.state)
    for row in (0, len(run.dataset) - 1):
        formulas = PointFormulas(update, update.point(row), Notation(all_digits=True))
        for formula in (formulas.point_loss(), formulas.delta(Neuron(formulas.last, 0))):
            assert formula.symbols.startswith("class weight·")
            assert calculator(formula.numbers) == pytest.approx(formula.value, abs=1e-5)


@pytest.mark.parametrize(("classes", "settings"), MODELS)
def test_a_script_repeats_the_run_through_an_edit_of_the_points(classes, settings, tmp_path):
    run = started(classes, epochs=12, **settings).advance(4)
    run = run.edited(run.settings, run.dataset.added([[1, 2], [2, 1]], 1)).complete()
    export_script(tmp_path / "run.py", run)
    losses = runpy.run_path(str(tmp_path / "run.py"))["train"]()[0]
    assert losses == pytest.approx(run.epochs[Logged.LOSS].tolist(), rel=1e-9)


def test_a_file_keeps_the_weights(tmp_path):
    run = perceptron_gui.train("imbalanced", class_weight="balanced", epochs=5)
    run.save(tmp_path / "run.perceptron")
    assert perceptron_gui.load(tmp_path / "run.perceptron").settings == run.settings


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("line", {}, "not for regression"),
        ("blobs", {"optimizer": "perceptron"}, "no class weights"),
    ],
)
def test_they_are_refused_where_they_mean_nothing(name, settings, cause):
    with pytest.raises(ValueError, match=cause):
        perceptron_gui.train(name, class_weight="balanced", **settings)


def test_they_go_when_the_rule_or_the_task_changes():
    weighted = Settings.of(class_weight="balanced")
    assert with_changes(weighted, {"optimizer": "perceptron"}, 2, 2).class_weight is None
    assert with_changes(weighted, {}, 2, REGRESSION).class_weight is None
