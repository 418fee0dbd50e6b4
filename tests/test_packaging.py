import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    markers = (ROOT / "perceptron_gui").rglob("__init__.py")
    found = {".".join(marker.parent.relative_to(ROOT).parts) for marker in markers}
    assert set(listed["packages"]) == found | {"perceptron_gui.resources"}
