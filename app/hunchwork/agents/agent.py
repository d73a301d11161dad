"""A panel member whose replies come from a language model."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from hunchwork.agents.endpoint import Endpoint, OutOfCalls
from hunchwork.agents.membership import join_as_agent
from hunchwork.agents.prompts import (
    INSTRUCTIONS,
    ExampleReply,
    QuestionReply,
    Reply,
    ValueReply,
    data_for,
    read_reply,
    schema_for,
)
from hunchwork.client import Client, RequestError
from hunchwork_gateway.replies import Task
from hunchwork_shared.errors import Invalid

Done = Literal["done", "passed", "unusable", "too late"]


def run_agent(
    client: Client, endpoint: Endpoint, wait_s: float, report: Callable[[Task, Done], None] = lambda *_: None
) -> Counter[Done]:
    """Work until the study finishes, the calls run out, or no task has come for `wait_s` seconds."""
    study = client.study()
    if study.kind != "panel":
        raise Invalid(
            "This study is a survey, in which people answer about themselves. An agent joins a panel."
        )
    join_as_agent(client, endpoint.model)
    tally: Counter[Done] = Counter()
    with suppress(OutOfCalls):
        while not endpoint.is_spent and (task := client.next_task(wait_s)):
            data = data_for(task, study if task.question else client.study())
            reply = read_reply(task, endpoint.complete(INSTRUCTIONS[task.kind], data, schema_for(task)))
            try:
                done = _send_or_skip(client, task, reply)
            except RequestError as error:
                # If the task is still there, the study itself is refusing work: it is paused, say.
                if error.status != 409 or client.next_task() == task:
                    raise
                done = "too late"
            tally[done] += 1
            report(task, done)
    return tally


def _send_or_skip(client: Client, task: Task, reply: Reply | None) -> Done:
    try:
        if reply and _send(client, task, reply):
            return "done"
    except RequestError as error:
        if error.status not in (413, 422):
            raise
        reply = None
    client.answer(task, None)
    return "passed" if reply else "unusable"


def _send(client: Client, task: Task, reply: Reply) -> bool:
    match reply:
        case ValueReply(value, source) if value is not None:
            client.answer(task, value, source if source in task.sources else None)
        case QuestionReply(text, kind) if text:
            client.propose(text, kind, task=task)
        case ExampleReply(description, evidence, source) if description:
            client.propose_example(description, evidence or "", source or "", task=task)
        case _:
            return False
    return True
