import json
import shlex

import pytest
from click.testing import CliRunner

import perceptron_gui
from perceptron_gui.analysis.diagnosis import trials
from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.trials import find_fix, quick_to_try
from perceptron_gui.api import Result
from perceptron_gui.cli.train import train as train_command
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run, unwatched
from perceptron_gui.core.settings import Settings
from tests.benchmarks.diagnosis import cases, improves
from tests.benchmarks.diagnosis_cases import PLANTS


def start(name, points=None, **settings):
    data = generate(Recipe.of(name=name, points=points), 42)
    return Run.start(Settings.of(epochs=None, **settings), data)


def search(run, progress=unwatched):
    return find_fix(run, diagnose(run)[0], progress)


@pytest.mark.parametrize("code", sorted(PLANTS.keys() - {"imbalanced"}))
def test_a_fix_does_better_when_trained_afresh(code):
    _seed, case, run = next(cases(PLANTS[code], range(20)))
    result = Result(run)
    assert improves(case, result, code, result.findings[0].fix)


def test_the_message_quotes_what_the_fixed_run_then_gives():
    settings = {"output": "identity", "lr": 10}
    finding = perceptron_gui.train("blobs", **settings).findings[0]
    assert finding.fix == {"lr": 1}
    loss = perceptron_gui.train("blobs", **settings | finding.fix).losses[-1]
    assert finding.fix_message == (
        f"Learning rate 10 → 1: the loss is {loss:.3g} after 200 epochs, instead of overflowing."
    )


@pytest.mark.parametrize("settings", [{}, {"optimizer": "perceptron"}, {"weights": [[[-7], [2]]]}])
def test_xor_is_offered_a_hidden_layer_that_solves_it(settings):
    fix = perceptron_gui.train("xor", **settings).findings[0].fix
    assert fix["hidden"]
    assert perceptron_gui.train("xor", **settings | fix).accuracy == 1


def test_a_missing_bias_is_offered_before_a_hidden_layer():
    assert search(start("and", bias=False, standardize=False)).fix.changes == {"bias": True}


def test_it_says_so_when_nothing_helps():
    finding = perceptron_gui.train("imbalanced").findings[0]
    assert (finding.code, finding.fix) == ("imbalanced", None)
    assert finding.fix_message.startswith("Nothing that was tried did better")


def test_a_remedy_that_does_no_better_is_not_offered(monkeypatch):
    monkeypatch.setattr(trials, "remedies", lambda exam, code: [{"lr": 100}, {"lr": 29}])
    assert search(start("overlapping", lr=30).advance(100)) == (None, 2)


def test_trials_wait_until_a_fix_is_asked_for_and_run_once(monkeypatch):
    calls = []
    monkeypatch.setattr("perceptron_gui.api.find_fix", lambda *a: calls.append(a) or find_fix(*a))
    finding = perceptron_gui.train("blobs", lr=1e-4).findings[0]
    assert (finding.code, calls) == ("rate-too-small", [])
    assert finding.fix == finding.fix == {"lr": 0.1}
    assert len(calls) == 1


def test_damage_done_by_hand_needs_only_a_restart():
    run = start("blobs", output="relu").advance(10)
    killed = run.with_parameters(run.state.parameters * 0 - [0, 0, 1]).advance(5)
    assert search(killed).fix.changes == {}


def test_progress_rises_and_can_cancel():
    run, shares = start("xor"), []
    search(run, shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        search(run, lambda share: 1 / 0)


def test_large_runs_are_not_tried_unasked():
    small, large = start("moons"), start("moons", points=50_000)
    assert quick_to_try(small, diagnose(small)[0])
    assert not quick_to_try(large, diagnose(large)[0])


def command(line):
    result = CliRunner().invoke(train_command, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_command_reports_findings_and_tries_fixes_only_when_asked():
    assert json.loads(command("blobs --json"))["findings"] == []
    plain = json.loads(command("xor --json"))["findings"][0]
    assert (plain["code"], plain["fault"], plain["fix"]) == ("not-separable", True, None)
    assert json.loads(command("xor --json --try-fixes"))["findings"][0]["fix"]["hidden"] == [4]
    assert "--try-fixes" in command("xor")


@pytest.mark.parametrize(
    "line",
    ["xor --weights [[[1],[2]]]", "badly-scaled --no-standardize", "blobs --output step"],
)
def test_the_options_that_the_command_prints_cure_the_run(line):
    options = command(f"{line} --try-fixes").split("Add: ")[1].splitlines()[0]
    report = json.loads(command(f"{line} {options} --json"))
    assert (report["accuracy"], report["findings"]) == (1, [])
