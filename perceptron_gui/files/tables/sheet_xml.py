"""What only the XML of a workbook's sheets tells: their size, hidden cells and bare formulas."""

import re
import zipfile
from html import unescape
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

from perceptron_gui.files.tables.grid import check_bytes
from perceptron_gui.files.tables.sheet_size import (
    OdsCounter,
    SharedTexts,
    WorkbookSize,
    XlsxCounter,
)
from perceptron_gui.files.unpacking import unpacked

_SHEET = re.compile(rb"sheetData[\s>]")
_HIDDEN = re.compile(rb'<(?:row|col) [^>]*hidden="(?:1|true)"')
# A cell of the type "str" has a result, even if that is the empty text.
_BARE_FORMULA = re.compile(
    rb'<c (?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)

_ODS_NAME = re.compile(rb'table:name="([^"]*)"')
_ODS_HIDDEN = re.compile(rb'table:visibility="(?:collapse|filter)"')
_ODS_BARE_FORMULA = re.compile(rb"<table:table-cell (?![^>]*value-type)[^>]*table:formula=[^>]*/>")


class Unseen(NamedTuple):
    hidden: bool = False  # whether any row or column is
    formulas: int = 0  # that have no stored result


def inspect_sheets(archive: zipfile.ZipFile) -> dict[str, Unseen]:
    """By the sheet's name. What is too large is refused here, before any cell is kept."""
    check_bytes(sum(part.file_size for part in archive.infolist()))
    parts = {part.filename: bytes(unpacked(archive, part)) for part in archive.infolist()}
    size = WorkbookSize()
    if "content.xml" in parts:
        OdsCounter(size).count(parts["content.xml"])
        sheets = parts["content.xml"].split(b"<table:table ")[1:]
        return {_ods_name(xml): _ods_sheet(xml) for xml in sheets}
    shared, found = SharedTexts(), {}
    for name, xml in parts.items():
        if name.lower().endswith("sharedstrings.xml"):
            shared.count(xml)
    for name, xml in parts.items():
        if _SHEET.search(xml):
            XlsxCounter(size, shared).count(xml)
            found[name] = _xlsx_sheet(xml)
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= parts.keys():
        return {}
    return {name: found[part] for name, part in _xlsx_parts(archive).items() if part in found}


def _xlsx_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The path in the archive for each sheet's name."""
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return {
        sheet.get("name", ""): "xl/" + targets.get(value, "").removeprefix("/xl/")
        for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _xlsx_sheet(xml: bytes) -> Unseen:
    formulas = len(_BARE_FORMULA.findall(xml)) if b"<f" in xml else 0
    return Unseen(bool(_HIDDEN.search(xml)), formulas)


def _ods_name(xml: bytes) -> str:
    match = _ODS_NAME.search(xml)
    return unescape(match[1].decode(errors="replace")) if match else ""


def _ods_sheet(xml: bytes) -> Unseen:
    return Unseen(bool(_ODS_HIDDEN.search(xml)), len(_ODS_BARE_FORMULA.findall(xml)))
