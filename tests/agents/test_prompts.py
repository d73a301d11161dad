import pytest

from hunchwork.agents.prompts import ValueReply, read_reply
from hunchwork_gateway.replies import Task
from hunchwork_shared.questions import Question


@pytest.mark.parametrize(("kind", "read"), [("yes_no", ValueReply(True)), ("number", None), ("likert", None)])
def test_true_answers_only_a_yes_or_no_question(kind, read):
    task = Task("t1.0", "answer", Question(text="Rust?", type=kind))
    assert read_reply(task, '{"value": true}') == read
