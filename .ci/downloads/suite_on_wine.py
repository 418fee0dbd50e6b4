"""Run the test suite on Windows Python under Wine. Arguments go to pytest."""

import subprocess
import sys

from runtime import build_wheel, install_python, install_wheels
from screen import new_screen
from systems import WINDOWS
from tools import ROOT, require
from windows import write_command
from wine import new_windows

# Wine 8 lacks CopyFile2. Without it, shutil copies in Python.
_WITHOUT_COPY_FILE = "import _winapi; del _winapi.CopyFile2"


def main() -> int:
    require("micromamba", "wine", "Xvfb", "ld", "localedef")
    with new_screen() as screen, new_windows(screen.display) as wine:
        # The downloads' Python and versions, with the whole of Qt and the tests' own packages.
        python = wine.drive / "python"
        install_python(WINDOWS, python)
        install_wheels(WINDOWS, python, f"{build_wheel()}[test]")
        write_command(python, "python.exe")
        # The checkout comes after site-packages, so it supplies only the tests.
        lines = f"{wine.path(ROOT)}\n{_WITHOUT_COPY_FILE}\n"
        (python / WINDOWS.site_packages / "suite.pth").write_text(lines, "utf-8")
        options = ("-p", "no:cacheprovider", "--timeout=600", *sys.argv[1:])
        with wine.start(
            python / "python.exe",
            *("-u", "-m", "pytest", *options),
            cwd=ROOT,
            PYTHONSAFEPATH="1",
            PYTEST_ADDOPTS="-o pythonpath=",  # one test starts another pytest
            # Wine drops variables that start with QT_, and takes WINE off these.
            WINEQT_QPA_FONTDIR=r"C:\windows\Fonts",
        ) as tests:
            subprocess.run("cat", stdin=tests.stdout, check=True)
        return tests.returncode


if __name__ == "__main__":
    sys.exit(main())
