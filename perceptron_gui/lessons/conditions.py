"""Comparisons of figures, such as "loss < 0.5 * pin_loss". They are parsed, never evaluated."""

import math
import operator
import re
from collections.abc import Callable
from typing import NamedTuple, Self

from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _
from perceptron_gui.lessons.figures import LessonState, as_shown, value_of

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": lambda a, b: math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-15),
    "!=": lambda a, b: a < b or a > b,  # like the others, false for a figure that does not exist
    "~=": lambda a, b: math.isclose(a, b, rel_tol=0.01),
    "<": operator.lt,
    ">": operator.gt,
}
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?"
_NAME = r"[a-z][a-z0-9_]*(?:\.[0-9]+)?"  # as in steps_to_loss_0.01
_CONDITION = re.compile(
    rf"({_NAME}) *({'|'.join(_COMPARISONS)}) *(?:({_NUMBER})|(?:({_NUMBER}) *\* *)?({_NAME}))"
)


class Condition(NamedTuple):
    """`figure`, compared with `factor` times `other`, or with `factor` alone."""

    figure: str
    comparison: str
    factor: float
    other: str | None

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _CONDITION.fullmatch(text.strip())
        if not found:
            message = _("“{text}” is not a condition. Write one such as “loss < 0.1”.")
            raise UserError(message.format(text=text))
        figure, comparison, number, factor, other = found.groups()
        return cls(figure, comparison, float(number or factor or 1), other)

    @property
    def names(self) -> list[str]:
        return [self.figure, self.other] if self.other else [self.figure]

    def holds(self, state: LessonState) -> bool:
        right = self.factor * (value_of(self.other, state) if self.other else 1)
        return _COMPARISONS[self.comparison](value_of(self.figure, state), right)

    def is_reached_by(self, value: float) -> bool:
        """As a goal: by the value as it is shown, or by its further digits."""
        compare = _COMPARISONS[self.comparison]
        return compare(as_shown(self.figure, value), self.factor) or compare(value, self.factor)
