"""Works out a formula from the digits on screen alone."""

import math
import re

import pytest

_NUMBER = re.compile(r"\d+\.?\d*(?:e[−+]?\d+)?")
_KEYS = str.maketrans(
    {"−": "-", "×": "*", "·": "*", "²": "**2", "^": "**", "√": "sqrt", "[": "(", "]": ")"}
)


def _exp(power):
    return math.exp(min(power, 700))


def calculator(text):
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", text.translate(_KEYS))
    return eval(text, {**vars(math), "exp": _exp, "ln": math.log, "step": lambda z: z >= 0})


def _rounding(text, all_digits, significant):
    """How far the number that `text` stands for may be from it."""
    digits, _e, power = text.replace("−", "-").partition("e")
    if all_digits and text == "0":
        return 0
    if all_digits:
        first_place = math.floor(math.log10(calculator(text)))
        return max(
            5e-7 * 10.0 ** int(power) if power else 5e-8, 5 * 10.0 ** (first_place - significant)
        )
    if len(digits.replace(".", "").lstrip("0")) < 3:
        return 0  # only an exact number is so short
    return 0.5 * 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))


def assert_adds_up(numbers, value, all_digits, dtype="float64"):
    """As closely as the rounding of each number allows, and no less closely."""
    significant, share = {"float64": (17, 1e-12), "float32": (5, 1e-6)}[dtype]
    result = calculator(numbers)
    slack = 1e-15
    for found in _NUMBER.finditer(numbers):
        if rounding := _rounding(found[0], all_digits, significant):
            before, after = numbers[: found.start()], numbers[found.end() :]
            slack += abs(calculator(f"{before}({found[0]} + {rounding}){after}") - result)
    assert result == pytest.approx(value, abs=1.05 * slack, rel=share), numbers
