"""What the window chooses for as long as the user has not: settings that learn within seconds."""

from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.settings import Settings

FIRST_WIDTH = 6


def automatic_rate(settings: Settings, classes: int) -> float:
    usual = OPTIMIZERS[settings.optimizer].usual_rate
    return 1.0 if settings.hidden and settings.optimizer == "sgd" else usual
