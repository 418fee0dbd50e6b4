"""The manual's examples run, and its links and its list of settings are whole."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_gui.core.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """Python blocks build on the earlier ones; each `$ ` line is a command."""
    blocks = re.findall(r"```(python|console)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    program = ""
    for kind, text in blocks:
        if kind == "python":
            program += text
            yield [sys.executable, "-c", program]
        else:
            yield from re.findall(r"^\$ (.*)", text.replace("\\\n", ""), re.MULTILINE)


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in examples(page):
        done = subprocess.run(
            example,
            shell=isinstance(example, str),
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
        )
        # A planted bug is meant to fail the check.
        expected = 1 if "--bug" in example else 0
        assert done.returncode == expected, (example, done.stdout, done.stderr)
        assert "Traceback" not in done.stderr


def test_links_lead_somewhere():
    links = [
        page.parent / link
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(PAGES[1:]) <= set(links)


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []
