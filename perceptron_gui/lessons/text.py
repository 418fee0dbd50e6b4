"""A lesson's Markdown: its parts, and the figures that it quotes."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from perceptron_gui.analysis.explain.notation import short
from perceptron_gui.errors import UserError
from perceptron_gui.formatting import rounded
from perceptron_gui.i18n import _
from perceptron_gui.lessons.figures import LessonState, is_share, show_figure, value_of
from perceptron_gui.lessons.schema import LessonText, Stage, StageText

_CHOICE = re.compile(r"^[-*] \[([ xX])\] +(.+)$", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{([^{}]*?)(?::(full|short))?\}")
_LINK = re.compile(r"!\[|\][(:]|<[a-zA-Z][a-zA-Z0-9+.-]*[:@][^ ]*>")
_OPERAND = r"[^\W\u3000-\u9fff]"  # a letter or a digit, but no Chinese character
_CODE = r"(`+).+?\1"
_TIMES = rf"(?:(?<={_OPERAND})|(?<=\)))(?:\*(?={_OPERAND}|\()|\*\*(?=\d))"  # x1*x2, x**2
_HEADING = r"^#{1,3} "
_MARKS = re.compile(f"{_CODE}|{_TIMES}|{_HEADING}", re.DOTALL | re.MULTILINE)
_INSIDE_LINK = re.compile(r"(?<=\])(?=[(:])|(?<=<)(?=[^\s<>]*[:@][^\s<>]*>)")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Begin the message of a UserError with where it is."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def placeholders(text: str) -> list[str]:
    return [found[1] for found in _PLACEHOLDER.finditer(text)]


def filled(text: str, state: LessonState) -> str:
    """`text` with each {name}, {name:full} and {name:short} replaced by its figure."""

    def shown(found: re.Match[str]) -> str:
        name, form = found.groups()
        value = value_of(name, state)
        if form == "full" and not is_share(name):
            return short(value)
        return show_figure(name, by_hand(value) if form == "short" else value)

    return _PLACEHOLDER.sub(shown, text)


def by_hand(value: float) -> float:
    """With the fewest digits that stay within 0.1 % of it: 0.6 for 0.6002. A count stays exact."""
    if value.is_integer():
        return value
    for digits in range(1, 5):
        if math.isclose(rounded(value, digits), value, rel_tol=1e-3):
            return rounded(value, digits)
    return value


def as_typed(markdown: str) -> str:
    """A teacher's Markdown, in which line breaks, products, links and pictures stay as typed."""

    def adjusted(found: re.Match[str]) -> str:
        mark = found[0]
        if mark.startswith("#"):
            return "#### "  # no larger than the exercise's title
        return mark if mark.startswith("`") else mark.replace("*", "\\*")

    text = _MARKS.sub(adjusted, markdown)
    text = _INSIDE_LINK.sub("\N{WORD JOINER}", text)
    return "  \n".join(text.splitlines())


def parse_text(markdown: str, stages: Sequence[Stage]) -> LessonText:
    if link := _LINK.search(markdown):
        line = markdown.count("\n", 0, link.start()) + 1
        raise UserError(
            _("Line {line} has a link or a picture; a lesson has text only.").format(line=line)
        )
    head, bodies = _sections(markdown, "##")
    before, titled = _sections(head, "#")
    if before or len(titled) != 1:
        raise UserError(_("The file must begin with one title, as in “# My lesson”."))
    if len(bodies) != len(stages):
        message = _("It has {found} “## ” headings, but lesson.toml has {wanted} stages.")
        raise UserError(message.format(found=len(bodies), wanted=len(stages)))
    texts = []
    for number, (stage, (title, body)) in enumerate(zip(stages, bodies, strict=True), 1):
        with located(_("Stage {number}").format(number=number)):
            texts.append(_stage(stage, title, body))
    return LessonText(*titled[0], tuple(texts))


def _sections(text: str, mark: str) -> tuple[str, list[tuple[str, str]]]:
    """What comes before the first heading, and each heading with its text."""
    before, *rest = map(str.strip, re.split(rf"^{mark} +(.+)$", text, flags=re.MULTILINE))
    return before, list(zip(rest[::2], rest[1::2], strict=True))


def _stage(stage: Stage, title: str, body: str) -> StageText:
    before, parts = _sections(body, "###")
    miss = "\n\n".join(text for name, text in parts if name.capitalize() == "Miss")
    parts = [(name, text) for name, text in parts if name.capitalize() != "Miss"]
    wanted = ["Challenge", "Hint", "Explain"] if stage.goal else ["Predict", "Do", "Explain"]
    if before or [name.capitalize() for name, text in parts if text] != wanted:
        message = _("It needs “### {0}”, “### {1}” and “### {2}” in that order, each with text.")
        raise UserError(message.format(*wanted))
    predict, do, explanation = (text for name, text in parts if text)
    choices = _CHOICE.findall(predict)
    right = [k for k, (mark, choice) in enumerate(choices) if mark != " "]
    if stage.goal or stage.answer:
        if choices:
            raise UserError(_("A stage with “goal” or “answer” has no choices."))
    elif len(choices) < 2 or len(right) != 1:
        raise UserError(
            _("It needs two or more choices: “- [x] …” for the right one, “- [ ] …” for the rest.")
        )
    if placeholders(predict + do):
        raise UserError(_("Figures can be quoted only under “### Explain”."))
    question = _CHOICE.sub("", predict).strip()
    texts = tuple(choice.strip() for mark, choice in choices)
    return StageText(
        title=title,
        question=question,
        choices=texts,
        answer=right[0] if right else 0,
        do=do,
        explanation=explanation,
        miss=miss,
    )
