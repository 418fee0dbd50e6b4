"""Whatever a download holds has its licence in the notices."""

import json
import re
import shutil

import pytest

import linux
import windows
from crates import crates_in
from download import NAME
from notices import NOTICES

# Words that only the full text of each licence has.
WORDS = {
    "Apache-2.0": "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION",
    "BSD-3-Clause": "Neither the name of the copyright holder",
    "MIT": "Permission is hereby granted, free of charge",
    "Unicode-3.0": "UNICODE LICENSE V3",
    "Unicode-DFS-2016": "LICENSE AGREEMENT - DATA FILES AND SOFTWARE",
    "Zlib": "The origin of this software must not be misrepresented",
}


@pytest.fixture(scope="module", params=[linux.ARCHIVE, windows.PORTABLE], ids=["linux", "windows"])
def folder(request, tmp_path_factory):
    place = tmp_path_factory.mktemp("download")
    options = {"filter": "data"} if request.param == linux.ARCHIVE else {}
    shutil.unpack_archive(request.param, place, **options)
    yield place / NAME
    shutil.rmtree(place)


@pytest.fixture(scope="module")
def site(folder):
    return next(folder.rglob("site-packages"))


@pytest.fixture(scope="module")
def sections(folder):
    _preface, *parts = re.split(r"\n={79}\n(.*)\n={79}\n", (folder / NOTICES).read_text("utf-8"))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def under(sections, heading):
    return "\n".join(text for name, text in sections.items() if re.search(heading, name))


def packages_with(site, mark):
    """Those whose compiled modules hold these bytes."""
    modules = [*site.glob("*/**/*.so"), *site.glob("*/**/*.pyd")]
    return {path.relative_to(site).parts[0] for path in modules if mark in path.read_bytes()}


def letters(data):
    return re.sub(rb"[^A-Za-z]", b"", data)


def test_every_licence_file_in_the_packages_is_quoted(folder, site):
    files = [
        path
        for path in site.rglob("*")
        if re.search("licen[cs]e|copying|legal|notice", path.name, re.IGNORECASE)
        and path.is_file()
        and path.name != "LicenseRef-Qt-Commercial.txt"  # Qt is used under the LGPL
    ]
    assert any("CET color map" in path.name for path in files)
    notices = letters((folder / NOTICES).read_bytes())
    assert [path for path in files if letters(path.read_bytes()) not in notices] == []


def test_every_colour_map_is_credited(site, sections):
    maps = {path.stem.partition("-")[0] for path in site.glob("pyqtgraph/colors/maps/*.csv")}
    assert "viridis" in maps
    assert [name for name in maps if name not in under(sections, "colour maps")] == []


def test_every_crate_in_a_rust_module_is_listed_with_a_licence_whose_text_is_there(site, sections):
    packages = packages_with(site, b"/rustc/")
    assert "pydantic_core" in packages
    texts = under(sections, "^The licence ")
    quoted = {name for name, words in WORDS.items() if words in texts}
    for package in packages:
        (bill,) = site.glob(f"{package}-*.dist-info/sboms/*.json")
        crates = json.loads(bill.read_bytes())["components"]
        listing = under(sections, f"Rust crates in {package}")
        for crate in (crate for crate in crates if crate["scope"] == "required"):
            assert f"\n{crate['name']} {crate['version']} (" in listing
            for choices in crate["licenses"][0]["expression"].split(" AND "):
                assert quoted & set(re.split(r"[ ()]", choices)), crate["name"]
    assert "Copyright © WHATWG" in under(sections, "Rust crates in python_calamine")


@pytest.mark.parametrize(("mark", "name"), [(b"pybind11", "pybind11"), (b"mypyc", "mypy")])
def test_code_that_wheels_do_not_record_is_credited(site, sections, mark, name):
    packages = packages_with(site, mark)
    assert packages
    for package in packages:
        assert "Copyright" in under(sections, f"^{name}, as a part of .*{package}")


def test_a_new_crate_stops_the_build_only_if_it_needs_a_copyright_line(tmp_path):
    def crates(terms):
        crate = {"name": "new", "version": "1", "purl": "pkg:cargo/new@1"}
        bill = {"components": [crate | {"licenses": [{"expression": terms}]}]}
        (tmp_path / "sboms" / "bill.json").write_text(json.dumps(bill))
        return crates_in(tmp_path)

    (tmp_path / "sboms").mkdir()
    assert [crate.licences for crate in crates("MIT OR Apache-2.0")] == [{"Apache-2.0"}]
    for terms in ("MIT", "(MIT OR Apache-2.0) AND Zlib"):
        with pytest.raises(SystemExit, match="copyright line of the crate new"):
            crates(terms)
