import re
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[2] / "docs" / "lessons.md"


@pytest.fixture
def manual():
    return MANUAL.read_text(encoding="utf-8")


@pytest.fixture
def folder(tmp_path, manual):
    """The manual's example lesson."""
    for name, kind in (("lesson.toml", "toml"), ("en.md", "markdown")):
        text = re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1]
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path
