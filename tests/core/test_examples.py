"""The digits that the books print."""

from itertools import pairwise

import numpy as np
from numpy.testing import assert_allclose

from perceptron_gui.core.examples import EXAMPLES, blank


def forward(run):
    return run.problem.network.forward(run.state.parameters, run.problem.training.inputs)


def test_li_hang():
    run = EXAMPLES["li-hang"].run().advance(100)
    path = [tuple(run.seek(k).state.parameters) for k in range(run.head.step + 1)]
    assert [new for old, new in pairwise(path) if new != old] == [
        *[(3, 3, 1), (2, 2, 0), (1, 1, -1), (0, 0, -2)],
        *[(3, 3, -1), (2, 2, -2), (1, 1, -3)],
    ]
    assert run.stop_reason == "converged"


def test_mazur():
    run = EXAMPLES["mazur"].run()
    assert round(run.score.loss, 9) == 0.298371109
    weights = run.problem.network.unpack(run.advance(1).state.parameters)[0]
    assert np.round(weights, 9).tolist() == [
        [[0.149780716, 0.249751144], [0.199561432, 0.299502287]],
        [[0.358916480, 0.511301270], [0.408666186, 0.561370121]],
    ]


def test_nielsen():
    runs = [EXAMPLES["nielsen"].run(start) for start in (0, 1)]
    outputs = [[forward(each).a[-1].item() for each in (run, run.complete())] for run in runs]
    assert np.round(outputs, 4).tolist() == [[0.8176, 0.0940], [0.9820, 0.2028]]


def test_goodfellow():
    hidden, output = forward(EXAMPLES["goodfellow"].run()).a[1:]
    assert output.ravel().tolist() == [0, 1, 1, 0]
    assert hidden[1:3].tolist() == [[1, 0], [1, 0]]


def test_the_blank_example_takes_one_point_as_it_is_typed():
    run = blank()
    assert run.advance(1).head.step == 0
    assert "no points" in run.dataset.obstacle()
    run = run.edited(run.settings, run.dataset.added([1, 2], 1)).with_parameters(np.zeros(3))
    assert_allclose(run.advance(1).state.parameters, [0.05, 0.1, 0.05])  # 0.1 × (1 − ½) × x
    assert blank(3, 2).problem.network.sizes == (3, 2)
