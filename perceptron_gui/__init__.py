"""See a perceptron learn. `train` and `load` work without a window and load no Qt."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from perceptron_gui.api import Result, load, train

__all__ = ["Result", "load", "train"]


def __getattr__(name: str) -> Any:
    # On first use, so that `perceptron-gui --help` need not wait for numpy.
    if name in __all__:
        return getattr(import_module("perceptron_gui.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
