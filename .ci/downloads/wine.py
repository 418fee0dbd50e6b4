"""A Windows 10 to test on: Debian 12's Wine 8, with stand-ins for the parts that it lacks.

The stand-ins go into Wine's own system folder, and never into a download.
"""

import os
import re
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import conda
from tools import BUILD, run

_ICU = "78"
# For Qt's offscreen platform, which reads one folder of fonts.
_FONTS = (
    "truetype/dejavu/DejaVuSans.ttf",
    "truetype/dejavu/DejaVuSans-Bold.ttf",
    "opentype/noto/NotoSansCJK-Regular.ttc",
)
# A LOGFONT. Qt cannot find Wine's usual font, and would take the first by name.
_DIALOG_FONT = struct.pack("<5i8x64s", -12, 0, 0, 0, 400, "DejaVu Sans".encode("utf-16-le"))
_SETTINGS = (
    (r"HKCU\Control Panel\Desktop\WindowMetrics", "MessageFont", "REG_BINARY", _DIALOG_FONT.hex()),
    (r"HKCU\Software\Wine\WineDbg", "ShowCrashDialog", "REG_DWORD", "0"),
)
_NATIVE = "mscms,ucrtbase,msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1"


class Wine:
    def __init__(self, folder: Path, display: str) -> None:
        self.drive = folder / "prefix" / "drive_c"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),  # Wine links Documents and the like to here
            "USER": "learner",
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",
            "LOCPATH": f"{folder}:/usr/lib/locale",
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"mscoree,mshtml,winemenubuilder.exe=;{_NATIVE}=n,b",
        }
        self.user = self.drive / "users" / "learner"

    def start(
        self, *command: str | Path, cwd: Path | None = None, **variables: str
    ) -> subprocess.Popen[bytes]:
        """Its output goes to a pipe, since Python under Wine cannot write to a Linux file."""
        return subprocess.Popen(
            ["wine", *command],
            cwd=cwd or self.drive,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run(self, *command: str | Path, status: int = 0, **variables: str) -> str:
        """What it printed. Any other exit status is an error."""
        process = self.start(*command, cwd=None, **variables)
        output = process.communicate(timeout=300)[0].decode(errors="replace")
        if process.returncode != status:
            raise RuntimeError(f"{command} ended with status {process.returncode}:\n{output}")
        return output

    def path(self, path: Path) -> str:
        """As a Windows program must be given it."""
        inside = path.is_relative_to(self.drive)
        return (f"C:/{path.relative_to(self.drive)}" if inside else f"Z:{path}").replace("/", "\\")

    def quietly(self, *command: str | Path, **variables: str) -> int:
        """For a command that leaves others running, which would hold a pipe open."""
        null = subprocess.DEVNULL
        environment = self.environment | variables
        return subprocess.call(command, env=environment, stdin=null, stdout=null, stderr=null)


@contextmanager
def new_windows(display: str) -> Iterator[Wine]:
    """It has a Chinese locale too: pass LC_ALL="zh_CN.UTF-8" for Chinese and the GBK code page."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wine = Wine(folder, display)
        wine.drive.parent.mkdir()
        run("localedef", "-i", "zh_CN", "-f", "UTF-8", folder / "zh_CN.UTF-8")
        try:
            wine.quietly("wine", "winecfg", "-v", "win10")
            _add_stand_ins(wine.drive / "windows" / "system32", folder)
            for font in _FONTS:
                shutil.copy(Path("/usr/share/fonts", font), wine.drive / "windows" / "Fonts")
            for key, name, kind, value in _SETTINGS:
                wine.quietly("wine", "reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f")
            wine.quietly("wineserver", "--wait")
            wine.quietly("wineserver", "--persistent")
            wine.quietly("wine", "wineboot")
            yield wine
        finally:
            wine.quietly("wineserver", "--kill")  # the server of this prefix, and no other
            wine.quietly("wineserver", "--wait")


def _add_stand_ins(system: Path, scratch: Path) -> None:
    prefix = BUILD / "wine-conda"
    conda.install(prefix, "win-64", [f"icu={_ICU}", "ucrt"])
    # Wine's own C library lacks the complex numbers that numpy uses.
    for name in ("ucrtbase.dll", f"icuuc{_ICU}.dll", f"icudt{_ICU}.dll"):
        (system / name).unlink(missing_ok=True)
        shutil.copy(prefix / "Library" / "bin" / name, system)
    icu = run("objdump", "-p", system / f"icuuc{_ICU}.dll")
    colour = "CloseColorProfile GetColorProfileFromHandle OpenColorProfileW WcsCreateIccProfile"
    libraries = {
        # Random numbers, for the wheels that are written in Rust.
        "bcryptprimitives": {"ProcessPrng": "advapi32.SystemFunction036"},
        # Text encodings, for Qt. Windows's ICU has no version in its names.
        "icuuc": {
            name: f"icuuc{_ICU}.{name}_{_ICU}"
            for name in re.findall(rf"(\w+)_{_ICU}$", icu, re.M)
            if name.lower().startswith("ucnv_")
        },
        # The screen's colour profile, which Qt can do without.
        "mscms": dict.fromkeys(colour.split(), "fail"),
    }
    source, code = scratch / "fail.s", scratch / "fail.o"
    source.write_text(".globl fail\nfail: xor %eax, %eax\nret\n")
    run("as", "-o", code, source)
    run("objcopy", "-O", "pe-x86-64", code)
    for name, exports in libraries.items():
        definition, library = scratch / f"{name}.def", system / f"{name}.dll"
        lines = (f"{export} = {target}" for export, target in exports.items())
        definition.write_text("\n".join([f"LIBRARY {library.name}", "EXPORTS", *lines, ""]))
        library.unlink(missing_ok=True)
        run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, definition, code)
