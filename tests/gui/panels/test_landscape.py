"""What the loss surface draws. Its drags are in test_surface_drags.py."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.decomposition import PCA

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.formatting import percent
from perceptron_gui.gui.kit.colours import terrain_shades
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panels.landscape import ground_job, path_paint
from tests.gui.driver import CTRL, LEFT, turn_wheel
from tests.gui.panels.on_runs import go_to, lineup, open_race, snapshot, sweep
from tests.gui.panels.on_surface import opened, valley_loss
from tests.gui.panels.scenes import BY_HAND, by_hand, load


def pick(user, chooser, *texts):
    """Go down the chooser's menus with the keyboard."""
    chooser.entries.popup(chooser.mapToGlobal(chooser.rect().bottomLeft()))
    for text in texts:
        menu = QApplication.activePopupWidget()
        menu.setActiveAction(next(each for each in menu.actions() if each.text() == text))
        QTest.keyClick(menu, Qt.Key.Key_Return)
    user.settle()
    assert chooser.text() == texts[-1]


def two_weights(user):
    user.pick(opened(user).more, "Choose two weights as the axes")
    return opened(user)


def random_places(relief, count):
    shares = np.random.default_rng(0).uniform(0.03, 0.97, (count, 2))
    low, high = relief.extent.corners
    return low + shares * (high - low)


def own_steps(path):
    """The places and heights at which steps end. The position is among them twice."""
    ends = np.flatnonzero(path.is_step)
    ends = ends[ends != path.now]
    return path.places[ends], path.heights[ends], path.off[ends]


def test_the_ground_and_all_four_paths_have_the_height_of_the_loss(user):
    open_race(user)
    go_to(user, 60)
    go_to(user, 20)
    panel = opened(user)
    shown = panel.canvas.shown
    relief = shown.ground.relief
    w, b = np.meshgrid(*relief.extent.axes(len(relief.loss)))
    np.testing.assert_allclose(relief.loss, valley_loss(w, b))
    assert list(shown.names) == ["w₁", "b"] and panel.notes.text() == ""
    assert len(set(shown.colours.values())) == 4
    for k, run in enumerate(lineup(user).runs):
        path = shown.paths[k]
        expected = np.array([run.seek(step).state.parameters for step in range(61)])
        places, heights, off = own_steps(path)
        assert places == pytest.approx(expected) and not off.any()
        assert heights == pytest.approx(relief.scale.height(valley_loss(*expected.T)))
        assert path.places[path.now] == pytest.approx(expected[20])
        between = relief.scale.height(valley_loss(*path.places.T))
        assert path.heights == pytest.approx(between, abs=0.02)


@pytest.mark.parametrize("page", ["map", "solid"])
def test_a_pixel_shows_the_place_that_the_pointer_finds_there(user, page):
    open_race(user)
    panel = opened(user, page)
    canvas, ground = panel.canvas, panel.canvas.shown.ground
    relief, shades = ground.relief, terrain_shades(theme(), ground_job.SHADES)
    places = random_places(relief, 200)
    heights = relief.scale.height(valley_loss(*places.T))
    for _turn in range(3 if page == "solid" else 1):
        view, image = canvas.view(), canvas.grab().toImage()
        seen = ~view.hidden(places, heights)
        misses, off_colour = [], []
        for pixel, height in zip(view.pixels(places, heights)[seen], heights[seen], strict=True):
            found = view.place_at(QPointF(*pixel))[None]
            back = view.pixels(found, relief.scale.height(valley_loss(*found.T)))[0]
            misses.append(np.hypot(*(back - pixel)))
            painted = np.array(image.pixelColor(QPointF(*pixel).toPoint()).getRgb()[:3])
            wanted = np.array(QColor(int(shades[int(height * 255)])).getRgb()[:3])
            # Shadow darkens a colour, and keeps its proportions.
            off_colour.append(np.abs(painted / painted.sum() - wanted / wanted.sum()).max())
        assert len(misses) > 60 and max(misses) < 4
        assert np.quantile(off_colour, 0.85) < 0.02  # the rest is on contours and markers
        assert view.place_at(QPointF(1, 1)) is None
        for _press in range(12):
            QTest.keyClick(canvas, Qt.Key.Key_Right, CTRL)


def test_hidden_is_what_has_ground_between_it_and_the_eye(user):
    open_race(user)
    user.controller.view.choose(surface_angles=(-90.0, 12.0))
    canvas = opened(user).canvas
    view, relief = canvas.view(), canvas.shown.ground.relief
    places = random_places(relief, 150)
    heights = relief.scale.height(valley_loss(*places.T))
    # Seen from the side, the line of sight to a place runs along w, and falls on the screen.
    left, right = relief.extent[:2]
    edges = view.pixels(np.array([[left, 0], [right, 0]]), np.zeros(2))[:, 1]
    nearest, covered = (left, right)[edges.argmax()], []
    for (w, b), pixel in zip(places, view.pixels(places, heights), strict=True):
        way = np.column_stack([np.linspace(nearest, w, 200), np.full(200, b)])
        top = view.pixels(way, relief.scale.height(valley_loss(*way.T)))[:, 1].min()
        covered.append(pixel[1] - top)
    hidden, covered = view.hidden(places, heights), np.array(covered)
    assert hidden[covered > 8].all() and not hidden[covered < 1].any()
    assert (covered > 8).sum() > 20 and (covered < 1).sum() > 20
    assert not view.hidden(places, heights + 2).any()


def test_the_pointer_reads_the_loss_and_a_click_on_a_run_chooses_it(user):
    open_race(user)
    go_to(user, 8)
    panel = opened(user, "map")
    canvas = panel.canvas
    ball = canvas.pixel_of(2, canvas.shown.paths[2].now).toPoint()
    assert canvas.grab().toImage().pixelColor(ball).name() == theme().run(2)
    QTest.mouseMove(canvas, ball)
    assert canvas.pointer == pytest.approx(lineup(user).runs[2].state.parameters, abs=0.03)
    read = float(panel.hint.text().split("Loss = ")[1])
    assert read == pytest.approx(valley_loss(*canvas.pointer), rel=1e-3)
    before = snapshot(user)
    QTest.mouseClick(canvas, LEFT, pos=ball)
    user.settle()
    assert lineup(user).chosen == 2 and snapshot(user) == before


def test_many_parameters_open_on_the_principal_plane_and_say_its_share(user):
    load(user, "moons", 300, points=30, hidden=(4,), optimizer="adam", lr=0.1)
    panel = opened(user)
    states = np.array([user.run.seek(step).state.parameters for step in range(301)])
    pca, plane = PCA(2, svd_solver="full").fit(states), panel.scene.plane
    assert np.abs(plane.axes @ pca.components_.T) == pytest.approx(np.eye(2), abs=0.1)
    within = np.square(plane.places_of(states) - plane.places_of(states).mean(axis=0)).sum()
    share = within / np.square(states - states.mean(axis=0)).sum()
    assert share == pytest.approx(pca.explained_variance_ratio_.sum(), abs=0.002)
    assert f"holds {percent(share)} of its variance" in panel.notes.text()
    assert list(panel.canvas.shown.names) == ["Direction 1", "Direction 2"]


def test_a_short_path_is_not_said_to_be_on_a_principal_plane_of_its_own(user):
    load(user, "moons", 10, points=30, hidden=(4,), optimizer="adam", lr=0.1)
    assert "principal plane of the path up to step 300" in opened(user).notes.text()


@pytest.mark.parametrize("sliced", [False, True])
def test_a_path_that_has_left_the_surface_keeps_its_own_height_and_is_dashed(
    user, monkeypatch, sliced
):
    load(user, "spirals", 40, points=30, hidden=(4,), optimizer="adam", lr=1)
    panel = two_weights(user) if sliced else opened(user)
    relief, path = panel.canvas.shown.ground.relief, panel.canvas.shown.paths[0]
    runs = [user.run.seek(step) for step in range(41)]
    own = relief.scale.height(np.array([run.score.loss for run in runs])).clip(-0.1, 1.3)
    places, heights, off = own_steps(path)
    assert heights == pytest.approx(own)
    apart = np.array([run.state.parameters for run in runs]) - relief.plane.parameters_at(places)
    far = np.linalg.norm(apart, axis=1) > 0.05 * np.ptp(relief.extent.corners, axis=0).min()
    assert far.any() and off[far].all()
    assert np.abs(path.heights - relief.height_at(path.places))[~path.off].max() <= 0.06
    assert "Dashed: off this surface." in panel.notes.text()

    def drawn_length(path):
        lines = []
        monkeypatch.setattr(path_paint, "draw_segments", lambda _p, own, _pen: lines.append(own))
        panel.canvas.shown.paths[0] = path
        panel.canvas.grab()
        drawn = np.concatenate(lines)
        return np.nansum(np.hypot(*(drawn[:, 2:] - drawn[:, :2]).T))

    opened(user, "map")
    path = panel.canvas.shown.paths[0]
    whole = drawn_length(path._replace(off=np.zeros_like(path.off)))
    assert 0.3 * whole < drawn_length(path) < 0.9 * whole


def test_a_slice_goes_through_the_position_wherever_that_moves(user):
    load(user, by_hand(), **BY_HAND)
    panel = two_weights(user)
    relief = panel.canvas.shown.ground.relief
    w1, w2 = np.meshgrid(*relief.extent.axes(len(relief.loss)))
    expected = (np.log1p(np.exp(-w1 - 2 * w2)) + np.log1p(np.exp(-w1 + 0.5 * w2))) / 2
    np.testing.assert_allclose(relief.loss, expected)
    assert "the third parameter is held fixed" in panel.notes.text()
    for step in (200, 100):
        go_to(user, step)
        shown = opened(user).canvas.shown
        path, plane = shown.paths[0], shown.ground.relief.plane
        assert plane.parameters_at(path.places[path.now]) == pytest.approx(
            user.run.state.parameters
        )
        assert path.off[0] and not path.off[path.now]


def test_any_two_parameters_can_be_chosen_but_never_one_twice(user):
    load(user, "moons", steps=3, points=20, hidden=(6, 5))
    panel = two_weights(user)
    pick(user, panel.across, "Layer 2, neuron 4", "w₃₄⁽²⁾")
    pick(user, panel.up, "Layer 1, neuron 1", "b₁⁽¹⁾")
    weights, biases = user.run.problem.network.unpack(user.run.state.parameters)
    assert panel.scene.tracks[0].now.places.tolist() == [[weights[1][2, 3], biases[0][0]]]
    pick(user, panel.across, "Layer 1, neuron 1", "b₁⁽¹⁾")
    assert panel.up.text() == "w₃₄⁽²⁾"


def test_runs_and_steps_on_another_surface_are_left_out(user):
    load(user, "blobs", points=20)
    sweep(user, "l2", "0, 0.1, 1", step=5)
    assert list(opened(user).canvas.shown.paths) == [0]
    user.key(Qt.Key.Key_C)
    panel = opened(user)
    assert list(panel.canvas.shown.paths) == [1]
    assert "another loss surface are not drawn: 2." in panel.notes.text()
    user.command("end_comparison")
    user.controller.change_settings(l2=0.3)
    user.train(3)
    assert opened(user).scene.tracks[0].path.steps.tolist() == [5, 6, 7, 8]
    assert "begins where the surface was last changed" in panel.notes.text()


def test_the_step_is_the_momentum_and_the_gradient_together(user):
    open_race(user)
    go_to(user, 5)
    panel = opened(user)
    assert not panel.canvas.shown.arrows
    user.set_field(panel.arrows_box, True)
    for k, run in enumerate(lineup(user).runs):
        user.controller.editor.choose_run(k)
        arrows = {arrow.name: arrow.vector for arrow in opened(user).canvas.shown.arrows}
        assert sorted(text for colour, text in panel.key.entries if colour) == sorted(arrows)
        before, now, after = (run.advance(by).state.parameters for by in (-1, 0, 1))
        down = np.array([valley_loss(*(now - d)) - valley_loss(*(now + d)) for d in np.eye(2)]) / 2
        assert arrows["next step"] == pytest.approx(after - now)
        if run.settings.optimizer == "momentum":
            assert arrows["momentum"] == pytest.approx(0.7 * (now - before))
        if run.settings.optimizer in ("sgd", "momentum"):
            assert arrows["down the gradient"] == pytest.approx(run.settings.lr * down)
            assert arrows.get("momentum", 0) + arrows["down the gradient"] == pytest.approx(
                after - now
            )
        else:
            length = np.hypot(*(after - now)) / np.hypot(*down)
            assert arrows["down the gradient (direction only)"] == pytest.approx(down * length)
        image = panel.canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        assert (np.frombuffer(image.constBits(), np.uint32) == QColor(theme().danger).rgb()).any()


def test_the_wheel_zooms_and_the_menu_fits_the_paths_again(user):
    open_race(user)
    panel = opened(user)
    wide = panel.canvas.shown.ground.relief.extent
    turn_wheel(panel.canvas, panel.canvas.rect().center(), 2)
    close = opened(user).canvas.shown.ground.relief.extent
    assert np.ptp(close[:2]) == pytest.approx(np.ptp(wide[:2]) / 1.5**2)
    user.pick(panel.more, "Fit the paths")
    assert opened(user).canvas.shown.ground.relief.extent == pytest.approx(wide)


def far_points():
    return Dataset.from_arrays([[1e9, 1], [-1e9, 2], [3e8, 0]], [1.0, 5, 2], task="regression")


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        ("blobs", {"features": ("x1",), "bias": False}, "needs two parameters"),
        ("empty", {}, "no points"),
        ("blobs", {"output": "relu", "biases": [[-100]]}, "the same everywhere"),
        ("blobs", {"optimizer": "perceptron"}, "principal"),
        ("blobs", {"output": "identity", "lr": 1000}, "plane"),
        ("line", {"lr": 1e6}, ""),
        (far_points(), {"standardize": False, "hidden": (2, 2), "activation": "identity"}, ""),
        ("badly-scaled", {"standardize": False, "bias": False}, "different scales"),
    ],
)
def test_odd_surfaces_are_drawn_or_explained(user, data, settings, words):
    user.controller.view.choose(arrows=True)
    load(user, data, 120, **settings)
    for page in ("map", "solid"):
        panel = opened(user, page)
        assert words in f"{panel.canvas.notice} {panel.notes.text()}"
        assert bool(panel.canvas.shown) == (user.run.problem.size > 0 and "two p" not in words)
        panel.grab()
        QTest.mouseMove(panel.canvas, panel.canvas.rect().center())
    if settings.get("optimizer") == "perceptron":
        assert [arrow.name for arrow in panel.canvas.shown.arrows] == ["correction"]


def test_digits_have_a_surface_from_a_sample_that_is_owned_up_to(pad, user):
    user.train(5)
    panel = opened(user)
    assert (
        f"from {len(panel.scene.terrain.sample.rows)} of {user.run.problem.size:,} training points"
        in panel.notes.text()
    )
    losses = panel.scene.tracks[0].path.losses
    assert losses[-1] == pytest.approx(user.run.score.loss, rel=0.2) and losses[-1] < losses[0]
    assert not two_weights(user).canvas.shown.ground.relief.scale.flat  # as a blank pixel's is


def test_nothing_is_computed_while_hidden(user, monkeypatch):
    open_race(user)
    panel = opened(user)
    user.view("network")
    monkeypatch.setattr(ground_job, "relief", lambda *a: pytest.fail("worked while hidden"))
    user.train(5)
    user.window.resize(1200, 700)
    user.settle()
    assert not panel.ground_job.job.busy and len(panel.scene.tracks[0].path.states) == 1
