"""What each service publishes for the gateway. A snapshot follows from the log and nothing else."""

from typing import ClassVar

from msgspec import Struct

from hunchwork_shared.additive import AdditiveModel
from hunchwork_shared.authors import digest
from hunchwork_shared.events import Status
from hunchwork_shared.results import Result

BUCKETS = 5


def bucket_of(participant_id: str) -> int:
    return int(digest(participant_id)[:8], 16) % BUCKETS


class Snapshot(Struct, frozen=True, kw_only=True):
    service: ClassVar[str]
    position: int


class Distribution(Struct, frozen=True, kw_only=True):
    answers: int
    skips: int = 0
    refused: int = 0
    # How many chose each level, lowest first; empty for a number.
    levels: list[int] = []
    # The 10th, 25th, 50th, 75th and 90th percentiles of a number; otherwise empty.
    percentiles: list[float] = []


class Coverage(Struct, frozen=True, kw_only=True):
    """How many cells hold an answer, in blocks. Rows and columns stand in the order that they were added."""

    row_edges: list[int]
    column_edges: list[int]
    filled: list[list[int]]


class Summary(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A group's answers. `shares` has one for each level, lowest first, to the nearest 5%."""

    mean: float
    shares: list[float] = []


class Band(Struct, frozen=True, kw_only=True):
    """The people whose outcome is at least `low` and under `high`. The outer ends are open."""

    low: float | None
    high: float | None
    share: float
    mean: float | None


class QuestionFigures(Struct, frozen=True, kw_only=True):
    """None is masked: too few have answered, or all of them agree."""

    everyone: Summary | None
    bands: list[Summary | None]


class PublicFigures(Struct, frozen=True, kw_only=True):
    """In a survey the counts are rounded down to fives. A panel has the counts only."""

    participants: int = 0
    simulated: int = 0
    answers: int = 0
    bands: list[Band] = []
    questions: dict[str, QuestionFigures] = {}


class Counts(Snapshot, frozen=True, kw_only=True):
    service: ClassVar[str] = "ingest"
    participants: int
    simulated: int
    answers: int
    outcome: Distribution
    questions: dict[str, Distribution]
    # Only `public` may be shown to anyone but the owner.
    public: PublicFigures = PublicFigures()
    # The levels of each yes/no or choice question that fewer than five people in the released model chose.
    rare_levels: dict[str, list[int]] = {}
    # In a panel, the answers in each cell, by example and question.
    cells: dict[str, dict[str, list[float]]] = {}
    coverage: Coverage | None = None
    # In a survey, each group of participants whose answers are all the same, beyond chance.
    lookalikes: list[list[str]] = []


class Rulings(Snapshot, frozen=True, kw_only=True):
    service: ClassVar[str] = "moderation"
    statuses: dict[Status, int]


class WorkLeft(Struct, frozen=True, kw_only=True):
    """What a panel still needs. `tasks` estimates all of it, with the work on items not yet proposed."""

    people: int
    votes: int
    questions: int
    examples: int
    answers: int
    tasks: int
    tasks_done: int


class Routing(Snapshot, frozen=True, kw_only=True):
    """How often to ask each question, relative to the others. None is above 1, a new one's weight."""

    service: ClassVar[str] = "scheduler"
    weights: dict[str, float] = {}
    # The most questions to put to one person, apart from the core ones. None means all.
    most_per_person: int | None = None
    # A panel has this instead of weights.
    work_left: WorkLeft | None = None


class Model(Snapshot, frozen=True, kw_only=True):
    service: ClassVar[str] = "modeler"
    # For the owner: current, and naming whoever was pruned.
    result: Result
    without_agents: Result | None = None
    # For everyone else: nothing about one person, and in a survey from the released data only.
    public: Result
    # One for each bucket of participants, trained without it; None while too few others have an outcome.
    predictors: list[AdditiveModel | None]


SNAPSHOTS: tuple[type[Snapshot], ...] = (Counts, Rulings, Routing, Model)
