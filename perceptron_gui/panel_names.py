"""The window's panels, by the names that lessons, exports and `--panel` use."""

from typing import Any, NamedTuple

from perceptron_gui.i18n import N_, NC_


class View(NamedTuple):
    """One of the panels that take turns in the middle of the window."""

    title: str
    tip: str
    icon: str
    panel: str  # its class, under gui.panels; it is imported when the view is first opened


VIEWS = {
    "network": View(
        N_("Network"),
        N_("Edit the network, and follow one update through it."),
        "graph-outline",
        "network.panel.NetworkPanel",
    ),
    "hidden": View(
        N_("Hidden space"),
        N_("Where a hidden layer moves the points."),
        "vector-curve",
        "hidden_space.HiddenSpacePanel",
    ),
    "activation": View(
        N_("Activation"),
        N_("The points on a neuron's activation function, and the values in every layer."),
        "chart-bell-curve-cumulative",
        "activation.panel.ActivationPanel",
    ),
    "landscape": View(
        N_("Loss surface"),
        N_("How the loss changes with the weights, and the paths that training takes."),
        "terrain",
        "landscape.panel.LandscapePanel",
    ),
    "compare": View(
        N_("Compare"), N_("Several runs side by side."), "compare", "compare.panel.ComparePanel"
    ),
    "points": View(
        NC_("view", "Data"),
        N_("The data as a table that you can edit."),
        "table",
        "points.panel.PointsPanel",
    ),
}
# These have a place of their own, whichever view is open.
PLOTS = {"boundary": N_("Decision boundary"), "loss": N_("Loss"), "gradients": N_("Gradients")}
# The view options that each name of a view, or of a part of one, stands for.
VIEW_SETUPS: dict[str, dict[str, Any]] = {
    **{name: {"view": name} for name in VIEWS},
    "network": {"view": "network", "phase": None, "details": None},
    "weights": {"view": "network", "phase": None, "details": "table"},
    "step": {"view": "network", "phase": "forward", "details": None},
    "check": {"view": "network", "phase": "backward", "details": "check"},
    "activations": {"view": "activation", "turned": frozenset({"activations"})},
    "layers": {"view": "activation", "turned": frozenset({"layers"})},
}
THREE_PLOTS = "all"
# These do not follow the timeline, so they make no animation.
STILL = ("check", "activations")
