"""THIRD-PARTY-NOTICES.txt, from the licence files and records of the packages in a download."""

import codecs
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path

import conda
from crates import APACHE, crates_in
from tools import BUILD, HERE, LICENCES, ROOT, VERSION

NOTICES = "THIRD-PARTY-NOTICES.txt"
# Debian and Ubuntu keep these texts here. Qt's wheels come without them.
_COMMON_LICENCES = Path("/usr/share/common-licenses")
_QT_WHEELS = ("pyside6_essentials", "shiboken6")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|legal|notice", re.IGNORECASE)
_NOT_TEXT = (".rtf", ".docx", ".py", ".pyc", ".pyd", ".so")
_RUST = "The Rust standard library (MIT OR Apache-2.0)\n    By the Rust Project Developers"

Notice = tuple[str, Sequence[Path | str]]  # a heading, and the files or texts under it


def write_notices(
    folder: Path, site: Path, packages: dict[str, conda.Package], *others: Notice
) -> None:
    icons = ROOT / "resources" / "icons"
    notices: list[Notice] = [
        *((f"{name} {p.version} ({p.licence})", p.licence_files) for name, p in packages.items()),
        *sorted(_of_wheels(site), key=lambda notice: notice[0].lower()),
        ("The colour maps in pyqtgraph", [LICENCES / "colour-maps.txt"]),
        *_of_crates(site),
        *_of_code_compiled_in(),
        *others,
        ("Material Design Icons (Apache-2.0)", [icons / "README.md", icons / "LICENSE.txt"]),
        (
            "Palmer penguins (CC0) and handwritten digits (CC BY-SA 3.0, CC BY 4.0)",
            [ROOT / "resources" / "datasets" / "README.md"],
        ),
        (f"The licence {APACHE}", [_COMMON_LICENCES / APACHE]),
        ("GNU Lesser General Public License 3", [_COMMON_LICENCES / "LGPL-3"]),
        ("GNU General Public License 3", [_COMMON_LICENCES / "GPL-3"]),
        ("GNU Lesser General Public License 2.1", [_COMMON_LICENCES / "LGPL-2.1"]),
    ]
    sections = {heading: _texts(sources) for heading, sources in notices}
    if bare := [heading for heading, texts in sections.items() if not texts]:
        sys.exit(f"No licence text was found for {', '.join(bare)}.")
    qt = next(iter(distributions(name="shiboken6", path=[str(site)]))).version
    contents = "\n".join(f"  {heading}" for heading in sections)
    preface = (HERE / "notices-preface.txt").read_text("utf-8")
    parts = [preface.format(version=VERSION, qt=qt, contents=contents)]
    for heading, texts in sections.items():
        parts.append(f"{'=' * 79}\n{heading}\n{'=' * 79}")
        parts += texts
    (folder / NOTICES).write_text("\n\n".join(parts) + "\n", "utf-8")


def _of_wheels(site: Path) -> Iterator[Notice]:
    """The licence files anywhere in each wheel, unless they were pruned with what they cover."""
    for info in site.glob("*.dist-info"):
        name, version = info.stem.split("-")
        if name.lower() not in ("perceptron_gui", *_QT_WHEELS):
            recorded = sorted(map(str, Distribution.at(info).files or ()))
            files = [site / file for file in recorded if _LICENCE_FILE.search(file)]
            yield f"{name} {version}", [file for file in files if file.exists()]


def _of_crates(site: Path) -> Iterator[Notice]:
    """The crates of each wheel, and then once each text that they need besides Apache's."""
    licences: set[str] = set()
    for info in sorted(site.glob("*.dist-info")):
        if crates := crates_in(info):
            listing = "\n".join([_RUST, *(crate.credit for crate in crates)])
            yield f"The Rust crates in {info.stem.replace('-', ' ')}", [listing]
            licences.update(*(crate.licences for crate in crates))
    for name in sorted(licences - {APACHE}):
        yield f"The licence {name}, for Rust crates", list(LICENCES.glob(f"{name}.txt"))


def _of_code_compiled_in() -> Iterator[Notice]:
    parts = tomllib.loads((HERE / "pins" / "compiled-in.toml").read_text("utf-8"))
    specs = [f"{name}=={part['version']}" for name, part in parts.items()]
    packages = conda.install(BUILD / "compiled-in", "linux-64", specs)
    for name, part in parts.items():
        yield f"{name}, as a part of {part['inside']}", packages[name].licence_files


def _texts(sources: Sequence[Path | str]) -> list[str]:
    """Each once: a wheel may hold the same file in two places."""
    texts = []
    for source in sources:
        if isinstance(source, str):
            texts.append(source)
        elif source.suffix.lower() not in _NOT_TEXT:
            texts.append(_text(source))
    return list(dict.fromkeys(texts))


def _text(file: Path) -> str:
    data = file.read_bytes()
    try:
        text = data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252")
    return "\n".join(text.splitlines()).strip("\n")
