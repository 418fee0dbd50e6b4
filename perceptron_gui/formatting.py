"""Numbers and names as users read them."""

import math
import re

from perceptron_gui.i18n import _


def figure(value: float, digits: int = 4, padded: bool = False) -> str:
    """A number to `digits` significant digits, with a real minus sign; a dash for NaN.

    `padded` keeps trailing zeros, so that a running number keeps its width.
    """
    if math.isnan(value):
        return "–"
    value = value + 0.0  # turns −0 into 0
    text = f"{value:#.{digits}g}" if padded else f"{value:.{digits}g}"
    return tidy_number(text.rstrip(".")).replace("inf", "∞")


def rounded(value: float, digits: int) -> float:
    """To so many significant digits."""
    return float(f"{value:.{digits}g}")


def tidy_number(text: str) -> str:
    """Python's "-2.2e-07" as "−2.2e−7"."""
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text).replace("-", "−")


def two_decimals(value: float) -> str:
    """For outputs that stand in a column."""
    if abs(value) < 100:
        return tidy_number(f"{round(value, 2) + 0.0:.2f}")
    return figure(value, 2)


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
    if share == 1:
        return "100 %"
    return f"{min(round(100 * share, 1), 99.9):g} %"


def r_squared(value: float) -> str:
    """Three decimals, and never "1.000" while an error is left."""
    if math.isnan(value) or value <= -10 or value == 1:
        return figure(value, 3)
    return tidy_number(f"{min(round(value, 3), 0.999) + 0.0:.3f}")


def without_control_codes(text: str) -> str:
    """With a space for each line break, and for each code that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else " " for letter in text)
