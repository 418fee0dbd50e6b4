"""Numbers as users read them."""

import math
import re

from perceptron_gui.i18n import _


def figure(value: float, digits: int = 4, padded: bool = False) -> str:
    """A number to `digits` significant digits, with a real minus sign; a dash for NaN.

    `padded` keeps trailing zeros, so that a running number keeps its width.
    """
    if math.isnan(value):
        return "–"
    text = f"{value + 0.0:#.{digits}g}" if padded else f"{value + 0.0:.{digits}g}"
    return tidy_number(text.rstrip(".")).replace("inf", "∞")


def tidy_number(text: str) -> str:
    """Python's "-2.2e-07" as "−2.2e−7"."""
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text).replace("-", "−")


def two_decimals(value: float) -> str:
    """For outputs that stand in a column."""
    return tidy_number(f"{round(value, 2) + 0.0:.2f}") if abs(value) < 100 else figure(value, 2)


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def class_label(label: object) -> str:
    """A name stands alone; any other label reads "Class 0"."""
    if isinstance(label, str):
        return label
    return _("Class {name}").format(name=str(label).replace("-", "−"))


def percent(share: float) -> str:
    """Never "100 %" while a point is still wrong."""
    if math.isnan(share):
        return "–"
    return f"{100 if share == 1 else min(round(100 * share, 1), 99.9):g} %"


def r_squared(value: float) -> str:
    """Three decimals, and never "1.000" while an error is left."""
    if not value > -10:
        return figure(value, 3)
    return figure(1) if value == 1 else f"{min(round(value, 3), 0.999) + 0.0:.3f}".replace("-", "−")
