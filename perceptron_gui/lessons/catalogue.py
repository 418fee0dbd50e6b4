"""Finding lessons, and reading a lesson's folder with plain words for whatever is wrong in it."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import LANGUAGES, _
from perceptron_gui.lessons.challenge import check_rules
from perceptron_gui.lessons.conditions import Condition
from perceptron_gui.lessons.figures import figure_called, place_in_race
from perceptron_gui.lessons.schema import (
    Activity,
    Lesson,
    LessonText,
    PanelName,
    Stage,
    StageTable,
)
from perceptron_gui.lessons.setup import Setup, varied_among
from perceptron_gui.lessons.text import located, parse_text, placeholders

PLAN = "lesson.toml"
_MAX_BYTES = 200_000
_TAB_OF_PAGE = {
    "map": "landscape",
    "3d": "landscape",
    "curves": "compare",
    "error": "compare",
    "table": "compare",
}


@cache
def built_in() -> dict[str, Lesson]:
    """In order, by name. The folder 03-perceptron-rule holds the lesson perceptron-rule."""
    plans = sorted(Path(str(files("perceptron_gui.resources"))).glob(f"lessons/*/{PLAN}"))
    return {plan.parent.name.partition("-")[2]: load_lesson(plan.parent) for plan in plans}


def find_lesson(wanted: str) -> Lesson:
    """By name, by number, or by the path of its folder."""
    lessons = built_in()
    numbered = {str(number): name for number, name in enumerate(lessons, 1)}
    name = numbered.get(wanted.lstrip("0"), wanted.lower())
    if name in lessons:
        return lessons[name]
    path = Path(wanted)
    if wanted and path.exists():
        return load_lesson(path if path.is_dir() else path.parent)
    message = _("There is no lesson or folder called “{name}”. The lessons are:")
    listing = [f"{n:>4}  {name:<20}{lessons[name].text.title}" for n, name in numbered.items()]
    raise UserError("\n".join([message.format(name=wanted), *listing]))


def load_lesson(folder: Path) -> Lesson:
    folder = folder.resolve()
    with located(str(folder / PLAN)):
        try:
            plan = tomllib.loads(_read(folder / PLAN))
        except (ValueError, RecursionError) as error:  # also endless digits, or brackets
            raise UserError(str(error)) from None
        stages = _stages(plan)
    texts = {}
    for code in LANGUAGES:
        path = folder / f"{code}.md"
        if path.exists():
            with located(str(path)):
                texts[code] = _text(_read(path), stages)
    if not texts:
        message = _("{folder} has no text. Add en.md or zh_CN.md.")
        raise UserError(message.format(folder=folder))
    return Lesson(folder, stages, texts)


def _read(path: Path) -> str:
    try:
        if not path.is_file():
            raise UserError(_("There is no such file."))
        if path.stat().st_size > _MAX_BYTES:
            raise UserError(_("The file is too large for a lesson."))
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(_("The file must be saved as UTF-8.")) from None
    except OSError as error:
        raise UserError(error.strerror) from None


def _stages(plan: dict[str, Any]) -> tuple[Stage, ...]:
    preset = plan.pop("preset", {})
    tables = plan.pop("stage", [])
    listed = isinstance(tables, list) and all(isinstance(table, dict) for table in tables)
    if plan or not (tables and listed and isinstance(preset, dict)):
        raise UserError(_("It must hold one [preset], one or more [[stage]], and nothing else."))
    with located("[preset]"):
        Setup.of(preset)
    stages = []
    for number, table in enumerate(tables, 1):
        with located(_("Stage {number}").format(number=number)):
            stages.append(_stage(preset, StageTable.read(table)))
    return tuple(stages)


def _stage(preset: Mapping[str, Any], table: StageTable) -> Stage:
    setup = Setup.of(preset, table.setup)
    task = Activity.read(table.task)
    race = _race(preset, table)
    pin = None if table.pin is None else Setup.of(preset, table.setup, table.pin)
    until = tuple(map(Condition.parse, table.until))
    claims = tuple(map(Condition.parse, table.claims))
    goal = tuple(map(Condition.parse, table.goal))
    _check_kind(table)
    check_rules(goal, table.free)
    if pin and pin.settings.epochs is None:
        raise UserError(_("Say how many epochs to train for."))
    untrained = not (task.press or pin or setup.step)  # so both charts would stay empty
    empty: frozenset[PanelName] = frozenset(("loss", "gradients") if untrained else ())
    hidden = empty if table.hide is None else table.hide
    stage = Stage(
        setup=race[0] if race else setup,
        pin=pin,
        race=race,
        tab=table.tab,
        page=table.page,
        arrows=table.arrows,
        principal=table.principal,
        hidden=hidden,
        curve=table.curve,
        gallery=table.gallery,
        strokes=table.strokes,
        task=task,
        until=until,
        at_step=table.at_step,
        claims=claims,
        answer=table.answer,
        follow=table.follow,
        concealed=table.conceal,
        findings=table.findings and setup.settings.epochs != 0,  # they judge training
        goal=goal,
        free=table.free | {"training"} if table.train else table.free,
    )
    _check_task(stage)
    _check_race(stage)
    _check_page(stage)
    _check_pictures(stage)
    names = [name for condition in until + claims for name in condition.names]
    _check_figures(stage, [*names, table.answer] if table.answer else names)
    return stage


def _race(preset: Mapping[str, Any], table: StageTable) -> tuple[Setup, ...]:
    if table.runs and table.training_points:
        raise UserError(_("A stage can have “runs” or “training_points”, but not both."))
    if table.training_points:
        return Setup.of(preset, table.setup).with_training_points(table.training_points)
    unknown = {name for own in table.runs for name in own} - Settings.model_fields.keys()
    if unknown:
        raise UserError(_("There is no setting called {name}.").format(name=min(unknown)))
    return tuple(Setup.of(preset, table.setup, own) for own in table.runs)


def _check_race(stage: Stage) -> None:
    """Its task must mean the same, whichever run the learner has chosen."""
    if not stage.race:
        return
    varied = varied_among(stage.race)
    if not varied:
        raise UserError(_("A race needs two or more runs that differ."))
    task = stage.task
    misplaced = {
        "pin": stage.pin,
        "goal": stage.goal,
        "at_step": stage.at_step,
        "setup.step": stage.setup.step,
        "task.draw": task.draw,
        "task.weights": task.weights,
        "task.check": task.check,
        **{f"task.set.{name}": name in varied for name in task.set},
    }
    for key, given in misplaced.items():
        if given:
            raise UserError(_("A race cannot have “{key}”.").format(key=key))


def _check_page(stage: Stage) -> None:
    if stage.page and stage.tab != _TAB_OF_PAGE[stage.page]:
        message = _("The page “{page}” needs tab = “{tab}”.")
        raise UserError(message.format(page=stage.page, tab=_TAB_OF_PAGE[stage.page]))


def _check_kind(table: StageTable) -> None:
    """A stage is either a challenge or a prediction."""
    if table.goal:
        misplaced = ["until", "at_step", "claims", "answer", "conceal", "follow"]
        message = _("A stage with “goal” cannot have “{key}”.")
    elif table.until:
        misplaced = ["free", "train"]
        message = _("“{key}” needs “goal” in its stage.")
    else:
        raise UserError(_("“until” or “goal” must list at least one condition."))
    if keys := [key for key in misplaced if key in table.model_fields_set]:
        raise UserError(message.format(key=keys[0]))


def _check_task(stage: Stage) -> None:
    task = stage.task
    dataset = stage.setup.dataset
    if task == Activity():
        raise UserError(_("“task” must say what the learner is to do."))
    used = {"weights": task.weights, "points": task.draw, "start": "new_start" in task.press}
    needed = task.set.keys() | {name for name, is_used in used.items() if is_used}
    locked = sorted(needed - stage.free)
    if stage.goal and locked:
        message = _("The solution in “task” changes “{name}”, so “free” must list it.")
        raise UserError(message.format(name=locked[0]))
    named = Settings.of(**task.set)
    if "activation" not in task.set and (conflict := named.conflict(len(dataset.classes))):
        raise UserError(conflict)
    network = Run.start(stage.setup.settings, dataset).problem.network
    if task.open and task.open > network.sizes[1]:
        raise UserError(_("“task.open” names a neuron that the first layer does not have."))
    if task.weights and len(task.weights) != network.size:
        message = _("“task.weights” must list all {count} weights and biases.")
        raise UserError(message.format(count=network.size))
    unknown_class = any(label >= len(dataset.classes) for x1, x2, label in task.draw)
    if unknown_class or max(task.select or 0, stage.follow or 0) > len(dataset):
        raise UserError(_("The task names a point or a class that the data does not have."))
    for key, asked, tab in (
        ("step_stage", task.step_stage, "step"),
        ("check", task.check, "check"),
    ):
        if asked and stage.tab != tab:
            raise UserError(_("“task.{key}” needs tab = “{tab}”.").format(key=key, tab=tab))


def _check_pictures(stage: Stage) -> None:
    task = stage.task
    if stage.setup.dataset.picture:
        if task.draw:
            raise UserError(_("“task.draw” adds points. On pictures, use “task.strokes”."))
    elif stage.strokes or task.uses_pad or task.open:
        raise UserError(_('“strokes”, “centring”, “shift” and “open” need data = "digits".'))


def _check_figures(stage: Stage, names: list[str]) -> None:
    for name in names:
        figure_called(name)  # refuses a name that does not exist
        place = place_in_race(name)
        if place is not None and place >= len(stage.race):
            message = _("The figure “{name}” is of a run that its stage does not have.")
            raise UserError(message.format(name=name))
        for prefix, key, given in (
            ("pin_", "pin", stage.pin),
            ("check_", "task.check", stage.task.check),
            ("step_stage", "task.step_stage", stage.task.step_stage),
        ):
            if name.startswith(prefix) and not given:
                message = _("The figure “{name}” needs “{key}” in its stage.")
                raise UserError(message.format(name=name, key=key))


def _text(markdown: str, stages: tuple[Stage, ...]) -> LessonText:
    text = parse_text(markdown, stages)
    for number, (stage, words) in enumerate(zip(stages, text.stages, strict=True), 1):
        with located(_("Stage {number}").format(number=number)):
            _check_figures(stage, placeholders(words.miss + words.explanation))
    return text
