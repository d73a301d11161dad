"""A task as a participant is shown it, and how their reply is read."""

import re

from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.questions import Question, plain

_TASK_ID = re.compile(r"(.+)\.(0|[1-9][0-9]{0,6})")

# A choice may be answered with an option's text.
Typed = float | str


def parse_task(task_id: str) -> tuple[str, int]:
    """A survey's question id or a panel's assignment id, and the edit count."""
    if parts := _TASK_ID.fullmatch(task_id):
        return parts[1], int(parts[2])
    raise NotFound("You have not been given this task.")


def code_of(question: Question, typed: Typed) -> float:
    if not isinstance(typed, str):
        return float(typed)
    for code, option in enumerate(question.options, start=1):
        if plain(option) == plain(typed):
            return float(code)
    if question.options:
        raise Invalid("The answer must be one of the options.")
    raise Invalid("The answer must be a number.")
