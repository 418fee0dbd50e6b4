"""The gradient check, the loss surface, Compare and the diagnosis, for regression."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from perceptron_gui import train
from perceptron_gui.analysis.compare.comparison import compare
from perceptron_gui.analysis.compare.many_starts import many_starts
from perceptron_gui.analysis.compare.rate_finder import find_rates
from perceptron_gui.analysis.compare.varying import vary
from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.gradcheck.check import check_gradient
from perceptron_gui.analysis.surface.plane import Plane, terrain_of
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.examples import EXAMPLES, blank
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import REGRESSION, Settings


def start(name, **settings):
    return Run.start(Settings.of(**settings), generate(Recipe(name=name), 42))


def wide():
    random = np.random.default_rng(0)
    data = Dataset.from_arrays(random.normal(size=(50, 6)), random.normal(300, 40, (50, 2)))
    return Run.start(Settings.of(hidden=3, columns_off="x₂", batch_size=9), data).advance(5)


@pytest.mark.parametrize("run", [wide(), EXAMPLES["mazur"].run(), start("sine", hidden=4)])
def test_the_gradient_check_passes_and_catches_a_bug(run):
    check = check_gradient(run.problem, run.state)
    gradient = [pair.analytic for pair in check.comparisons]
    assert check.passed
    assert_allclose(
        run.advance(1).state.parameters,
        run.state.parameters - np.multiply(run.settings.lr, gradient),
    )
    assert check_gradient(run.problem, run.state, "wrong-sign").bug_fate == "caught"


def test_the_loss_surface_of_a_line_is_the_textbook_bowl():
    run = start("line", standardize=False, validation=0)
    x, y, places = run.dataset.points, run.dataset.labels, np.array([[0.0, 0], [2, -1]])
    found = terrain_of(run.problem).loss_on(Plane.of_pair(run.state.parameters, (0, 1)), places)
    assert_allclose(found, [np.mean((w * x + b - y) ** 2) / 2 for w, b in places])


def test_runs_are_ranked_in_own_units_whatever_their_scaling():
    run = start("plane", epochs=30)
    variants = vary(run.settings, "standardize", "on, off", REGRESSION)
    result = compare([*variants, *vary(run.settings, "lr", "30", REGRESSION)], run.dataset)
    records = result.records()
    assert (result.same_scale, records[2]["stop_reason"]) == (False, "runaway")
    assert result.best.name == min(records[:2], key=lambda row: row["validation_rmse"])["name"]
    r2 = result.entries[0].run.epochs[Logged.METRIC]
    assert records[0]["epochs_to_target"] == np.argmax(r2 > 0.9) > 0
    assert "accuracy" not in records[0]


def test_many_starts_count_by_r2():
    result = many_starts(start("sine", hidden=3, epochs=60), 6, goal=0.6)
    alone = [result.open(k).score.metric for k in range(6)]
    assert_allclose([record["r2"] for record in result.records()], alone)
    assert result.solved.tolist() == [r2 >= 0.6 for r2 in alone]


def test_the_rate_finder_finds_the_limit_of_stability():
    unstable = find_rates(start("line")).ranges[-1]
    assert (unstable.verdict, unstable.lowest) == ("unstable", 2.5)  # the first above 2 / λ = 2


@pytest.mark.parametrize("name", ["line", "outlier", "plane"])
@pytest.mark.parametrize(
    "settings", [{}, {"hidden": 4}, {"batch_size": 5, "lr": 0.02}, {"validation": 0}]
)
def test_a_healthy_run_has_no_fault(name, settings):
    assert [finding for finding in train(name, **settings).findings if finding.fault] == []


@pytest.mark.parametrize(
    ("name", "settings", "code"),
    [
        ("sine", {}, "underfitting"),
        ("bumps", {}, "underfitting"),
        ("line", {"lr": 3}, "diverged"),
        ("line", {"lr": 1e-5}, "rate-too-small"),
        ("line", {"output": "sigmoid"}, "unreachable-targets"),
        ("plane", {"hidden": 4, "init": "zeros"}, "symmetric-start"),
        ("plane", {"hidden": 4, "activation": "step"}, "step-no-gradient"),
        (
            "sine",
            {"hidden": "32,32", "optimizer": "adam", "lr": 0.01, "epochs": 2500, "noise": 0.6},
            "overfitting",
        ),
    ],
)
def test_a_fault_is_named_and_its_fix_does_better(name, settings, code):
    run = train(name, **settings)
    finding = run.findings[0]
    assert (finding.code, finding.fault) == (code, True)
    assert "accuracy" not in finding.message + finding.fix_message
    assert train(name, **settings | finding.fix).validation_rmse < run.validation_rmse


def test_an_unfinished_linear_fit_says_so():
    (finding,) = train("plane", epochs=18).findings
    assert (finding.code, finding.fault) == ("short-of-least-squares", False)


def test_noise_is_no_better_than_the_mean():
    random = np.random.default_rng(0)
    (finding,) = train(random.normal(size=(400, 2)), random.normal(size=400)).findings
    assert "the inputs may say little" in finding.message


@pytest.mark.parametrize("steps", [0, 1, 300])
def test_worked_examples_and_one_class_have_no_faults(steps):
    empty = blank()
    one_class = empty.edited(empty.settings, empty.dataset.added([[0, 1], [2, 1]], 1))
    books = [example.run() for example in EXAMPLES.values() if not (example.race or example.recipe)]
    for run in (one_class, EXAMPLES["nielsen"].run(1), *books):
        assert {finding.code for finding in diagnose(run.advance(steps))} <= {
            "not-solved-yet",
            "one-answer",
        }
