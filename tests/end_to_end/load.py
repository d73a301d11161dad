"""Participants who keep answering, whatever happens, and remember what was acknowledged."""

import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import httpx

from tests.end_to_end.crowd import do_task
from tests.end_to_end.deployment import PATIENCE_S, eventually
from tests.faults.invariants import Answer
from tests.studies.builders import STUDY

QUESTIONS = 6
SURVEY = STUDY + "".join(
    f'[[questions]]\nid = "n{n}"\ntext = "Number {n}"\ntype = "number"\n' for n in range(QUESTIONS)
)
CLIENTS = 6
PEOPLE_PER_CLIENT = 4
PAUSE_S = 0.05
LONGEST_RUN_S = 600


class Person:
    """Sends a request again until it gets a yes or a no."""

    def __init__(self, load, **joining):
        self.load, self.token = load, None
        joined = self("POST", "/participants", consent=True, **joining)
        self.id, self.token = joined["participant"], joined["token"]

    def __call__(self, method, path, **body):
        load, deadline = self.load, time.monotonic() + PATIENCE_S
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        while (response := load.try_once(method, path, body or None, headers)) is None:
            assert time.monotonic() < deadline, f"{method} {path} was never answered"
            time.sleep(0.2)
        assert response.is_success or response.status_code == load.tolerates, response.text
        if path == "/me/answers" and response.is_success:
            load.acknowledged.append(Answer(self.id, body["task"], body["value"]))
        return response.json()


class Load:
    tolerates = None

    def __init__(self, apis):
        """Each request goes to the next of the gateways' `apis`."""
        self.apis, self.acknowledged, self.failed_tries = apis, [], []
        self._turns, self._running = itertools.count(), []
        self._http = httpx.Client(trust_env=False, timeout=30)

    def try_once(self, method, path, body, headers):
        url = self.apis[next(self._turns) % len(self.apis)] + path
        try:
            response = self._http.request(method, url, json=body, headers=headers)
        except httpx.TransportError:
            response = None
        if response is not None and response.status_code != 503:
            return response
        self.failed_tries.append(response)
        return None

    @contextmanager
    def running(self):
        stop, deadline = Event(), time.monotonic() + LONGEST_RUN_S

        def run(client):
            while not stop.wait(PAUSE_S):
                assert time.monotonic() < deadline
                next(client)

        with ThreadPoolExecutor(len(self.clients)) as pool:
            self._running = [pool.submit(run, client) for client in self.clients]
            try:
                yield
            finally:
                stop.set()
            self._raise_failures()

    def goes_on(self, answers):
        goal = len(self.acknowledged) + answers
        eventually(lambda: self._raise_failures() or len(self.acknowledged) >= goal)

    def _raise_failures(self):
        for client in self._running:
            if client.done():
                client.result()


class SurveyLoad(Load):
    """Everyone answers each question, and then keeps changing their answers."""

    def __init__(self, apis):
        super().__init__(apis)
        self.clients = [self._client(random.Random(seed), self._join(seed)) for seed in range(CLIENTS)]

    def _join(self, seed):
        people = [Person(self) for _ in range(PEOPLE_PER_CLIENT)]
        for place, person in enumerate(people):
            person("PUT", "/me/outcome", value=18 + seed + 3 * place)
        return people

    def _client(self, rng, people):
        for edit in itertools.count():
            for question, person in itertools.product(range(QUESTIONS), people):
                yield person("POST", "/me/answers", task=f"n{question}.{edit}", value=rng.randrange(1000))


class PanelLoad(Load):
    # A task can be withdrawn on its way.
    tolerates = 409

    def __init__(self, apis, invitations):
        super().__init__(apis)
        members = [Person(self, invitation=each) for each in invitations]
        self.clients = [self._client(random.Random(seed), each) for seed, each in enumerate(members)]

    def _client(self, rng, member):
        while True:
            if task := member("GET", "/me/next")["task"]:
                do_task(member, task, rng)
            yield time.sleep(4 * PAUSE_S)
