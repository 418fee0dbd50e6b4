"""The line under the diagram that says what its colours mean, and what the user can do."""

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.edges import DECADES, EDGES_PER_LAYER
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import LegendEntry
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.lines import NEGATIVE, POSITIVE, sign_colours
from perceptron_gui.gui.panels.network.neuron_layout import as_in_a_textbook
from perceptron_gui.i18n import _


def signs(scene: DiagramScene) -> list[LegendEntry]:
    """What the lines stand for, as "w > 0" and "w < 0"."""
    if scene.phase == "loss":
        return []
    if scene.pictures and scene.flow in (None, "forward"):
        return [(POSITIVE, _("positive")), (NEGATIVE, _("negative"))]
    name = _name_of_lines(scene)
    positive, negative = sign_colours(theme(), scene.colouring)
    is_short = len(name) < 3  # a long name is written only once
    return [(positive, f"{name} > 0"), (negative, f"{name} < 0" if is_short else "< 0")]


def _name_of_lines(scene: DiagramScene) -> str:
    if scene.flow is None:
        return "w"
    if scene.flow == "forward":
        return _("w × input")
    if scene.carries_delta:
        return "δ × w"
    return "∂L/∂w" if scene.shows_gradient else "Δw"


def notes(scene: DiagramScene, scales_targets: bool) -> list[str]:
    network, problem, trace = scene.network, scene.frame.problem, scene.frame.trace
    found = []
    if scene.dropped.any():
        found.append(_about_dropout(scene))
    if scene.pictures:
        return found if scene.opened else found + _about_pictures(scene)
    whole = not _shows_one_neuron(scene)
    if whole and scene.flow == "forward":
        found.append(_("Bars show {name}.").format(name="a" if problem.rule.descends else "ŷ"))
    elif whole and scene.flow == "backward":
        name = "δ" if problem.rule.descends else symbols.direction(problem)
        found.append(_("Bars show {name}.").format(name=name))
    elif scene.shows_gradient and trace and len(trace.batch.rows) > 1:
        found.append(_("∂L/∂w is for the batch; δ is for one point."))
    elif scene.opened and scene.opened.layer == 0 and problem.settings.standardize:
        found.append(_("u is x, standardised."))
    most_lines = max(layer.shape[0] * layer.shape[1] for layer in network.layers)
    if whole and most_lines > EDGES_PER_LAYER:
        text = _("Each layer shows its {count} strongest lines.")
        found.append(text.format(count=EDGES_PER_LAYER))
    elif whole and scene.logarithmic and len(network.layers) > 2:
        found.append(_("The scale is logarithmic, from {low} to 1.").format(low=f"1e−{DECADES}"))
    if scene.phase == "loss" and scales_targets:
        found.append(_("a and y are standardised."))
    return found


def _shows_one_neuron(scene: DiagramScene) -> bool:
    return scene.opened is not None or as_in_a_textbook(scene.network)


def _about_dropout(scene: DiagramScene) -> str:
    if scene.shows_gradient:
        return _("Dark: dropped for this point. The lines are for the whole batch.")
    factor = 1 / (1 - scene.frame.problem.settings.dropout)
    text = _("Dark: dropped for this point. The others give {factor} × f(z).")
    return text.format(factor=figure(factor, 3))


def _about_pictures(scene: DiagramScene) -> list[str]:
    alone = len(scene.network.layers) == 1
    if scene.flow in ("backward", "update"):
        name = "∂L/∂w" if scene.shows_gradient else "Δw"
        text = _("The small squares show {name}.") if alone else _("The squares show {name}.")
        return [text.format(name=name)]
    if scene.phase == "loss":
        return []
    if alone:
        return [_("A square is a neuron's weights.")]
    return [_("Squares: w. Bars: a. Lines: w × a.")]


def hint(scene: DiagramScene, may_edit: bool) -> str:
    part, alone = scene.part, _shows_one_neuron(scene)
    if scene.pictures and not isinstance(part, int):
        return "" if scene.opened else _("Click one to open it.")
    if scene.phase is None and isinstance(part, int):
        return _("Type a number and press Enter.") if may_edit else ""
    if scene.phase is None and alone:
        return _("Drag a weight, or click it and type.") if may_edit else ""
    if scene.phase is None:
        return _("Click a neuron to open it.")
    if scene.phase == "loss":
        free = scene.frame.problem.rule.descends  # the perceptron rule takes the points in turn
        return _("Click a point on the plot to follow it.") if free else ""
    if not alone and (scene.phase == "forward" or isinstance(part, Neuron)):
        return _("Click a neuron to open it.")
    return "" if scene.phase == "forward" else _("Click a weight to see its formula.")
