import pytest

from perceptron_gui.gui.panels.loss import LossPanel


@pytest.mark.parametrize(
    ("name", "pinned", "now", "heading"),
    [
        ("optimizer", "perceptron", "sgd", "Loss"),  # the pin is not drawn
        ("output", "tanh", "sigmoid", "Different scales"),
        ("output", "identity", "sigmoid", "Loss"),
        ("loss", "cross-entropy", "squared-error", "Different scales"),
    ],
)
def test_different_scales_are_named_only_for_curves_that_have_them(
    user, name, pinned, now, heading
):
    if name == "output":
        user.set("loss", "squared-error")
    user.set(name, pinned)
    user.train(5)
    user.controller.pin()
    user.set(name, now)
    if name == "optimizer":
        user.set("output", "sigmoid")
    user.train(5)
    assert user.window.findChild(LossPanel).heading.text() == heading
