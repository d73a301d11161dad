"""A study's outcome, and the three ways to give it: typed, by formula, or as a dated series."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct

from hunchwork_shared.errors import Invalid, Phrase
from hunchwork_shared.formula import parse_formula
from hunchwork_shared.questions import Label, Question, check_bounds, check_number
from hunchwork_shared.validation import FIELD_ID

MAX_WINDOW_DAYS = {"day": 366, "month": 3660}


class Field(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=FIELD_ID)]
    label: Label
    unit: Label | None = None
    min: float | None = None
    max: float | None = None
    default: float | None = None

    def __post_init__(self) -> None:
        check_bounds(self.min, self.max)

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


class Form(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One set of fields from which the outcome follows, such as metric height and weight."""

    name: Label
    formula: str
    fields: Annotated[tuple[Field, ...], Meta(min_length=1, max_length=20)]

    def __post_init__(self) -> None:
        if len(self.field_ids) < len(self.fields):
            raise ValueError("two `fields` have the same `id`")
        parse_formula(self.formula, self.field_ids)

    @property
    def field_ids(self) -> set[str]:
        return {field.id for field in self.fields}

    def compute(self, given: Mapping[str, float]) -> float:
        values = {}
        for field in self.fields:
            value = given.get(field.id, field.default)
            if value is None:
                raise Invalid("{name} is missing.", name=field.title)
            check_number(field.title, value, field.min, field.max)
            values[field.id] = value
        return parse_formula(self.formula, self.field_ids)(values)


class Series(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One reading for each month or day. The window is the same for everyone, so seasons cancel."""

    every: Literal["month", "day"] = "month"
    start: date
    end: date

    def __post_init__(self) -> None:
        longest = MAX_WINDOW_DAYS[self.every]
        if not 0 <= (self.end - self.start).days < longest:
            raise ValueError(f"`end` must follow `start`, by less than {longest} days")

    @property
    def periods(self) -> list[str]:
        """The window's months as 2026-07, or its days as 2026-07-31."""
        width = len("2026-07" if self.every == "month" else "2026-07-31")
        days = (self.start + timedelta(days) for days in range((self.end - self.start).days + 1))
        return list(dict.fromkeys(day.isoformat()[:width] for day in days))


class Outcome(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: Label
    aliases: Annotated[tuple[Label, ...], Meta(max_length=20)] = ()
    # What the outcome is made of, beyond its forms' fields. Asking for one gives the outcome away.
    ingredients: Annotated[tuple[Label, ...], Meta(max_length=20)] = ()
    type: Literal["number", "yes_no"] = "number"
    unit: Label | None = None
    min: float | None = None
    max: float | None = None
    ask: Literal["first", "later"] = "first"
    forms: Annotated[tuple[Form, ...], Meta(max_length=10)] = ()
    series: Series | None = None

    def __post_init__(self) -> None:
        check_bounds(self.min, self.max)
        if self.forms and self.series:
            raise ValueError("an outcome takes `forms` or `series`, not both")
        numeric = self.forms or self.series or (self.unit, self.min, self.max) != (None, None, None)
        if self.type == "yes_no" and numeric:
            raise ValueError("a yes/no outcome takes no `unit`, `min`, `max`, `forms` or `series`")
        ids = [field.id for form in self.forms for field in form.fields]
        if len(set(ids)) < len(ids):
            raise ValueError("two `forms` share a field `id`")

    def as_question(self) -> Question:
        return Question(text=self.name, type=self.type, unit=self.unit, min=self.min, max=self.max)

    def check(self, value: float) -> None:
        if self.type == "yes_no" and value not in (0, 1):
            raise Invalid("{name} must be 0 (no) or 1 (yes), not {value:.15g}.", name=self.name, value=value)
        check_number(self.name, value, self.min, self.max)

    def from_fields(self, fields: Mapping[str, float]) -> float:
        for form in self.forms:
            if fields and fields.keys() <= form.field_ids:
                return float(f"{form.compute(fields):.6g}")
        if not self.forms:
            raise Invalid("{name} is not worked out from fields in this study.", name=self.name)
        choices = "; or ".join(", ".join(field.id for field in form.fields) for form in self.forms)
        raise Invalid("Give the fields of one form: {choices}.", choices=choices)

    def from_readings(self, readings: Mapping[str, float]) -> float:
        if self.series is None:
            raise Invalid("{name} is not a dated series in this study.", name=self.name)
        every = Phrase("month") if self.series.every == "month" else Phrase("day")
        if not readings:
            raise Invalid("Give a reading for at least one {every}.", every=every)
        periods = self.series.periods
        for period, reading in readings.items():
            if period not in periods:
                raise Invalid(
                    "This study takes a reading for each {every} from {first} to {last}.",
                    every=every,
                    first=periods[0],
                    last=periods[-1],
                )
            check_number(Phrase("The reading for {period}", period=period), reading, self.min, self.max)
        # Rounding in the sum must not carry the mean past a bound that every reading meets.
        values = readings.values()
        return min(max(sum(values) / len(values), min(values)), max(values))

    def means_the_same_as(self, earlier: "Outcome") -> bool:
        """Whether a value stored for `earlier` is still a value of this outcome."""
        return (self.name, self.type, self.unit) == (earlier.name, earlier.type, earlier.unit)
