"""Write docs/events.schema.json from the event classes."""

import json
from pathlib import Path

from hunchwork_shared.codec import event_schema

if __name__ == "__main__":
    target = Path(__file__).resolve().parents[1] / "docs" / "events.schema.json"
    target.write_text(json.dumps(event_schema(), indent=1) + "\n")
