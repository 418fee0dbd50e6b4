"""Dropout trains as inverted dropout should, and never reaches a score."""

import numpy as np
import pytest

from perceptron_gui.analysis.compare.stacks import stack_problem, train_stack
from perceptron_gui.analysis.explain.explanation import Explanation
from perceptron_gui.core.generators import generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import step
from perceptron_gui.errors import UserError
from perceptron_gui.gui.state.frame import Frame


def start(**settings):
    chosen = {"hidden": (6, 5), "activation": "tanh,sigmoid", "dropout": 0.4, **settings}
    return Run.start(Settings.of(**chosen), generate(Recipe.of(name="moons", points=60), 1))


def plain_loss(run, parameters, sample, masks=None):
    (w1, w2, w3), (b1, b2, b3) = run.problem.network.unpack(parameters)
    m1, m2 = [mask / (1 - run.settings.dropout) for mask in masks] if masks else (1, 1)
    first = np.tanh(sample.inputs @ w1 + b1) * m1
    second = m2 / (1 + np.exp(-(first @ w2 + b2)))
    a, y = 1 / (1 + np.exp(-(second @ w3 + b3))), sample.targets
    return -np.mean(y * np.log(a) + (1 - y) * np.log(1 - a))


@pytest.mark.parametrize("batch_size", [None, 7])
def test_the_gradient_is_that_of_the_loss_with_the_masks_held(batch_size):
    run = start(batch_size=batch_size).advance(5)
    trace = step(run.problem, run.state)[1]
    at = run.state.parameters
    rises = [
        plain_loss(run, at + h, trace.batch, trace.masks)
        - plain_loss(run, at - h, trace.batch, trace.masks)
        for h in 1e-6 * np.eye(len(at))
    ]
    np.testing.assert_allclose(trace.gradient, np.array(rises) / 2e-6, rtol=0, atol=1e-9)


def test_each_point_and_step_has_its_own_mask_which_drops_the_share_asked_for():
    run = start(hidden=(300, 200), dropout=0.25)
    now, later, other_seed = (
        step(each.problem, each.state)[1].masks
        for each in (run, run.advance(1), start(hidden=(300, 200), dropout=0.25, seed=1))
    )
    assert [mask.shape for mask in now] == [(42, 300), (42, 200)]
    assert [mask.mean() for mask in now] == pytest.approx([0.75, 0.75], abs=0.02)
    for one, other in [(now[0], later[0]), (now[0], other_seed[0]), (now[0][1:], now[0][:-1])]:
        assert (one == other).mean() == pytest.approx(0.75**2 + 0.25**2, abs=0.02)


def test_no_score_has_dropout():
    run = start(lr=1).advance(20)
    for row in run.epochs.rows:
        then = run.seek(int(row[Logged.STEP]))
        true = pytest.approx(plain_loss(then, then.state.parameters, then.problem.training))
        assert [row[Logged.LOSS], then.score.loss, Frame.of(then).score.loss] == [true] * 3
    update = Explanation.of(run.problem, run.state)
    row = run.problem.training.rows[3]
    alone = run.problem.training.take(slice(3, 4))
    assert update.scored(row).loss == pytest.approx(plain_loss(run, run.state.parameters, alone))
    assert update.scored(row).masks == ()
    with pytest.raises(AssertionError, match="no score"):
        update.trace.outputs  # noqa: B018


def test_rewinding_is_exact_also_over_a_change_of_dropout():
    early = start(batch_size=10).advance(13)
    middle = early.edited(early.settings.changed(dropout=0.1), early.dataset).advance(9)
    late = middle.advance(30)
    assert middle.state.step == 22
    for then in (early, middle):
        assert np.array_equal(late.seek(then.state.step).state.parameters, then.state.parameters)


def test_a_member_of_a_stack_is_the_same_run_trained_alone():
    problem = stack_problem(start(epochs=6, batch_size=16))
    members = [problem.settings.changed(start=k, lr=0.1 + k / 3) for k in range(3)]
    stack = train_stack(problem, members, np.array([0, 6]))
    for k in range(3):
        alone = stack.open(k)
        np.testing.assert_allclose(stack.parameters[k], alone.state.parameters, atol=1e-12)
        assert stack.losses[-1, k] == pytest.approx(alone.score.loss)


def test_a_batch_in_chunks_has_the_same_masks(monkeypatch):
    run = start().advance(3)
    whole = Explanation.of(run.problem, run.state)
    monkeypatch.setattr("perceptron_gui.core.training.TRACE_VALUES", 4 * 12)
    monkeypatch.setattr(run.problem.network, "chunk", 5)
    chunked = Explanation.of(run.problem, run.state)
    assert len(chunked.trace.masks[0]) == 4
    np.testing.assert_allclose(chunked.trace.gradient, whole.trace.gradient, rtol=0, atol=1e-14)
    for place, row in enumerate(whole.trace.batch.rows):
        point = chunked.point(row)
        assert np.array_equal(point.masks[1], whole.trace.masks[1][place])
        assert point.loss == pytest.approx(whole.losses[place])


def test_without_a_hidden_layer_it_is_unused():
    runs = [start(hidden=(), activation="tanh", dropout=p).advance(5) for p in (0, 0.5)]
    assert "dropout" in runs[1].settings.unused
    assert np.array_equal(runs[0].state.parameters, runs[1].state.parameters)
    assert step(runs[1].problem, runs[1].state)[1].masks == []


@pytest.mark.parametrize(("chance", "cause"), [(1, "less than 1"), (-0.1, "at least 0")])
def test_a_chance_out_of_range_is_refused(chance, cause):
    with pytest.raises(UserError, match=cause):
        start(dropout=chance)
