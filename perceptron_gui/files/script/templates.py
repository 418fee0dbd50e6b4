"""Filling in the templates of the script and the notebook."""

from pprint import pformat
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from perceptron_gui.files.script.packed import Packed
from perceptron_gui.i18n import _


def render(name: str, **values: Any) -> str:
    """`name` is a path inside files/."""
    return _TEMPLATES.get_template(name).render(**values)


def _literal(value: object, before: str) -> str:
    """`value` with every digit, in lines that fit beside the text `before` it."""
    if isinstance(value, Packed):
        return repr(value)
    text = pformat(value, width=99 - len(before), compact=True, sort_dicts=False)
    return text.replace("\n", "\n" + " " * len(before))


_TEMPLATES = Environment(
    loader=PackageLoader("perceptron_gui.files", "."),
    undefined=StrictUndefined,
    lstrip_blocks=True,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(literal=_literal, packed=Packed, repr=repr)
_TEMPLATES.globals.update(_=_)
