"""Turns what an owner typed or sent into checked values."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec

from hunchwork_shared.errors import Invalid, Phrase
from hunchwork_shared.validation import explain

T = TypeVar("T")

# The complaints that a form can provoke, by how they end, without the keys of a study file.
_PLAINER = {
    "`min` must be below `max`": Phrase("The lowest value must be below the highest."),
    "`text` is empty": Phrase("The question needs some text."),
    "`description` is empty": Phrase("The example needs a description."),
    "`options`, all different": Phrase("A list needs two or more options, all different."),
    "`forms` or `series`, not both": Phrase("The outcome comes from a formula or from readings, not both."),
    "`max`, `forms` or `series`": Phrase("A yes/no outcome takes no unit, bounds, formula or readings."),
    "have the same `id`": Phrase("Each field needs a name of its own in the formulas."),
    "share a field `id`": Phrase("Each field needs a name of its own in the formulas."),
}


def checked(document: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(document, shape)
    except msgspec.ValidationError as error:
        problem = explain(error, shape)
        plain = (sentence for end, sentence in _PLAINER.items() if problem.endswith(end))
        complaint = next(plain, f"{problem}.")
        raise Invalid(complaint) from None


def revised(value: T, changes: Mapping[str, object]) -> T:
    """Unlike `replace`, it checks the new values' limits."""
    return checked({**msgspec.to_builtins(value), **changes}, type(value))
