"""Nothing of one experiment turns up in the next."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.documents.examples import open_example, open_race
from perceptron_gui.gui.state.opening import DEFAULT_SETTINGS
from perceptron_gui.gui.state.view_options import ViewOptions
from tests.gui.answers import CELLS, accept_preview, answering, choose
from tests.gui.driver import CTRL, click_entry
from tests.gui.panels.scenes import race


def compared(user):
    """Standardised against raw inputs, with the table open, and then many initialisations."""
    tab = user.view("compare")
    race(user, "standardize", "on, off", steps=200)
    user.click(tab.runs.pages.buttons["table"])
    user.controller.view.choose(study_epochs=2, study_count=2)
    tab.study.studies.start("starts")
    user.finish_jobs()
    assert tab.runs.table.isVisible() and tab.study.studies.get("starts")
    return tab


def import_table(user, folder):
    (table := folder / "mine.csv").write_text(CELLS)
    with answering(table):
        user.key(Qt.Key.Key_O, CTRL)
    accept_preview(user)
    user.settle()


def test_a_demonstration_changes_nothing_and_its_settings_end_with_it(user):
    page, clock = compared(user).runs, user.controller.clock
    before, options = clock.lineup.runs, user.options
    user.until(page.surprise_button.isVisible)
    user.click(page.surprise_button)
    assert user.run.dataset.recipe.name == "badly-scaled"
    user.key(Qt.Key.Key_C)
    assert not user.run.settings.standardize
    user.click(user.window.workspace.visit_bar.back_button)
    user.settle()
    assert [(run.segments, run.state.step) for run in clock.lineup.runs] == [
        (run.segments, 200) for run in before
    ]
    assert user.options == options
    user.set("name", "moons")
    assert user.run.settings == DEFAULT_SETTINGS


def test_the_stop_message_has_a_button_that_trains_on(user):
    user.set("epochs", 3)
    user.command("play")
    user.until(lambda: "Stop at epoch" in user.toast)
    user.click(user.window.workspace.toast.button)
    user.until(lambda: user.run.state.epoch > 5)
    assert user.run.settings.epochs is None and len(user.run.segments) == 2


def test_other_data_keeps_the_network_but_not_when_to_stop(user):
    user.set("hidden", [3])
    user.set("epochs", 3)
    user.set("target_loss", 0.5)
    user.set("name", "moons")
    settings = user.run.settings
    assert (settings.hidden, settings.epochs, settings.target_loss) == ((3,), None, None)


def test_a_run_kept_by_apply_goes_with_its_data_and_undo_brings_it_back(user):
    bar, clock = user.window.workspace.findings, user.controller.clock
    user.set("name", "xor")
    user.train(30)
    user.until(bar.apply_button.isVisible)
    user.click(bar.apply_button)
    assert len(clock.lineup.others) == 1
    user.set("name", "moons")
    user.settle()
    assert clock.frame.lineup.others == () and "other runs" in user.toast
    user.command("undo")
    assert len(clock.lineup.others) == 1


def test_a_table_starts_from_the_default_settings_and_an_empty_compare(user, tmp_path):
    user.set("standardize", False)
    user.set("hidden", [3])
    tab = compared(user)
    import_table(user, tmp_path)
    assert user.run.settings == DEFAULT_SETTINGS
    assert not user.controller.clock.lineup.several
    assert not tab.study.studies.get("starts") and not tab.runs.table.isVisible()


def test_new_forgets_what_was_compared(user):
    form = user.view("compare").runs.form
    fresh = form.setting.currentData(), form.values.text()
    race(user, "hidden", "2; 3")
    assert form.setting.currentData() == "hidden"
    user.key(Qt.Key.Key_N, CTRL)
    user.view("compare")
    assert (form.setting.currentData(), form.values.text()) == fresh


def test_new_forgets_which_points_the_statistics_counted(user):
    box = user.view("points").statistics.group_box
    box.setCurrentText("Validation points")
    choose(user.window, "New")
    assert box.currentText() == "All points"


def test_new_forgets_a_point_that_was_half_typed(user):
    QTest.keyClicks(user.view("points").entry.fields[0], "1.5")
    choose(user.window, "New")
    assert [field.text() for field in user.view("points").entry.fields] == ["", ""]


@pytest.mark.parametrize("through_an_example", [False, True])
def test_after_new_the_rate_follows_the_network(user, through_an_example):
    if through_an_example:
        (menu := user.window.commands.menus["examples"]).popup(user.window.pos())
        click_entry(menu, EXAMPLES["li-hang"].title)
        assert user.run.settings.lr == 1 and not user.controller.document.automatic_rate
    user.key(Qt.Key.Key_N, CTRL)
    assert user.run.settings.lr == Settings.of().lr
    user.set("hidden", [8, 8])
    assert user.run.settings.lr == 0.2 and user.controller.document.automatic_rate


def test_an_example_outlives_a_comparison_and_its_digits_end_with_it(user):
    open_example(user.controller, EXAMPLES["mazur"], 0)
    user.command("pin")
    user.command("end_comparison")
    assert "Matt Mazur" in user.window.workspace.sidebar.note.text()
    user.set("name", "moons")
    assert (user.options.all_digits, user.options.decimals) == (False, ViewOptions().decimals)


def test_the_note_on_a_race_ends_with_the_race(user):
    open_race(user.controller, next(each for each in EXAMPLES.values() if each.race))
    assert user.options.note
    user.command("end_comparison")
    assert not user.options.note and user.options.findings


@pytest.mark.parametrize("saved", [False, True])
def test_a_demonstration_does_not_explain_what_the_user_made_of_it(user, path, saved):
    remark = user.window.workspace.visit_bar.remark
    user.controller.comparing.demonstrate("classic")
    assert "You have changed" not in remark.text()
    if saved:
        user.set("l2", 0.1)
        user.window.documents.save_to(path)
    else:
        user.set("name", "moons")
    assert "You have changed" in remark.text()


@pytest.mark.parametrize("kept", [False, True])
def test_a_table_opened_in_a_demonstration_speaks_only_of_the_users_own_runs(user, tmp_path, kept):
    if kept:
        user.command("pin")
    user.controller.comparing.demonstrate("classic")
    if kept:
        user.controller.comparing.end()
    import_table(user, tmp_path)
    assert ("Ctrl+Z brings them back" in user.toast) == kept
