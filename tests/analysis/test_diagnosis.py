import re
from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.finding import Finding
from perceptron_gui.analysis.diagnosis.search import find_fix
from perceptron_gui.analysis.diagnosis.steadying import SteadyFindings
from perceptron_gui.api import Result
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from tests.benchmarks.diagnosis_checks import BLAMED

POOR_START = {"weights": [[[-7], [2]]], "biases": [[3]]}


def start(name, **settings):
    return Run.start(
        Settings.of(**{"epochs": None, **settings}), generate(Recipe.of(name=name), 42)
    )


def faults(run):
    return [finding.code for finding in diagnose(run) if finding.fault]


def codes(run):
    return [finding.code for finding in diagnose(run)]


@pytest.mark.parametrize(
    ("name", "settings", "first"),
    [
        ("blobs", {}, None),
        ("blobs", {"lr": 10}, None),
        ("blobs", {"standardize": False}, None),
        ("blobs", {"loss": "squared-error"}, None),
        ("blobs", {"output": "relu", "biases": [[0.01]]}, None),
        ("blobs", {"output": "identity", "lr": 1}, None),
        ("blobs", {"optimizer": "perceptron"}, None),
        ("blobs", {"weights": [[[-3], [-3]]]}, None),
        ("overlapping", {"batch_size": 1, "epochs": 40}, None),
        ("xor", {"hidden": 4, "lr": 0.5}, None),
        ("spirals", {"hidden": (8, 8), "optimizer": "adam", "lr": 0.03}, None),
        ("blobs", {"output": "step"}, "step-no-gradient"),
        ("blobs", {"lr": 0.0001}, "rate-too-small"),
        ("blobs", {"decay": 0.1, "decay_every": 1, "lr": 0.01}, "rate-too-small"),
        ("blobs", {"output": "identity", "lr": 10}, "diverged"),
        ("blobs", {"output": "identity", "lr": 1.08}, "diverged"),
        ("overlapping", {"lr": 30}, "oscillating"),
        ("blobs", {"output": "relu", "biases": [[0]]}, "dead-units"),
        ("blobs", {"loss": "squared-error", "weights": [[[-3], [-3]]]}, "saturated"),
        ("badly-scaled", {"standardize": False}, "unscaled-features"),
        ("xor", {}, "not-separable"),
        ("xor", {"optimizer": "perceptron"}, "not-separable"),
        ("moons", {"hidden": (4, 4), "activation": "identity"}, "not-separable"),
        ("or", {"bias": False, "standardize": False}, "not-separable"),
        ("circles", {"hidden": (8,) * 6, "activation": "sigmoid"}, "vanishing-gradient"),
        ("xor", {"hidden": 4, "init": "zeros"}, "symmetric-start"),
        ("imbalanced", {}, "imbalanced"),
        ("circles", {"hidden": 1, "lr": 1, "epochs": 2000}, "underfitting"),
        ("circles", {"hidden": 4, "l2": 1}, "underfitting"),
    ],
)
def test_the_classic_runs_get_the_finding_a_teacher_would_give(name, settings, first):
    run = start(name, **{"validation": 0, "epochs": 200, **settings}).complete()
    expected = [first] if first else []
    assert [finding.code for finding in Result(run).findings if finding.fault][:1] == expected
    # Without trials, the fault is seen as well, but no setting is blamed.
    untried = [finding for finding in diagnose(run) if finding.fault]
    assert bool(untried) == bool(first)
    assert not {finding.title for finding in untried} & BLAMED.keys()


def test_a_run_that_is_behind_is_not_solved_yet_and_at_fault_once_it_has_ended():
    playing = start("circles", hidden=4).advance(30)
    assert [(f.code, f.fault) for f in diagnose(playing)] == [("not-solved-yet", False)]
    assert faults(start("circles", hidden=4, epochs=30).complete()) == ["underfitting"]
    assert faults(start("spirals", hidden=4).advance(2000)) == ["underfitting"]


def test_twelve_drawn_points_are_all_there_to_be_learned():
    ring = generate(Recipe.of(name="circles", points=12), 1)
    data = Dataset.from_arrays(ring.points, ring.labels)
    finding = Result(Run.start(Settings.of(hidden=2, lr=0.03), data).complete()).findings[0]
    assert finding.fault and finding.message.endswith("With so few points, 100 % is possible.")


def test_a_slow_run_that_gets_every_point_right_only_gets_a_note():
    findings = diagnose(start("blobs", lr=0.001, epochs=200).complete())
    assert [(f.code, f.fault) for f in findings] == [("rate-too-small", False)]


def test_a_poor_start_that_recovers_never_shows_a_fault():
    run = start("blobs", **POOR_START).advance(3000)
    assert run.seek(0).score.metric < 0.5 < 0.99 < run.score.metric
    assert not any(faults(run.seek(at)) for at in (*range(300), *range(300, 3000, 100)))


def test_xor_and_a_step_are_called_out_before_any_training():
    assert codes(start("xor")) == ["not-separable"]
    assert codes(start("blobs", output="step")) == ["step-no-gradient"]


def test_overlap_is_information_unless_the_perceptron_rule_cycles_on_it():
    (finding,) = diagnose(start("overlapping").advance(200))
    assert (finding.code, finding.fault) == ("not-separable", False)
    assert faults(start("overlapping", optimizer="perceptron")) == ["not-separable"]


def test_chance_is_said_beside_the_fault():
    run = start("blobs", output="relu", biases=[[-1]]).advance(50)
    assert codes(run) == ["dead-units", "no-better-than-chance"]


def test_the_evidence_is_the_runs_own():
    run = start("overlapping", lr=30).advance(200)
    losses = run.epochs[Logged.LOSS][-21:]
    numbers = [float(n) for n in re.findall(r"\d+(?:\.\d+)?", diagnose(run)[0].evidence)]
    expected = [30, (np.diff(losses) > 0).sum(), 20, losses.min(), losses.max()]
    assert numbers == pytest.approx(expected, rel=5e-3)


def test_it_judges_the_position_and_not_the_future():
    run = start("blobs", output="identity").advance(50)
    run = run.edited(run.settings.changed(lr=10), run.dataset).advance(500)
    assert faults(run)[0] == "diverged"
    assert codes(run.seek(40)) == []


def test_a_fault_goes_once_its_cause_is_edited_away():
    run = start("overlapping", lr=30).advance(200)
    assert faults(run.edited(run.settings.changed(epochs=900), run.dataset)) == ["oscillating"]
    calm = run.edited(run.settings.changed(lr=1), run.dataset)
    assert not any(faults(calm.advance(steps)) for steps in (0, 5, 25, 100))


def test_jumps_that_edits_cause_are_no_fault():
    run = start("blobs", lr=1).advance(300)
    for turn in range(30):
        run = run.with_parameters(run.state.parameters * (-9 if turn % 2 else -1 / 9)).advance(1)
        assert not faults(run)
    flipped = run.edited(run.settings, run.dataset.relabelled(slice(0, 3), 0))
    assert not any(faults(flipped.advance(steps)) for steps in (0, 1, 30, 200))


def test_a_thinned_curve_still_shows_oscillation():
    run = start("overlapping", lr=30).advance(1500, rows=200)
    assert run.epochs.stride > 1
    assert faults(run) == ["oscillating"]


def test_a_brief_rise_gets_a_calm_note():
    run = start("spirals", hidden=(8, 8), optimizer="adam", lr=0.2).advance(150)
    notes = [
        f for at in range(0, 150, 10) for f in diagnose(run.seek(at)) if f.code == "brief-rise"
    ]
    assert notes
    assert not any(note.fault for note in notes)


def test_a_constant_column_is_information():
    data = generate(Recipe.of(name="blobs"), 42)
    data = replace(data, points=data.points * [1, 0] + [0, 7], columns=("mass", "year"))
    finding = diagnose(Run.start(Settings.of(), data).complete())[-1]
    assert (finding.code, finding.fault) == ("constant-column", False)
    assert "year is 7" in finding.message


def test_blank_pixels_are_no_constant_columns():
    digits = generate(Recipe.of(name="digits", points=100), 42)
    assert not np.ptp(digits.points, axis=0).all()
    assert "constant-column" not in codes(Run.start(Settings.of(), digits))


def test_there_is_nothing_to_say_without_points():
    assert diagnose(start("empty")) == []


@pytest.mark.parametrize("lr", [1e-300, 1e150, 1e308])
def test_extreme_rates_raise_nothing(lr):
    run = start("moons", hidden=(3, 3), activation="leaky-relu", lr=lr).advance(60)
    finding = diagnose(run, find_fix(run))[0]
    assert finding.code == ("diverged" if lr > 1 else "rate-too-small")


def test_steady_findings_ignore_a_blip_and_outlast_a_gap():
    jumpy, steady, shown = Finding("oscillating", "", "", ""), SteadyFindings(), []
    for present in (1, 0, 1, 1, 0, 1, 0, 0, 0, 0):
        steady.update([jumpy] * present)
        shown.append(len(steady.shown))
    assert shown == [0, 0, 0, 1, 1, 1, 1, 1, 0, 0]
