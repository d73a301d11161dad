"""Forms made from the structs that they edit, so that a new rule needs only a label in labels.py."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import NODEFAULT, Struct, inspect
from msgspec.structs import FieldInfo, fields

from hunchwork_gateway.language import _, typed
from hunchwork_gateway.pages.browser import number_from_browser
from hunchwork_gateway.pages.owner.labels import LABELS, Label
from hunchwork_shared.errors import Invalid

# Longer text gets a box of several lines.
ONE_LINE = 500

Kind = Literal["text", "long", "lines", "number", "date", "datetime-local", "tick", "select", "group", "rows"]
Typed = Mapping[str, str]


@dataclass
class Control:
    """One field of a struct. A "group" holds a struct's controls, and "rows" holds groups."""

    kind: Kind
    name: str
    label: Label
    declared: FieldInfo
    stored: Any
    # What the control holds: what was sent, or else the stored value as text.
    text: str = ""
    children: list["Control"] = field(default_factory=list)

    @property
    def is_filled(self) -> bool:
        """Ticks and lists always hold something, so they do not make a blank row count."""
        if self.children:
            return any(child.is_filled for child in self.children)
        return bool(self.text) and self.kind not in ("tick", "select")

    @property
    def options(self) -> dict[str, str]:
        offered = {value: _(name) for value, name in self.label.options.items()}
        return offered if self.text in offered else {**offered, self.text: self.text}

    @property
    def placeholder(self) -> str:
        return self.shown(self.declared.default) if self.kind in ("text", "number") else ""

    @property
    def longest(self) -> int | None:
        info = _type_of(self.declared.type)
        return info.max_length if isinstance(info, inspect.StrType) else None

    def shown(self, value: object) -> str:
        match value:
            case bool():
                return "true" if value else "" if self.kind == "tick" else "false"
            case float() | int():
                return typed(value)
            case datetime():
                return f"{value.astimezone(UTC):%Y-%m-%dT%H:%M}"
            case tuple():
                return "\n".join(value)
            case str() | date():
                return str(value).strip()
        return next(iter(self.label.options), "")

    def value(self) -> object:
        if self.kind == "rows":
            return [values_of(row.children) for row in self.children if row.is_filled]
        if self.kind == "group":
            return values_of(self.children) if self.is_filled or self.declared.default is not None else None
        # Untouched text keeps its stored value: a lost line break must not become a new consent version.
        if self.stored is not NODEFAULT and self.text == self.shown(self.stored):
            return self.stored
        if self.text or self.kind == "tick":
            return self._parsed()
        if self.declared.required:
            raise Invalid("Please fill in “{label}”.", label=self.label.text)
        return self.declared.default

    def _parsed(self) -> object:
        try:
            return msgspec.convert(self._read(), self.declared.type, strict=False)
        except Invalid as error:
            raise Invalid("{label}: {problem}", label=self.label.text, problem=error) from None
        except ValueError:
            advice = _allowed(_type_of(self.declared.type)) or self.label.hint
            raise Invalid(
                "“{label}” cannot be “{text}”. {advice}",
                label=self.label.text,
                text=self.text[:60],
                advice=advice,
            ) from None

    def _read(self) -> object:
        match self.kind:
            case "tick":
                return bool(self.text)
            case "number":
                return number_from_browser(self.text)
            case "lines":
                return [line.strip() for line in self.text.splitlines() if line.strip()]
            case "datetime-local":
                return datetime.fromisoformat(self.text).replace(tzinfo=UTC)
        return self.text


def controls(
    shape: type[Struct], stored: Struct | None, sent: Typed | None, keys: Sequence[str] = (), prefix: str = ""
) -> list[Control]:
    """For these keys, or else for all. `sent` is the form that came back, if one did."""
    declared = _fields_of(shape)
    return [
        _control(declared[key], LABELS[shape][key], getattr(stored, key, NODEFAULT), sent, prefix + key)
        for key in keys or LABELS[shape]
    ]


def values_of(form: Sequence[Control]) -> dict[str, object]:
    return {control.declared.name: control.value() for control in form}


def _control(declared: FieldInfo, label: Label, stored: Any, sent: Typed | None, name: str) -> Control:
    info = _type_of(declared.type)
    control = Control(_kind(info, label), name, label, declared, stored)
    if isinstance(info, inspect.StructType):
        control.children = controls(info.cls, stored, sent, prefix=f"{name}.")
    elif isinstance(info, inspect.VarTupleType) and isinstance(item := info.item_type, inspect.StructType):
        rows = [*(() if stored is NODEFAULT else stored), *[None] * label.blank_rows]
        control.children = [
            Control(
                "group", name, label, declared, row, "", controls(item.cls, row, sent, (), f"{name}.{at}.")
            )
            for at, row in enumerate(rows)
        ]
    elif sent is not None:
        control.text = sent.get(name, "").replace("\r\n", "\n")
    else:
        is_preset = stored is NODEFAULT and control.kind in ("tick", "select")
        control.text = control.shown(declared.default if is_preset else stored)
    return control


@cache
def _fields_of(shape: type[Struct]) -> dict[str, FieldInfo]:
    return {each.name: each for each in fields(shape)}


@cache
def _type_of(annotation: Any) -> inspect.Type:
    """Leaving aside that it may be None."""
    info = inspect.type_info(annotation)
    if isinstance(info, inspect.UnionType):
        return next(each for each in info.types if not isinstance(each, inspect.NoneType))
    return info


def _kind(info: inspect.Type, label: Label) -> Kind:
    if label.options:
        return "select"
    if isinstance(info, inspect.VarTupleType):
        return "rows" if isinstance(info.item_type, inspect.StructType) else "lines"
    if isinstance(info, inspect.StrType):
        return "long" if (info.max_length or 0) > ONE_LINE and not info.pattern else "text"
    kinds: dict[type[inspect.Type], Kind] = {
        inspect.StructType: "group",
        inspect.BoolType: "tick",
        inspect.IntType: "number",
        inspect.FloatType: "number",
        inspect.DateType: "date",
        inspect.DateTimeType: "datetime-local",
    }
    return kinds[type(info)]


def _allowed(info: inspect.Type) -> str:
    if not isinstance(info, inspect.IntType | inspect.FloatType):
        return ""
    bounds = {"≥": info.ge, ">": info.gt, "≤": info.le, "<": info.lt}
    limits = ", ".join(f"{sign} {typed(bound)}" for sign, bound in bounds.items() if bound is not None)
    if isinstance(info, inspect.IntType):
        return _("It takes a whole number ({limits}).", limits=limits)
    return _("It takes a number ({limits}).", limits=limits)
