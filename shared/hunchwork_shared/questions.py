"""A question, and the answers that it allows."""

import hashlib
import math
import re
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from hunchwork_shared.errors import Invalid, Phrase

QuestionType = Literal["yes_no", "likert", "number", "choice"]

# With an edit count, a question's id must fit the 40 bytes of a task id.
QUESTION_ID = re.compile(r"\A[A-Za-z0-9][A-Za-z0-9_-]{0,31}\Z")
MAX_TEXT_LENGTH = 500
MAX_OPTIONS = 30
# Beyond this, sums of squares overflow and whole numbers stop being exact.
LARGEST_NUMBER = 1e15
_THE_ANSWER = Phrase("The answer")

Label = Annotated[str, Meta(min_length=1, max_length=100)]


class Question(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    """A column of the matrix. Yes/no is coded 0 and 1; Likert levels and options count from 1."""

    id: str = ""
    text: Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
    type: QuestionType
    unit: Label | None = None
    min: float | None = None
    max: float | None = None
    scale: Literal[5, 7] | None = None
    options: Annotated[tuple[Label, ...], Meta(max_length=MAX_OPTIONS)] = ()
    core: bool = False
    # Comes with a warning and the study's support link, and nobody is shown how others answered.
    sensitive: bool = False
    retired: bool = False

    def __post_init__(self) -> None:
        if self.id and not QUESTION_ID.match(self.id):
            raise ValueError("`id` takes up to 32 letters, digits, `-` and `_`")
        if not self.text.strip():
            raise ValueError("`text` is empty")
        if self.type != "number" and (self.unit, self.min, self.max) != (None, None, None):
            raise ValueError("only a number question takes `unit`, `min` or `max`")
        if self.type != "likert" and self.scale:
            raise ValueError("only a Likert question takes `scale`")
        if self.type != "choice" and self.options:
            raise ValueError("only a choice question takes `options`")
        if self.type == "choice" and len({plain(each) for each in self.options}) < max(2, len(self.options)):
            raise ValueError("a choice needs two or more `options`, all different")
        check_bounds(self.min, self.max)

    @property
    def levels(self) -> range | None:
        """The codes that an answer may take, or None for a number."""
        match self.type:
            case "yes_no":
                return range(2)
            case "likert":
                return range(1, (self.scale or 5) + 1)
            case "choice":
                return range(1, len(self.options) + 1)
            case "number":
                return None

    @cached_property
    def _codes(self) -> frozenset[float]:
        return frozenset(map(float, self.levels or ()))

    def check(self, value: float) -> None:
        """Raise Invalid, with the reason, unless `value` is a possible answer."""
        if self.type == "number":
            check_number(_THE_ANSWER, value, self.min, self.max)
        elif value not in self._codes:
            if self.type == "yes_no":
                raise Invalid("The answer must be 0 (no) or 1 (yes), not {value:.15g}.", value=value)
            raise Invalid(
                "The answer must be a whole number from {low} to {high}, not {value:.15g}.",
                low=round(min(self._codes)),
                high=round(max(self._codes)),
                value=value,
            )


def check_bounds(low: float | None, high: float | None) -> None:
    """Raise ValueError unless these can be the `min` and `max` of a number."""
    if any(bound is not None and not math.isfinite(bound) for bound in (low, high)):
        raise ValueError("`min` and `max` must be finite")
    if low is not None and high is not None and low >= high:
        raise ValueError("`min` must be below `max`")


def check_number(name: str, value: float, low: float | None, high: float | None) -> None:
    """Raise Invalid unless `value` lies within the bounds that are given."""
    if (low is None or value >= low) and (high is None or value <= high):
        if not abs(value) <= LARGEST_NUMBER:
            raise Invalid("{name} is too large: the limit is {limit:g}.", name=name, limit=LARGEST_NUMBER)
        return
    values = {"name": name, "low": low, "high": high, "value": value}
    if high is None:
        raise Invalid("{name} must be at least {low:.15g}, not {value:.15g}.", **values)
    if low is None:
        raise Invalid("{name} must be at most {high:.15g}, not {value:.15g}.", **values)
    raise Invalid("{name} must be between {low:.15g} and {high:.15g}, not {value:.15g}.", **values)


def plain(text: str) -> str:
    """Text as it is compared: letter case and spacing do not matter."""
    return " ".join(text.casefold().split())


def id_from_text(text: str) -> str:
    """The id of a question that was given none. It survives reordering, unlike a serial number."""
    return "q" + hashlib.sha256(plain(text).encode()).hexdigest()[:10]
