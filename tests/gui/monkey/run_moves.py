"""Moves on several runs: Compare, the tiles and the loss surface."""

import math

from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from perceptron_gui.gui.panel_parts.run_key import RunKey
from perceptron_gui.gui.panel_parts.thumbnail import pixels_in
from tests.gui.driver import turn_wheel
from tests.gui.monkey.hands import ARROWS, MODIFIERS, Button, Key, is_usable


def keep(monkey):
    monkey.command("pin")


def _compare_page(monkey, name):
    panel = monkey.open_view("compare")
    monkey.hands.work_one_of(panel.pages.buttons[name])
    monkey.pace.pause()  # for the layout
    return panel.runs if name == "runs" else panel.study


def sweep(monkey):
    form = _compare_page(monkey, "runs").form
    monkey.hands.work_one_of(form.setting)
    monkey.hands.work_one_of(form.run_button, form.run_button, form.run_button, form.values)


def demonstrate(monkey):
    page = _compare_page(monkey, "runs")
    monkey.hands.work_one_of(page.form.examples, page.surprise_button, *page.cards.cards.values())


def leave_demonstration(monkey):
    monkey.hands.poke(monkey.window.workspace.visit_bar)


def results(monkey):
    """The curves, the errors or the table of the runs on the timeline."""
    page = _compare_page(monkey, "runs")
    monkey.hands.poke(page.pages)
    monkey.pace.wait_for(lambda: page.measured)
    parts = (page.plot, page.error_plot, page.table, page.target.field, page.export_button)
    monkey.hands.work_one_of(*parts)


def study(monkey):
    """A short one, and then a click on what it shows."""
    page = _compare_page(monkey, monkey.random.choice(("starts", "rates", "samples")))
    if is_usable(page.run_button) and monkey.random.random() < 0.7:
        for option, texts in ((page.count, ("2", "5")), (page.epochs, ("1", "3"))):
            if is_usable(option.field):
                monkey.hands.type(option.field, monkey.random.choice(texts))
        monkey.hands.work(page.run_button)
        monkey.pace.wait_for(lambda: page.studies.get(page.kind))
    monkey.hands.poke(monkey.random.choice((page, page.pages)))
    monkey.pace.pause()
    monkey.hands.work_one_of(page.wall, page.rate_plot, page.samples_plot, page.table)
    monkey.pace.wait_for(lambda: not monkey.controller.jobs.busy)


def run_bar(monkey):
    monkey.hands.poke(monkey.area.run_bar)


def run_name(monkey):
    monkey.hands.work_one_of(*monkey.window.findChildren(RunKey))


def _some_tile(monkey):
    """Its number, or None if no tile is to be seen."""
    tiles = monkey.area.tiles
    monkey.hands.work_one_of(monkey.area.run_bar.layouts.buttons[True])
    if is_usable(tiles) and monkey.pace.wait_for(lambda: tiles.tiles):
        return monkey.random.randrange(len(tiles.tiles))
    return None


def tile(monkey):
    if (number := _some_tile(monkey)) is None:
        return
    tiles = monkey.area.tiles
    at = tiles.places[number].whole.center().toPoint()
    QTest.mouseMove(tiles, at)
    QTest.mouseClick(tiles, Button.LeftButton, pos=at)
    if monkey.random.random() < 0.2:
        QTest.mouseDClick(tiles, Button.LeftButton, pos=at)
        QTest.mouseRelease(tiles, Button.LeftButton, pos=at)


def remove_tile(monkey):
    if (number := _some_tile(monkey)) is None:
        return
    tiles = monkey.area.tiles
    if monkey.random.random() < 0.3:
        QTest.keyClick(tiles, Key.Key_Delete)
    else:
        cross = tiles.places[number].cross
        QTest.mouseClick(tiles, Button.LeftButton, pos=cross.center().toPoint())


def drag_on_tile(monkey):
    number, runs = _some_tile(monkey), monkey.controller.clock.lineup.runs
    if number is None or number >= len(runs):
        return
    tiles, problem = monkey.area.tiles, runs[number].problem
    picture, place = tiles.tiles[number].picture, tiles.places[number]
    if picture.of_weights or problem.dataset.picture or not len(problem.dataset):
        return
    places = monkey.controller.view.options.cut(problem).places(problem.dataset)
    at = QPointF(*monkey.random.choice(pixels_in(place.plot, picture.extent)(places)))
    if place.plot.contains(at) and not place.cross.contains(at.toPoint()):
        monkey.hands.edited = True
        monkey.hands.drag_slowly(tiles, at.toPoint())


def _surface(monkey):
    panel = monkey.open_view("landscape")
    monkey.pace.wait_for(lambda: panel.canvas.shown)
    return panel


def surface(monkey):
    """Turn it, zoom, drag the start or click a run, with the mouse or the keys."""
    canvas, random, hands = _surface(monkey).canvas, monkey.random, monkey.hands
    if not is_usable(canvas):
        return
    at = hands.somewhere(canvas)
    way = random.choice(("turn", "zoom", "keys", "move the start", "choose a run"))
    if way == "turn":
        hands.drag(canvas, at)
    elif way == "zoom":
        QTest.mouseMove(canvas, at)
        turn_wheel(canvas, at, random.choice((-40, -3, -1, 1, 3, 40)))
    elif way == "keys":
        for key in random.choices((*ARROWS, Key.Key_Plus, Key.Key_Minus), k=3):
            QTest.keyClick(canvas, key, random.choice(MODIFIERS))
    elif way == "move the start" and (shown := canvas.shown):
        hands.drag_slowly(canvas, _on_canvas(canvas, shown.chosen, 0) or at)
    elif shown := canvas.shown:
        run = random.choice(list(shown.paths))
        at = _on_canvas(canvas, run, shown.paths[run].now) or at
        QTest.mouseClick(canvas, Button.LeftButton, pos=at)


def _on_canvas(canvas, run, vertex):
    at = canvas.pixel_of(run, vertex)
    inside = not math.isnan(at.x() + at.y()) and canvas.rect().toRectF().contains(at)
    return at.toPoint() if inside else None


def surface_controls(monkey):
    """The map, the arrows, the two weights, the menu and the sliders."""
    panel = _surface(monkey)
    monkey.hands.poke(monkey.random.choice((panel, panel, panel.tuning)))


REPLACING = (sweep, study, remove_tile, run_bar, leave_demonstration)


def moves(monkey):
    weights = {keep: 0.7, sweep: 1, demonstrate: 0.5, study: 1, surface: 3, surface_controls: 2}
    if monkey.controller.clock.lineup.several:
        weights |= {tile: 2, remove_tile: 1, drag_on_tile: 2, run_bar: 1.5, run_name: 1, results: 2}
    if monkey.window.workspace.visit_bar.back_button.isVisible():
        weights[leave_demonstration] = 3
    return weights
