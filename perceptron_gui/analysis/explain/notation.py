"""Numbers and sums, written so that a calculator gives the same digits."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from perceptron_gui.core.precision import PRECISIONS
from perceptron_gui.formatting import tidy_number

DECIMALS = 7
NEARLY_ZERO = "≈ 0"
_PLACE = re.compile(r"\{([^{}]+)\}")
Places = Mapping[str, tuple[str, float]]  # the symbol and the value for each place of a template


def fixed(value: float, smallest: float = 1e-3, decimals: int = DECIMALS) -> str:
    """An exponent where so many decimals would show too few digits, or too many."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0 or smallest <= abs(value) < 1e6:
        return f"{value + 0.0:.{decimals}f}".replace("-", "−")
    return tidy_number(f"{value:.{decimals - 1}e}")


def short(value: float, decimals: int = DECIMALS) -> str:
    """`fixed` without the zeros at the end: 0.1 rather than 0.1000000."""
    digits, e, exponent = fixed(value, decimals=decimals).partition("e")
    return digits.rstrip("0").rstrip(".") + e + exponent


def rounded(value: float) -> str:
    """Three digits under 1, and at least four from there. Only an exact number is shorter."""
    digits = 3 if abs(value) < 1 else 4
    exact = f"{value + 0.0:.{digits}g}"
    if not math.isfinite(value):
        return fixed(value)
    if 1e4 <= abs(value) < 1e7:  # such as a price
        return f"{value:.0f}".replace("-", "−")
    if math.isclose(float(exact), value, rel_tol=1e-15):
        return tidy_number(exact)
    return _with_digits(value, digits)


def _with_digits(value: float, digits: int) -> str:
    """So many significant ones, with any zeros at the end."""
    return tidy_number(f"{value:#.{digits}g}".rstrip("."))


def _power_of_ten(value: float) -> int:
    """Of its first digit."""
    return math.floor(math.log10(abs(value)))


def _read(text: str) -> float:
    return float(text.replace("−", "-"))


def nearly(text: str) -> str:
    """Turns "b = ≈ 0" into "b ≈ 0"."""
    return text.replace(f"= {NEARLY_ZERO}", NEARLY_ZERO)


class Formula(NamedTuple):
    """name = symbols = numbers = value. Either of the two in the middle may be empty."""

    name: str
    symbols: str
    numbers: str
    value: float
    result: str = ""  # how the value is written, if that is not the usual way


Line = Formula | str  # a str is a remark in words


class Notation(NamedTuple):
    """How much of each number, and of each sum, is written."""

    all_digits: bool = False
    terms: int = 8  # of a longer sum, the rest is given as one number
    decimals: int = DECIMALS
    digits: int = PRECISIONS["float64"].digits  # no more significant ones are written
    round_off: frozenset[float] = frozenset()  # the sizes of the numbers that are written ≈ 0
    floor: float = 0  # and so are all that are smaller than this

    def is_round_off(self, value: float) -> bool:
        return abs(value) in self.round_off or 0 < abs(value) < self.floor

    def trusted(self, value: float) -> float:
        """Without the digits that round-off decides, with which a formula would not add up."""
        return float(f"{value:.{self.digits}g}")

    def brief(self, value: float) -> str:
        """For where there is no room for all digits."""
        return NEARLY_ZERO if self.is_round_off(value) else rounded(value)

    def number(self, value: float) -> str:
        if self.all_digits:
            return short(self.trusted(value), self.decimals)
        # A saturated a must not read 1.00, or 1 − a² could not be worked out from it.
        gap = 1 - abs(value)
        if 10.0 ** -min(DECIMALS, self.digits) < gap < 0.001:
            return short(value, 1 - _power_of_ten(gap))
        return self.brief(value)

    def result(self, formula: Formula) -> str:
        return formula.result or self.number(formula.value)

    def before_and_after(self, old: float, new: float) -> tuple[str, str]:
        """If the two would read alike, both get digits down to the first one of the change."""
        usual = (self.number(old), self.number(new))
        if old == new or not math.isfinite(new - old) or NEARLY_ZERO in usual:
            return usual
        if _read(usual[0]) != _read(usual[1]):
            return usual
        digits = 1 + _power_of_ten(max(abs(old), abs(new))) - _power_of_ten(new - old)
        if digits > self.digits:  # round-off decides them
            return usual
        return _with_digits(old, digits), _with_digits(new, digits)

    def operand(self, value: float) -> str:
        """The number, in brackets if it could not follow a + or × without them."""
        if value < 0 or self.is_round_off(value):
            return f"({self.number(value)})"
        return self.number(value)

    def product(self, *factors: float) -> str:
        return " × ".join(map(self.operand, factors))

    def sum_of_products(self, terms: Sequence[Sequence[float]]) -> str:
        """Such as "1 × 2 + (−3) × 4". The terms that are left out are added up, in [ ]."""
        shown = terms if len(terms) <= self.terms + 1 else terms[: self.terms]
        parts = [self.product(*term) for term in shown]
        if rest := terms[len(shown) :]:
            parts.append(f"[{self.number(sum(math.prod(term) for term in rest))}]")
        return " + ".join(parts)

    def fill(self, template: str, places: Places) -> tuple[str, str]:
        """A formula from one of core's tables: in symbols, and with the numbers put in.

        Either is empty where it would only repeat the result.
        """

        def symbol(place: re.Match[str]) -> str:
            name = places[place[1]][0]
            powered = template.startswith(("²", "³"), place.end())
            return f"({name})" if powered and name.endswith("⁾") else name

        def number(place: re.Match[str]) -> str:
            before, after = template[: place.start()], template[place.end() :]
            bare = before.endswith("(") and not after.startswith(("²", "³", "^"))
            _symbol, value = places[place[1]]
            return self.number(value) if bare else self.operand(value)

        if not _PLACE.search(template):
            return "", ""
        symbols = _PLACE.sub(symbol, template).replace(" × ", "·")
        return symbols, "" if _PLACE.fullmatch(template) else _PLACE.sub(number, template)

    def linear(self, coefficients: Iterable[float], names: Iterable[str]) -> str:
        """Such as "2·x₁ − 0.5·x₂ + 1", where the constant's name is empty."""
        text = ""
        for value, name in zip(coefficients, names, strict=True):
            term = self.operand(abs(value)) + (f"·{name}" if name else "")
            negative = value < 0 and not self.is_round_off(value)
            if not text:
                text = f"−{term}" if negative else term
            else:
                text += f" − {term}" if negative else f" + {term}"
        return text

    def text(self, line: Line) -> str:
        if isinstance(line, str):
            return line
        value = self.result(line)
        numbers = "" if line.numbers == value else line.numbers
        return nearly(" = ".join(filter(None, (line.name, line.symbols, numbers, value))))


def added(terms: Iterable[str]) -> str:
    """Such as "a − b" for the terms "a" and "−b"."""
    return " + ".join(terms).replace("+ −", "− ")


def sum_of_symbols(terms: Sequence[str]) -> str:
    return " + ".join(terms if len(terms) <= 3 else [terms[0], "…", terms[-1]])
