"""The API's replies that the Python client reads. It imports them, so nothing heavy may be imported here."""

from msgspec import Struct

from hunchwork_shared.events import Ending, Reason, Retirement, Status, StudyStatus, TaskKind
from hunchwork_shared.examples import Example
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.questions import Question
from hunchwork_shared.snapshots import WorkLeft


class Problem(Struct):
    """RFC 9457."""

    type: str
    title: str
    status: int
    detail: str


class Progress(Struct):
    """Why a panel finished, or else what it still needs."""

    ending: Ending | None
    work_left: WorkLeft | None


class Overview(Struct):
    id: str
    kind: str
    title: str
    description: str
    status: StudyStatus
    consent: str
    eligibility: list[str]
    support_url: str | None
    outcome: Outcome
    questions: list[Question]
    targets: list[Example]
    needs_invitation: bool
    progress: Progress | None


class TableRow(Struct):
    """`cells` holds the answers to each question in rising order, which says nothing of who gave them."""

    example: str
    description: str
    target: bool
    label: float | None
    retired: Retirement | None
    cells: dict[str, list[float]]


class Membership(Struct, frozen=True):
    participant: str
    token: str


class Task(Struct, frozen=True, omit_defaults=True):
    """To answer a `question`, about oneself or an `example`; to vote on a label; or to propose something.

    A vote's question asks for the outcome. `sources` are those that an answer may cite.
    """

    id: str
    kind: TaskKind
    question: Question | None = None
    example: Example | None = None
    sources: tuple[str, ...] = ()


class OwnPrediction(Struct, frozen=True):
    """`value` comes from a model that never saw this participant's outcome, `actual`."""

    value: float
    actual: float | None


class Next(Struct):
    task: Task | None
    progress: Progress | None = None


class AfterAnswer(Struct):
    next: Task | None
    prediction: OwnPrediction | None


class Fate(Struct):
    id: str
    status: Status
    reasons: list[str]


class Me(Struct):
    participant: str
    outcome: float | None
    fields: dict[str, float] | None
    readings: dict[str, float] | None
    answers: dict[str, float | str]
    skipped: list[str]
    proposals: list[Fate]
    prediction: OwnPrediction | None
    owes_consent: bool
    completion_code: str | None


class Waiting(Struct):
    """A question, or in a panel perhaps an example."""

    id: str
    question: Question | None
    example: Example | None
    reasons: tuple[Reason, ...]


class Invitations(Struct):
    invitations: list[str]
