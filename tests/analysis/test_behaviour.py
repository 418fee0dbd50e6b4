import pytest

from perceptron_gui.analysis.compare.behaviour import is_diverging
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def valley(**changes):
    dataset = Dataset.from_arrays([[1], [2], [3], [4]], [2, 2.5, 3.5, 4], "regression")
    given = {"weights": [[[-0.6]]], "biases": [[-2]], "standardize": False, "epochs": 300}
    return Run.start(Settings.of(**{**given, **changes}), dataset)


def built_in(name, **changes):
    return Run.start(Settings.of(**changes), generate(Recipe.of(name=name), 42))


def verdicts(run):
    """At each step, with the later steps recorded too, as after rewinding."""
    run = run.complete()
    visits = [run.seek(step) for step in range(run.head.step + 1)]
    return [is_diverging(visit, visit.score.loss) for visit in visits]


@pytest.mark.parametrize(("lr", "by_step"), [(0.243, 60), (0.25, 20), (1, 5), (10, 5)])
def test_a_rate_above_two_over_the_curvature_is_soon_called_diverging_and_stays_so(lr, by_step):
    found = verdicts(valley(lr=lr))
    assert not found[0]
    assert all(found[by_step:])
    assert found == sorted(found)


@pytest.mark.parametrize(
    "run",
    [
        valley(lr=0.239),
        valley(lr=0.22, optimizer="momentum"),
        valley(lr=0.4, optimizer="momentum", momentum=0.99),
        valley(lr=30, optimizer="adam"),
        valley(lr=0.5, optimizer="rmsprop", weights=[[[0.7]]], biases=[[1.25]]),
        valley(lr=0.1, batch_size=1, epochs=100),
        built_in("overlapping", lr=30),
        built_in("overlapping", lr=1000),
        built_in("badly-scaled", standardize=False, lr=10),
        built_in("xor", optimizer="perceptron", epochs=30),
    ],
)
def test_overshoot_noise_and_bounded_oscillation_are_not_divergence(run):
    assert not any(verdicts(run))


def test_a_rate_that_is_changed_in_mid_run_is_judged_from_there():
    calm = valley(lr=0.1, epochs=None).advance(40)
    wild = calm.edited(calm.settings.changed(lr=0.5), calm.dataset).advance(45)
    assert is_diverging(wild, wild.score.loss)
    cured = wild.edited(calm.settings, calm.dataset).advance(1)
    assert not is_diverging(cured, cured.score.loss)
