"""Names for the kinds of array that the maths passes around, and numpy on first use.

The settings take their choices from the tables of activations, losses and so on. Those take `np`
from here, so that `perceptron-gui --help` need not wait for numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.floating[Any]]
    Ints = NDArray[np.integer[Any]]
    Bools = NDArray[np.bool_]
else:

    class _Numpy:
        def __getattr__(self, name):
            return vars(self).setdefault(name, getattr(import_module("numpy"), name))

    np = _Numpy()
    Floats = Ints = Bools = Any

__all__ = ["Bools", "Floats", "Ints", "np"]
