"""The `[panel]` table of a study file: how large the study is, and when it finishes."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from hunchwork_shared.questions import Label, Question

# An example's author, three voters on its label, and one more to fill its cells.
SMALLEST_GROUP = 5

RELIABILITY = Question(
    id="reliability",
    text=(
        "How well established is this example? Count the people who would have to be fooled for it to be "
        "false, and give the number of zeros: 0 for one witness, 3 for a thousand."
    ),
    type="number",
    min=0,
    max=10,
)


class PanelSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # The study finishes when it has this many labelled examples and questions, and their cells are filled.
    examples: Annotated[int, Meta(ge=1, le=100_000)] = 24
    questions: Annotated[int, Meta(ge=1, le=1_000)] = 6
    # Or sooner, when every target's interval is within this much either way, or at this time.
    precision: Annotated[float, Meta(gt=0, le=1e15)] | None = None
    deadline: Annotated[datetime, Meta(tz=True)] | None = None
    # No task is given out until this many have joined.
    people: Annotated[int, Meta(ge=SMALLEST_GROUP)] = SMALLEST_GROUP
    # None means two in a group of under ten, and otherwise three.
    answers_per_cell: Annotated[int, Meta(ge=1, le=15)] | None = None
    answers_per_target_cell: Annotated[int, Meta(ge=1, le=100)] = 15
    # How far apart votes on a label may be and still agree, in the outcome's unit. None works it out.
    label_spread: Annotated[float, Meta(ge=0, le=1e15)] | None = None
    task_minutes: Annotated[float, Meta(gt=0, le=525_600)] = 240.0
    sources: Annotated[tuple[Label, ...], Meta(min_length=1, max_length=20)] = (
        "description",
        "measured",
        "official",
        "press",
        "memory",
        "guess",
    )
    reliability: bool = False

    @property
    def deadline_ms(self) -> int | None:
        return int(self.deadline.timestamp() * 1000) if self.deadline else None
