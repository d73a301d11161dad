"""msgspec's complaints, reworded for someone who wrote a study file or a request."""

import re

from msgspec import MsgspecError

_PLAINER = {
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
    "Expected": "expected",
}


def explain(error: MsgspecError) -> str:
    """For example "questions[#2].min: expected a number, got text". Lists count from 1."""
    problem, _, path = str(error).partition(" - at `$")
    for jargon, plain in _PLAINER.items():
        problem = problem.replace(jargon, plain)
    key = re.sub(r"\[(\d+)\]", lambda index: f"[#{int(index[1]) + 1}]", path.strip(".`"))
    return f"{key}: {problem}" if key else problem
