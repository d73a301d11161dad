"""Why a record is not an event that this version reads."""

import msgspec

from hunchwork_shared.codec import NewerFormat, decode
from hunchwork_shared.events import FORMAT, AnyEvent
from hunchwork_shared.text import tidy
from hunchwork_shared.validation import explain


def fault_of(record: bytes) -> str | None:
    """None for an event, and for a blank line."""
    event = decode(record)
    if isinstance(event, NewerFormat):
        return f"it is of format {event.format}, and this version of Hunchwork reads up to {FORMAT}."
    if event or not record.strip():
        return None
    try:
        return f"there is no format {msgspec.json.decode(record, type=AnyEvent).format}."
    except msgspec.ValidationError as error:
        return f"the event is not valid ({tidy(explain(error, AnyEvent))[:200]})."
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        return f"{str(error).rstrip('.')}. A log is UTF-8 text with one event on each line."
