"""What a diagnosis says about a run."""

from dataclasses import dataclass
from typing import Literal

from perceptron_gui.i18n import _

Code = Literal[
    "step-no-gradient",
    "unreachable-targets",
    "unscaled-features",
    "diverged",
    "symmetric-start",
    "not-separable",
    "oscillating",
    "noisy",
    "dead-units",
    "saturated",
    "vanishing-gradient",
    "rate-too-small",
    "imbalanced",
    "overfitting",
    "underfitting",
    "no-better-than-chance",
    "constant-column",
    "short-of-least-squares",
    "not-solved-yet",
    "plateau",
    "brief-rise",
    "one-answer",
    "outlier",
    "outside-training-range",
    "target-from-inputs",
]


@dataclass(frozen=True)
class Finding:
    code: Code
    title: str  # a few words that stay the same while the run goes on
    evidence: str  # this run's numbers
    explanation: str  # why it happens
    fault: bool = True  # False: information, with nothing to put right
    picture: str | None = None  # a key of VIEW_SETUPS or PLOTS, if that panel shows the evidence

    @property
    def message(self) -> str:
        return _("{title}. {evidence}").format(title=self.title, evidence=self.evidence)
