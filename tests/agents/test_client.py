import subprocess
import sys

import numpy as np
import pytest

from hunchwork import Client, RequestError
from hunchwork_shared.errors import Invalid
from tests.agents.model_server import scripted_server
from tests.end_to_end.deployment import eventually


def test_a_participant_and_an_owner_go_through_a_survey(survey):
    with Client(survey.url, "bmi") as me, Client(survey.login_link.strip()) as owner:
        with pytest.raises(RequestError, match="does not take AI agents"):
            me.join(consent=True, agent="some-model")
        me.join(consent=True)
        me.report_outcome(np.float32(24.5))
        proposal = me.propose("How many cups of tea do you drink?", "number", answer=2, min=0, max=20)
        assert [each.id for each in owner.queue()] == [proposal.id]
        owner.decide(proposal.id, accept=True)
        while task := me.next_task():
            me.answer(task, np.int64(1))
        with pytest.raises(RequestError, match="between 0 and 7") as refused:
            me.change("cooking", 8)
        me.change("cooking", 7)
        assert (refused.value.status, me.proposal(proposal.id).status) == (422, "accepted")
        assert me.me().answers == {proposal.id: 2, "cooking": 7, "dog": 1, "sleep": 1, "commute": "Walk"}
        eventually(lambda: owner.current_model().examples == 1)
        assert (me.model().examples, me.study().title) == (0, "What predicts body mass index?")
        me.erase_me()
        eventually(lambda: owner.current_model().examples == 0)


@pytest.mark.parametrize("fault", [None, (503, {})], ids=["hang-up", "503"])
def test_only_what_counts_once_is_retried(fault):
    bodies = []

    def respond(_, body):
        bodies.append(body)
        return (200, {"next": None, "prediction": None}) if len(bodies) == 2 else fault

    with scripted_server(respond) as url, Client(f"{url}/s/bmi") as client:
        client.answer("dog.0", 1)
        assert bodies == [{"task": "dog.0", "value": 1, "source": None}] * 2
        with pytest.raises(RequestError):
            client.join(consent=True)
        assert len(bodies) == 3


def test_a_link_that_leads_to_no_study_is_named_as_the_cause():
    for link in ("127.0.0.1:8000/s/bmi", "http:///s/bmi", "http://127.0.0.1:8000"):
        with pytest.raises(Invalid, match="Give a link to a study"):
            Client(link)
    with (
        scripted_server(lambda *_: (200, "Welcome")) as url,
        Client(f"{url}/s/bmi") as client,
        pytest.raises(RequestError, match="Check the link"),
    ):
        client.join(consent=True)


def test_the_client_loads_neither_the_web_framework_nor_numpy():
    program = "import sys; from hunchwork import Client; print({'fastapi', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
