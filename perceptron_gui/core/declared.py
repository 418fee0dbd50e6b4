"""The base of declared options: frozen, validated, and refused in plain words."""

import reprlib
from collections.abc import Mapping
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from perceptron_gui.errors import UserError
from perceptron_gui.i18n import N_, _

_REASONS = {
    "greater_than": N_("it must be greater than {gt:g}"),
    "greater_than_equal": N_("it must be at least {ge:g}"),
    "less_than": N_("it must be less than {lt:g}"),
    "less_than_equal": N_("it must be at most {le:.10g}"),
    "finite_number": N_("it must be a finite number"),
    "literal_error": N_("it must be one of {expected}"),
    "too_long": N_("it can have at most {max_length} entries"),
    "too_short": N_("it needs at least one entry"),
    "int": N_("it must be a whole number"),
    "float": N_("it must be a number"),
    "bool": N_("it must be true or false"),
}


class Declared(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Validate `values`, which may also be text as typed; a UserError names the cause."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise UserError(cls._explain(error.errors()[0])) from None

    def changed(self, **values: Any) -> Self:
        return self.of(**{**dict(self), **values})

    @classmethod
    def title(cls, name: str) -> str:
        return _(cls.model_fields[name].title or name)

    @classmethod
    def help(cls, name: str) -> str:
        return _(cls.model_fields[name].description or name)

    @classmethod
    def _explain(cls, error: Mapping[str, Any]) -> str:
        name = error["loc"][0]
        kind = error["type"]
        if name not in cls.model_fields:
            return _("There is no setting called {name}.").format(name=name)
        wanted_type = kind.split("_")[0]  # as in "int_parsing" and "float_type"
        reason = _REASONS.get(kind) or _REASONS.get(wanted_type) or N_("its shape is wrong")
        names = ", ".join(map(str, choices(cls, name)))  # some are numbers
        bounds = error.get("ctx", {})
        return _("{title} ({name}) cannot be {value}: {reason}.").format(
            title=cls.title(name),
            name=name,
            value=reprlib.repr(error["input"]).strip("'"),
            reason=_(reason).format(**(bounds | {"expected": names})),
        )


def optional(value: Any) -> Any:
    """Read the words that people type for "no value" as None."""
    blank = isinstance(value, str) and value.strip().lower() in ("", "none", "all", "full", "auto")
    return None if blank else value


def listed(value: Any) -> Any:
    """Read "8,8", 8 and None as sequences."""
    if optional(value) is None:
        return ()
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")]
    value = nested(value)
    return [value] if isinstance(value, int) else value


def listed_names(value: Any) -> Any:
    """As `listed`, for the user's own names, of which one may well be "auto" or "full"."""
    if isinstance(value, str) and value.strip().lower() not in ("", "none"):
        return [part.strip() for part in value.split(",")]
    return listed(value)


def nested(value: Any) -> Any:
    """Turn arrays, at any depth, into lists."""
    if isinstance(value, list | tuple):
        return [nested(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def choices(model: type[BaseModel], name: str) -> tuple[str, ...]:
    """The names that a field can take, if it is a choice among names."""

    def search(annotation: Any) -> tuple[str, ...]:
        if get_origin(annotation) is Literal:
            return get_args(annotation)
        return tuple(name for part in get_args(annotation) for name in search(part))

    return search(model.model_fields[name].annotation)
