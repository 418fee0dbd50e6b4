"""Whatever core's tables hold: each entry's formulas, code and traits against its own maths."""

import json
import math
import runpy

import numpy as np
import pytest
from click.testing import CliRunner

from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.search import find_fix
from perceptron_gui.analysis.explain.notation import Notation
from perceptron_gui.analysis.gradcheck.check import check_gradient
from perceptron_gui.cli.main import main
from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.features import FEATURES
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.losses import LOSSES, MISTAKE
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.script.export import export_script
from tests.calculator import calculator
from tests.textbook import assert_every_line_is_true

Z = np.linspace(-6.05, 6.15, 62)  # on no kink
SINGLE = [name for name, entry in ACTIVATIONS.items() if not entry.joint]
DESCENTS = [name for name, entry in OPTIMIZERS.items() if entry.rule.descends]
SMOOTH = [
    *({"hidden": (3,), "activation": name} for name in SINGLE if not ACTIVATIONS[name].jumps),
    *({"loss": name} for name in LOSSES),
    *({"optimizer": name} for name in DESCENTS),
]
MODELS = [
    *({"hidden": (3,), "activation": name} for name in SINGLE),
    *(
        {"output": output, "loss": loss}
        for output in ACTIVATIONS
        for loss in LOSSES
        if LOSSES[loss].fits(ACTIVATIONS[output])
    ),
    *({"optimizer": name} for name in OPTIMIZERS),
    {"features": tuple(FEATURES)},
]


def started(model, **more):
    data = "three-classes" if ACTIVATIONS[model.get("output", "tanh")].joint else "blobs"
    settings = Settings.of(**{"epochs": 8, **model, **more})
    return Run.start(settings, generate(Recipe.of(name=data, points=30), 1))


def shown(template, **values):
    """What a calculator makes of a formula, once the numbers are in."""
    places = {name: (name, value) for name, value in values.items()}
    numbers = Notation(all_digits=True).fill(template, places)[1]
    return calculator(numbers or template.format(**values))


@pytest.mark.parametrize("name", SINGLE)
def test_an_activations_derivative_and_formulas(name):
    entry = ACTIVATIONS[name]
    a, slope = entry.f(Z), entry.slope(Z, entry.f(Z))
    np.testing.assert_allclose(slope, (entry.f(Z + 1e-6) - entry.f(Z - 1e-6)) / 2e-6, atol=1e-8)
    for formula, values in ((entry.formula, a), (entry.slope_formula, slope)):
        found = [shown(formula, z=z, a=each) for z, each in zip(Z, a, strict=True)]
        np.testing.assert_allclose(found, values, atol=1e-6)


@pytest.mark.parametrize("name", SINGLE)
def test_an_activations_traits(name):
    entry = ACTIVATIONS[name]
    a, slope = entry.f(Z), entry.slope(Z, entry.f(Z))
    with np.errstate(all="ignore"):
        ends = entry.f(np.array([-1e9, 1e9]))
    np.testing.assert_allclose(ends.clip(-1e6, 1e6), np.clip(entry.bounds, -1e6, 1e6), atol=1e-6)
    assert [any(low < z < high for low, high in entry.flat) for z in Z] == (slope == 0).tolist()
    assert np.array_equal(a >= (entry.low + 1) / 2, entry.threshold <= Z)
    assert entry.linear == np.allclose(np.diff(a, 2), 0)
    assert entry.jumps == (not slope.any())
    around = np.arange(-6, 7)[:, None] + np.array([-1e-9, 1e-9])
    gaps = np.ptp(entry.f(around), axis=1) + np.ptp(entry.slope(around, entry.f(around)), axis=1)
    assert tuple(np.arange(-6, 7)[gaps > 1e-6]) == entry.kinks
    assert (slope[np.abs(Z) > entry.saturation] < 0.1 * slope.max()).all()
    if entry.log_odds:
        share = (a - entry.low) / (1 - entry.low)
        np.testing.assert_allclose(np.log(share / (1 - share)), entry.log_odds * Z, atol=1e-8)


@pytest.mark.parametrize("name", [*LOSSES, "mistake"])
@pytest.mark.parametrize("y", [0.0, 1.0])
def test_a_losss_formulas(name, y):
    loss = LOSSES.get(name, MISTAKE)
    output = ACTIVATIONS["sigmoid"]
    for z in Z[:, None]:
        a, target = output.f(z), np.array([y])
        places = {"z": z[0], "a": a[0], "y": y, "slope": output.slope(z, a)[0]}
        for formula in (loss.formula, *([loss.formula_at(z, target)] if loss.formula_at else [])):
            assert shown(formula, **places) == pytest.approx(loss.per_point(z, a, target), abs=1e-4)
        delta = loss.delta(z, a, target, output)[0]
        assert shown(loss.delta_formula, **places) == pytest.approx(delta, abs=1e-6)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_every_line_of_an_update_is_true(model):
    assert_every_line_is_true(started(model).advance(3), parts=3)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_the_script_trains_to_the_same_weights(model, tmp_path):
    run = started(model).complete()
    export_script(tmp_path / "run.py", run)
    with np.errstate():
        found = runpy.run_path(str(tmp_path / "run.py"), run_name="__main__")
    parameters = np.concatenate([p.ravel() for p in found["parameters"]])
    np.testing.assert_allclose(parameters, run.head.parameters, rtol=1e-9, atol=1e-12)
    if run.settings.rule.descends:
        np.testing.assert_allclose(found["losses"], run.epochs[Logged.LOSS], rtol=1e-9)


@pytest.mark.parametrize("model", SMOOTH, ids=str)
def test_the_gradient_check_passes_and_catches_a_bug(model):
    run = started(model).advance(3)
    check = check_gradient(run.problem, run.state)
    assert check.passed and check.counts["agrees"]
    assert check_gradient(run.problem, run.state, "wrong-sign").bug_fate == "caught"


@pytest.mark.parametrize("model", SMOOTH, ids=str)
def test_the_diagnosis_knows_a_usual_rate_from_a_tiny_one(model):
    usual = OPTIMIZERS[model.get("optimizer", "sgd")].usual_rate
    sound = started(model, lr=usual, epochs=200).complete()
    assert (sound.score.metric, [f.code for f in diagnose(sound) if f.fault]) == (1, [])
    slow = started(model, lr=1e-6, epochs=200).complete()
    search = find_fix(slow)
    finding = diagnose(slow, search)[0]
    assert finding.code == "rate-too-small"
    if finding.fault:  # some initial weights get the points right by luck
        assert search.changes["lr"] >= usual / 10


@pytest.mark.parametrize(
    ("option", "name"),
    [
        *(("output", name) for name in SINGLE),
        *(("loss", name) for name in LOSSES),
        *(("optimizer", name) for name in OPTIMIZERS),
    ],
)
def test_the_command_lists_it_and_takes_it(option, name):
    assert name in "".join(CliRunner().invoke(main, ["train", "--help"]).stdout.split())
    result = CliRunner().invoke(main, f"train blobs --epochs 2 --json --{option} {name}".split())
    assert math.isfinite(json.loads(result.stdout)["accuracy"])
