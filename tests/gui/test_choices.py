"""Every entry of core's tables can be chosen in the window, and trains there."""

import pytest

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.losses import LOSSES
from perceptron_gui.core.optimizers import OPTIMIZERS

TABLES = {
    "output": {name: entry for name, entry in ACTIVATIONS.items() if not entry.joint},
    "loss": LOSSES,
    "optimizer": OPTIMIZERS,
}


@pytest.mark.parametrize(("setting", "name"), [(s, name) for s in TABLES for name in TABLES[s]])
def test_it_is_offered_under_its_label(user, setting, name):
    user.set(setting, name)
    user.train(2)
    shown = (
        user.layers().output.text() if setting == "output" else user.fields[setting].currentText()
    )
    assert shown.removesuffix(" ▾") == TABLES[setting][name].label
    assert (user.run.settings.in_force(2)[setting], user.run.state.step) == (name, 2)
