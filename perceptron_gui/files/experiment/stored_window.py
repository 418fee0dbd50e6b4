"""What the window keeps beside the run. It has a member of its own, which older programs skip."""

import json
import math
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    ValidationError,
)

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.exercise import MAX_LINE, MAX_TEXT
from perceptron_gui.files.experiment.schema import require
from perceptron_gui.files.file_names import whole_letters
from perceptron_gui.i18n import _

MAX_FORMS = 20
MAX_FIELDS = 200  # in one form

# What was typed into forms and not yet used: form name → field name → value.
Drafts = Mapping[str, Mapping[str, str | bool | int | float]]


def _typed_value(value: object) -> object:
    """Not `max_length`, which refuses the half of an emoji that a text field can hold."""
    if isinstance(value, str):
        require(len(value) <= MAX_TEXT, "drafts")
    elif isinstance(value, float):
        require(math.isfinite(value), "drafts")
    else:
        require(isinstance(value, int), "drafts")
    return value


def _few_entries(stored: object) -> object:
    """Not `max_length`, which is checked only after each faulty entry has had its report."""
    require(not isinstance(stored, Mapping) or len(stored) <= MAX_FIELDS, "drafts")
    return stored


def _view_or_none(stored: object) -> object:
    """The window checks each option. No fault in a view may cost the experiment."""
    return stored if isinstance(stored, Mapping) and len(stored) <= MAX_FIELDS else None


def _title_or_empty(stored: object) -> str:
    return whole_letters(stored)[:MAX_LINE] if isinstance(stored, str) else ""


_Name = Annotated[str, Field(max_length=MAX_LINE)]
_Value = Annotated[Any, AfterValidator(_typed_value)]
_Form = Annotated[dict[_Name, _Value], BeforeValidator(_few_entries)]
_Forms = Annotated[dict[_Name, _Form], Field(max_length=MAX_FORMS), BeforeValidator(_few_entries)]


class WindowRecord(BaseModel):
    # The experiment is whole without these, so a newer program's keys are skipped.
    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False, defer_build=True)

    drafts: _Forms = {}
    automatic_rate: StrictBool | None = None
    place: Annotated[StrictInt, Field(ge=0)] | None = None
    varied: Annotated[list[_Name], Field(max_length=MAX_FIELDS)] | None = None
    view: Annotated[dict[Any, Any] | None, BeforeValidator(_view_or_none)] = None
    title: Annotated[str, BeforeValidator(_title_or_empty)] = ""


def write_window(**fields: object) -> bytes:
    """The member's content, which is empty if there is nothing to keep."""
    try:
        record = WindowRecord.model_validate(fields)
    except ValidationError:
        message = _(
            "What was typed into a form cannot be saved. A text can have at most {limit:,} "
            "characters, and a number must be finite."
        )
        raise UserError(message.format(limit=MAX_TEXT)) from None
    used = record.model_dump(exclude_defaults=True)
    return json.dumps(used).encode() if used else b""
