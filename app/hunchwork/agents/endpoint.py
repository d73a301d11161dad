"""A language model behind an OpenAI-compatible chat completions endpoint, with a cap on calls."""

import time

import httpx
import msgspec

from hunchwork_shared.errors import HunchworkError, Unavailable

MOST_TOKENS = 1_000
PAUSES_S = (1, 5, 20)


class OutOfCalls(HunchworkError):
    """The cap has been reached."""


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class Endpoint:
    def __init__(self, http: httpx.Client, model: str, max_calls: int) -> None:
        self.model, self.calls, self._max_calls, self._http = model, 0, max_calls, http
        # Servers differ in which of these they know, so they are dropped if the first call is refused.
        self._is_plain = False

    @property
    def is_spent(self) -> bool:
        return self.calls >= self._max_calls

    def complete(self, instructions: str, data: str, schema: object) -> str:
        """Every request counts against the cap, failed ones too."""
        pauses_s = iter(PAUSES_S)
        while True:
            response = self._post(instructions, data, schema)
            if response.is_success:
                return _content(response)
            if response.status_code in (400, 422) and not self._is_plain:
                self._is_plain = True
            elif (response.status_code == 429 or response.is_server_error) and (pause_s := next(pauses_s, 0)):
                time.sleep(pause_s)
            else:
                raise Unavailable(
                    f"The model's endpoint answered {response.status_code} {response.reason_phrase}."
                )

    def _post(self, instructions: str, data: str, schema: object) -> httpx.Response:
        if self.is_spent:
            raise OutOfCalls(f"The cap of {self._max_calls} calls has been reached.")
        self.calls += 1
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": data}]
        body: dict[str, object] = {"model": self.model, "messages": messages}
        if not self._is_plain:
            shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
            body |= {"response_format": shape, "max_tokens": MOST_TOKENS}
        try:
            return self._http.post("chat/completions", json=body)
        except httpx.TransportError as error:
            raise Unavailable(f"Cannot reach the model's endpoint: {error}") from None


def _content(response: httpx.Response) -> str:
    try:
        return msgspec.json.decode(response.content, type=_Completion).choices[0].message.content or ""
    except (msgspec.DecodeError, IndexError):
        raise Unavailable(
            "The endpoint's reply is not a chat completion. Its address often ends in /v1."
        ) from None
