"""msgspec's complaints, reworded for someone who wrote a study file or a request."""

import re

from msgspec import MsgspecError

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
_PLAINER = {
    **{f"`str` matching regex {pattern!r}": words for pattern, words in _IN_WORDS.items()},
    "Object contains unknown field": "unknown key",
    "Object missing required field": "missing key",
    "Invalid enum value": "unknown value",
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


def explain(error: MsgspecError) -> str:
    """For example "questions[#2].min: expected a number, got text". Lists count from 1."""
    problem, _, path = str(error).partition(" - at `$")
    for jargon, plain in _PLAINER.items():
        problem = problem.replace(jargon, plain)
    key = re.sub(r"\[(\d+)\]", lambda index: f"[#{int(index[1]) + 1}]", path.strip(".`"))
    return f"{key}: {problem}" if key else problem
