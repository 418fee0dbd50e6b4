"""The gradient check raises no false alarm, and misses no planted bug that it could see."""

from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.analysis.gradcheck.check import MAX_PARAMETERS, check_gradient
from perceptron_gui.analysis.gradcheck.verdict import verdict
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.network import Network
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import step
from tests.textbook import parameter_names, update_values

BY_HAND = Dataset.from_arrays([[1, 2], [-1, 0.5]], [1, 0])


def start(data="moons", points=30, scale=1.0, **settings):
    if isinstance(data, str):
        data = generate(Recipe.of(name=data, points=points), settings.get("seed", 0))
    return Run.start(Settings.of(**settings), replace(data, points=data.points * scale))


def check(run, bug=None):
    return check_gradient(run.problem, run.state, bug)


def statuses(result):
    return [comparison.status for comparison in result.comparisons]


def words(result):
    headline, details = verdict(result)
    return " ".join([headline, *details])


def random_run(seed):
    random = np.random.default_rng(seed)

    def pick(*options):
        return options[random.integers(len(options))]

    data = pick("overlapping", "badly-scaled", "xor", "moons", "three-classes")
    hidden = [pick(1, 2, 3, 5) for _layer in range(pick(0, 0, 1, 2, 3, 6))]
    names = ("tanh", "sigmoid", "relu", "relu", "leaky-relu", "identity", "step")
    head = {"output": pick("sigmoid", *names), "loss": pick(None, "squared-error")}
    return start(
        data,
        pick(4, 12, 40),
        pick(1, 1, 1, 1e-8, 1e3, 1e6, 1e12, 1e25),
        hidden=hidden,
        activation=[pick(*names) for _layer in hidden] or "tanh",
        standardize=pick(True, False),
        init=pick("auto", "auto", "large", "small", "zeros"),
        bias=pick(True, True, False),
        l1=pick(0, 0, 0.01),
        l2=pick(0, 0, 0.1),
        optimizer=pick("sgd", "momentum", "adam"),
        lr=pick(0.03, 0.3, 10),
        batch_size=pick(None, None, 1, 5),
        seed=seed,
        dropout=0.5 * (seed % 3 == 0),
        **({} if data == "three-classes" else head),
    )


@pytest.mark.parametrize("loss", ["cross-entropy", "squared-error"])
@pytest.mark.parametrize("init", ["auto", "large"])
def test_a_sigmoid_for_each_class_passes_and_its_bugs_are_caught(loss, init):
    run = start("three-classes", hidden=3, output="sigmoid", loss=loss, init=init).advance(5)
    assert set(statuses(check(run))) == set(statuses(check(start(hidden=3).advance(5))))
    assert {check(run, bug).bug_fate for bug in ("no-mean", "no-slope", "wrong-sign")} == {"caught"}


def test_no_false_alarm_over_random_networks_at_the_start_after_training_and_on_kinks():
    seen = set()
    for seed in range(200):
        run = random_run(seed)
        trained = run.advance(60)
        # Whole-numbered weights put many z, and many w under L1, exactly on their kink.
        kinked = run.with_parameters(np.round(run.state.parameters) + 3e-7 * (seed % 2))
        for result in map(check, (run, trained, kinked)):
            assert result.outcome != "failed", (seed, words(result))
            seen.update(statuses(result))
    assert seen >= {"agrees", "zero", "round-off", "kink"}


def test_the_by_hand_gradient():
    result = check(start(BY_HAND, weights=[[[1], [1]]], standardize=False))
    expected = pytest.approx([-0.2124833, 0.0469593, 0.1650574], abs=1e-7)
    assert [c.numeric for c in result.comparisons] == expected
    assert [c.analytic for c in result.comparisons] == expected
    assert {(c.status, c.epsilon) for c in result.comparisons} == {("agrees", 1e-6)}


def test_it_checks_the_gradient_of_the_next_batch_and_leaves_training_alone():
    run = start(hidden=3, batch_size=4, l2=0.1).advance(7)
    gradient = step(run.problem, run.state)[1].gradient
    assert [c.analytic for c in check(run).comparisons] == gradient.tolist()
    for bug in BUGS:
        check(run, bug)
    assert np.array_equal(step(run.problem, run.state)[1].gradient, gradient)


@pytest.mark.parametrize("batch_size", [None, 4])
def test_with_dropout_it_holds_the_masks_of_the_next_update(batch_size):
    run = start(hidden=(4, 3), dropout=0.4, batch_size=batch_size).advance(7)
    result, by_hand = check(run), update_values(run)
    expected = [by_hand[f"∂L/∂{name}"] for name in parameter_names(run.problem.network)]
    assert [c.numeric for c in result.comparisons] == pytest.approx(expected, abs=1e-9)
    gradient = step(run.problem, run.state)[1].gradient
    assert [c.analytic for c in result.comparisons] == gradient.tolist()
    assert result.passed and result.counts["agrees"] > 25 and "held fixed" in words(result)


def test_a_backward_pass_that_forgets_the_mask_is_caught(monkeypatch):
    backward = Network.backward

    def unmasked(network, forward, delta):
        return backward(network, forward._replace(dropout=None), delta)

    monkeypatch.setattr(Network, "backward", unmasked)
    assert check(start(hidden=4, dropout=0.4)).outcome == "failed"


def test_only_a_check_that_confirms_something_passes():
    result = check(start())
    for found, outcome in {
        "agrees round-off": "passed",
        "zero zero": "passed",
        "zero round-off": "inconclusive",
        "kink overflow": "inconclusive",
        "": "inconclusive",
        "agrees wrong": "failed",
    }.items():
        pairs = tuple(result.comparisons[0]._replace(status=status) for status in found.split())
        other = replace(result, comparisons=pairs)
        assert (other.outcome, other.passed) == (outcome, outcome == "passed")
        assert words(other).startswith("Passed") == other.passed


def test_after_convergence_it_blames_round_off():
    run = start("overlapping", 100, lr=1, epochs=2000).complete()
    assert statuses(check(run)) == ["round-off"] * 3
    assert words(check(run)).startswith("Not confirmed") and not check(run).passed
    hidden = check(run, "wrong-sign")
    assert hidden.bug_fate == "too-small"
    assert "not caught" in words(hidden)


@pytest.mark.parametrize("output", ["relu", "leaky-relu", "step"])
def test_a_point_on_a_kink_is_named_as_such(output):
    run = start(BY_HAND, weights=[[[2], [-1]]], biases=[[0]], output=output, standardize=False)
    assert statuses(check(run)) == ["kink"] * 3
    assert "kink" in words(check(run))


def test_a_point_on_a_kink_hides_no_bug():
    data = BY_HAND.added([[3, 1], [1, 4]], [0, 1])
    run = start(data, weights=[[[2], [-1]]], biases=[[0]], output="relu", standardize=False)
    assert statuses(check(run)) == ["kink"] * 3
    assert [check(run, bug).bug_fate for bug in BUGS] == ["caught"] * 3


def test_a_weight_on_the_l1_kink():
    run = start(weights=[[[3e-7], [1]]], l1=0.1)
    assert statuses(check(run)) == ["kink", "agrees", "agrees"]


@pytest.mark.parametrize("bug", BUGS)
@pytest.mark.parametrize(
    "settings",
    [
        {"loss": "squared-error"},
        {"hidden": (4, 2), "l1": 0.01, "l2": 0.01},
        {"hidden": (8,) * 6, "activation": "sigmoid"},
        {"hidden": (5, 5), "activation": "relu", "batch_size": 2},
        {"hidden": 3, "data": "three-classes"},
        {"hidden": (5, 4), "activation": "tanh,relu", "dropout": 0.3},
        {"hidden": 3, "activation": "relu", "standardize": False, "scale": 1e9},
    ],
)
def test_each_planted_bug_is_caught(bug, settings):
    for seed in range(3):
        run = start(seed=seed, **settings)
        assert check(run).passed
        result = check(run, bug)
        assert (result.passed, result.bug_fate) == (False, "caught")


def test_the_bugs_are_what_they_say():
    run = start(BY_HAND, weights=[[[1], [1]]], standardize=False, loss="squared-error")
    bias = {bug: check(run, bug).comparisons[-1] for bug in BUGS}
    assert bias["no-mean"].analytic == pytest.approx(2 * bias["no-mean"].numeric)
    assert bias["wrong-sign"].analytic == pytest.approx(-bias["wrong-sign"].numeric)
    assert bias["no-slope"].analytic == pytest.approx(0.1650574, abs=1e-7)  # the mean of a − y


def test_a_real_error_of_one_part_in_ten_thousand_is_caught(monkeypatch):
    backward = Network.backward

    def slightly_off(*arguments):
        deltas, gradient = backward(*arguments)
        return deltas, gradient * 1.0001

    monkeypatch.setattr(Network, "backward", slightly_off)
    assert set(statuses(check(start(hidden=3)))) == {"wrong"}


@pytest.mark.parametrize(
    ("bug", "settings", "reason"),
    [
        ("no-slope", {}, "no f′ to leave out"),
        ("no-slope", {"data": "three-classes"}, "no f′ to leave out"),
        ("no-slope", {"output": "identity"}, "passes through is 1"),
        ("no-mean", {"batch_size": 1}, "one point"),
        ("wrong-sign", {"output": "step"}, "exactly 0"),
    ],
)
def test_a_bug_that_changes_nothing_says_why(bug, settings, reason):
    result = check(start(**settings), bug)
    assert (result.passed, result.bug_fate) == (True, "no-effect")
    assert reason in words(result)


def test_badly_scaled_data_gets_a_smaller_nudge():
    result = check(start(scale=1e6, standardize=False, weights=[[[1e-6], [1e-6]]]))
    assert statuses(result)[:2] == ["agrees"] * 2
    assert result.comparisons[0].epsilon < 1e-9
    assert "Another ε" in words(result)


def test_a_large_network_is_sampled_in_every_layer():
    run = start(hidden=(64,) * 8, activation="relu", points=100_000)
    shares = []
    result = check_gradient(run.problem, run.state, progress=shares.append)
    places = {run.problem.network.locate(c.parameter) for c in result.comparisons}
    assert result.passed and len(places) == MAX_PARAMETERS
    assert len({(layer, source is None) for layer, source, _unit in places}) == 18
    assert "200 of 29,377 parameters" in words(result) and "of 70,000 points" in words(result)
    assert len(shares) > 5 and shares == sorted(shares)


def test_overflow_is_not_called_wrong():
    result = check(start(output="identity", weights=[[[1e200], [1e200]]]))
    assert statuses(result) == ["overflow"] * 3


def test_the_perceptron_rule_has_nothing_to_check():
    assert words(check(start(optimizer="perceptron"))).startswith("Nothing to check")


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="no points"):
        check(start("empty"))
    with pytest.raises(ValueError, match="typo"):
        check(start(), "typo")
