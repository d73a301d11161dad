"""All that the dashboard's templates show. Nothing here walks through a survey's people or answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hunchwork_gateway.charts import Chart, strips
from hunchwork_gateway.language import _
from hunchwork_gateway.pages.dashboard import effort, spreads
from hunchwork_gateway.pages.dashboard.chance import noise_ceiling
from hunchwork_gateway.pages.dashboard.findings import Findings
from hunchwork_gateway.pages.dashboard.timeline import Timeline
from hunchwork_gateway.replies import Progress
from hunchwork_shared.questions import Question
from hunchwork_shared.results import QuestionResult, Result
from hunchwork_shared.snapshots import Counts, Distribution
from hunchwork_shared.study import Study


class Collected(NamedTuple):
    posed: int
    question: Question
    given: Distribution
    found: QuestionResult | None


@dataclass(frozen=True)
class Figures:
    study: Study
    counts: Counts | None
    findings: Findings
    without_agents: Result | None
    progress: Progress | None

    strips = strips

    @property
    def result(self) -> Result:
        return self.findings.result

    @property
    def is_survey(self) -> bool:
        return self.study.rules.kind == "survey"

    @property
    def noise(self) -> float:
        return noise_ceiling(self.result.examples)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.study, self.result)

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
        return [
            Collected(column.index + 1, column.question, given[key], self.findings.questions.get(key))
            for key, column in self.study.columns.items()
            # The counts may be older than an edit of the question's levels.
            if key in given and len(given[key].levels) == len(column.question.levels or ())
        ]

    def spread(self, given: Distribution, shared: bool, sensitive: bool) -> spreads.Spread | None:
        """None means withheld. A panel's answers are about examples, not about people."""
        if not (shared and self.is_survey):
            return spreads.exact(given)
        return None if sensitive else spreads.blurred(given)
