"""THIRD-PARTY-NOTICES.txt, from the licence files of the packages in a download."""

import codecs
import re
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

import conda
from tools import BUILD, HERE, ROOT, VERSION, files_in

NOTICES = "THIRD-PARTY-NOTICES.txt"
# Debian and Ubuntu keep these texts here. Qt's wheels come without them.
_COMMON_LICENCES = Path("/usr/share/common-licenses")
_QT_WHEELS = ("pyside6_essentials", "shiboken6")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)

Notice = tuple[str, list[Path]]  # a heading, and the files to quote under it


def write_notices(
    folder: Path, site: Path, packages: dict[str, conda.Package], *others: Notice
) -> None:
    icons = ROOT / "resources" / "icons"
    notices = [
        *((f"{name} {p.version} ({p.licence})", p.licence_files) for name, p in packages.items()),
        *sorted(_of_wheels(site), key=lambda notice: notice[0].lower()),
        *others,
        *_of_parts_of_qt(),
        ("Material Design Icons (Apache-2.0)", [icons / "README.md", icons / "LICENSE.txt"]),
        ("Palmer penguins (CC0)", [ROOT / "resources" / "datasets" / "README.md"]),
        ("GNU Lesser General Public License 3", [_COMMON_LICENCES / "LGPL-3"]),
        ("GNU General Public License 3", [_COMMON_LICENCES / "GPL-3"]),
        ("GNU Lesser General Public License 2.1", [_COMMON_LICENCES / "LGPL-2.1"]),
    ]
    if bare := [heading for heading, files in notices if not files]:
        sys.exit(f"No licence text was found for {', '.join(bare)}.")
    qt = next(iter(distributions(name="shiboken6", path=[str(site)]))).version
    contents = "\n".join(f"  {heading}" for heading, _files in notices)
    preface = (HERE / "notices-preface.txt").read_text("utf-8")
    parts = [preface.format(version=VERSION, qt=qt, contents=contents)]
    for heading, files in notices:
        parts.append(f"{'=' * 79}\n{heading}\n{'=' * 79}")
        parts += [_text(file) for file in files if file.suffix.lower() not in (".rtf", ".docx")]
    (folder / NOTICES).write_text("\n\n".join(parts) + "\n", "utf-8")


def _of_wheels(site: Path) -> Iterator[Notice]:
    for info in site.glob("*.dist-info"):
        name, version = info.stem.split("-")
        if name.lower() not in ("perceptron_gui", *_QT_WHEELS):
            files = [info / file for file in files_in(info) if _LICENCE_FILE.search(str(file))]
            yield f"{name} {version}", files


def _of_parts_of_qt() -> Iterator[Notice]:
    """Only the texts are used. Those of Qt's font and image libraries are in Pillow's file."""
    specs = (HERE / "pins" / "qt-licences.txt").read_text().split()
    for name, package in conda.install(BUILD / "qt-licences", "linux-64", specs).items():
        yield f"{name}, as a part of Qt", package.licence_files


def _text(file: Path) -> str:
    data = file.read_bytes()
    try:
        text = data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252")
    return "\n".join(text.splitlines()).strip("\n")
