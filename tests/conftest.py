import os

import pytest

from perceptron_gui.i18n import set_language

# Real windows would steal the focus from whoever runs the tests.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def _english():
    yield
    set_language("en")
