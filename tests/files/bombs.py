"""Small files that would unpack to far more. Each maker takes a folder and returns its file."""

import gzip
import io
import json
import struct
import zipfile
import zlib
from functools import partial

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.archive import Experiment, save_experiment
from tests.files.archives import contents, pack

_BLOCK = bytes(10_000_000)
_BLOCKS = 200  # 2 GB


def _deflated_zeros(start, blocks):
    """`start` and then zeros. One block is compressed and repeated, which takes no time."""
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    first = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(_BLOCK) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + block * blocks + packer.flush()


def _add_zeros(path, name, start=b"", blocks=_BLOCKS, stated=None):
    """A member of a ZIP file, whose `stated` size may be a lie."""
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(name, _deflated_zeros(start, blocks))
        entry = archive.getinfo(name)  # the directory at the end is written from this
        entry.compress_type = zipfile.ZIP_DEFLATED
        entry.file_size = stated or len(start) + blocks * len(_BLOCK)
    return path


# Pictures


def gzipped_idx(folder, shape, name="train-images-idx3-ubyte.gz"):
    header = struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape)
    (folder / name).write_bytes(gzip.compress(header) + gzip.compress(_BLOCK) * _BLOCKS)
    return folder / name


def idx_labels(folder):
    (folder / "train-images-idx3-ubyte").write_bytes(struct.pack(">4I", 0x803, 1, 2, 2) + b"abcd")
    return gzipped_idx(folder, (400_000_000,), "train-labels-idx1-ubyte.gz")


def npz(folder, shape, kind="u1", name="x.npy"):
    header = io.BytesIO()
    fields = {"descr": kind, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(header, fields)
    return _add_zeros(folder / "a.npz", name, header.getvalue())


def npz_labels(folder):
    np.savez(folder / "a.npz", x=np.eye(4)[None])
    return npz(folder, (1,), "<U100000000", "y.npy")


def png(folder, width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    pixels = chunk(b"IDAT", b"\x78\x9c" + _deflated_zeros(b"", _BLOCKS))
    (folder / "cat").mkdir()
    (folder / "cat" / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels)
    return folder


# Workbooks


def ods(folder, rows, sheets=1):
    tables = f'<table:table table:name="s">{rows}</table:table>' * sheets
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:spreadsheet>{tables}</office:spreadsheet>",
    }
    return pack(folder / "a.ods", members)


def ods_row(rows=1, columns=1, text="a", cells=1):
    cell = (
        f'<table:table-cell office:value-type="string" table:number-columns-repeated="{columns}">'
        f"<text:p>{text}</text:p></table:table-cell>"
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell * cells}</table:table-row>'


def xlsx(folder, rows, text="a"):
    members = {
        "_rels/.rels": (
            '<Relationships><Relationship Id="r1" Target="xl/workbook.xml" Type="http://schemas.'
            'openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>'
        ),
        "xl/workbook.xml": '<workbook><sheets><sheet name="s" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": (
            '<Relationships><Relationship Id="r1" Target="worksheets/s.xml" Type="http://schemas.'
            'openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>'
        ),
        "xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>",
        "xl/worksheets/s.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    return pack(folder / "a.xlsx", members)


def ods_corners(folder, text):
    """A wide row, whose cell has this text, above a long column."""
    return ods(folder, ods_row(columns=4000, text=text) + ods_row(rows=190_000))


def far_cell(folder, attributes):
    return xlsx(folder, f"<row><c r='A1'>{_ONE}<c {attributes}>{_ONE}</row>")


def xlsx_part(folder, stated=None):
    return _add_zeros(xlsx(folder, ""), "xl/styles.xml", stated=stated)


# Experiments


def _saved(folder, rows=20):
    """The members of a file of pictures, and its description as an object."""
    pictures = np.zeros((rows, 2, 2), np.uint8)
    dataset = Dataset.of_pictures(pictures, np.arange(rows) % 2, "ab")
    save_experiment(folder / "a.perceptron", Experiment(Run.start(Settings.of(), dataset)))
    members = contents(folder / "a.perceptron")
    return members, json.loads(members["experiment.json"])


def member(folder, name, **sizes):
    members, _description = _saved(folder)
    members.pop(name, None)
    return _add_zeros(pack(folder / "a.perceptron", members), name, **sizes)


def described(folder, change, rows=20):
    members, description = _saved(folder, rows)
    change(description)
    members["experiment.json"] = json.dumps(description)
    return pack(folder / "a.perceptron", members)


def setting(folder, **values):
    return described(folder, lambda file: file["run"]["settings"].update(values))


def many_copies(folder, key, copies, rows=20, **changes):
    return described(folder, lambda file: file[key].extend([file[key][0] | changes] * copies), rows)


def window(folder, content):
    members, _description = _saved(folder)
    return pack(folder / "a.perceptron", members | {"window.json": json.dumps(content)})


def long_history(folder):
    members, description = _saved(folder)
    description["run"]["epochs"]["values"] |= {"rows": 99_000_000, "columns": 1}
    members = {"experiment.json": json.dumps(description), "pictures.bin": members["pictures.bin"]}
    return _add_zeros(pack(folder / "a.perceptron", members), "numbers.bin", blocks=79)


def lecture(folder):
    member(folder, "numbers.bin")
    return folder


def _keys(count):
    return dict.fromkeys(map(str, range(count)), ())


_ONE = "<v>1</v></c>"
_DAMAGED = "is damaged"

# Each with its maker, and words that its refusal has.
BOMBS = {
    "idx: count": (partial(gzipped_idx, shape=(2_500_000, 28, 28)), "the limit is 71,428"),
    "idx: large pictures": (partial(gzipped_idx, shape=(2000, 1000, 1000)), "unpacks to 2,000 MB"),
    "idx: more than it says": (partial(gzipped_idx, shape=(10, 28, 28)), _DAMAGED),
    "idx: labels": (idx_labels, "unpacks to 400 MB"),
    "npz: count": (partial(npz, shape=(2_500_000, 784)), "the limit is 71,428"),
    "npz: one line": (partial(npz, shape=(1, 2, 30_000_000)), "side may have up to 65,535"),
    "npz: more than it says": (partial(npz, shape=(10, 784)), _DAMAGED),
    "npz: labels": (npz_labels, "unpacks to 400 MB"),
    "png: square": (partial(png, width=22_000, height=22_000), "64 million pixels"),
    "png: one column": (partial(png, width=1, height=60_000_000), "side may have up to 65,535"),
    "ods: repeated row": (lambda f: ods(f, ods_row(rows=1500, columns=16_000)), "100 MB"),
    "ods: wide row": (lambda f: ods(f, ods_row(columns=16_000, cells=1500)), "100 MB"),
    "ods: one cell": (lambda f: ods(f, ods_row(columns=20_000_000)), "100 MB"),
    "ods: under the limit on cells": (lambda f: ods(f, ods_row(rows=2000, columns=4999)), "100 MB"),
    "ods: rows": (lambda f: ods(f, ods_row(rows=10**9)), "200,000 rows"),
    "ods: text": (lambda f: ods(f, ods_row(rows=200_000, text="a" * 30_000)), "100 MB"),
    "ods: blank text": (lambda f: ods(f, ods_row(rows=200_000, text=" " * 30_000)), "100 MB"),
    "ods: spaces": (lambda f: ods(f, ods_row(text='<text:s text:c="2000000000"/>')), "100 MB"),
    "ods: sheets": (
        lambda f: ods(f, ods_row(columns=1000) + ods_row(rows=1000), 100),
        "sheets together",
    ),
    "ods: comment": (partial(ods_corners, text="<!-- </table:table> -->"), "4,000 columns"),
    "ods: table in a cell": (
        partial(ods_corners, text="<table:table></table:table>"),
        "4,000 columns",
    ),
    "xlsx: part": (xlsx_part, "100 MB"),
    "xlsx: more than it says": (partial(xlsx_part, stated=1000), "it is damaged"),
    "xlsx: shared text": (
        lambda f: xlsx(f, '<row><c t="s"><v>0</v></c></row>' * 100_000, "a" * 30_000),
        "100 MB",
    ),
    "xlsx: shared texts": (lambda f: xlsx(f, "", "</t></si>" + "<si/>" * 9_000_000), "100 MB"),
    "xlsx: far cell": (
        partial(far_cell, attributes="""x=" r='A2'>" r='xfd999999'"""),
        "999,999 rows and 16,384 columns",
    ),
    "xlsx: deep elements": (lambda f: xlsx(f, "<a>" * 9**7 + "</a>" * 9**7), "it is damaged"),
    "xlsx: long tag": (partial(far_cell, attributes="a='' " * 9**7), "it is damaged"),
    "xlsx: cells without places": (
        lambda f: xlsx(f, f'<row r="1">{f"<c>{_ONE}" * 900}</row><row r="999999"><c>{_ONE}</row>'),
        "999,999 rows and 900 columns",
    ),
    "experiment: description": (partial(member, name="experiment.json"), "more than 50 MB"),
    "experiment: numbers": (partial(member, name="numbers.bin"), "more than 1,000 MB"),
    "experiment: unused numbers": (partial(member, name="numbers.bin", blocks=99), _DAMAGED),
    "experiment: more than it says": (partial(member, name="numbers.bin", stated=800), _DAMAGED),
    "experiment: pictures": (partial(member, name="pictures.bin"), "more than 250 MB"),
    "experiment: window": (partial(member, name="window.json"), "unpacks to more than"),
    "experiment: lists": (lambda f: described(f, lambda d: d.update(pins=[[]] * 10**6)), _DAMAGED),
    "experiment: keys": (lambda f: described(f, lambda d: d.update(_keys(500_000))), _DAMAGED),
    "experiment: setting": (partial(setting, features="a," * 5_000_000), _DAMAGED),
    "experiment: weights": (partial(setting, weights=[[[None] * 1000] * 2000]), _DAMAGED),
    "experiment: sets of digits": (
        partial(many_copies, key="pictures", copies=50_000, digits=True, count=0, pixels=400),
        _DAMAGED,
    ),
    "experiment: datasets": (
        partial(many_copies, key="datasets", copies=9000, rows=150_000),
        _DAMAGED,
    ),
    "experiment: drafts": (
        lambda f: window(f, {"drafts": dict.fromkeys("abcdefghijklmn", _keys(9999))}),
        _DAMAGED,
    ),
    "lecture": (lecture, "more than 1,000 MB"),
}
