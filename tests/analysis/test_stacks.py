import numpy as np
import pytest

from perceptron_gui.analysis.compare.many_starts import many_starts
from perceptron_gui.analysis.compare.rate_finder import find_rates, judge
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def start(data, **options):
    return Run.start(Settings.of(**options), generate(Recipe(name=data), 42))


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("xor", {"hidden": 2, "lr": 0.5, "target_loss": 5}),
        ("spirals", {"hidden": "4,2", "batch_size": 16, "optimizer": "adam", "l1": 0.01}),
        ("three-classes", {"optimizer": "momentum", "decay": 0.5, "decay_every": 3}),
        ("blobs", {"optimizer": "perceptron", "init": "large"}),
        ("moons", {"weights": [[[1], [1]]], "bias": False}),
    ],
)
def test_a_member_opened_alone_gives_the_same_result(data, options):
    result = many_starts(start(data, epochs=8, **options), 5)
    assert len(np.unique(result.stack.parameters, axis=0)) == 5
    for k, record in enumerate(result.records()):
        run = result.open(k)
        assert run.settings.start == k
        assert run.head.parameters == pytest.approx(result.stack.parameters[k], rel=1e-12)
        assert run.score.metric == record["accuracy"]


def test_chunks_change_nothing(monkeypatch):
    run = start("moons", hidden=3, epochs=5)
    whole = many_starts(run, 7).stack
    monkeypatch.setattr("perceptron_gui.core.network.CHUNK_VALUES", 1000)  # two members at a time
    chunked = many_starts(run, 7).stack
    assert chunked.losses == pytest.approx(whole.losses, rel=1e-12)
    assert chunked.validation_metrics.tolist() == whole.validation_metrics.tolist()


def test_two_neurons_solve_xor_about_three_times_in_four_and_four_neurons_always():
    two = many_starts(start("xor", hidden=2, lr=0.5, epochs=2000))
    solved = 200 - len(two.failures)
    assert 130 <= solved <= 170  # 149 ± 3 standard deviations of a binomial count
    assert two.summary().startswith(f"{solved} of 200 initialisations solve this.")
    assert two.open(two.failures[0]).score.metric < 1
    assert many_starts(start("xor", hidden=4, lr=0.5, epochs=2000), 40).failures == []


def test_starts_that_all_diverge_are_reported():
    result = many_starts(start("blobs", output="identity", lr=1000), 3)
    assert {record["outcome"] for record in result.records()} == {"diverged"}
    assert result.summary() == "0 of 3 initialisations solve this: every one diverged."


@pytest.mark.parametrize(
    ("options", "arguments", "cause"),
    [
        ({"init": "zeros"}, {}, "all zeros"),
        ({"optimizer": "perceptron"}, {}, "all zeros"),
        ({"epochs": None}, {}, "how many epochs"),
        ({}, {"count": 1}, "from 2 to 1000"),
        ({}, {"goal": 95}, "at most 1 "),
    ],
)
def test_pointless_requests_are_refused(options, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        many_starts(start("blobs", **options), **arguments)


def test_raising_from_progress_cancels():
    def cancel(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        many_starts(start("blobs", epochs=1_000_000), progress=cancel)


def test_instability_begins_where_the_theory_says_and_spoils_no_other_rate():
    run = start("blobs", output="identity", validation=0)
    inputs = np.column_stack([run.problem.training.inputs, np.ones(200)])
    limit = 2 / np.linalg.eigvalsh(inputs.T @ inputs / 200).max()
    sweep = find_rates(run)
    slow, good, unstable = sweep.ranges
    assert (slow.verdict, good.verdict, unstable.verdict) == ("too-slow", "good", "unstable")
    assert good.highest < limit < unstable.lowest
    for k in range(0, 41, 4):
        alone = sweep.open(k)
        assert sweep.stack.diverged[k] == (alone.stop_reason == "diverged")
        if not sweep.stack.diverged[k]:
            assert sweep.records()[k]["loss"] == pytest.approx(alone.score.loss, rel=1e-9)


def test_no_instability_is_claimed_where_there_is_none():
    assert [found.verdict for found in find_rates(start("blobs")).ranges] == ["too-slow", "good"]


def test_no_rate_is_called_good_when_none_helps():
    sweep = find_rates(start("xor"))
    assert [found.verdict for found in sweep.ranges] == ["no-gain", "unstable"]
    assert sweep.summary().startswith("No learning rate")


def test_luck_does_not_move_the_ranges():
    ends = np.array([0.9, 0.5, 0.1, 0.3, 0.1, 0.1, 2.0, 3.0, 0.0, np.inf])
    assert judge(1.0, ends, 1.0) == ("too-slow",) * 2 + ("good",) * 4 + ("unstable",) * 4
    assert judge(1.0, np.full(3, np.inf), 1.0) == ("unstable",) * 3


def test_the_perceptron_rule_has_no_rate_to_find():
    with pytest.raises(ValueError, match="no loss"):
        find_rates(start("blobs", optimizer="perceptron"))
