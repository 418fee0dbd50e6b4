"""What only the XML of a workbook's sheets tells: their size, hidden cells and bare formulas."""

import re
import zipfile
from html import unescape
from typing import NamedTuple

from perceptron_gui.files.tables.grid import check_bytes
from perceptron_gui.files.tables.sheet_size import (
    OdsCounter,
    SharedTexts,
    WorkbookSize,
    XlsxCounter,
)
from perceptron_gui.files.unpacking import unpacked

ODS_CONTENT = "content.xml"

_ATTRIBUTE = re.compile(rb'\s(?:\w+:)?(\w+)="([^"]*)"')

_SHEET_DATA = re.compile(rb"sheetData[\s>]")
_SHEET = re.compile(rb"<(?:\w+:)?sheet\s[^<]*")
_LINK = re.compile(rb"<(?:\w+:)?Relationship\s[^<]*")
_HIDDEN = re.compile(rb'<(?:row|col) [^<>]*hidden="(?:1|true)"')
# A cell of the type "str" has a result, even if that is the empty text.
_BARE_FORMULA = re.compile(
    rb'<c (?![^<>]*t="str")[^<>]*><f(?:[^<>]*/>|[^<>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)

_ODS_SHEET = re.compile(rb"<table:table\s[^<]*")
_ODS_HIDDEN = re.compile(rb'table:visibility="(?:collapse|filter)"')
_ODS_BARE_FORMULA = re.compile(
    rb"<table:table-cell (?![^<>]*value-type)(?>[^<>]*table:formula=)[^<>]*/>"
)


class Unseen(NamedTuple):
    hidden: bool = False  # whether any row or column is
    formulas: int = 0  # that have no stored result


def inspect_sheets(archive: zipfile.ZipFile) -> dict[str, Unseen]:
    """By the sheet's name. What is too large is refused here, before any cell is kept."""
    check_bytes(sum(part.file_size for part in archive.infolist()))
    parts = {part.filename: bytes(unpacked(archive, part)) for part in archive.infolist()}
    size = WorkbookSize()
    found = _xlsx_sheets(parts, size)
    if ODS_CONTENT in parts:
        found |= _ods_sheets(parts[ODS_CONTENT], size)
    return found


def _ods_sheets(content: bytes, size: WorkbookSize) -> dict[str, Unseen]:
    OdsCounter(size).count(content)
    found = {}
    for xml in content.split(b"</table:table>"):
        if opening := _ODS_SHEET.search(xml):
            name = _attributes(opening[0]).get("name", "")
            formulas = len(_ODS_BARE_FORMULA.findall(xml)) if b"table:formula" in xml else 0
            found[name] = Unseen(bool(_ODS_HIDDEN.search(xml)), formulas)
    return found


def _xlsx_sheets(parts: dict[str, bytes], size: WorkbookSize) -> dict[str, Unseen]:
    shared = SharedTexts(size)
    for path, xml in parts.items():
        if path.lower().endswith("sharedstrings.xml"):
            shared.count(xml)
    by_path = {}
    for path, xml in parts.items():
        if _SHEET_DATA.search(xml):
            XlsxCounter(size, shared).count(xml)
            formulas = len(_BARE_FORMULA.findall(xml)) if b"<f" in xml else 0
            by_path[path] = Unseen(bool(_HIDDEN.search(xml)), formulas)
    return {name: by_path[path] for name, path in _xlsx_paths(parts).items() if path in by_path}


def _xlsx_paths(parts: dict[str, bytes]) -> dict[str, str]:
    """The path in the archive for each sheet's name."""
    links = map(_attributes, _LINK.findall(parts.get("xl/_rels/workbook.xml.rels", b"")))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = map(_attributes, _SHEET.findall(parts.get("xl/workbook.xml", b"")))
    return {
        sheet.get("name", ""): "xl/" + targets.get(sheet.get("id"), "").removeprefix("/xl/")
        for sheet in sheets
    }


def _attributes(tag: bytes) -> dict[str, str]:
    """By their names without a prefix."""
    pairs = _ATTRIBUTE.findall(tag)
    return {name.decode(): unescape(value.decode(errors="replace")) for name, value in pairs}
