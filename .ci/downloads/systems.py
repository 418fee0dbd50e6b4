"""What differs between the Windows and the Linux runtime."""

from dataclasses import dataclass
from pathlib import Path

from tools import HERE

PYTHON = "3.13"


@dataclass(frozen=True)
class System:
    name: str
    conda_platform: str
    wheel_platform: str
    library: str  # the standard library's folder
    binaries: str  # a pattern for what is taken from conda-forge besides that folder

    @property
    def site_packages(self) -> str:
        return f"{self.library}/site-packages"

    @property
    def conda_pins(self) -> Path:
        return HERE / "pins" / f"{self.name}-conda.txt"

    @property
    def wheel_pins(self) -> Path:
        return HERE / "pins" / f"{self.name}-wheels.txt"


WINDOWS = System(
    "windows",
    "win-64",
    "x86_64-pc-windows-msvc",
    "Lib",
    r"pythonw?\.exe | DLLs/.*\.pyd | (python3\d*|zlib|(vcruntime|msvcp)140(_\d)?)\.dll"
    r"| Library/bin/(ffi|lib).*\.dll",
)
LINUX = System(
    "linux",
    "linux-64",
    "x86_64-manylinux_2_34",
    f"lib/python{PYTHON}",
    # Of libxcb, only the two extensions that some desktops lack: graphics drivers need the rest
    # to be the system's own.
    rf"bin/python{PYTHON} | lib/lib(z|bz2|lzma|ffi|expat|mpdec|xkbcommon(-x11)?"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|util|shape|xkb))\.so\.[\d.]+",
)
