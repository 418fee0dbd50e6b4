"""Round numbers along an axis."""

import math

from perceptron_gui.formatting import figure


def decade(value: float) -> int:
    """The power of ten of a positive number's first digit: 2 for 345, and −2 for 0.03."""
    return math.floor(math.log10(value))


def digits_to_tell_apart(largest: float, spacing: float) -> int:
    """The significant digits that ticks need, up to `largest` and `spacing` apart."""
    return decade(largest) - decade(spacing) + 1


def round_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """At most about `most` places between the two ends, each with its text."""
    wanted = (high - low) / max(1, most)
    if not 0 < wanted < math.inf:
        return []
    power = 10.0 ** decade(wanted)
    spacing = next(m * power for m in (1, 2, 5, 10) if m * power >= wanted * 0.999)
    places = [k * spacing for k in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)]
    digits = digits_to_tell_apart(max(abs(low), abs(high), spacing), spacing)
    return [(place, figure(place, max(digits, 5))) for place in places]
