"""The diagram has dropout while it steps through an update, and never otherwise."""

import numpy as np
import pytest

from tests.gui.panels.on_diagram import OnDiagram
from tests.gui.panels.scenes import load


def test_only_the_phases_of_an_update_drop_neurons(user):
    load(user, "moons", 3, hidden=(4, 3), dropout=0.5)
    problem, parameters = user.run.problem, user.run.state.parameters
    point = OnDiagram(user, "forward").diagram.scene.point
    assert [(a != 0).tolist() for a in point.a[1:3]] == [mask.tolist() for mask in point.masks]
    assert not np.concatenate(point.masks).all()
    point = OnDiagram(user, None).diagram.scene.point
    predicted = problem.network.outputs(parameters, problem.training.inputs[:1])[1]
    assert point.masks == () and point.a[-1] == pytest.approx(predicted[0])
