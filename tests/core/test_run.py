"""The timeline: rewind, edits in mid-run, divergence and bounded memory."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_gui.core import history
from perceptron_gui.core.cancelling import Cancelled, cancelled_when
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import step


def start(data="moons", **chosen):
    return Run.start(
        Settings.of(**{"epochs": None, **chosen}), generate(Recipe.of(name=data, points=40), 1)
    )


def outputs(run, points):
    return run.problem.network.outputs(run.state.parameters, run.problem.inputs_at(points))[0]


ACTIONS = ["train", "train", "train", "rate", "point", "weights", "seek"]


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(1, 40)), max_size=10))
def test_every_step_can_be_revisited_exactly(actions):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history, "CHECKPOINTS", 8)
        run = start(hidden=3, optimizer="adam", batch_size=6)
        seen = [run.state.parameters]
        for action, amount in actions:
            if action == "train":
                for _ in range(amount):
                    run = run.advance(1)
                    if run.state.step == len(seen):
                        seen.append(run.state.parameters)
                continue
            if action == "seek":
                run = run.seek(amount)
                continue
            if action == "rate":
                run = run.edited(run.settings.changed(lr=amount / 1000), run.dataset)
            elif action == "point":
                run = run.edited(run.settings, run.dataset.added([amount / 9, 1], 0))
            else:
                run = run.with_parameters(run.state.parameters + 0.1)
            seen[run.state.step :] = [run.state.parameters]
        assert run.head.step == len(seen) - 1
        assert len(run.checkpoints.states) <= 8
        for at in np.random.default_rng(0).permutation(len(seen)):
            run = run.seek(at)
            np.testing.assert_array_equal(run.state.parameters, seen[at])


def test_the_recorded_gradient_is_that_of_the_step():
    run = start(hidden=3).advance(9)
    earlier = run.seek(4)
    gradient = step(earlier.problem, earlier.state)[1].gradient
    norms = [np.linalg.norm(gradient[:9]), np.linalg.norm(gradient[9:])]
    np.testing.assert_allclose(run.gradients.rows[4], [4, 4, *norms])


@pytest.mark.parametrize("chosen", [{}, {"bias": False}, {"hidden": 4, "features": "x1,x2^2,1"}])
def test_new_points_do_not_move_the_boundary(chosen):
    run, probes = start(**chosen).advance(20), np.random.default_rng(0).normal(size=(9, 2))
    edited = run.edited(run.settings, run.dataset.added([[40, -7], [9, 9]], 1).without(0))
    np.testing.assert_allclose(outputs(edited, probes), outputs(run, probes), atol=1e-12)
    assert edited.problem.training.rows[-1] == len(edited.dataset) - 1


def test_xor_begun_with_two_nearly_level_points_is_still_learned():
    blank = generate(Recipe.of(name="empty"), 0).added([[-2, 2], [2, 2.013]], [0, 1])
    run = Run.start(Settings.of(hidden=4, epochs=None), blank).advance(100)
    run = run.edited(run.settings, run.dataset.added([[-2, -2], [2, -2]], [1, 0]))
    assert run.advance(1000).score.metric == 1


def test_an_edit_after_rewinding_keeps_points_that_were_drawn_later():
    run = start().advance(10)
    run = run.edited(run.settings, run.dataset.added([5, 5], 1)).advance(10).seek(3)
    assert len(run.problem.dataset) == 40
    run = run.edited(run.settings.changed(lr=1), run.dataset)
    assert (len(run.problem.dataset), run.head.step, len(run.epochs)) == (41, 3, 4)


@pytest.mark.parametrize(
    "chosen", [{}, {"batch_size": 3}, {"hidden": "4,4", "activation": "identity"}]
)
def test_divergence_ends_on_a_finite_step(chosen):
    run = start(output="identity", lr=10, **chosen).advance(10_000)
    assert run.stop_reason == "diverged"
    assert run.head.step > 0
    assert np.isfinite(run.score.loss)
    assert np.isfinite(run.epochs[Logged.LOSS]).all()
    assert run.advance(5).head is run.head


def test_thinned_curves_still_show_an_oscillation():
    # Just at the edge of stability, the weight flips from side to side for ever.
    run = start("xor", output="identity", lr=2, weights=[[[1], [0]]]).advance(2_000, rows=100)
    assert len(run.epochs) <= 100
    assert set(np.diff(run.epochs[Logged.EPOCH]) % 2) == {1}


def test_an_impossible_setting_is_refused_in_mid_run_too():
    run = start(optimizer="perceptron").advance(5)
    with pytest.raises(ValueError, match="no regularisation"):
        run.edited(run.settings.changed(l2=0.1), run.dataset)


def test_raising_the_epoch_limit_lets_a_finished_run_go_on():
    run = start(epochs=5).advance(99)
    assert (run.head.epoch, run.stop_reason) == (5, "finished")
    assert run.edited(run.settings.changed(epochs=8), run.dataset).advance(99).head.epoch == 8


def test_rewinding_exactly_onto_an_edit_gives_the_edited_weights():
    before = start().advance(10)
    edited = before.state.parameters + 1
    run = before.with_parameters(edited).advance(10)
    for origin in (run, run.seek(3), run.seek(11)):
        assert np.array_equal(origin.seek(10).state.parameters, edited)
    assert np.array_equal(run.seek(9).state.parameters, before.seek(9).state.parameters)


@pytest.mark.parametrize("standardize", [True, False])
def test_without_a_bias_the_line_turns_around_the_point_that_the_help_names(standardize):
    run = start(bias=False, standardize=standardize, validation=0).advance(20)
    pivot = run.dataset.points.mean(axis=0) if standardize else np.zeros(2)
    assert outputs(run, pivot[None]).item() == pytest.approx(0, abs=1e-12)
    assert ("mean" if standardize else "origin") in Settings.help("bias")


KINDS = [
    ("moons", {"hidden": 3}),
    ("moons", {"hidden": 3, "batch_size": 7, "validation": 0}),
    ("three-classes", {"class_weight": "balanced"}),
    ("sine", {"hidden": 3}),
    ("moons", {"target_loss": 1e-9}),
]


@pytest.mark.parametrize(("data", "chosen"), KINDS)
def test_each_epoch_s_row_is_the_score_of_its_weights_however_the_run_was_sliced(
    data, chosen, monkeypatch
):
    monkeypatch.setattr("perceptron_gui.core.recording.CHUNK_VALUES", 400)
    whole, sliced = start(data, **chosen).advance(60), start(data, **chosen)
    for _ in range(20):
        sliced = sliced.advance(3)
    np.testing.assert_array_equal(sliced.epochs.rows, whole.epochs.rows)
    np.testing.assert_array_equal(sliced.gradients.rows, whole.gradients.rows)
    assert whole.epochs[Logged.EPOCH].tolist() == list(range(whole.head.epoch + 1))
    for row in whole.epochs.rows:
        then = whole.seek(int(row[Logged.STEP]))
        for name, value in then.score._asdict().items():
            np.testing.assert_array_equal(row[Logged[name.upper()]], value)


@pytest.mark.parametrize(("data", "chosen"), KINDS)
def test_a_huge_batch_gives_the_same_update_in_chunks(data, chosen, monkeypatch):
    run = start(data, l2=0.1, **chosen).advance(3)
    problem = run.problem
    after, trace = step(problem, run.state)
    monkeypatch.setattr("perceptron_gui.core.training.TRACE_VALUES", 4 * problem.network.neurons)
    monkeypatch.setattr(problem.network, "chunk", 5)
    chunked_after, chunked = step(problem, run.state)
    np.testing.assert_allclose(chunked_after.parameters, after.parameters, rtol=0, atol=1e-14)
    np.testing.assert_allclose(chunked.outputs, trace.outputs, rtol=0, atol=1e-14)
    np.testing.assert_allclose(chunked.deltas[0], trace.deltas[0][:4], rtol=0, atol=1e-14)


def test_a_long_pass_can_be_cancelled_between_its_chunks(monkeypatch):
    run = start(hidden=3)
    answers = [False, False, True]
    monkeypatch.setattr(run.problem.network, "chunk", 5)
    with pytest.raises(Cancelled), cancelled_when(lambda: answers.pop(0)):
        outputs(run, run.dataset.points)
    assert len(outputs(run, run.dataset.points)) == 40
