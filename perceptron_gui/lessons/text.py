"""A lesson's Markdown: its parts, and the figures that it quotes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _
from perceptron_gui.lessons.schema import LessonText, StageText

_PARTS = ["predict", "do", "explain"]
_CHOICE = re.compile(r"^[-*] \[([ xX])\] +(.+)$", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{([^{}]*?)(:full)?\}")
_LINK = re.compile(r"!\[|\][(:]|<[a-zA-Z][a-zA-Z0-9+.-]*[:@][^ ]*>")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Begin the message of a UserError with where it is."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def placeholders(text: str) -> list[str]:
    return [found[1] for found in _PLACEHOLDER.finditer(text)]


def filled(text: str, show: Callable[[str, bool], str]) -> str:
    """`text` with `show(name, False)` for each {name}, and `show(name, True)` for {name:full}."""
    return _PLACEHOLDER.sub(lambda found: show(found[1], bool(found[2])), text)


def parse_text(markdown: str) -> LessonText:
    if link := _LINK.search(markdown):
        line = markdown.count("\n", 0, link.start()) + 1
        raise UserError(
            _("Line {line} has a link or a picture; a lesson has text only.").format(line=line)
        )
    head, stages = _sections(markdown, "##")
    before, titled = _sections(head, "#")
    if before or len(titled) != 1:
        raise UserError(_("The file must begin with one title, as in “# My lesson”."))
    texts = []
    for number, (title, body) in enumerate(stages, 1):
        with located(_("Stage {number}").format(number=number)):
            texts.append(_stage(title, body))
    return LessonText(*titled[0], tuple(texts))


def _sections(text: str, mark: str) -> tuple[str, list[tuple[str, str]]]:
    """What comes before the first heading, and each heading with its text."""
    before, *rest = map(str.strip, re.split(rf"^{mark} +(.+)$", text, flags=re.MULTILINE))
    return before, list(zip(rest[::2], rest[1::2], strict=True))


def _stage(title: str, body: str) -> StageText:
    before, parts = _sections(body, "###")
    if before or [name.lower() for name, text in parts if text] != _PARTS:
        raise UserError(
            _("It needs “### Predict”, “### Do” and “### Explain” in that order, each with text.")
        )
    predict, do, explanation = (text for name, text in parts if text)
    choices = _CHOICE.findall(predict)
    right = [k for k, (mark, choice) in enumerate(choices) if mark != " "]
    if len(choices) < 2 or len(right) != 1:
        raise UserError(
            _("It needs two or more choices: “- [x] …” for the right one, “- [ ] …” for the rest.")
        )
    if placeholders(predict + do):
        raise UserError(_("Figures can be quoted only under “### Explain”."))
    question = _CHOICE.sub("", predict).strip()
    texts = tuple(choice.strip() for mark, choice in choices)
    return StageText(title, question, texts, right[0], do, explanation)
