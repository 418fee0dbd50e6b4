"""Packages from conda-forge, which has a Python for each system that runs from any folder."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tools import BUILD, emptied, run


@dataclass(frozen=True)
class Package:
    version: str
    licence: str
    licence_files: list[Path]
    files: list[Path]  # relative to the prefix


def install(prefix: Path, platform: str, specs: Iterable[str]) -> dict[str, Package]:
    """Unpack these packages into a new prefix. What they depend on must be named too."""
    emptied(prefix).rmdir()
    where = ("--prefix", prefix, "--root-prefix", BUILD / "conda", "--platform", platform)
    channel = ("--override-channels", "-c", "conda-forge")
    run("micromamba", "create", "--yes", "--always-copy", "--no-deps", *where, *channel, *specs)
    packages = {}
    for path in sorted((prefix / "conda-meta").glob("*.json")):
        record = json.loads(path.read_bytes())
        licences = Path(record["extracted_package_dir"], "info", "licenses")
        packages[record["name"]] = Package(
            record["version"],
            record["license"],
            sorted(file for file in licences.rglob("*") if file.is_file()),
            [Path(name) for name in record["files"]],
        )
    return packages
