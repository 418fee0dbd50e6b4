"""What the window chooses for as long as the user has not: settings that learn within seconds."""

from functools import lru_cache

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.adapting import with_stable_rate
from perceptron_gui.core.data_defaults import rate_for_pictures
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import REGRESSION, Settings

FIRST_WIDTH = 8
FIRST_WIDTH_FOR_PICTURES = 32
_SMALL_BATCH = 32


@lru_cache(maxsize=8)
def rate_for(settings: Settings, dataset: Dataset) -> float:
    """`automatic_rate`, or less where a regression on this data would diverge at it."""
    for_pictures = rate_for_pictures(settings.optimizer, settings.batch_size)
    if dataset.picture and for_pictures:
        return for_pictures
    rate = automatic_rate(settings, len(dataset.classes))
    return with_stable_rate(settings.changed(lr=rate), dataset).lr if dataset.regression else rate


def automatic_rate(settings: Settings, classes: int) -> float:
    """1 divided by the number of hidden layers, and less where long steps are dangerous.

    One neuron is quick enough at its method's usual rate, and so are RMSprop and Adam, which
    scale their own steps.
    """
    optimizer = OPTIMIZERS[settings.optimizer]
    if not settings.hidden or optimizer.adaptive:
        return optimizer.usual_rate
    rate = 1 / len(settings.hidden)
    if optimizer.moments:  # momentum adds up about ten gradients
        rate /= 10
    if not ACTIVATIONS[settings.output_for(classes)].bounded:  # so the error has no limit
        rate /= 5 if classes == REGRESSION else 10
    if not settings.standardize or (settings.batch_size or _SMALL_BATCH) < _SMALL_BATCH:
        rate /= 3
    return float(f"{rate:.1g}")


def random_init(run: Run) -> str:
    """The initialisation for Re-initialise: the run's own, unless that is all zeros."""
    settings = run.settings
    pictures = run.dataset.picture is not None
    in_force: str = settings.init
    if in_force == "auto":
        in_force = "zeros" if pictures and not settings.hidden else settings.rule.init
    if in_force != "zeros":
        return settings.init
    if settings.hidden:
        return "auto"
    return "small" if pictures else "large"
