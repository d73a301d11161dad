"""A client of the HTTP API, for participants and owners."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeVar, cast
from urllib.parse import parse_qs, quote, urlsplit

import httpx
import msgspec

from hunchwork_gateway.replies import (
    AfterAnswer,
    Fate,
    Invitations,
    Me,
    Membership,
    Next,
    Overview,
    Problem,
    TableRow,
    Task,
    Waiting,
)
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.questions import QuestionType
from hunchwork_shared.results import Result

FIRST_PAUSE_S = 0.25
POLL_S = 0.5
# A busy gateway, or a proxy in front of one that is restarting.
_WORTH_RETRYING = (429, 502, 503, 504)
_STUDY_LINK = re.compile(r"(.*?)/(?:s|api/v1/studies)/([^/]+).*")

T = TypeVar("T")
Value = float | str


class RequestError(HunchworkError):
    """The gateway's own sentence and HTTP status. The status is None if it could not be reached."""

    def __init__(self, sentence: str, status: int | None = None) -> None:
        super().__init__(sentence)
        self.status = status


class Client:
    """One study, as one person.

    `url` is any link to the study, such as an invitation or the owner's login link; or the gateway's
    address, with `study`. A request is retried for `patience_s` seconds, unless a retry could count twice.
    """

    def __init__(
        self, url: str, study: str | None = None, token: str | None = None, *, patience_s: float = 30
    ) -> None:
        parts = urlsplit(url)
        linked, query = _STUDY_LINK.fullmatch(parts.path), parse_qs(parts.query)
        root, study = (linked[1], study or linked[2]) if linked else (parts.path.rstrip("/"), study)
        if parts.scheme not in ("http", "https") or not (parts.hostname and study):
            raise Invalid("Give a link to a study, such as http://127.0.0.1:8000/s/bmi.")
        self.url = f"{parts.scheme}://{parts.netloc}{root}/api/v1/studies/{quote(study, safe='')}"
        self.token = token or next(iter(query.get("token", ())), None)
        self.invitation = next(iter(query.get("invitation", ())), None)
        self._patience_s = patience_s
        self._http = httpx.Client(timeout=15)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def study(self) -> Overview:
        return self._call("GET", "", Overview)

    def model(self) -> Result:
        return self._call("GET", "/model", Result)

    def table(self) -> list[TableRow]:
        return self._call("GET", "/table", list[TableRow])

    def join(
        self, *, consent: bool, eligibility: Sequence[bool] = (), agent: str | None = None
    ) -> Membership:
        """Keep the token that this returns: it is the only way back. An AI agent names its model."""
        body = {
            "consent": consent,
            "invitation": self.invitation,
            "eligibility": list(eligibility),
            "agent": agent,
        }
        membership = self._call("POST", "/participants", Membership, body, counts_twice=True)
        self.token = membership.token
        return membership

    def me(self) -> Me:
        return self._call("GET", "/me", Me)

    def report_outcome(
        self,
        value: float | None = None,
        *,
        fields: Mapping[str, float] | None = None,
        readings: Mapping[str, float | None] | None = None,
    ) -> Me:
        return self._call("PUT", "/me/outcome", Me, {"value": value, "fields": fields, "readings": readings})

    def next_task(self, wait_s: float = 0) -> Task | None:
        """In a panel that is still running, wait up to `wait_s` for a task to be assigned."""
        deadline = time.monotonic() + wait_s
        while True:
            reply = self._call("GET", "/me/next", Next)
            if reply.task or not reply.progress or reply.progress.ending or time.monotonic() >= deadline:
                return reply.task
            time.sleep(POLL_S)

    def answer(self, task: Task | str, value: Value | None, source: str | None = None) -> AfterAnswer:
        """None skips the question, says "don't know", or declines a request."""
        body = {"task": _id_of(task), "value": value, "source": source}
        return self._call("POST", "/me/answers", AfterAnswer, body)

    def change(self, name: str, value: Value | None, source: str | None = None) -> AfterAnswer:
        """`name` is the answer's key in `me().answers`."""
        fresh = self._call("GET", f"/me/tasks/{quote(name, safe='')}", Next).task
        return self.answer(cast("Task", fresh), value, source)

    def propose(
        self,
        text: str,
        type: QuestionType,  # noqa: A002
        *,
        answer: Value | None = None,
        task: Task | str | None = None,
        **details: object,
    ) -> Fate:
        """`details` are `unit`, `min`, `max`, `scale` or `options`. A survey wants your own `answer`."""
        body = {"text": text, "type": type, "answer": answer, "task": task and _id_of(task), **details}
        return self._call("POST", "/me/proposals", Fate, body)

    def propose_example(self, description: str, evidence: str, source: str, *, task: Task | str) -> Fate:
        body = {"description": description, "evidence": evidence, "source": source, "task": _id_of(task)}
        return self._call("POST", "/me/examples", Fate, body)

    def proposal(self, proposal_id: str) -> Fate:
        return self._call("GET", f"/me/proposals/{quote(proposal_id, safe='')}", Fate)

    def erase_me(self) -> None:
        self.request("DELETE", "/me")

    def queue(self) -> list[Waiting]:
        return self._call("GET", "/owner/queue", list[Waiting])

    def decide(self, proposal_id: str, *, accept: bool, reason: str = "") -> None:
        self.request(
            "PUT", f"/owner/queue/{quote(proposal_id, safe='')}", {"accept": accept, "reason": reason}
        )

    def invite(self, count: int = 1) -> list[str]:
        """Links, one for each person."""
        page = self.url.replace("/api/v1/studies/", "/s/")
        made = self._call("POST", "/owner/invitations", Invitations, {"count": count}, counts_twice=True)
        return [f"{page}?invitation={each}" for each in made.invitations]

    def current_model(self) -> Result:
        return self._call("GET", "/owner/model", Result)

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Any other route under the study, as plain JSON. A POST is retried only if it never arrived."""
        return self._call(method, path, object, body, counts_twice=method == "POST")

    def _call(
        self, method: str, path: str, shape: type[T], body: object = None, counts_twice: bool = False
    ) -> T:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        # `float` takes care of NumPy's numbers.
        content = None if body is None else msgspec.json.encode(body, enc_hook=float)
        deadline, pause_s = time.monotonic() + self._patience_s, FIRST_PAUSE_S
        while True:
            try:
                response = self._http.request(method, self.url + path, content=content, headers=headers)
            except httpx.TransportError as cause:
                error = RequestError(f"Cannot reach {self.url}: {cause}")
                may_retry = isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout) or not counts_twice
            else:
                if response.is_success:
                    return _read(response, shape)
                error = RequestError(_sentence(response), response.status_code)
                may_retry = error.status in _WORTH_RETRYING and (error.status == 429 or not counts_twice)
                if (asked := response.headers.get("retry-after", "")).isdecimal():
                    pause_s = max(pause_s, float(asked))
            if not may_retry or time.monotonic() + pause_s > deadline:
                raise error
            time.sleep(pause_s)
            pause_s *= 2


def _id_of(task: Task | str) -> str:
    return task if isinstance(task, str) else task.id


def _read(response: httpx.Response, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(response.content or b"null", type=shape)
    except msgspec.DecodeError as error:
        sentence = f"{response.url} did not answer as Hunchwork does. Check the link. ({error})"
        raise RequestError(sentence, response.status_code) from None


def _sentence(response: httpx.Response) -> str:
    try:
        return msgspec.json.decode(response.content, type=Problem).detail
    except msgspec.DecodeError:
        return f"{response.url} answered {response.status_code} {response.reason_phrase}."
