import json
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import perceptron_gui
from perceptron_gui.analysis.diagnosis import attainable, causes, search, stages
from perceptron_gui.analysis.diagnosis.diagnose import diagnose, trouble_to_try
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.remedies import Remedy
from perceptron_gui.analysis.diagnosis.search import find_fix
from perceptron_gui.analysis.diagnosis.trials import Trials, quick_to_try
from perceptron_gui.cli.train import train as train_command
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.formatting import percent
from tests.benchmarks.diagnosis import follow
from tests.benchmarks.diagnosis_cases import unstable
from tests.benchmarks.diagnosis_checks import retrained

DEEP = {"hidden": "8,8,8", "lr": 0.3}


def start(name, points=None, **settings):
    data = generate(Recipe.of(name=name, points=points), 42)
    return Run.start(Settings.of(epochs=None, **settings), data)


@pytest.mark.parametrize(
    ("name", "settings", "words", "changed"),
    [
        ("xor", {"hidden": 1, "epochs": 2000}, "too few neurons", {"hidden"}),
        ("circles", {"hidden": 1, "epochs": 500}, "too few neurons", {"hidden"}),
        ("circles", {"hidden": "4,4", "l2": 0.1, "epochs": 500}, "regularisation", {"l2"}),
        ("xor", {"hidden": 2, "bias": False, "lr": 0.5, "epochs": 2000}, "bias", {"bias"}),
        ("blobs", {"output": "identity", "lr": 10, "epochs": 2}, "diverged", {"lr"}),
        (
            "overlapping",
            {"hidden": "4,6,32", "activation": "sigmoid", "lr": 0.001},
            "learning rate is too small",
            {"lr"},
        ),
        ("circles", {"hidden": 4, "lr": 1, "dropout": 0.9}, "dropout is too strong", {"dropout"}),
        ("circles", {**DEEP, "init_scale": 0.01}, "too small. The RMS of δ", {"init_scale"}),
        ("circles", {**DEEP, "init_scale": 100}, "too large. On average", {"init_scale"}),
        ("line", {"optimizer": "momentum", "momentum": 0.999}, "β is too high", {"momentum"}),
        ("circles", {**DEEP, "init": "he", "init_scale": 100}, "too large", {"init_scale"}),
        ("imbalanced", {}, "largest class", {"class_weight"}),
        ("circles", {"hidden": 8, "epochs": 100}, "ended too early", {"epochs"}),
        ("blobs", {"columns_off": "x₁", "noise": 1.5}, "lacks an input", {"columns_off"}),
    ],
)
def test_the_cause_is_the_one_change_that_works(name, settings, words, changed):
    (fault,) = [f for f in perceptron_gui.train(name, **settings).findings if f.fault]
    assert words in fault.message
    assert set(fault.fix) == changed
    assert not any(f.fault for f in perceptron_gui.train(name, **settings | fault.fix).findings)


def test_the_perceptron_rule_on_overlapping_classes_is_offered_no_network():
    assert "hidden" not in (find_fix(start("overlapping", optimizer="perceptron")).changes or {})
    (finding,) = perceptron_gui.train("overlapping", optimizer="perceptron", epochs=71).findings
    assert finding.message.startswith("The classes overlap")


@pytest.mark.parametrize("seed", range(7, 19))
def test_an_unplanted_run_is_judged_as_scikit_learn_would_and_then_cured(seed):
    case = follow(seed)
    assert not any(case.lowered) and not any(case.wrong_causes)
    if case.grades[0] != "between":
        assert case.fault == (case.grades[0] == "bad")
        assert case.grades[-1] != "bad"


@pytest.fixture
def only_try(monkeypatch):
    """Makes the search try these changes, each by itself, and no others."""

    def set_plans(*changes):
        plans = [(Remedy(causes.SLOW, change),) for change in changes]
        monkeypatch.setattr(search, "STAGES", [stages.Stage(lambda attempts: plans, 1.0)])

    return set_plans


def test_a_change_that_scores_better_but_is_unstable_is_no_help(only_try):
    run = perceptron_gui.train("overlapping", lr=1e-5, weights=[[[-1], [-1]]])._run
    jumpy = retrained(run, {"lr": 30})
    assert unstable(jumpy) and jumpy.score.metric > run.score.metric + 0.3
    assert jumpy.score.validation_metric > run.score.validation_metric + 0.3
    only_try({"lr": 30})
    assert find_fix(run).changes is None
    only_try({"lr": 30}, {"lr": 1})
    assert find_fix(run).changes == {"lr": 1}


def test_a_change_that_fits_better_but_lowers_validation_is_no_help(only_try):
    run = perceptron_gui.train("overlapping", points=50, seed=64)._run
    change = {"hidden": (16, 16), "lr": 1.0}
    larger = retrained(run, change)
    assert larger.score.metric > run.score.metric + 0.05
    assert larger.score.validation_metric < run.score.validation_metric
    assert not trouble_to_try(run)  # the goal's model does no better in validation
    assert find_fix(run).changes is None
    only_try(change)
    assert find_fix(run).message.startswith("No change that was tried")


def test_changes_that_only_help_together_blame_neither():
    settings = {"hidden": 4, "activation": "relu", "init": "small", "lr": 0.2, "epochs": 1000}
    run = perceptron_gui.train("sine", **settings)
    finding = run.findings[0]
    assert finding.message.startswith("The model does not fit the points well")
    assert len(finding.fix) == 2 and "needed together" in finding.fix_message
    for name, value in finding.fix.items():
        alone = perceptron_gui.train("sine", **settings | {name: value})
        assert alone.validation_r2 < run.validation_r2 + 0.03
    both = perceptron_gui.train("sine", **settings | finding.fix)
    assert both.validation_r2 > run.validation_r2 + 0.05


def test_large_data_is_searched_on_a_sample_and_the_fix_is_measured_on_all(monkeypatch):
    sizes, outcome = [], Trials.outcome
    monkeypatch.setattr(Trials, "outcome", lambda *a: sizes.append(len(a[2])) or outcome(*a))
    settings = {"hidden": "4,4", "l2": 0.1, "epochs": 500, "points": 8000}
    finding = perceptron_gui.train("circles", **settings).findings[0]
    assert finding.message.startswith("The regularisation is too strong")
    assert set(sizes) == {2000, 8000} and sizes.count(8000) == 1
    fixed = perceptron_gui.train("circles", **settings | finding.fix)
    assert f"validation accuracy was {percent(fixed.validation_accuracy)} " in finding.fix_message
    assert f"training accuracy was {percent(fixed.accuracy)} " in finding.fix_message


def test_a_fix_keeps_the_learning_rate_of_its_trial_where_another_would_be_chosen(only_try):
    random = np.random.default_rng(0)
    x = random.normal(size=(100, 1)) + 0.1 * random.normal(size=(100, 15))
    x, y = x / 1000, x[:, 0]
    only_try({"standardize": True})
    finding = perceptron_gui.train(x, y, standardize=False, epochs=20).findings[0]
    assert perceptron_gui.train(x, y).settings.lr < 0.1
    assert finding.fix == {"standardize": True, "lr": 0.1}


def test_the_test_points_choose_neither_the_cause_nor_the_fix():
    run = start("moons", hidden=4, lr=0.001)
    settings, data = run.settings.changed(epochs=100), run.dataset
    found = set()
    for labels in (None, data.labels, 1 - data.labels):
        tested = data if labels is None else data.with_test_points(data.points, labels, "t.csv")
        run = Run.start(settings, tested).complete()
        result = find_fix(run)
        found.add((diagnose(run, result)[0], result.message))
    assert len(found) == 1 and result.changes


def test_the_message_quotes_what_the_fixed_run_then_gives():
    settings = {"hidden": "4,4", "l2": 0.1, "epochs": 100, "batch_size": 20, "lr": 0.3}
    run = perceptron_gui.train("circles", **settings)
    fixed = perceptron_gui.train("circles", **settings | run.findings[0].fix)
    assert run.findings[0].fix_message == (
        "Switch L2 regularisation off. In a trial of 100 epochs, the validation accuracy was "
        f"{percent(fixed.validation_accuracy)} instead of {percent(run.validation_accuracy)}, and "
        f"the training accuracy was {percent(fixed.accuracy)} instead of {percent(run.accuracy)}."
    )


def test_time_is_advised_only_if_time_works():
    run = start("xor-clouds", hidden=4, activation="sigmoid", lr=0.3).advance(50)
    search = find_fix(run)
    assert search.message.startswith("Keep training") and search.changes is None
    assert [(f.code, f.fault) for f in diagnose(run, search)] == [("plateau", False)]
    later = run.advance(search.solved_by - 50)
    assert percent(later.score.validation_metric) in search.message
    assert not search.holds_for(later) and not trouble_to_try(later)

    held = start("xor-clouds", hidden=4, activation="sigmoid", lr=0.3, l2=0.1).advance(50)
    assert diagnose(held, find_fix(held))[0].title == "The regularisation is too strong"


def test_trials_wait_for_forty_updates_and_then_go_to_the_stop_epoch():
    run = start("circles", hidden="4,4", l2=0.1)
    run = Run.start(run.settings.changed(epochs=500), run.dataset)
    assert not trouble_to_try(run.advance(39)) and trouble_to_try(run.advance(40))
    playing, ended = find_fix(run.advance(40)), find_fix(run.complete())
    assert playing.changes == {"l2": 0}
    assert playing.message == ended.message and "trial of 500 epochs" in ended.message


def test_hidden_validation_is_quoted_only_where_it_matters_and_is_then_explained():
    run = start("overlapping", 40, hidden="16,16", optimizer="adam", lr=0.03, validation=0.5)
    run = run.advance(500)
    assert trouble_to_try(run) == "overfit"
    search = find_fix(run)
    shown, hidden = (diagnose(run, search, validation_hidden=h)[0].message for h in (False, True))
    assert "validation" in shown and "validation" in search.message
    for text in (hidden, search.message_with_validation_hidden):
        assert "validation" not in text and "on points not used for training" in text


@pytest.mark.parametrize("settings", [{}, {"optimizer": "perceptron"}, {"weights": [[[-7], [2]]]}])
def test_xor_is_offered_a_hidden_layer_that_solves_it(settings):
    fix = perceptron_gui.train("xor", **settings).findings[0].fix
    assert fix["hidden"]
    assert perceptron_gui.train("xor", **settings | fix).accuracy == 1


def test_a_missing_bias_is_offered_before_a_hidden_layer():
    assert find_fix(start("and", bias=False, standardize=False)).changes == {"bias": True}


def test_classes_that_a_line_splits_are_never_said_to_have_no_straight_boundary():
    exam = Examination(start("and", bias=False, standardize=False))
    assert causes.SIZE.finding(exam).title == "No boundary without a bias splits these classes"


def test_it_says_so_when_nothing_helps(only_try):
    only_try({"lr": 0.2})
    finding = perceptron_gui.train("xor").findings[0]
    assert (finding.code, finding.fix) == ("not-separable", None)
    assert finding.fix_message == "No change that was tried gave a clearly better result."


def test_trials_run_once_and_for_a_large_run_only_when_a_fix_is_asked_for(monkeypatch):
    calls = []
    monkeypatch.setattr(
        "perceptron_gui.api.result.find_fix", lambda *a: calls.append(a) or find_fix(*a)
    )
    assert (perceptron_gui.train("blobs").findings, calls) == ([], [])
    finding = perceptron_gui.train("blobs", lr=1e-5, points=40_000).findings[0]
    assert finding.message.startswith("The model does not fit the points well") and calls == []
    assert finding.fix == finding.fix == {"lr": 0.1}
    assert len(calls) == 1


def test_damage_done_by_hand_needs_only_a_restart():
    run = start("blobs", output="relu").advance(10)
    killed = run.with_parameters(run.state.parameters * 0 - [0, 0, 1]).advance(5)
    assert find_fix(killed).changes == {}


def test_progress_rises_and_can_cancel():
    run, shares = start("spirals"), []
    find_fix(run, shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        find_fix(run, lambda share: 1 / 0)


def test_large_runs_are_not_tried_unasked():
    assert quick_to_try(start("moons"))
    assert not quick_to_try(start("moons", points=50_000))


def test_leaving_one_out_without_a_new_fit_agrees_with_scikit_learn():
    x = np.random.default_rng(0).normal(size=(30, 2))
    y = np.sin(x[:, :1]) - np.sin(x[:, :1]).mean()
    kernel = np.exp(-np.square(x[:, None] - x).sum(axis=2))
    left_out = attainable._kernel_ridge("", kernel, y, 0.1).left_out
    model = KernelRidge(alpha=0.1, kernel="rbf", gamma=1)
    assert left_out == pytest.approx(cross_val_predict(model, x, y, cv=LeaveOneOut()))


def test_balanced_accuracy_agrees_with_scikit_learn():
    true, guessed = np.random.default_rng(0).choice(3, (2, 50), p=(0.8, 0.1, 0.1))
    expected = balanced_accuracy_score(true, guessed)
    assert attainable.score_of(guessed, true, balanced=True) == pytest.approx(expected)


def command(line):
    result = CliRunner().invoke(train_command, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_command_reports_findings_and_tries_fixes_only_when_asked():
    assert json.loads(command("blobs --json"))["findings"] == []
    plain = json.loads(command("xor --json"))["findings"][0]
    assert (plain["code"], plain["fault"], plain["fix"]) == ("not-separable", True, None)
    assert json.loads(command("xor --json --try-fixes"))["findings"][0]["fix"]["hidden"]
    assert "--try-fixes" in command("xor")


@pytest.mark.parametrize(
    "line",
    ["xor --weights [[[1],[2]]]", "badly-scaled --no-standardize", "blobs --output step"],
)
def test_the_options_that_the_command_prints_cure_the_run(line):
    options = command(f"{line} --try-fixes").split("Add: ")[1].splitlines()[0]
    report = json.loads(command(f"{line} {options} --json"))
    assert (report["accuracy"], report["findings"]) == (1, [])
