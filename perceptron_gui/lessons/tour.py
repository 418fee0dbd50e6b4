"""The tour in the Help menu: a short lecture, from one neuron to digits."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from perceptron_gui.analysis.compare.demonstrations import DEMONSTRATIONS
from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.lineup import Lineup
from perceptron_gui.core.run import Progress, unwatched
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.lecture import Scene
from perceptron_gui.i18n import N_, _
from perceptron_gui.lessons.setup import Setup

_WRONG_LINE = {"standardize": False, "weights": [[[-3], [2.5]]], "biases": [[0.5]]}
_XOR_LAYER = {"data": "xor-clouds", "hidden": [4], "lr": 1}
_SIDE_BY_SIDE = {"side_by_side": True, "log_loss_axis": True}
_A_THREE = [
    *([0.32, 0.24], [0.45, 0.16], [0.6, 0.18], [0.67, 0.3], [0.61, 0.42], [0.48, 0.49]),
    *([0.62, 0.55], [0.69, 0.68], [0.62, 0.81], [0.46, 0.85], [0.31, 0.78]),
]


class _Stop(NamedTuple):
    title: str
    lineup: Callable[[], Lineup]
    view: Mapping[str, Any]


def _alone(**setup: Any) -> Callable[[], Lineup]:
    return lambda: Lineup((Setup.of(setup).run(unwatched),))


def _valley() -> Lineup:
    valley = EXAMPLES["valley"]
    return Lineup(valley.runs(), 0, frozenset().union(*valley.race))


def _degrees() -> Lineup:
    return Lineup(DEMONSTRATIONS["degree"].runs(), 0, DEMONSTRATIONS["degree"].varied)


_STOPS = (
    _Stop(N_("One neuron learns to draw a line"), _alone(**_WRONG_LINE, epochs=200), {}),
    _Stop(N_("One update has four phases"), _alone(**_WRONG_LINE), {"phase": "forward"}),
    _Stop(N_("No line can split XOR"), _alone(data="xor-clouds", **_WRONG_LINE, lr=0.3), {}),
    _Stop(N_("A hidden layer bends the boundary"), _alone(**_XOR_LAYER, epochs=300), {}),
    _Stop(
        N_("The hidden layer moves the points, until a line can split them"),
        _alone(**_XOR_LAYER, epochs=300),
        {"view": "hidden", "hidden": ["loss", "gradients"]},
    ),
    _Stop(
        N_("Four optimisers race down one loss surface"),
        _valley,
        {"view": "landscape", "speed": 30, "hidden": ["loss", "gradients"], **_SIDE_BY_SIDE},
    ),
    _Stop(
        N_("A curve can fit the points too well"),
        _degrees,
        {
            "view": "compare",
            "turned": ["error"],
            "speed": 1000,
            "hidden": ["loss", "gradients"],
            **_SIDE_BY_SIDE,
        },
    ),
    _Stop(
        N_("Ten neurons learn to read digits"),
        _alone(data="digits", epochs=10),
        {"strokes": [_A_THREE], "hidden": ["loss", "gradients"]},
    ),
)


def tour(progress: Progress = unwatched) -> list[Scene]:
    scenes = []
    for stop in _STOPS:
        lineup = stop.lineup()
        experiment = Experiment(
            lineup.run, automatic_rate=False, view={"findings": False, **stop.view}
        )
        scenes.append(Scene(_(stop.title), experiment.with_lineup(lineup)))
        progress(len(scenes) / len(_STOPS))
    return scenes
