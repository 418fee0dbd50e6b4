"""What only the XML of a workbook's sheets tells: their size, hidden cells and bare formulas."""

import re
import zipfile
from html import unescape
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.grid import MAX_GRID_ROWS, check_bytes, too_many_rows
from perceptron_gui.i18n import _

_MAX_AREA = 25_000_000  # cells, blank ones included: the reader holds the whole rectangle

_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3}|[A-Z](?=\d{7}))\d+"[^>/]*>')  # past Z, or far down
_ROW_NUMBER = re.compile(rb' r="[A-Z]+(\d{1,9})"')
_HIDDEN = re.compile(rb'<(?:row|col) [^>]*hidden="(?:1|true)"')
# A cell of the type "str" has a result, even if that is the empty text.
_BARE_FORMULA = re.compile(
    rb'<c (?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)

_ODS_NAME = re.compile(rb'table:name="([^"]*)"')
_ODS_ROWS = re.compile(rb'number-rows-repeated="(\d{1,30})"')
_ODS_COLUMNS = re.compile(
    rb'<table:table-cell (?=[^>]*value-type)[^>]*number-columns-repeated="(\d{1,30})"'
)
_ODS_HIDDEN = re.compile(rb'table:visibility="(?:collapse|filter)"')
_ODS_BARE_FORMULA = re.compile(rb"<table:table-cell (?![^>]*value-type)[^>]*table:formula=[^>]*/>")


class Unseen(NamedTuple):
    hidden: bool = False  # whether any row or column is
    formulas: int = 0  # that have no stored result


def inspect_sheets(archive: zipfile.ZipFile) -> dict[str, Unseen]:
    """By the sheet's name. What is too large is refused here, far sooner than by parsing it."""
    check_bytes(sum(part.file_size for part in archive.infolist()))
    parts = archive.namelist()
    if "content.xml" in parts:
        sheets = archive.read("content.xml").split(b"<table:table ")[1:]
        return {_ods_name(xml): _ods_sheet(xml) for xml in sheets}
    found = {p: _xlsx_sheet(archive.read(p)) for p in parts if p.startswith("xl/worksheets/")}
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(parts):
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
    end = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)  # rows below are only formatted
    if xml.count(b"</row>", 0, end) > MAX_GRID_ROWS:
        raise too_many_rows()
    last_row = _ROW_NUMBER.search(xml, max(0, xml.rfind(b"<row ", 0, end)))
    columns = 0
    for letter in max(_FAR_COLUMN.findall(xml), key=lambda name: (len(name), name), default=b""):
        columns = 26 * columns + letter - ord("A") + 1
    _check_area(int(last_row[1]) if last_row else 0, columns)
    formulas = len(_BARE_FORMULA.findall(xml)) if b"<f" in xml else 0
    return Unseen(bool(_HIDDEN.search(xml)), formulas)


def _ods_name(xml: bytes) -> str:
    match = _ODS_NAME.search(xml)
    return unescape(match[1].decode(errors="replace")) if match else ""


def _ods_sheet(xml: bytes) -> Unseen:
    end = max(xml.rfind(b"value-type"), 0)  # rows below are only formatted
    repeats = [int(count) - 1 for count in _ODS_ROWS.findall(xml, 0, end)]
    rows = xml.count(b"</table:table-row>", 0, end) + 1 + sum(repeats)
    if rows > MAX_GRID_ROWS:
        raise too_many_rows()
    _check_area(rows, max(map(int, _ODS_COLUMNS.findall(xml)), default=0))
    return Unseen(bool(_ODS_HIDDEN.search(xml)), len(_ODS_BARE_FORMULA.findall(xml)))


def _check_area(rows: int, columns: int) -> None:
    if rows * columns > _MAX_AREA:
        message = _(
            "A sheet's cells are spread over {rows:,} rows and {columns:,} columns, "
            "which is too large. Copy the table to a new workbook."
        )
        raise UserError(message.format(rows=rows, columns=columns))
