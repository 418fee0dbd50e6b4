"""The fits to many fresh samples, with their mean and the true curve."""

import numpy as np

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.compare.fresh_samples import FreshSamples
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.colours import truth_colour
from perceptron_gui.gui.kit.items import Lines
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import LegendEntry
from perceptron_gui.i18n import _

_ROOM = 0.6  # of the true curve's height, above and below it


def samples_key() -> list[LegendEntry]:
    t = theme()
    return [
        (t.run(0), _("fit to one sample")),
        (t.accent, _("mean of the fits")),
        (truth_colour(), _("true curve")),
    ]


class SamplesPlot(Plot):
    def __init__(self) -> None:
        super().__init__(" ", " ")
        self.setAccessibleName(_("Fits to fresh samples"))
        self._lines = self.add(Lines())

    def show_samples(self, samples: FreshSamples, dataset: Dataset) -> None:
        t, x = theme(), samples.x
        self.set_labels(dataset.columns[0], dataset.target_names[0])
        faint = t.pen(faded(t.run(0), float(np.clip(9 / len(samples.fits), 0.12, 0.6))))
        lines = [(np.column_stack([x, fit]), faint) for fit in samples.fits]
        lines.append((np.column_stack([x, samples.truth]), t.pen(truth_colour(), 7)))
        lines.append((np.column_stack([x, samples.mean]), t.pen(t.accent, 2.4)))
        self._lines.set_lines(lines)
        # The same for every model on this data, so that two spreads can be compared by eye.
        low, high = samples.truth.min(), samples.truth.max()
        room = _ROOM * (high - low) or 1.0
        self.show_extent(Extent(x[0], x[-1], low - room, high + room))
