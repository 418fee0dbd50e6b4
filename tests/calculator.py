"""Works out a formula from the digits on screen alone."""

import math
import re

import pytest


def calculator(text):
    for shown, typed in zip("−×²^√[]", ["-", "*", "**2", "**", "sqrt", "(", ")"], strict=True):
        text = text.replace(shown, typed)
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", text)
    return eval(text, {**vars(math), "ln": math.log, "step": lambda z: z >= 0})


def assert_adds_up(line):
    # Each operand is rounded to 7 decimals, and the others magnify that.
    slack = 3e-7 * (1 + sum(map(float, re.findall(r"\d+\.?\d*", line.numbers))))
    assert calculator(line.numbers) == pytest.approx(line.value, abs=slack, rel=5e-5), str(line)
