"""These tests use the files in dist/ as a learner would. `python3 dev.py package` builds them."""

import pytest

import linux
import windows
from screen import new_screen
from tools import BUILD, require


def pytest_sessionstart():
    require("micromamba", "makensis", "wine", "ld", "localedef", "Xvfb", "xdotool", "tesseract")
    if not all(path.exists() for path in (windows.INSTALLER, windows.PORTABLE, linux.ARCHIVE)):
        pytest.exit("Run `python3 dev.py package` first.", 1)


@pytest.fixture(scope="module")
def screen():
    with new_screen() as screen:
        yield screen


@pytest.fixture(autouse=True)
def _last_picture(request, screen):
    """What was on the screen when each test ended, for whoever must find out why it failed."""
    yield
    screen.save(BUILD / "screenshots" / f"{request.node.name}.png")
