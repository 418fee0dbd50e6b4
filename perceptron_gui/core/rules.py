"""The two ways of learning: down the gradient of a loss, or by correcting each mistake."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from perceptron_gui.core.losses import MISTAKE, Loss
from perceptron_gui.i18n import N_


@dataclass(frozen=True, eq=False)
class Rule:
    """A learning rule, with what sets it apart in training and on screen."""

    descends: bool  # it has a loss and a gradient
    curve: str  # the column of a run's epochs that shows its progress, as `Logged` names it
    curve_title: str
    score_title: str  # what `Score.loss` measures
    stage_titles: tuple[str, str, str, str]  # of one update
    signal: str  # the field of a `Trace` that views of the gradient show
    signal_symbol: str  # the same for the parameter {name}
    converged_message: str
    # From an epoch's mistakes, and the loss and the accuracy at its end.
    converged: Callable[[int, float, float], bool] | None = None
    loss: Loss | None = None  # in the place of the chosen one
    output: str = "sigmoid"  # for two classes, unless another is chosen
    several_outputs: str = "softmax"  # the same for three or more
    init: str = "small"  # what "auto" means without a hidden layer
    batch_size: int | None = None  # in the place of the chosen one
    requires: Mapping[str, Any] = field(default_factory=dict)  # settings, and their only values
    unused: Mapping[str, str] = field(default_factory=dict)  # settings that do not apply, and why


GRADIENT_DESCENT = Rule(
    descends=True,
    curve="LOSS",
    curve_title=N_("Loss"),
    score_title=N_("Loss"),
    stage_titles=(N_("1 Forward"), N_("2 Loss"), N_("3 Backward"), N_("4 Update")),
    signal="gradient",
    signal_symbol="∂L/∂{name}",
    converged_message=N_("Reached the target loss in epoch {epoch}."),
    unused={"zero_is_mistake": N_("Only the perceptron rule counts mistakes.")},
)

PERCEPTRON_RULE = Rule(
    descends=False,
    curve="MISTAKES",
    curve_title=N_("Mistakes per epoch"),
    score_title=N_("Share wrong"),
    stage_titles=(N_("1 Forward"), N_("2 Right or wrong"), N_("3 Correction"), N_("4 Update")),
    signal="change",
    signal_symbol="Δ{name}",
    converged_message=N_("Epoch {epoch} had no mistake, so the perceptron rule has finished."),
    # An epoch in which points were edited may have skipped one, hence the score.
    converged=lambda mistakes, wrong, accuracy: not mistakes and not wrong and accuracy == 1,
    loss=MISTAKE,
    output="step",
    several_outputs="step",
    init="zeros",
    batch_size=1,
    requires={"l1": 0.0, "l2": 0.0, "target_loss": None, "class_weight": None},
    unused={
        **dict.fromkeys(
            ("loss", "class_weight", "l1", "l2", "target_loss"),
            N_("The perceptron rule has no loss."),
        ),
        "batch_size": N_("The perceptron rule takes one point at a time."),
    },
)
