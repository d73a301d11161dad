"""What one fit shows about the questions. It grows with their number, so it is worked out only once."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from markupsafe import Markup

from hunchwork_gateway.charts import strips
from hunchwork_gateway.pages.dashboard import power
from hunchwork_gateway.pages.dashboard.chance import power_interval
from hunchwork_gateway.pages.dashboard.outlook import Prospect, prospects
from hunchwork_gateway.pages.templating import render
from hunchwork_shared.results import QuestionResult, Result
from hunchwork_shared.study import Study

STRONGEST = 10
QUESTIONS_TO_SETTLE = 3
# Routing keeps changing who is asked what, so only the latest arrivals show how often a question is answered.
LATEST_PEOPLE = 50


@dataclass(frozen=True)
class Findings:
    study: Study
    result: Result
    # Of the ranking. None lists them all.
    most_rows: int | None = None

    @cached_property
    def questions(self) -> dict[str, QuestionResult]:
        """In the engine's order, without any that has been retired since the fit."""
        kept = {column.question.id for column in self.study.open_columns()}
        return {each.name: each for each in self.result.questions if each.name in kept}

    @cached_property
    def holding(self) -> int:
        return sum(each.significant for each in self.questions.values())

    @cached_property
    def pruned(self) -> Counter[str]:
        return Counter(each.kind for each in self.result.pruned)

    @cached_property
    def to_settle(self) -> list[Prospect]:
        questions = [column.question for column in self.study.open_columns()]
        confidence = self.study.rules.model.confidence
        return prospects(self.result, questions, confidence, self._answer_rates())[:QUESTIONS_TO_SETTLE]

    @cached_property
    def ranking(self) -> Markup:
        """The sections on power: the strongest questions, any others that hold, and the charts of all."""
        if not (ranked := self._ranked()):
            return Markup()
        listed = ranked[:STRONGEST] + [each for each in ranked[STRONGEST:] if each.found.significant]
        context = {
            "study": self.study,
            "listed": listed[: self.most_rows],
            "scatters": [power.against_order(ranked), power.against_answers(ranked)]
            if len(ranked) > 2
            else [],
            "law": power.power_law(ranked),
            "strips": strips,
        }
        return Markup(render("dashboard/ranking.html", context))

    def _ranked(self) -> list[power.Ranked]:
        """The questions that have a power."""
        ranked = []
        for found in self.questions.values():
            column = self.study.columns[found.name]
            if ends := power_interval(found, column.question, self.study.rules.model.confidence):
                ranked.append(power.Ranked(column.question, found, column.index + 1, found.r2 or 0, *ends))
        return ranked

    def _answer_rates(self) -> dict[str, float]:
        study = self.study
        if study.rules.kind == "panel":
            return {
                name: each.answers / self.result.examples
                for name, each in self.questions.items()
                if each.answers and study.is_asked(study.columns[name])
            }
        latest = [study.participants[each] for each in islice(reversed(study.labels), LATEST_PEOPLE)]
        answered = Counter(question for person in latest for question in study.answers(person))
        return {question: count / len(latest) for question, count in answered.items()}
