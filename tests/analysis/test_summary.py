import re

import pytest

from perceptron_gui.analysis.compare.comparison import Comparison, compare
from perceptron_gui.analysis.compare.entry import measure_run
from perceptron_gui.analysis.compare.many_starts import many_starts
from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.analysis.compare.varying import variants_of
from perceptron_gui.core import run as run_module
from perceptron_gui.core.examples import EXAMPLES, blank
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.i18n import set_language


def start(data="blobs", **settings):
    return Run.start(Settings.of(**settings), generate(Recipe.of(name=data), 42))


def summary(runs):
    """The runs are called A, B, C and so on."""
    return Comparison(tuple(map(measure_run, "ABCDEF", runs))).summary()


def played(name):
    shown = EXAMPLES.get(name) or PRESETS[name].demonstration
    return [run.complete() for run in shown.runs()]


@pytest.mark.parametrize(
    ("name", "beginning"),
    [
        ("rates", "D diverges. C zigzags. A is slower: it needs about 60 epochs"),
        ("momentum", "D oscillates. A is the slowest"),
        ("batch-sizes", "A is noisy. D is the slowest"),
        ("activations", "C and D are stuck at a higher loss. A and B end about the same."),
        ("two-minima", "A and C are stuck at a higher loss. B and D end about the same."),
        ("scaling", "B and C oscillate. D is stuck"),
        ("regularisation", "A overfits"),
        (
            "width",
            "D and E overfit: they do worse on points that they have not trained on. "
            "A and B underfit.",
        ),
    ],
)
def test_each_difference_is_named_by_its_kind(name, beginning):
    assert summary(played(name)).startswith(beginning)


@pytest.mark.parametrize("name", ["rates", "classic", "batch-sizes", "initialisation", "points"])
def test_a_rewound_run_is_judged_as_if_it_had_gone_no_further(name):
    starts, ends = PRESETS[name].demonstration.runs(), played(name)
    for steps in (0, 1, 7, 40):
        text = summary([run.seek(steps) for run in ends])
        assert text == summary([run.advance(steps) for run in starts])
        assert 1 <= len(re.findall(r"\.( |$)", text)) <= 3


def test_the_epochs_in_a_sentence_are_those_of_the_curves():
    slow, fast = (start(lr=lr, validation=0, epochs=50).complete() for lr in (0.01, 0.1))
    few = (fast.epochs[Logged.LOSS] <= slow.score.loss).argmax()
    assert f"about 50 epochs for a loss that B reaches in {few}." in summary([slow, fast])


def test_differences_that_do_not_matter_rank_nothing():
    base = start()
    by_optimiser = compare(PRESETS["optimizers"].variants_for(base), base.dataset)
    by_seed = compare(variants_of(base, "start", "0,1,2"), base.dataset)
    assert by_optimiser.summary() == by_seed.summary() == "These runs end about the same."
    close = summary([start(output="identity", lr=lr).complete() for lr in (0.1, 1, 10)])
    assert close.startswith("C diverges. B zigzags. A is slower:")


def test_a_run_that_has_only_had_fewer_epochs_is_not_slower():
    run = start().complete()
    assert "slow" not in summary([run, run.seek(20)])


def test_runs_with_the_same_settings_are_not_said_to_differ_in_one():
    run = start().advance(9)
    assert summary([run, run]) == "All runs end with the same weights."


def test_chinese_sentences_have_no_space_between_them():
    set_language("zh_CN")
    text = summary(played("rates"))
    assert text.count("。") == 3 and "。 " not in text


def test_runs_that_cannot_be_ranked():
    assert summary([blank(), blank()]) == "No run has made a step yet."
    assert "different points" in summary([start(name).advance(9) for name in ("blobs", "moons")])
    assert "cannot be ranked" in summary([start(name).advance(9) for name in ("blobs", "line")])


def test_a_run_has_no_scores_from_when_it_is_seen_to_run_away():
    wild = played("rates")[-1].seek(15)
    assert wild.score.loss < 1000
    (record,) = Comparison((measure_run("wild", wild),)).records()
    assert (record["stop_reason"], record["r2"], record["rmse"]) == ("runaway", None, None)


def test_a_member_of_a_stack_that_runs_away_has_no_scores():
    records = many_starts(start(output="identity", lr=1.3), 3).records()
    assert {(row["outcome"], row["accuracy"]) for row in records} == {("diverged", None)}


def test_a_long_run_is_measured_without_a_replay_and_still_has_the_exact_epoch(monkeypatch):
    run = start(loss="squared-error", validation=0, epochs=7000).complete()
    with monkeypatch.context() as patch:
        patch.setattr(run_module, "step", pytest.fail)
        measured = measure_run("long", run)
    assert len(measured.epochs) <= 200
    assert measured.epochs_to(0.1) == 572
