"""The boundary keeps its room, everything fits a small screen, and panels can make way."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QAbstractButton, QScrollArea

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.panel_names import VIEWS
from tests.gui.answers import discarding
from tests.gui.driver import CTRL
from tests.gui.learner import Learner
from tests.gui.panels.scenes import load
from tests.gui.survey import controls

SLOTS = ("view", "loss", "gradients", "boundary")
NETWORKS = {
    "one neuron": ("blobs", ()),
    "three classes": ("three-classes", (4,)),
    "six layers of 8": ("spirals", (8,) * 6),
}
LANGUAGES = ("en", "zh_CN")


def resized(user, width, height):
    user.window.showNormal()
    user.window.resize(width, height)
    user.settle()
    return user


def plotting_area(user):
    assert user.canvas.isVisible()
    return user.canvas.box.size().toTuple()


def each_view(user):
    for name in VIEWS:
        user.view(name)
        yield name
    for phase in PHASES:
        user.phase(phase)
        yield phase


def each_stage(user):
    learner = Learner(user)
    for name, lesson in built_in().items():
        learner.start(name)
        for number in range(1, len(lesson.stages) + 1):
            learner.ready()
            assert learner.place.index == number - 1
            yield name, number
            if number < len(lesson.stages):
                user.click(learner.panel.skip_button)


def cut_off(user):
    """Controls that reach beyond what holds them. Only the sidebar and lessons may scroll down."""
    found, window = [], user.window
    for control in controls(window):
        holder = control.parentWidget()
        while holder:
            box, room = QRect(control.mapTo(holder, QPoint()), control.size()), holder.rect()
            if isinstance(holder.parent(), QScrollArea) and not user.area.isAncestorOf(holder):
                control, box = holder, QRect(box.left(), 0, box.width(), 1)
            if not room.contains(box):
                found.append(control.accessibleName() or type(control).__name__)
                break
            holder = holder.parentWidget()
    return found


def scrolling(user):
    pages = [page for page in user.area.views.findChildren(QScrollArea) if page.isVisible()]
    page = pages[0] if pages else None
    return page and (page.horizontalScrollBar().maximum() or page.verticalScrollBar().maximum())


@pytest.mark.parametrize("network", NETWORKS)
def test_the_boundary_has_420_pixels_each_way_with_every_view(user, network):
    load(user, NETWORKS[network][0], steps=2, hidden=NETWORKS[network][1])
    assert user.area.on_screen == (SLOTS, "network")
    first = plotting_area(user)
    assert min(first) >= 420
    for place in each_view(user):
        assert (plotting_area(user), user.window.size().toTuple()) == (first, (1366, 768)), place


def test_the_boundary_has_420_pixels_each_way_in_every_lesson(user):
    with discarding():
        sizes = {s: plotting_area(user) for s in each_stage(user) if user.canvas.isVisible()}
    assert len(sizes) > 20 and {s: size for s, size in sizes.items() if min(size) < 420} == {}
    with discarding():
        Learner(user).start("hidden-space")  # the last lessons have a pad in the plot's place
    assert not user.window.workspace.sidebar.isVisible()
    for place in each_view(user):
        assert min(plotting_area(user)) >= 420, place


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("network", NETWORKS)
def test_every_view_fits_a_small_screen(chinese_font, start, code, network):
    user = resized(start(code), 1024, 600)
    load(user, NETWORKS[network][0], steps=2, hidden=NETWORKS[network][1])
    for place in each_view(user):
        assert user.window.size().toTuple() == (1024, 600), place
        assert not cut_off(user) and not scrolling(user), place


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_lesson_fits_a_small_screen(chinese_font, start, code):
    user, faults = resized(start(code), 1024, 600), {}
    for stage in each_stage(user):
        assert user.window.size().toTuple() == (1024, 600), stage
        if fault := cut_off(user) or scrolling(user):
            faults[stage] = fault
    assert faults == {}


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_lesson_and_any_view_fit_a_small_projector(chinese_font, start, code):
    preferences().setValue("presenting", True)
    user = resized(start(code), 1366, 768)
    Learner(user).start("1")
    for place in each_view(user):
        assert user.window.size().toTuple() == (1366, 768), place
        assert not cut_off(user) and not scrolling(user), place


def test_presentation_mode_makes_the_picture_larger(user):
    before = plotting_area(user)[0], user.area.views.width()
    user.switch("presenting")
    resized(user, 1366, 768)
    assert plotting_area(user)[0] > before[0] and user.area.views.width() > before[1]


def click_named(user, panel, name):
    user.point_at(panel)
    buttons = panel.findChildren(QAbstractButton)
    user.click(next(b for b in buttons if b.accessibleName() == name and b.isVisible()))
    user.settle()


@pytest.mark.parametrize("slot", SLOTS)
def test_a_panel_is_maximised_and_gives_the_room_back(user, slot):
    def places():
        return {name: each.geometry() for name, each in user.area.slots.items() if each.isVisible()}

    before, panel, sidebar = places(), user.area.slots[slot], user.window.workspace.sidebar
    click_named(user, panel, "Maximise this panel")
    assert places() == {slot: user.area.rect()} and user.area.width() > 1340
    assert not sidebar.isVisible()
    click_named(user, panel, "Show the other panels again")
    assert places() == before and sidebar.isVisible()
    user.command(f"maximise_{slot}")
    assert list(places()) == [slot]
    user.key(Qt.Key.Key_Escape)
    user.settle()
    assert places() == before


@pytest.mark.parametrize("slot", SLOTS)
def test_a_hidden_panel_leaves_its_room_to_the_others_and_catches_up(user, slot):
    def covered():
        shown = [panel for panel in user.area.slots.values() if panel.isVisible()]
        return sum(panel.width() * panel.height() for panel in shown)

    whole, panel = covered(), user.area.slots[slot]
    user.command(f"show_{slot}")
    assert user.area.on_screen.slots == tuple(other for other in SLOTS if other != slot)
    assert covered() == pytest.approx(whole, rel=0.02)
    assert not any(panel.isAncestorOf(viewer) for viewer in user.controller.clock.viewers)
    user.train(3)
    user.command(f"show_{slot}")
    assert user.area.on_screen.slots == SLOTS
    user.hover(3, user.run.score.loss, user.area.loss.plot)
    assert f"{user.run.score.loss:.7g}" in user.area.loss.legend.text()
    assert user.window.boundary.shown[0].run.state.step == 3


def test_with_everything_hidden_the_boundary_stays(user):
    for slot in ("sidebar", *SLOTS):
        user.command(f"show_{slot}")
    assert user.area.on_screen.slots == ("boundary",)
    user.click(user.window.workspace.transport.sidebar_button)
    assert user.window.workspace.sidebar.isVisible()
    user.key(Qt.Key.Key_6, CTRL)
    assert user.area.on_screen == (("view",), "points")


def test_a_chart_that_made_way_is_one_click_off(user):
    bar = resized(user, 1024, 600).phase("backward").formulas
    user.click(bar.check_button)
    user.finish_jobs()
    assert user.area.on_screen.slots == ("view", "boundary")
    user.click(user.area.chart_buttons["gradients"])
    assert user.area.on_screen.slots == ("gradients",)


def test_a_line_that_was_last_seen_narrow_does_not_stretch_the_window(user):
    user.window.resize(1024, 600)
    user.settle()
    remark = user.window.workspace.visit_bar.remark
    remark.resize(30, remark.height())
    user.controller.comparing.demonstrate("degree")
    user.controller.clock.set_playing(False)
    user.settle()
    assert user.window.height() == 600
    lines = remark.fontMetrics().boundingRect(
        remark.rect(), Qt.TextFlag.TextWordWrap, remark.text()
    )
    assert remark.isVisible() and lines.height() <= remark.height()
