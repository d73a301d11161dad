"""Events to JSON and back."""

from typing import Any, final

import msgspec

from hunchwork_shared.events import FORMAT, AnyEvent, Event


@final
class NewerFormat(msgspec.Struct, frozen=True):
    """The part of an event that every format keeps: enough to know which study to halt."""

    format: int
    study: str


encode = msgspec.json.Encoder().encode
_decode_event = msgspec.json.Decoder(AnyEvent).decode
_decode_envelope = msgspec.json.Decoder(NewerFormat).decode
_UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def decode(record: bytes) -> Event | NewerFormat | None:
    """None means that the record is not an event of any format."""
    try:
        event: Event = _decode_event(record)
        if event.format == FORMAT:
            return event
    except _UNDECODABLE:
        pass
    try:
        envelope = _decode_envelope(record)
    except _UNDECODABLE:
        return None
    return envelope if envelope.format > FORMAT else None


def event_schema() -> dict[str, Any]:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(AnyEvent)}
    plain: dict[str, Any] = msgspec.json.decode(encode(schema))
    return plain
