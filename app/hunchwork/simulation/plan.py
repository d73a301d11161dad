"""What a simulation is asked to do. It imports nothing heavy, so that the command's help can quote it."""

from dataclasses import dataclass
from typing import Literal

Lie = Literal["random", "inverted", "targets"]


@dataclass(frozen=True, kw_only=True)
class Habits:
    """How the crowd behaves. Sizes are in standard deviations of the question."""

    noise: float = 0.0
    # Shares of the crowd.
    drop_outs: float = 0.0
    liars: float = 0.0
    lie: Lie = "random"
    # How far those who lie only about targets move each cell, towards a higher outcome.
    push: float = 2.0


@dataclass(frozen=True, kw_only=True)
class Plan:
    habits: Habits = Habits()
    seed: int = 0
    # How many times the study is modelled as it grows.
    looks: int = 8


@dataclass(frozen=True, kw_only=True)
class SurveyPlan(Plan):
    # None means as many as the table can spare, up to DEFAULT_PEOPLE.
    people: int | None = None
    # The most questions that one person replies to. None means all that they are shown.
    patience: int | None = None
    routing: Literal["adaptive", "random"] = "adaptive"


@dataclass(frozen=True, kw_only=True)
class PanelPlan(Plan):
    # In a survey the table holds people's own errors. Strangers who fill a panel's cells add theirs.
    habits: Habits = Habits(noise=0.3)
    people: int = 12
    # None means as many as the table can spare, up to DEFAULT_EXAMPLES and DEFAULT_QUESTIONS.
    examples: int | None = None
    questions: int | None = None
    targets: int = 1


DEFAULT_PEOPLE = 500
DEFAULT_EXAMPLES = 40
DEFAULT_QUESTIONS = 10
