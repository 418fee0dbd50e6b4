"""Working with several runs as a user does."""

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.run import Run
from perceptron_gui.gui.panel_parts.thumbnail import pixels_in
from tests.gui.driver import LEFT, click_entry


def lineup(user):
    return user.controller.clock.lineup


def steps(user):
    return [run.state.step for run in lineup(user).runs]


def heads(user):
    return [run.head.step for run in lineup(user).runs]


def snapshot(user):
    """Equal for as long as no run is edited, trained or moved."""
    return [
        (run.segments, run.state.step, run.head.step, run.state.parameters.tobytes())
        for run in lineup(user).runs
    ]


def open_race(user, name="valley"):
    menu = user.window.commands.menus["examples"]
    menu.popup(user.window.pos())
    click_entry(menu, EXAMPLES[name].title)
    user.activate()
    user.settle()


def go_to(user, step):
    """It pauses, too."""
    user.controller.clock.go_to(step)
    user.settle()


def sweep(user, name, values, step=0):
    """Type a comparison into Compare, and stop it at `step`."""
    page = user.view("compare").runs
    user.choose(page.form.setting, name)
    user.type_into(page.form.values, values)
    assert user.controller.clock.playing
    go_to(user, step)
    return page


def click_tile(user, place):
    tiles = user.area.tiles
    QTest.mouseClick(
        tiles, LEFT, pos=tiles.places[place].whole.topLeft().toPoint() + QPoint(30, 10)
    )
    user.settle()


def pixel_in_tile(user, place, point):
    tiles = user.area.tiles
    to_pixels = pixels_in(tiles.places[place].plot, tiles.tiles[place].picture.extent)
    return QPointF(*to_pixels(point)).toPoint()


def drag(user, widget, *pixels, button=LEFT):
    """Yields after each move, with the button still down."""
    QTest.mousePress(widget, button, pos=pixels[0])
    for pixel in pixels[1:]:
        QTest.mouseMove(widget, pixel)
        user.settle()
        yield
    QTest.mouseRelease(widget, button, pos=pixels[-1])
    user.settle()


def assert_each_as_if_alone(user):
    for run in lineup(user).runs:
        alone = Run.start(run.settings, run.dataset).advance(run.head.step)
        assert run.head.parameters.tobytes() == alone.head.parameters.tobytes()
        at_position = alone.seek(run.state.step).state
        assert run.state.parameters.tobytes() == at_position.parameters.tobytes()


def study(user, kind, wait=True, **numbers):
    """Turn to a page of Compare, type its "count" and "epochs", and press Run."""
    compare = user.view("compare")
    user.click(compare.pages.buttons[kind])
    page = compare.study
    for name, number in numbers.items():
        user.type_into(getattr(page, name).field, str(number))
    user.click(page.run_button)
    if wait:
        user.until(lambda: not page.studies.training.busy)
    user.settle()
    return page
