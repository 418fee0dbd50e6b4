"""The Rust crates that are compiled into a wheel, from the wheel's CycloneDX bill of materials."""

import json
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools import LICENCES, ROOT

APACHE = "Apache-2.0"
_COPYRIGHTS = LICENCES / "crate-copyrights.toml"


@dataclass(frozen=True)
class Crate:
    credit: str
    licences: frozenset[str]  # the SPDX names of the texts that must go with it


def crates_in(dist_info: Path) -> list[Crate]:
    copyrights = tomllib.loads(_COPYRIGHTS.read_text("utf-8"))
    return [
        _crate(component, copyrights)
        for bill in sorted(dist_info.glob("sboms/*.json"))
        for component in json.loads(bill.read_bytes()).get("components", ())
        # An excluded crate only helped to build the wheel.
        if component.get("purl", "").startswith("pkg:cargo/")
        and component.get("scope") != "excluded"
    ]


def _crate(component: dict[str, Any], copyrights: dict[str, str]) -> Crate:
    name = component["name"]
    terms = " AND ".join(entry["expression"] for entry in component["licenses"])
    words = frozenset(re.findall(r"[\w.+-]+", terms))
    lines = [f"{name} {component['version']} ({' '.join(terms.split())})"]
    if "author" in component:
        lines.append(f"By {component['author']}")
    if APACHE in words and "AND" not in words:
        licences = frozenset([APACHE])
    elif name in copyrights:
        licences = words - {"AND", "OR", "WITH"}
        lines.append(copyrights[name])
    else:
        sys.exit(f"Add the copyright line of the crate {name} to {_COPYRIGHTS.relative_to(ROOT)}.")
    return Crate("\n    ".join(filter(None, lines)), licences)
