"""A line of an explanation as rich text."""

import html

from perceptron_gui.analysis.explain.notation import Formula, Line, short
from perceptron_gui.gui.kit.prose import paragraph
from perceptron_gui.gui.kit.theme import theme


def worked_formula(line: Line) -> str:
    """A remark, or a formula in symbols and then in numbers, as HTML."""
    if not isinstance(line, Formula):
        return paragraph(line, theme().muted)
    symbols = html.escape(f" = {line.symbols}") if line.symbols else ""
    # With spaces that do not break, a long line wraps between terms and before an equals sign.
    terms = html.escape(line.numbers).replace(" ", "&nbsp;").replace("&nbsp;+", " +")
    numbers = f' =&nbsp;<span style="color: {theme().accent}">{terms}</span>' if terms else ""
    return (
        f'<p class="formula"><b>{html.escape(line.name)}</b>{symbols}{numbers}'
        f" =&nbsp;<b>{short(line.value)}</b></p>"
    )
