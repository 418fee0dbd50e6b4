"""From a command's DATA and options to a run that is ready to train."""

from typing import Any, NamedTuple

from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


class Source(NamedTuple):
    run: Run  # at step 0
    dropped: int = 0  # rows of a table that lack a chosen column
    notes: tuple[str, ...] = ()  # what the user should be told about reading the data


def open_source(
    data: str,
    x: str | None,
    y: str | None,
    label: str | None,
    points: str | None,
    noise: str | None,
    **options: Any,
) -> Source:
    settings = Settings.of(**{name: value for name, value in options.items() if value is not None})
    dataset = generate(Recipe.of(name=data, points=points, noise=noise), settings.seed)
    if obstacle := dataset.obstacle():
        raise ValueError(obstacle)
    return Source(Run.start(settings, dataset))
