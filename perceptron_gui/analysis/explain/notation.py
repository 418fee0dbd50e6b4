"""Numbers and sums, written so that a calculator gives the same digits."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from perceptron_gui.i18n import _

DECIMALS = 7
MAX_TERMS = 8  # of a longer sum, the rest is given as one number
_PLACE = re.compile(r"\{([^{}]+)\}")


def loss_slope(symbol: str) -> str:
    """The derivative of one point's loss; L is the batch's."""
    return _("∂loss/∂{symbol}").format(symbol=symbol)


def fixed(value: float, smallest: float = 1e-3) -> str:
    """Seven decimals; an exponent where those would show too few digits, or too many."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0 or smallest <= abs(value) < 1e6:
        return f"{value + 0.0:.{DECIMALS}f}".replace("-", "−")
    return f"{value:.{DECIMALS - 1}e}".replace("-", "−")


def short(value: float) -> str:
    """`fixed` without the zeros at the end: 0.1 rather than 0.1000000."""
    digits, e, exponent = fixed(value).partition("e")
    return digits.rstrip("0").rstrip(".") + e + exponent


def operand(value: float) -> str:
    """`short`, in brackets if it is negative."""
    return f"({short(value)})" if value < 0 else short(value)


def product(*factors: float) -> str:
    return " × ".join(map(operand, factors))


def sum_of_products(terms: Sequence[Sequence[float]]) -> str:
    """Such as "1 × 2 + (−3) × 4". Terms past MAX_TERMS are added up, in square brackets."""
    shown = terms if len(terms) <= MAX_TERMS + 1 else terms[:MAX_TERMS]
    parts = [product(*term) for term in shown]
    if rest := terms[len(shown) :]:
        parts.append(f"[{short(sum(math.prod(term) for term in rest))}]")
    return " + ".join(parts)


def sum_of_symbols(terms: Sequence[str]) -> str:
    return " + ".join(terms if len(terms) <= 3 else [terms[0], "…", terms[-1]])


def linear(coefficients: Iterable[float], names: Iterable[str]) -> str:
    """Such as "2·x₁ − 0.5·x₂ + 1", where the constant's name is empty."""
    text = ""
    for value, name in zip(coefficients, names, strict=True):
        term = short(abs(value)) + (f"·{name}" if name else "")
        signs = (" + ", " − ") if text else ("", "−")
        text += signs[bool(value < 0)] + term
    return text


Places = Mapping[str, tuple[str, float]]  # the symbol and the value for each place of a template


def fill(template: str, places: Places) -> tuple[str, str]:
    """A formula from one of core's tables: in symbols, and with the numbers put in.

    Either is empty where it would only repeat the result.
    """

    def number(place: re.Match[str]) -> str:
        before, after = template[: place.start()], template[place.end() :]
        bare = before.endswith("(") and not after.startswith(("²", "³", "^"))
        return (short if bare else operand)(places[place[1]][1])

    if not _PLACE.search(template):
        return "", ""
    symbols = _PLACE.sub(lambda place: places[place[1]][0], template).replace(" × ", "·")
    return symbols, "" if _PLACE.fullmatch(template) else _PLACE.sub(number, template)


class Formula(NamedTuple):
    """name = symbols = numbers = value. Either of the two in the middle may be empty."""

    name: str
    symbols: str
    numbers: str
    value: float

    def __str__(self) -> str:
        return " = ".join(filter(None, (self.name, self.symbols, self.numbers, short(self.value))))


Line = Formula | str  # a str is a remark in words
