"""Round numbers along an axis, for pictures that are painted without pyqtgraph."""

import math

from perceptron_gui.formatting import figure


def round_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """At most about `most` places between the two ends, each with its text."""
    wanted = (high - low) / max(1, most)
    if not 0 < wanted < math.inf:
        return []
    power = 10.0 ** math.floor(math.log10(wanted))
    spacing = next(m * power for m in (1, 2, 5, 10) if m * power >= wanted * 0.999)
    places = [k * spacing for k in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)]
    largest = max(abs(low), abs(high), spacing)
    digits = math.floor(math.log10(largest)) - math.floor(math.log10(spacing)) + 1
    return [(place, figure(place, max(digits, 5))) for place in places]
