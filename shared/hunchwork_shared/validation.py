"""msgspec's complaints, reworded for someone who wrote a study file or a request."""

import re
from collections.abc import Iterator, Sequence

from msgspec import MsgspecError, inspect

STUDY_ID = r"^[a-z0-9][a-z0-9_-]{0,39}$(?!\n)"
FIELD_ID = r"^[a-z][a-z0-9_]{0,31}$(?!\n)"
WEB_ADDRESS = r"^https?://[^\s<>\"']+$(?!\n)"
WEB_ORIGIN = r"^https?://[A-Za-z0-9.*:-]+$(?!\n)"
PARAMETER = r"^\w{1,40}$(?!\n)"
LANGUAGE = r"^[a-z]{2,3}$(?!\n)"

_IN_WORDS = {
    STUDY_ID: "up to 40 lower-case letters, digits, `-` and `_`, starting with a letter or digit",
    FIELD_ID: "up to 32 lower-case letters, digits and `_`, starting with a letter",
    WEB_ADDRESS: "an address that starts with https:// or http:// and has no spaces",
    WEB_ORIGIN: "a site such as https://example.org, with no path or final slash",
    PARAMETER: "up to 40 letters, digits and `_`",
    LANGUAGE: "a language code such as `en`",
}
_UNKNOWN_VALUE = "Invalid enum value"
_PLAINER = {
    **{f"`str` matching regex {pattern!r}": words for pattern, words in _IN_WORDS.items()},
    "Object contains unknown field": "unknown key",
    "Object missing required field": "missing key",
    _UNKNOWN_VALUE: "unknown value",
    " | null": "",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "`date`": "a date",
    "`datetime`": "a date and time such as 2030-01-31T18:00:00Z",
    "Expected": "expected",
}


def explain(error: MsgspecError, shape: object) -> str:
    """For example "questions[#2].min: expected a number, got text". Lists count from 1."""
    problem, _, path = str(error).partition(" - at `$")
    is_unknown_value = problem.startswith(_UNKNOWN_VALUE)
    for jargon, plain in _PLAINER.items():
        problem = problem.replace(jargon, plain)
    if is_unknown_value:
        choices = _choices(inspect.type_info(shape), re.findall(r"\.(\w+)", path))
        problem += f"; expected one of {', '.join(map(repr, dict.fromkeys(choices)))}"
    key = re.sub(r"\[(\d+)\]", lambda index: f"[#{int(index[1]) + 1}]", path.strip(".`"))
    return f"{key}: {problem}" if key else problem


def _choices(shape: inspect.Type, keys: Sequence[str]) -> Iterator[object]:
    """The values that are allowed at the end of these keys."""
    match shape:
        case inspect.LiteralType(values=values):
            yield from values
        case inspect.UnionType(types=members):
            for member in members:
                yield from _choices(member, keys)
        case inspect.CollectionType(item_type=inner) | inspect.DictType(value_type=inner):
            yield from _choices(inner, keys)
        case inspect.StructType(fields=fields) if keys:
            for field in fields:
                if field.encode_name == keys[0]:
                    yield from _choices(field.type, keys[1:])
