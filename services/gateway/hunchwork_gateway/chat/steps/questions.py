"""How any question is put, and its answer read: a task's, the outcome's, or a proposal's own."""

from hunchwork_gateway.chat.steps.step import Prompt, Reply, lines
from hunchwork_gateway.chat.understanding import can_be_numbered, read_answer
from hunchwork_gateway.language import _
from hunchwork_gateway.wording import answer_text, bounds_hint, level_names
from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import Question


def put(question: Question) -> Prompt:
    if question.type == "number":
        how = _("Type a number ({unit}).", unit=question.unit) if question.unit else _("Type a number.")
        return Prompt(lines(question.text, f"{how} {bounds_hint(question.min, question.max)}".strip()), {})
    names = level_names(question)
    codes = reversed(names) if question.type == "yes_no" else names
    numbered = question.type != "yes_no" and can_be_numbered(question.options)
    return Prompt(question.text, {str(code): f"{code}. " * numbered + names[code] for code in codes})


def value_of(reply: Reply, question: Question) -> float:
    if reply.choice is None:
        return read_answer(reply.text, question, reply.locale)
    if reply.choice not in map(str, question.levels or ()):
        raise Invalid("That button has expired.")
    return float(reply.choice)


def value_or_skip(reply: Reply, question: Question) -> float | None:
    """An option that reads "Not sure" is an answer like any other."""
    try:
        return value_of(reply, question)
    except Invalid:
        if reply.skips:
            return None
        raise


def noted(value: float | None, question: Question) -> str:
    """Said back every time, so that a slip is seen and can be undone."""
    return _("Skipped.") if value is None else _("Noted: {answer}", answer=answer_text(value, question))
