import gc
import os

import pytest

from perceptron_gui.i18n import set_language

# Real windows would steal the focus from whoever runs the tests.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The tests share the cores already, and idle BLAS threads spin. Child processes inherit this.
for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(_name, "1")


def pytest_collection_finish():
    """The modules and tests stay to the end, so no garbage collection needs to look at them."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _english():
    yield
    set_language("en")
