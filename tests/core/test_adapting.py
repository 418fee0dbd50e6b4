import pytest

from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.settings import Settings

GIVEN = {"weights": [[[1], [2]]], "biases": [[3]]}


@pytest.mark.parametrize(
    ("old", "changes", "classes", "new"),
    [
        (GIVEN, {"lr": 1}, 2, GIVEN),
        (GIVEN, {"hidden": 2}, 2, {}),
        (GIVEN, {"bias": False}, 2, {"weights": GIVEN["weights"]}),
        ({**GIVEN, "output": "tanh"}, {}, 3, {}),
        ({"loss": "cross-entropy"}, {"output": "relu"}, 2, {}),
        ({"loss": "squared-error"}, {"output": "relu"}, 2, {"loss": "squared-error"}),
        ({"output": "tanh", "l2": 0.1}, {"optimizer": "perceptron"}, 2, {}),
        ({"hidden": "2,2", "activation": "relu,tanh"}, {"hidden": 2}, 2, {"activation": "relu"}),
    ],
)
def test_other_settings_follow_a_change(old, changes, classes, new):
    found = with_changes(Settings.of(**old), changes, 2, classes)
    assert (found, found.conflict(classes)) == (Settings.of(**new, **changes), None)


def test_what_is_asked_for_stands():
    found = with_changes(Settings.of(), {"optimizer": "perceptron", "l2": 0.1}, 2, 2)
    assert "no regularisation" in found.conflict(2)
