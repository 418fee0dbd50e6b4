"""The sidebar lists every setting that is not at its default, and one click puts it back."""

import pytest

from perceptron_gui.core.settings import Settings

OTHER_VALUES = {
    "features": ("x1", "x2", "x1*x2"),
    "columns_off": ("x₂",),
    "standardize": True,
    "validation": 0.5,
    "seed": 7,
    "hidden": (3,),
    "activation": ("relu",),
    "output": "tanh",
    "loss": "squared-error",
    "class_weight": "balanced",
    "bias": False,
    "init": "large",
    "init_scale": 2.0,
    "start": 3,
    "weights": [[[1], [2]]],
    "biases": [[3]],
    "optimizer": "adam",
    "zero_is_mistake": True,
    "lr": 0.5,
    "momentum": 0.5,
    "batch_size": 10,
    "shuffle": False,
    "decay": 0.5,
    "decay_every": 7,
    "l1": 0.01,
    "l2": 0.01,
    "dropout": 0.5,
    "epochs": 50,
    "target_loss": 0.2,
    "dtype": "float32",
}


@pytest.fixture
def changed(user):
    return user.window.workspace.sidebar.changed


def in_sight(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_every_setting_is_listed_while_folded_and_is_put_back_by_one_click(user, changed):
    assert OTHER_VALUES.keys() == Settings.model_fields.keys()
    defaults = user.run.settings
    for name, value in OTHER_VALUES.items():
        assert changed.names == [] and not changed.isVisible(), name
        if name == "columns_off":
            value = user.run.dataset.source_names[1:]
        together = {"weights": OTHER_VALUES["weights"]} if name == "biases" else {}
        user.controller.change_settings(**{name: value}, **together)
        user.settle()
        listed = "weights" if name == "biases" else name
        assert changed.names == [listed], name
        assert in_sight(changed.buttons[listed]) and changed.texts[listed].text(), name
        user.click(changed.buttons[listed])
        user.settle()
        assert user.run.settings == defaults and user.controller.document.automatic_rate, name
    assert not any(fold.isChecked() for fold in user.window.workspace.sidebar.folds.values())


@pytest.mark.parametrize(("name", "value"), [("noise", 0.3), ("points", 50)])
def test_the_noise_and_the_size_of_built_in_data_are_put_back_too(user, changed, name, value):
    points = user.run.dataset.points.tolist()
    user.set(name, value)
    user.settle()
    assert changed.names == [name] and str(value) in changed.texts[name].text()
    user.click(changed.buttons[name])
    assert changed.names == [] and user.run.dataset.points.tolist() == points


def test_one_click_puts_back_one_setting_and_can_be_undone(user, changed):
    def marked():
        sidebar = user.window.workspace.sidebar
        forms = (*sidebar.forms.values(), *sidebar.rare_forms.values())
        titles = {name: title for form in forms for name, title in form._titles.items()}
        return {name for name, title in titles.items() if title.property("changed")}

    user.set("l2", 0.01)
    user.set("batch_size", 10)
    user.settle()
    assert set(changed.names) == marked() == {"l2", "batch_size"}
    user.click(changed.buttons["l2"])
    user.settle()
    assert (user.run.settings.l2, user.run.settings.batch_size) == (0, 10)
    assert set(changed.names) == marked() == {"batch_size"}
    user.command("undo")
    assert set(changed.names) == marked() == {"l2", "batch_size"}


def test_the_list_follows_the_timeline(user, changed):
    user.train(5)
    user.set("l2", 0.01)
    user.train(5)
    assert changed.names == ["l2"]
    user.train(-8)
    assert changed.names == []
