import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from sklearn.metrics import r2_score

from perceptron_gui import Result
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.formatting import r_squared
from perceptron_gui.gui.kit.theme import CLASS_COLOURS
from perceptron_gui.gui.panels.compare import panel
from tests.gui.answers import answering
from tests.gui.cells import column_of

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def tab(user):
    tab = user.view("compare")
    tab.pages.buttons["table"].click()
    return tab


def load(user, data="blobs", **options):
    settings = Settings.of(epochs=None, **options)
    user.controller.loader.load_run(Run.start(settings, generate(Recipe(name=data), 42)))


def wait(user, tab):
    user.until(lambda: not tab.model.busy)
    user.settle()


def vary(user, tab, setting, values):
    user.choose(tab.options.setting, setting)
    user.type_into(tab.options.values, values)


def run(user, tab, mode):
    user.click(tab.options.modes.buttons[mode])
    user.click(tab.options.run_button)


def click_row(tab, row):
    cell = tab.table.visualRect(tab.table.model().index(row, 1))
    QTest.mouseClick(tab.table.viewport(), LEFT, pos=cell.center())


def click_heading(tab, title):
    header = tab.table.horizontalHeader()
    x = header.sectionViewportPosition(tab.table.header.index(title)) + 15
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(x, 8))


def column(tab, title):
    index = tab.table.header.index(title)
    return [tab.table.text(row, index) for row in range(len(tab.table.order))]


def test_the_classic_four_in_one_click_sort_by_log_loss_and_load(user, tab):
    load(user, validation=0)
    before = user.run
    tab.options.epochs.selectAll()
    QTest.keyClicks(tab.options.epochs, "600")  # with no Enter
    user.click(tab.presets["classic"])
    wait(user, tab)
    assert column(tab, "To target")[1:3] == ["77", "572"]
    assert user.run.state is before.state

    click_heading(tab, "Final loss")
    assert column(tab, "Run")[-1] == "Sigmoid, squared error"  # whose own loss is the lowest
    click_heading(tab, "Final loss")
    click_row(tab, 0)
    wait(user, tab)
    assert (user.run.problem.loss_name, user.run.state.epoch) == ("squared-error", 600)
    assert f"{user.run.score.loss:.4g}" == column(tab, "Final loss")[0]
    assert "earlier" not in tab.status.text()
    user.controller.editor.undo()
    assert user.run.settings == before.settings


def test_vary_sort_and_open_by_keyboard(user, tab):
    user.choose(tab.options.setting, "l2")
    user.type_into(tab.options.values, "0.1, 0")
    wait(user, tab)
    assert column(tab, "L2 regularisation") == ["0.1", "0"]
    user.window.activateWindow()  # the list of settings had taken the focus
    tab.table.setFocus(Qt.FocusReason.TabFocusReason)
    user.until(tab.table.hasFocus)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_O, Qt.Key.Key_O, Qt.Key.Key_O):
        user.key(key)
    assert tab.table.horizontalHeader().sortIndicatorSection() == 1
    assert column(tab, "L2 regularisation") == ["0", "0.1"]
    assert user.run.state.step == 0  # moving about loads nothing
    user.key(Qt.Key.Key_Return)
    wait(user, tab)
    assert user.run.settings.l2 == 0.1


def test_bad_input_is_explained_and_keeps_the_result(user, tab):
    vary(user, tab, "lr", "0.1, 1")
    wait(user, tab)
    result = tab.model.drawable.result
    user.type_into(tab.options.values, "0.1, <b>fast</b>")
    wait(user, tab)
    assert "must be a number" in tab.error.text() and tab.error.isVisible()
    tab.options.epochs.selectAll()
    QTest.keyClicks(tab.options.epochs, "1,000")
    user.click(tab.presets["rates"])
    assert "whole number" in tab.error.text() and not tab.model.busy
    assert tab.options.epochs.text() == "200"
    assert tab.model.drawable.result is result


def test_another_target_needs_no_training(user, tab):
    load(user, validation=0)
    vary(user, tab, "lr", "0.1")
    wait(user, tab)
    user.type_into(tab.options.target, "0,5")
    first = int(np.argmax(tab.model.drawable.result.entries[0].common_losses < 0.5))
    assert not tab.model.busy and column(tab, "To target") == [str(first)] != ["77"]


def test_a_failed_start_opens_and_fails_in_the_main_window(user, tab):
    load(user, "xor", hidden=2, lr=0.5)
    user.click(tab.options.modes.buttons["starts"])
    user.type_into(tab.options.epochs, "500")
    user.type_into(tab.options.count, "30")
    user.click(tab.options.run_button)
    wait(user, tab)
    assert tab.status.text().startswith(
        f"{column(tab, 'Outcome').count('Solved')} of 30 initialisations"
    )
    click_row(tab, 0)
    wait(user, tab)
    assert user.run.settings.start == tab.model.drawable.result.failures[0]
    assert user.run.score.metric < 1
    user.set("l2", 0.01)
    assert tab.status.text().startswith("For earlier settings")
    load(user, "moons")
    assert not tab.model.drawables and not tab.status.text()


def test_a_click_on_the_rate_plot_loads_that_rate(user, tab):
    load(user, output="identity")
    user.click(tab.options.modes.buttons["rates"])
    user.click(tab.options.run_button)
    wait(user, tab)
    assert set(column(tab, "Range")) == {"Too slow", "Good", "Unstable"}
    tab.pages.buttons["plot"].click()
    user.settle()
    user.click_at(-2, -1, plot=tab.plot)
    wait(user, tab)
    assert user.run.settings.lr == 0.01


@pytest.mark.parametrize("targets", [1, 2])
def test_a_test_file_has_a_column_and_a_standardised_loss_a_note(user, tab, targets):
    random = np.random.default_rng(0)
    x = random.normal(size=(50, 2))
    y = 100 * x[:, :targets] + random.normal(size=(50, targets))
    data = Dataset.from_arrays(x[:40], y[:40]).with_test_points(x[40:], y[40:], "test.csv")
    user.controller.loader.load_run(Run.start(Settings.of(), data))
    vary(user, tab, "Learning rate", "0.001, 0.1")
    user.click(tab.options.run_button)
    wait(user, tab)
    drawable = tab.table.drawable
    scores = [r2_score(y[40:], Result(entry.run).predict(x[40:])) for entry in drawable.entries]
    assert column_of(tab.table, "Test R²") == [r_squared(score) for score in scores]
    assert "validation points" in drawable.result.summary()
    assert ("validation_rmse" in tab.table.keys) == (targets == 1)
    assert tab.status.text().endswith("The loss is in standardised units.")


def test_the_main_run_stays_live_and_cancel_stops_the_job(user, tab):
    user.type_into(tab.options.epochs, "1000000")
    run(user, tab, "starts")
    user.controller.clock.set_playing(True)
    user.until(lambda: user.run.state.step > 5)
    user.controller.clock.set_playing(False)
    assert tab.model.busy
    user.click(tab.job_bar.cancel_button)
    user.until(lambda: not user.controller.jobs.busy)
    assert tab.model.drawable is None and not tab.job_bar.isVisible()


@pytest.mark.parametrize("key", [Qt.Key.Key_Delete, Qt.Key.Key_Backspace])
def test_pins_are_listed_by_what_differs_and_can_be_removed(user, tab, key):
    user.click(tab.options.modes.buttons["pins"])
    user.click(tab.options.pin_button)  # not yet trained
    wait(user, tab)
    for rate in (1, 3):
        user.controller.reset()
        user.set("lr", rate)
        user.train(5)
        user.click(tab.options.pin_button)
    user.set("lr", 10)
    wait(user, tab)
    assert column(tab, "Learning rate") == ["0.1", "1", "3"]
    QTest.mouseClick(tab.options.boundaries, LEFT, pos=QPoint(8, 10))
    assert user.options.pinned_boundaries

    click_heading(tab, "Validation log-loss")
    user.click(tab.table.indexWidget(tab.table.model().index(0, len(tab.table.keys))))
    wait(user, tab)
    assert [pin.settings.lr for pin in user.controller.clock.pins] == [0.1, 1]
    tab.table.setFocus()
    tab.table.choose(0)
    user.key(key)
    wait(user, tab)
    assert column(tab, "Learning rate") == ["1"]
    user.controller.editor.undo()
    wait(user, tab)
    assert column(tab, "Learning rate") == ["0.1", "1"]


def test_export_writes_the_table_as_sorted(user, tab, tmp_path, monkeypatch):
    vary(user, tab, "lr", "0.01, 1")
    wait(user, tab)
    click_heading(tab, "Validation log-loss")
    with answering(tmp_path / "rates"):
        user.click(tab.export_button)
    rows = list(csv.DictReader((tmp_path / "rates.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["Learning rate 1", "Learning rate 0.01"]
    assert float(rows[0]["loss"]) == tab.model.drawable.result.entries[1].run.score.loss
    monkeypatch.setattr(panel, "file_to_write", lambda *a: tmp_path / "missing" / "rates.csv")
    user.click(tab.export_button)
    assert tab.error.isVisible()


def test_results_outlive_a_change_of_theme(user, tab):
    tab.options.run_preset("scaling")
    workspace = user.window.workspace
    user.window.prefer("dark", True)
    user.until(lambda: user.window.workspace is not workspace)
    rebuilt = user.view("compare")
    wait(user, rebuilt)
    assert column(rebuilt, "Standardise") == ["on", "off"]


def test_a_picture_is_the_right_way_up(user, tab):
    points = [[0, 0], [10, 0], [0, 1], [10, 1]]  # class 1 is on top
    user.controller.loader.load_run(
        Run.start(Settings.of(), Dataset.from_arrays(points, [0, 0, 1, 1]))
    )
    vary(user, tab, "lr", "1")
    wait(user, tab)
    image, side = tab.table.viewport().grab().toImage(), tab.table.rowHeight(0)
    for label, y in ((1, side // 8), (0, side - side // 8)):
        hue = image.pixelColor(side // 2, y).hue()
        assert hue == pytest.approx(QColor(CLASS_COLOURS[label]).hue(), abs=10)


def test_an_empty_canvas_is_explained(user, tab):
    load(user, "empty")
    for mode in ("vary", "starts", "rates"):
        run(user, tab, mode)
        wait(user, tab)
        assert "no points" in tab.error.text()
    user.controller.kept_runs.keep()
    tab.model.show_mode("pins")
    wait(user, tab)
    assert column(tab, "Ended") == ["Paused"]


def test_validation_curves_are_drawn_and_a_surprise_offers_the_usual_case(user, tab):
    load(user)
    tab.options.run_preset("scaling")
    wait(user, tab)
    for curve, entry in zip(tab.plot.validation_curves, tab.model.drawable.entries, strict=True):
        assert 10 ** curve[-1, 1] == pytest.approx(entry.run.score.validation_loss)
    assert "Raw inputs train faster" in tab.status.text()
    user.click(tab.surprise_button)
    wait(user, tab)
    assert tab.model.drawable.base.dataset.recipe.name == "badly-scaled"
    assert user.run.dataset.recipe.name == "blobs" and "A demonstration" in tab.status.text()
    assert tab.model.drawable.result.best.name == "Standardise on"
    assert not tab.surprise_button.isVisible()
