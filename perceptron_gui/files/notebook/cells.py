"""From the templates' text to a notebook in nbformat 4.

In the text, each cell starts with a line: `%% markdown`, `%% code` or `%% folded`.
"""

import json
import re
from typing import Any

from perceptron_gui.formatting import without_control_codes

_START = re.compile(r"^%% (markdown|code|folded)\n", re.MULTILINE)
# How JupyterLab, VS Code, Colab and Jupyter Book are told to fold a cell away.
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form", "tags": ["hide-input"]}
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def notebook_json(text: str) -> str:
    _before, *parts = _START.split(text)
    kinds_and_sources = zip(parts[::2], parts[1::2], strict=True)
    cells = [_cell(number, *each) for number, each in enumerate(kinds_and_sources, 1)]
    notebook = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _cell(number: int, kind: str, source: str) -> dict[str, Any]:
    if kind == "markdown":
        source = re.sub(r"\n{3,}", "\n\n", source)  # left by paragraphs that do not apply
    cell = {
        "cell_type": "markdown" if kind == "markdown" else "code",
        "id": f"cell-{number}",
        "metadata": _FOLDED if kind == "folded" else {},
        "source": source.strip().splitlines(keepends=True),
    }
    return cell if kind == "markdown" else cell | {"execution_count": None, "outputs": []}


def as_markdown(text: str) -> str:
    """A user's text as a code span, in which Markdown, HTML and formulas mean nothing."""
    label = without_control_codes(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", label)), default=0))
    return f"{fence} {label} {fence}"
