"""Build the Windows installer, the portable zip and the Linux archive into dist/."""

import argparse
from concurrent.futures import ThreadPoolExecutor

import linux
import windows
from runtime import build_wheel, update_pins
from systems import LINUX, WINDOWS
from tools import DIST, ROOT, require


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py package", description=__doc__)
    parser.add_argument("--update-pins", action="store_true", help="pin the newest versions first")
    options = parser.parse_args()
    require("micromamba", "makensis", "strip")
    if options.update_pins:
        update_pins(LINUX)
        update_pins(WINDOWS)
    DIST.mkdir(exist_ok=True)
    print("Collecting Python and the packages ...", flush=True)
    wheel = build_wheel()
    for_linux = linux.build_folder(wheel)
    for_windows = windows.build_folder(wheel)
    print("Compressing ...", flush=True)
    with ThreadPoolExecutor() as pool:
        jobs = {
            windows.INSTALLER: pool.submit(windows.build_installer, for_windows),
            windows.PORTABLE: pool.submit(windows.build_portable, for_windows),
            linux.ARCHIVE: pool.submit(linux.build_archive, for_linux),
        }
    for path, job in jobs.items():
        job.result()
        print(f"{path.relative_to(ROOT)}  {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
