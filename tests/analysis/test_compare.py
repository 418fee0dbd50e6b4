import math

import numpy as np
import pytest

from perceptron_gui.analysis.compare.comparison import Comparison, compare
from perceptron_gui.analysis.compare.entry import measure_run
from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.analysis.compare.varying import example_values, vary
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

BLOBS = generate(Recipe(), 42)


def preset(name, dataset=BLOBS, **options):
    return compare(PRESETS[name].variants_for(Run.start(Settings.of(**options), dataset)), dataset)


def column(result, key):
    return [record[key] for record in result.records()]


@pytest.mark.parametrize(
    ("weights", "epochs", "expected"), [(None, 600, [77, 572]), ([[[-3], [-3]]], 1900, [114, 1844])]
)
def test_the_two_sigmoids_reach_the_target_when_a_plain_loop_does(weights, epochs, expected):
    result = preset("classic", validation=0, epochs=epochs, weights=weights)
    assert column(result, "epochs_to_target")[1:3] == expected


def test_the_classic_four_on_three_classes_end_with_softmax():
    data = generate(Recipe.of(name="three-classes"), 0)
    entries = preset("classic", data, epochs=3, hidden=2).entries
    outputs = [entry.run.problem.network.activations for entry in entries]
    assert outputs == [("step",), ("sigmoid",), ("sigmoid",), ("softmax",)]


def test_different_losses_are_ranked_by_log_loss():
    result = preset("classic", validation=0, epochs=199)
    assert column(result, "loss")[:3] == pytest.approx([None, 0.0446169, 0.0155523], abs=1e-7)
    assert not result.same_scale
    assert result.best.name == "Sigmoid, cross-entropy"  # although its own loss is the highest
    assert column(result, "stop_reason") == ["converged", "finished", "finished", "finished"]


def test_a_tanh_output_puts_squared_error_on_another_scale():
    base = Settings.of(loss="squared-error", epochs=1)
    assert compare(vary(base, "output", "sigmoid, relu", 2), BLOBS).same_scale
    assert not compare(vary(base, "output", "sigmoid, tanh", 2), BLOBS).same_scale


def test_variants_share_the_split_and_the_starting_draws():
    runs = [entry.run for entry in preset("activations", hidden=3, epochs=1).entries]
    assert len({run.settings.activation for run in runs}) == 6
    first = runs[0].segments[0].state.parameters[:6]
    for run in runs:
        assert np.array_equal(run.problem.validation.rows, runs[0].problem.validation.rows)
        ratio = run.segments[0].state.parameters[:6] / first
        assert ratio == pytest.approx(np.full(6, ratio[0]))


def test_runs_that_blow_up_never_win_or_reach_the_target():
    result = compare(vary(Settings.of(output="identity"), "lr", "0.1, 1.3, 10", 2), BLOBS)
    assert column(result, "stop_reason") == ["finished", "runaway", "diverged"]
    assert column(result, "log_loss")[1:] == [math.inf, math.inf]
    assert column(result, "epochs_to_target")[1:] == [None, None]
    assert column(result, "accuracy")[1:] == column(result, "validation_accuracy")[1:] == [None] * 2
    assert result.best is result.entries[0]


def test_a_setting_without_effect_is_called_that():
    result = compare(vary(Settings.of(epochs=2), "activation", "relu, tanh", 2), BLOBS)
    assert "no effect" in result.summary()


@pytest.mark.parametrize("name", Settings.model_fields)
def test_every_setting_can_be_varied_with_its_example(name):
    variants = vary(Settings.of(), name, example_values(name), 2)
    assert len({variant.name for variant in variants}) == len(variants) > 1
    for variant in variants:
        assert set(variant.settings.differences(Settings.of())) <= {name}
        Run.start(variant.settings, BLOBS)


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize(
    "options",
    [
        {"optimizer": "perceptron", "output": "step"},
        {"hidden": "2,2", "activation": "relu,tanh", "loss": "cross-entropy", "l2": 0.1},
    ],
)
def test_every_preset_works_from_any_set_up(name, options):
    if name == "degree":
        options = {**options, "columns_off": "x₂"}
    if name == "regularisation" and "hidden" not in options:
        with pytest.raises(ValueError, match="Add a hidden layer"):
            preset(name, **options)
    else:
        assert len(preset(name, epochs=1, **options).entries) > 1


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("hidden", "2,4", [(2,), (4,)]),
        ("hidden", "none; 8,8", [(), (8, 8)]),
        ("lr", "0.1，1e-3、2", [0.1, 0.001, 2]),
        ("optimizer", "Gradient descent, Adam", ["sgd", "adam"]),
        ("batch_size", "10, all,", [10, None]),
    ],
)
def test_values_are_read_as_typed(name, text, expected):
    assert [getattr(v.settings, name) for v in vary(Settings.of(), name, text, 2)] == expected


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("speed", "1,2", "no setting called speed"),
        ("lr", " , ", "there are 0"),
        ("lr", "0.1,-1", "greater than 0"),
        ("lr", "1,1.0", "listed twice"),
        ("seed", ",".join(map(str, range(13))), "1 to 12"),
        ("output", "sigmoid,softmax", "Output activation Softmax: Softmax is for three"),
        ("weights", "[[oops", "not a list of numbers"),
    ],
)
def test_bad_values_are_refused_with_the_cause(name, text, cause):
    with pytest.raises(ValueError, match=cause):
        vary(Settings.of(), name, text, 2)


def test_a_given_start_is_dropped_where_it_would_not_fit():
    base = Settings.of(weights=[[[1], [1]]], epochs=1)
    assert all(v.settings.weights == base.weights for v in vary(base, "lr", "1,2", 2))
    assert len(compare(vary(base, "hidden", "2,3", 2), BLOBS).entries) == 2


def test_trained_runs_are_compared_where_they_stand():
    run = Run.start(Settings.of(loss="squared-error", epochs=None), BLOBS).advance(30)
    result = Comparison((measure_run("full", run), measure_run("rewound", run.seek(10))))
    assert column(result, "epochs") == [30, 10]
    assert column(result, "stop_reason") == ["paused", "paused"]
    full, rewound = result.entries
    assert rewound.common_losses.tolist() == full.common_losses[:11].tolist()
    assert rewound.common_loss == full.common_losses[10]


def test_progress_only_rises_and_ends_at_one():
    shares = []
    variants = PRESETS["classic"].variants_for(Run.start(Settings.of(epochs=5), BLOBS))
    compare(variants, BLOBS, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1


def test_runs_are_ranked_on_the_validation_points():
    data = generate(Recipe.of(name="overlapping", points=60), 42)
    base = Settings.of(hidden="16,16", optimizer="adam", lr=0.03)
    result = compare(vary(base, "l2", "0, 0.01, 0.1", 2), data)
    assert np.argmin(column(result, "log_loss")) == 0
    assert result.best is result.entries[np.argmin(column(result, "validation_log_loss"))]
    assert result.best is not result.entries[0]
    assert "overfit" in result.summary()
    for entry in result.entries:
        assert entry.validation_loss == pytest.approx(entry.run.score.validation_loss)


def test_each_optimiser_gets_its_own_rate_whatever_the_present_one():
    data = generate(Recipe.of(name="moons"), 42)
    slow, fast = (preset("optimizers", data, hidden=4, epochs=60, lr=lr) for lr in (1e-4, 5))
    assert column(slow, "name") == column(fast, "name")
    rates = [entry.run.settings.lr for entry in slow.entries]
    assert len(set(rates)) > 1
    assert slow.entries[0].name.endswith(f"Learning rate {rates[0]:g}")


@pytest.mark.parametrize(
    ("name", "why", "loser"),
    [("rates", "once every point is right", -1), ("scaling", "on one scale already", 1)],
)
def test_a_result_against_the_usual_warning_offers_a_set_up_where_it_holds(name, why, loser):
    result = preset(name)
    assert why in result.summary()
    named, settings = PRESETS[result.surprise.preset], Settings.of()
    run = Run.start(settings, generate(Recipe.of(name=result.surprise.data), settings.seed))
    by_command = compare(named.variants_for(run), run.dataset)
    played = [measure_run("", each.complete()) for each in named.demonstration.runs()]
    for shown in (by_command, Comparison(tuple(played))):
        assert shown.surprise is None
        assert shown.entries[loser].common_loss > 100 * shown.best.common_loss
