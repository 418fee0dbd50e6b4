"""From the bytes or text of a CSV, TSV, space-separated or ARFF file to rows of cells."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.declared import (
    ARFF_ATTRIBUTE,
    ARFF_QUOTED,
    arff_attribute,
    row_weights,
)
from perceptron_gui.files.tables.grid import Grid, Row, too_many_rows
from perceptron_gui.files.tables.values import (
    SPREADSHEET_ERROR,
    bare_number,
    is_blank,
    quantity,
)
from perceptron_gui.i18n import _

Content = Callable[[int, str], str]  # from a line's number and text to the data in it, if any

# To offer where the detected one is wrong.
ENCODINGS = (
    "UTF-8",
    "UTF-16",
    "GBK",
    "Big5",
    "Shift_JIS",
    "EUC-KR",
    "Windows-1250",
    "Windows-1251",
    "Windows-1252",
)

# A few class names are little to go by; given every encoding, chardet takes 猫 for Korean.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_OLD_ENCODINGS = ("gb18030", "cp1252", "cp1251", "cp932")
_FOREIGN_WORD = re.compile(rb"[\x80-\xff][^\x00-\x2f;|]*")
_ENCODING_SAMPLE = 20_000

_DELIMITERS = ",;\t|，；"
# Signs of several cells in one. Between words, a comma may be mere punctuation.
_UNSPLIT = re.compile(rf'\t|[\d"][{_DELIMITERS}]|[{_DELIMITERS}][-\d"]|^"|"$')
_MAX_LINES = 1_100_000  # blank ones included; Excel can write 1,048,576
_SAMPLE_LINES = 100
_SAMPLE_CHARACTERS = 20_000
_LONGEST_PREFACE = 1_000_000  # characters of comments, before an ARFF file names its columns
_COMMENT = re.compile(rf"(?!{SPREADSHEET_ERROR})#|%[^,;\t]*$")
_HASH_CELL = re.compile(rf"^#(?:[\w-]+[{_DELIMITERS}]|\d+ )", re.MULTILINE)  # an ID, or a colour
_DECORATION = re.compile(r"\x1a$|```|sep=.\s*$|[-=|:+ ]{5,}$")
_QUOTED_CELL = re.compile(rf'(?<![^{_DELIMITERS}\n ])"[^"]*(?:""[^"]*)*"')
_REMARK = re.compile(r'^(\s*[-+.\d][^"#]*\S)\s+# [^",;\t|]*$')
_WORD = re.compile(r""""([^"]*)"|'([^']*)'(?!\S)|(\S+)""")
_ARFF_COMMENT = re.compile(rf"({ARFF_QUOTED})|%.*")
_ARFF_WEIGHT = re.compile(r"\{[^{}]*\}\s*$")
_ARFF_DATA = re.compile(r"^[ \t]*@data\b", re.IGNORECASE | re.MULTILINE)


def grid_of_bytes(data: bytes, encoding: str | None = None) -> Grid:
    encoding = encoding or _detected_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        message = _("Line {line} is not valid {encoding} text. Save the file again as UTF-8.")
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(message.format(line=line, encoding=encoding)) from None
    except (LookupError, UnicodeError):
        message = _("There is no encoding called “{encoding}”. Common ones are: {names}.")
        raise UserError(message.format(encoding=encoding, names=", ".join(ENCODINGS))) from None
    grid = grid_of_text(text)
    grid.encoding = "ASCII" if data.isascii() and b"\0" not in data else encoding
    if not text.isascii() and not encoding.lower().startswith("utf"):
        grid.notes.append(_("The text was read as {encoding}.").format(encoding=encoding))
    return grid


def _detected_encoding(data: bytes) -> str:
    import chardet

    # Among thousands of digits, two repeated Chinese words look like noise, so chardet sees each
    # word once. Text with zero bytes may be UTF-16, which cannot be cut into words yet.
    sample = data[: 4 * _ENCODING_SAMPLE]
    if b"\0" not in sample and not data.isascii():
        words = islice(_FOREIGN_WORD.finditer(data), _ENCODING_SAMPLE)
        sample = b" ".join(dict.fromkeys(word[0] for word in words))
    encoding = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_UNICODE + _OLD_ENCODINGS
    )["encoding"]
    if encoding is None:
        raise UserError(_("This is not a table: it is neither text nor a workbook."))
    return encoding


def grid_of_text(text: str) -> Grid:
    text = text.removeprefix("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > _MAX_LINES:
        raise too_many_rows()
    if ARFF_ATTRIBUTE.search(text, 0, _LONGEST_PREFACE) and (start := _ARFF_DATA.search(text)):
        return _arff(text[: start.start()], text[start.end() :])
    # "#" marks a comment, unless it is how most of the rows begin.
    hash_cells = len(_HASH_CELL.findall(text)) if "#" in text else 0
    hashed = hash_cells > 1 and 2 * hash_cells > sum(not line.isspace() for line in _lines(text))
    comments: dict[int, str] = {}

    def content(number: int, line: str) -> str:
        bare = line.strip()
        if _COMMENT.match(bare) and not (hashed and _HASH_CELL.match(bare)):
            comments[number] = bare[1:].lstrip(" ")[:_SAMPLE_CHARACTERS]
            return ""
        if _DECORATION.match(bare):
            return ""
        return _REMARK.sub(r"\1", line) if "# " in line else line

    grid = Grid(delimiter=_delimiter(_sample(text, content)))
    comments.clear()  # the sample may have begun inside a cell of several lines
    _fill(grid, text, content)
    grid.comments = {line: _split(comment, grid.delimiter) for line, comment in comments.items()}
    return grid


def _lines(text: str) -> Iterator[str]:
    """One at a time: a StringIO would copy the text at four bytes a character."""
    return (match[0] for match in re.finditer(r".+\n?|\n", text))


def _sample(text: str, content: Content) -> list[str]:
    """Rows from the start, with digits if most have some; the later ones, as titles come first."""
    lines = (content(number, line) for number, line in enumerate(_lines(text), 1))
    filled = (line.strip(" \n")[:_SAMPLE_CHARACTERS] for line in lines if line.strip())
    start = "\n".join(islice(filled, _SAMPLE_LINES))
    if not start:
        return []
    found = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), start).split("\n")
    with_digits = [line for line in found if re.search(r"\d", line)]
    if 3 * len(with_digits) > len(found):
        found = with_digits
    count = max(3, _SAMPLE_CHARACTERS // max(map(len, found)) // 4)
    return found[len(found) // 4 :][-count:]


def _delimiter(sample: list[str]) -> str:
    if _is_spaced(sample):
        return " "
    return max(_DELIMITERS, key=lambda delimiter: _tidiness(sample, delimiter))


def _tidiness(sample: list[str], delimiter: str) -> float:
    """High where the delimiter gives rows of one width, whose cells are single values.

    csv.Sniffer only counts characters, and so takes the decimal commas in 1,5;2,5 for delimiters.
    """

    def worth(cell: str) -> float:
        if "，" not in cell and "\t" not in cell and (is_blank(cell) or quantity(cell)):
            return 1.0
        return 0.01 if _UNSPLIT.search(cell) else 0.5

    by_width: defaultdict[int, float] = defaultdict(float)
    for row in (_split(line, delimiter) for line in sample if delimiter in line):
        if len(row) > 1:
            by_width[len(row)] += sum(map(worth, row)) / len(row)
    # Rows of other widths count too, but for less: empty cells at the end may be left out.
    return sum(by_width.values()) + max(by_width.values(), default=0.0)


def _is_spaced(sample: list[str]) -> bool:
    """Whether runs of white space divide the cells. That is no CSV dialect."""
    rows = [_split(line, " ") for line in sample]

    def fits(row: Row) -> bool:
        words = [cell for cell in row if bare_number(cell) is None]
        joined = any(mark in word for word in words if " " not in word for mark in _DELIMITERS)
        return len(row) >= 2 and not joined

    if 2 * sum(map(fits, rows)) <= len(rows):
        return False
    # Single tabs keep empty cells and cells with spaces apart, so they win unless they only pad.
    tabs = {line.rstrip().count("\t") for line in sample}
    widths = {len(row) for row in rows}
    numbers = max(sum(bare_number(cell) is not None for cell in row) for row in rows)
    return max(tabs) < min(2, max(1, numbers - 1)) or len(widths) < len(tabs)


def _split(line: str, delimiter: str) -> Row:
    if delimiter != " ":
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    if '"' in line or "'" in line:
        return ["".join(groups) for groups in _WORD.findall(line)]
    return line.split()


def _fill(grid: Grid, text: str, content: Content, first: int = 1, **dialect: Any) -> None:
    if grid.delimiter == " ":
        for number, line in enumerate(_lines(text), first):
            grid.add(number, _split(content(number, line), " "))
        return
    dialect |= {"delimiter": grid.delimiter, "skipinitialspace": True}
    begun: list[str] = []  # the lines of the row that is being read

    def lines() -> Iterator[str]:
        for number, line in enumerate(_lines(text), first):
            begun.append(line if begun else content(number, line))  # no comment begins in a cell
            yield begun[-1]

    number = first
    try:
        for row in csv.reader(lines(), **dialect):
            if len(begun) > 1:  # here a stray quotation mark would swallow rows
                next(csv.reader(begun, strict=True, **dialect))
            grid.add(number, row)
            number += len(begun)
            begun.clear()
    except csv.Error:
        message = _(
            "A quotation mark on line {line} is not closed, or a cell there is far too long."
        )
        raise UserError(message.format(line=number)) from None


def _arff(head: str, body: str) -> Grid:
    first = head.count("\n") + 1

    def content(number: int, line: str) -> str:
        line = _without_arff_comment(line)
        if line.lstrip().startswith("{"):
            raise UserError(_("This ARFF file is sparse. Save it as a dense one, or as CSV."))
        return line

    def unweighted(number: int, line: str) -> str:
        line = content(number, line)
        if "{" in line and _ARFF_WEIGHT.search(line):
            raise row_weights(number)
        return line

    lines = (_without_arff_comment(line).strip() for line in head.split("\n"))
    declared = [arff_attribute(*m.groups()) for m in map(ARFF_ATTRIBUTE.match, lines) if m]
    grid = Grid(delimiter=_delimiter(_sample(body, content)), declared=declared)
    quote = '"' if body.count('"') > body.count("'") else "'"
    _fill(grid, body, unweighted, first, quotechar=quote, escapechar="\\")
    return grid


def _without_arff_comment(line: str) -> str:
    return _ARFF_COMMENT.sub(r"\1", line) if "%" in line else line
