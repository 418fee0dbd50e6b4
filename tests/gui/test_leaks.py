"""Nothing of one experiment turns up in the next."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.state.opening import DEFAULT_SETTINGS
from tests.gui.answers import CELLS, accept_preview, answering
from tests.gui.driver import LEFT, click_entry


def compared(user, preset):
    tab = user.view("compare")
    tab.pages.buttons["table"].click()
    tab.options.run_preset(preset)
    user.finish_jobs()
    assert tab.model.drawable
    return tab


def import_table(user, folder):
    (table := folder / "mine.csv").write_text(CELLS)
    with answering(table):
        user.key(Qt.Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    accept_preview(user)
    user.settle()


def test_a_demonstration_changes_nothing_and_its_opened_run_ends_with_its_data(user):
    tab, before = compared(user, "scaling"), user.run
    user.click(tab.surprise_button)
    user.finish_jobs()
    assert user.run is before
    names = [tab.model.drawable.entries[k].name for k in tab.table.order]
    cell = tab.table.visualRect(tab.table.model().index(names.index("Standardise off"), 1))
    QTest.mouseClick(tab.table.viewport(), LEFT, pos=cell.center())
    user.finish_jobs()
    assert not user.run.settings.standardize and user.run.settings.epochs is None
    user.set("name", "moons")
    assert user.run.settings == DEFAULT_SETTINGS and not tab.model.drawables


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
    assert len(clock.pins) == 1
    user.set("name", "moons")
    user.settle()
    assert clock.frame.pins == () and "kept runs" in user.toast
    user.command("undo")
    assert len(clock.pins) == 1


def test_a_table_starts_from_the_default_settings_and_an_empty_compare(user, tmp_path):
    user.set("standardize", False)
    user.set("hidden", [3])
    tab = compared(user, "scaling")
    import_table(user, tmp_path)
    assert user.run.settings == DEFAULT_SETTINGS
    assert not tab.model.drawables and not tab.table.isVisible()


@pytest.mark.parametrize("through_an_example", [False, True])
def test_after_new_the_rate_follows_the_network(user, through_an_example):
    if through_an_example:
        (menu := user.window.commands.menus["examples"]).popup(user.window.pos())
        click_entry(menu, EXAMPLES["li-hang"].title)
        assert user.run.settings.lr == 1 and not user.controller.document.automatic_rate
    user.key(Qt.Key.Key_N, Qt.KeyboardModifier.ControlModifier)
    assert user.run.settings.lr == Settings.of().lr
    user.set("hidden", [8, 8])
    assert user.run.settings.lr == 0.2 and user.controller.document.automatic_rate
