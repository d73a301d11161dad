"""All that the dashboard's templates show. Nothing here walks through a survey's people or answers."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from hunchwork_gateway.charts import Chart, strips
from hunchwork_gateway.gateway import Progress
from hunchwork_gateway.language import _
from hunchwork_gateway.pages.dashboard import effort, power, spreads
from hunchwork_gateway.pages.dashboard.chance import noise_ceiling, power_interval
from hunchwork_gateway.pages.dashboard.outlook import Prospect, prospects
from hunchwork_gateway.pages.dashboard.timeline import Timeline
from hunchwork_shared.questions import Question
from hunchwork_shared.results import QuestionResult, Result
from hunchwork_shared.snapshots import Counts, Distribution
from hunchwork_shared.study import Study

QUESTIONS_TO_SETTLE = 3
# Routing keeps changing who is asked what, so only the latest arrivals show how often a question is answered.
LATEST_PEOPLE = 50


class Collected(NamedTuple):
    posed: int
    question: Question
    given: Distribution
    found: QuestionResult | None


@dataclass(frozen=True)
class Figures:
    study: Study
    counts: Counts | None
    result: Result
    without_agents: Result | None
    progress: Progress | None

    strips = strips

    @property
    def is_survey(self) -> bool:
        return self.study.rules.kind == "survey"

    @property
    def noise(self) -> float:
        return noise_ceiling(self.result.examples)

    @property
    def pruned(self) -> Counter[str]:
        return Counter(each.kind for each in self.result.pruned)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.study, self.result)

    @cached_property
    def ranked(self) -> list[power.Ranked]:
        """The questions that have a power, in the engine's order."""
        ranked = []
        for found in self.result.questions:
            column = self.study.columns.get(found.name)
            ends = column and power_interval(found, column.question, self.study.rules.model.confidence)
            if column and ends:
                ranked.append(power.Ranked(column.question, found, column.index + 1, found.r2 or 0, *ends))
        return ranked

    def power_law(self) -> power.PowerLaw | None:
        return power.power_law(self.ranked)

    def scatters(self) -> list[power.Scatter]:
        return [power.against_order(self.ranked), power.against_answers(self.ranked)]

    def participation(self) -> effort.Participation | None:
        title = _("People, in the order they joined") if self.is_survey else _("Examples, in the order added")
        coverage = self.counts.coverage if self.counts else None
        return effort.participation(coverage, title) if coverage else None

    def shares(self) -> tuple[list[effort.Share], Chart]:
        shares = effort.shares(self.study.panel)
        return shares, effort.shares_chart(shares)

    @cached_property
    def collected(self) -> list[Collected]:
        """Every question, in the order posed."""
        given = self.counts.questions if self.counts else {}
        found = {each.name: each for each in self.result.questions}
        return [
            Collected(column.index + 1, column.question, given[key], found.get(key))
            for key, column in self.study.columns.items()
            # The counts may be older than an edit of the question's levels.
            if key in given and len(given[key].levels) == len(column.question.levels or ())
        ]

    def spread(self, given: Distribution, shared: bool, sensitive: bool) -> spreads.Spread | None:
        """None means withheld. A panel's answers are about examples, not about people."""
        if not (shared and self.is_survey):
            return spreads.exact(given)
        return None if sensitive else spreads.blurred(given)

    def to_settle(self) -> list[Prospect]:
        questions = [column.question for column in self.study.open_columns()]
        confidence = self.study.rules.model.confidence
        return prospects(self.result, questions, confidence, self._answer_rates())[:QUESTIONS_TO_SETTLE]

    def _answer_rates(self) -> dict[str, float]:
        study = self.study
        if not self.is_survey:
            return {
                each.name: each.answers / self.result.examples
                for each in self.result.questions
                if each.answers and each.name in study.columns and study.is_asked(study.columns[each.name])
            }
        latest = [study.participants[each] for each in islice(reversed(study.labels), LATEST_PEOPLE)]
        answered = Counter(question for person in latest for question in study.answers(person))
        return {question: count / len(latest) for question, count in answered.items()}
