from PySide6.QtCore import Qt

from tests.exercises import save_exercise


def disabled_in(user, menu):
    """The entries that are disabled while the menu is open, with their tips."""
    menu.popup(user.window.pos())
    found = {action.text(): action.toolTip() for action in menu.actions() if not action.isEnabled()}
    assert menu.toolTipsVisible()
    menu.close()
    return found


def open_exercise(user, tmp_path, *free):
    save_exercise(tmp_path / "a.perceptron", free=free)
    user.window.documents.open_path(tmp_path / "a.perceptron")
    user.settle()


def test_an_exercise_disables_what_it_locks_in_every_menu(user, tmp_path):
    menus, again = user.window.commands.menus, "Re-initialise with other random weights"
    tip = user.window.commands.named["new_start"].toolTip()
    open_exercise(user, tmp_path, "hidden", "features", "training")
    user.set("hidden", [2])
    user.command("pin")
    locked = {again: "“Initialisation number” cannot be changed in this task."}
    assert disabled_in(user, menus["train"]) == locked
    assert disabled_in(user, user.window.workspace.transport.reset_menu.menu()) == locked
    assert "points cannot be changed" in disabled_in(user, menus["edit"])["Clear all points"]
    layers = user.layers()
    assert list(disabled_in(user, layers.inputs.menu())) == ["Bias"]
    entries = disabled_in(user, layers.layers[0].activation.menu())
    assert "“Hidden activation”" in entries["ReLU"] and "Remove this layer" not in entries
    assert len(disabled_in(user, layers.output.menu())) == len(layers.output.menu().actions())
    assert user.window.commands.named["new_start"].toolTip() == tip


def test_a_lessons_question_locks_training_and_the_key_still_says_why(user):
    train = user.window.commands.menus["train"]
    before = disabled_in(user, train)
    user.window.tutor.start("1")
    user.settle()
    entries = disabled_in(user, train)
    assert entries.keys() - before == {"Play or pause", "Step", "Finish the epoch"}
    assert "In this lesson" in entries["End comparison"]
    user.key(Qt.Key.Key_E)
    assert user.toast == entries["Step"] and "First answer" in user.toast
    user.window.tutor.leave()
    assert disabled_in(user, train) == before
