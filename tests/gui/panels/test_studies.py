"""The pages of Compare on which many runs train in the background."""

import csv

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, theme
from perceptron_gui.gui.panel_parts.waiting import JobBar
from tests.gui.answers import answering
from tests.gui.cells import column_of
from tests.gui.driver import LEFT
from tests.gui.panels.on_runs import snapshot, study
from tests.gui.panels.scenes import load


def test_the_wall_frames_the_failures_and_a_click_shows_one(user):
    load(user, "xor", hidden=2, lr=2)
    before, base = snapshot(user), user.run
    page = study(user, "starts", count=8, epochs=200)
    assert snapshot(user) == before
    alone = [Run.start(base.settings.changed(start=k), base.dataset).advance(200) for k in range(8)]
    failed = [run.score.metric < 1 for run in alone]
    assert 0 < sum(failed) < 8
    assert page.summary.text().startswith(f"{8 - sum(failed)} of 8 initialisations")
    image, places = page.wall.grab().toImage(), [page.wall.place_of(k).toRect() for k in range(8)]
    frames = [image.pixelColor(place.center().x(), place.top()).name() for place in places]
    assert [colour == theme().danger for colour in frames] == failed
    assert all(page.wall.rect().contains(place) for place in places)
    k = failed.index(True)
    QTest.mouseClick(page.wall, LEFT, pos=places[k].center())
    user.until(lambda: user.run.head.step)
    assert user.run.state.parameters.tobytes() == alone[k].state.parameters.tobytes()
    assert user.run.settings.epochs is None and "earlier" not in page.summary.text()
    user.set("l2", 0.01)
    assert page.summary.text().startswith("For earlier settings")
    load(user, "moons")
    assert not page.wall.isVisible() and not page.summary.text()


def test_a_picture_is_the_right_way_up(user):
    points = [[0, 0], [10, 0], [0, 1], [10, 1]]  # class 1 is on top
    load(user, Dataset.from_arrays(points, [0, 0, 1, 1]), lr=1)
    wall = study(user, "starts", count=2, epochs=50).wall
    image, place = wall.grab().toImage(), wall.place_of(0).toRect()
    for label, y in ((1, place.top() + 10), (0, place.bottom() - 10)):
        hue = image.pixelColor(place.center().x(), y).hue()
        assert hue == pytest.approx(QColor(CLASS_COLOURS[label]).hue(), abs=10)


def test_a_click_on_the_rate_plot_loads_that_rate(user):
    load(user, "blobs", output="identity", points=20)
    page = study(user, "rates", epochs=50)
    assert set(column_of(page.table, "Range")) == {"Too slow", "Good", "Unstable"}
    user.click_at(-2, -1, plot=page.rate_plot)
    user.until(lambda: user.run.head.step)
    assert user.run.settings.lr == 0.01


def test_fresh_samples_draw_every_fit_their_mean_and_the_true_curve(user, tmp_path, monkeypatch):
    compare = user.view("compare")
    user.click(compare.pages.buttons["samples"])
    assert "regression" in compare.study.invitation.text()  # blobs have no true curve
    assert not compare.study.run_button.isEnabled()
    load(user, "sine", points=10)
    drawn = []
    monkeypatch.setattr(compare.study.samples_plot._lines, "set_lines", drawn.append)
    page = study(user, "samples", count=6, epochs=100)
    *fits, truth, mean = (points for points, _pen in drawn[-1])
    assert page.samples_plot.isVisible() and len({fit.tobytes() for fit in fits}) == 6
    assert mean == pytest.approx(np.mean(fits, axis=0))
    clean = generate(Recipe(name="sine", noise=0), 1)
    assert np.interp(clean.points, *truth.T) == pytest.approx(clean.labels, abs=0.01)
    assert "bias" in page.summary.text().lower()  # a straight line cannot follow a sine
    with answering(tmp_path / "samples"):
        user.click(page.export_button)
    header, *rows = csv.reader((tmp_path / "samples.csv").read_text("utf-8-sig").splitlines())
    columns = dict(zip(header, np.array(rows, dtype=float).T.tolist(), strict=True))
    assert [columns["x"], columns["truth"]] == truth.T.tolist()
    assert [columns[f"fit_{k + 1}"] for k in range(6)] == [fit[:, 1].tolist() for fit in fits]


def test_a_number_that_is_refused_starts_nothing(user):
    compare = user.view("compare")
    user.click(compare.pages.buttons["starts"])
    page = compare.study
    page.epochs.field.selectAll()
    QTest.keyClicks(page.epochs.field, "1,000")  # with no Enter
    user.click(page.run_button)
    assert "whole number" in user.toast and not page.studies.training.busy
    assert page.epochs.field.text() == "200"


def test_the_main_run_stays_live_and_cancel_stops_the_job(user):
    page = study(user, "starts", epochs=1_000_000, wait=False)
    user.train(5)
    assert user.run.state.step == 5 and page.studies.training.busy
    bar = page.findChild(JobBar)
    user.click(bar.cancel_button)
    user.until(lambda: not page.studies.training.busy)
    page.refresh()
    assert page.studies.get("starts") is None and not page.studies.training.busy


def test_a_wall_outlives_a_change_of_theme(user):
    made = study(user, "starts", count=2, epochs=3).studies.get("starts")
    user.switch("dark")
    page = user.view("compare").study
    assert page.wall.isVisible() and page.studies.get("starts") is made


def test_an_empty_canvas_is_explained(user):
    load(user, "empty")
    for kind in ("starts", "rates"):
        assert "no points" in study(user, kind).error.text()


def test_bias_and_variance_are_demonstrated_and_follow_the_chosen_run(user):
    panel = user.view("compare")
    user.click(panel.pages.buttons["samples"])
    user.click(panel.study.sine_button)
    user.controller.clock.set_playing(False)
    user.finish_jobs()
    line = panel.study.studies.get("samples").result
    user.controller.view.choose(study_count=4, study_epochs=1000)
    user.controller.editor.choose_run(4)
    user.finish_jobs()
    ninth = panel.study.studies.get("samples").result
    assert ninth.bias_squared < line.bias_squared and ninth.variance > line.variance


def test_a_run_that_is_chosen_during_a_study_gets_its_own_study(user):
    user.controller.comparing.demonstrate_bias_and_variance()
    user.controller.clock.set_playing(False)
    user.controller.view.choose(study_count=4, study_epochs=1000)
    studies = user.view("compare").study.studies
    user.controller.editor.choose_run(4)
    user.until(lambda: studies.get("samples") and studies.get("samples").describes(user.run))
    assert len(user.run.settings.features) == 9
