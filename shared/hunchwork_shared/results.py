"""What one modelling cycle finds: the shape of `fit --json` and of `GET /model`."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["signal", "no_signal", "too_little_data"]
# "withheld" is for a survey's public result only: the figures would say too much about a few people.
QuestionStatus = Literal["used", "too_few_answers", "not_chosen", "pruned", "dominant", "withheld"]


class Skill(Struct, frozen=True, kw_only=True):
    """Errors on examples that the model, and every choice behind it, had not seen."""

    method: Literal["jackknife", "folds", "forward", "none"]
    examples: int
    r2: float | None
    median_abs_error: float | None
    mad: float | None


class Labels(Struct, frozen=True, kw_only=True):
    """The known outcomes: the best answer when the questions add nothing."""

    median: float
    low: float
    high: float


class Effect(Struct, frozen=True, kw_only=True):
    """Change in the outcome for one unit of the answer, or for one option against the rest."""

    size: float
    low: float
    high: float
    option: str | None = None


class QuestionResult(Struct, frozen=True, kw_only=True):
    name: str
    text: str
    answers: int
    r2: float | None
    significant: bool
    effect: Effect | None = None
    adjusted_effect: Effect | None = None
    added_r2: float | None = None
    status: QuestionStatus = "used"
    # For a choice, each option against the rest. `effect` is the clearest of them.
    options: list[Effect] = []
    # From the "linear" model only.
    coefficient: float | None = None


class Pruned(Struct, frozen=True, kw_only=True):
    kind: Literal["example", "participant", "question", "source"]
    name: str
    reason: str


class Prediction(Struct, frozen=True, kw_only=True):
    example: str
    value: float
    low: float | None
    high: float | None
    # In a panel, the prediction from the target's plain mean answers, with nobody weighted or pruned.
    unweighted: float | None = None
    # In a panel, the furthest that leaving out any one participant's answers moves `value`.
    largest_shift: float | None = None


class Result(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    examples: int
    model: str
    skill: Skill
    forward: Skill | None = None
    labels: Labels | None = None
    questions: list[QuestionResult] = []
    pruned: list[Pruned] = []
    predictions: list[Prediction] = []
    notes: list[str] = []
    # Whether AI agents are among a live study's participants.
    has_agents: bool = False
