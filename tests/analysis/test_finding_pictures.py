"""A finding points at a picture that shows what it says, and dropout's noise is named as such."""

import pytest

from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.search import find_fix
from perceptron_gui.analysis.neurons.distributions import layer_distributions
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run, gradient_sizes
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import step
from perceptron_gui.panel_names import PLOTS, VIEW_SETUPS


def trained(name, **settings):
    return Run.start(Settings.of(**settings), generate(Recipe.of(name=name), 42)).complete()


def test_the_vanishing_gradient_quotes_the_picture_of_the_layers_and_explains_the_chart():
    run = trained("spirals", hidden="8,8,8,8", activation="sigmoid", lr=1, epochs=300)
    (finding,) = [each for each in diagnose(run) if each.code == "vanishing-gradient"]
    layers = layer_distributions(run.problem, run.state.parameters).layers
    first, last = layers[0].delta.shown_rms, layers[-1].delta.shown_rms
    assert (finding.picture, finding.fault) == ("layers", False)  # no trial has blamed it
    assert f"is {last} in the output layer, but only {first} in hidden layer 1" in finding.evidence
    assert gradient_sizes(run.problem, step(run.problem, run.state)[1]).argmax() == 0
    assert "gradient chart does not show this" in finding.evidence


@pytest.mark.parametrize(
    ("name", "settings", "code", "picture"),
    [
        ("blobs", {"output": "identity", "lr": 10}, "diverged", "loss"),
        ("circles", {}, "not-separable", "boundary"),
        ("xor", {"hidden": 4, "init": "zeros"}, "symmetric-start", "weights"),
        ("blobs", {"output": "relu", "biases": [[-5]]}, "dead-units", "layers"),
        ("circles", {"hidden": 8, "epochs": 5}, "underfitting", None),
    ],
)
def test_a_finding_names_its_picture(name, settings, code, picture):
    finding = diagnose(trained(name, **settings))[0]
    assert (finding.code, finding.picture) == (code, picture)
    assert picture in {None, *PLOTS, *VIEW_SETUPS}


@pytest.mark.parametrize("dropout", [0.2, 0.5])
def test_the_usual_noise_of_dropout_is_no_finding(dropout):
    assert diagnose(trained("circles", hidden="16,16", lr=1, dropout=dropout, epochs=500)) == []


def test_large_noise_is_not_called_oscillation():
    run = trained("xor", hidden="16,16", lr=1, dropout=0.8)
    assert [finding.code for finding in diagnose(run)] == ["noisy"]
    search = find_fix(run)
    assert search.changes == {"dropout": 0}
    assert [finding.title for finding in diagnose(run, search)] == ["The dropout is too strong"]
