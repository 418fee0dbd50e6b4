"""The export command's pictures, in this process. tests/cli/ has them without a display."""

from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from perceptron_gui.cli.main import main
from tests.files.archives import FIXTURES

SAVED = FIXTURES / "version-1.perceptron"

# Words that only one panel writes.
SIGNS = {
    "boundary": "P(class 1)",
    "loss": "Losses of different scales",
    "gradients": "Size of each layer's gradient",
    "network": "Inputs",
    "step": "From step 10 to step 11",
    "weights": "Neuron 2",
    "check": "Passed: 9 of 9 agree",
    "hidden": "the grid of the input plane",
    "activation": "f′(z)",
    "landscape": "principal",
    "compare": "17 points diverges.",
    "points": "Predicted",
}


@pytest.mark.parametrize(
    ("panel", "shown"),
    [
        ("all", {"boundary", "loss", "gradients"}),
        ("network,boundary", {"network", "boundary"}),
        *((name, {name, "network"}) for name in ("network", "step", "weights", "check")),
        *((name, {name}) for name in ("boundary", "loss", "gradients", "hidden")),
        *((name, {name}) for name in ("activation", "landscape", "compare", "points")),
    ],
)
def test_each_panel_name_gives_its_view_and_no_other(tmp_path, panel, shown):
    out = tmp_path / "a.svg"
    done = CliRunner().invoke(main, ["export", str(SAVED), str(out), "--panel", panel])
    assert (done.exit_code, done.stderr) == (0, "")
    text = "".join(ElementTree.parse(out).getroot().itertext())
    assert {name for name, sign in SIGNS.items() if sign in text} == shown
