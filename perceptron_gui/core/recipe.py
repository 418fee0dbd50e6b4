"""Which built-in data to make."""

from typing import Annotated, Literal

from pydantic import Field

from perceptron_gui.core.declared import Declared
from perceptron_gui.core.settings import MAX_POINTS, Listed, Optional
from perceptron_gui.i18n import N_

DataName = Literal[
    "blobs",
    "overlapping",
    "badly-scaled",
    "imbalanced",
    "and",
    "or",
    "xor",
    "xor-clouds",
    "circles",
    "moons",
    "spirals",
    "three-classes",
    "three-spirals",
    "line",
    "outlier",
    "sine",
    "plane",
    "bumps",
    "digits",
    "empty",
    "empty-regression",
    "empty-pictures",
]


class Recipe(Declared):
    name: DataName = Field(
        "blobs",
        title=N_("Data"),
        description=N_(
            "The points to learn from. Try the empty canvas, and click to add your own points."
        ),
    )
    points: Annotated[Annotated[int, Field(ge=2, le=MAX_POINTS)] | None, Optional] = Field(
        None,
        title=N_("Points"),
        description=N_("How many points to make. Try 30 with a large network, to see overfitting."),
    )
    noise: Annotated[Annotated[float, Field(ge=0, le=100)] | None, Optional] = Field(
        None,
        title=N_("Noise"),
        description=N_("The spread of the points around their pattern. Try twice as much."),
    )
    digits: Annotated[tuple[Annotated[int, Field(ge=0, le=9)], ...], Listed] = Field(
        (),
        max_length=10,
        title=N_("Digits"),
        description=N_("The handwritten digits to learn. Try 3,8 for a single neuron."),
    )


RECIPE_OPTIONS = tuple(name for name in Recipe.model_fields if name != "name")
