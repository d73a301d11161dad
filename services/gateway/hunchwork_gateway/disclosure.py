"""What participants and the public may see of a study: nothing that could point to one person."""

from functools import cached_property

from msgspec.structs import replace

from hunchwork_shared.questions import Question
from hunchwork_shared.release import FEWEST_PEOPLE, coarse_digits
from hunchwork_shared.results import Effect, Labels, QuestionResult, Result, Skill
from hunchwork_shared.snapshots import Counts, Model, PublicFigures, Summary
from hunchwork_shared.study import Study


class PublicView:
    """Each part is worked out once, for every reader of these snapshots."""

    def __init__(self, study: Study, model: Model | None, counts: Counts | None) -> None:
        self._study, self._model, self._counts = study, model, counts

    @cached_property
    def result(self) -> Result:
        study, model, counts = self._study, self._model, self._counts
        if model is None:
            unknown = Skill(method="none", examples=0, r2=None, median_abs_error=None, mad=None)
            return Result(verdict="too_little_data", examples=0, model=study.rules.model.name, skill=unknown)
        if study.rules.kind == "panel":
            return model.public
        return disclosed(model.public, study, counts.rare_levels if counts else {})

    @cached_property
    def powers(self) -> dict[str, float]:
        """Each question's r², where participants may know it."""
        if self._study.rules.results == "owner":
            return {}
        return {each.name: each.r2 for each in self.result.questions if each.r2 is not None}

    @cached_property
    def figures(self) -> PublicFigures:
        if self._counts is None:
            return PublicFigures()
        # The snapshot may be older than the edit that retired a question or marked it sensitive.
        shown = {each.question.id for each in self._study.open_columns() if not each.question.sensitive}
        public = self._counts.public
        return replace(
            public, questions={name: each for name, each in public.questions.items() if name in shown}
        )

    @cached_property
    def answers_by_band(self) -> list[dict[str, Summary]]:
        questions = self.figures.questions.items()
        return [
            {name: summary for name, each in questions if (summary := each.bands[band])}
            for band in range(len(self.figures.bands))
        ]


def disclosed(result: Result, study: Study, rare_levels: dict[str, list[int]]) -> Result:
    asked = {column.question.id: column.question for column in study.open_columns()}
    found = {
        each.name: _without_rare_levels(each, asked[each.name], rare_levels.get(each.name))
        for each in result.questions
        if each.name in asked and each.answers >= FEWEST_PEOPLE and not asked[each.name].sensitive
    }
    shown = {name: each for name, each in found.items() if each}
    withheld = {each.name: each for each in result.questions if each.name not in shown}
    # In the order they were posed, since a place in the ranking is itself a figure.
    blanks = [_blank(withheld[name]) for name in asked if name in withheld]
    return replace(
        result,
        labels=result.labels and _rounded(result.labels),
        questions=[*shown.values(), *blanks],
        pruned=[each for each in result.pruned if each.name in shown],
        notes=[
            note for note in result.notes if not any(f"“{each.text}”" in note for each in withheld.values())
        ],
    )


def _without_rare_levels(
    found: QuestionResult, question: Question, rare: list[int] | None
) -> QuestionResult | None:
    """The effect of an answer that one person gave is that person's outcome."""
    if question.type not in ("yes_no", "choice") or rare == []:
        return found
    if rare is None:  # not counted yet
        return replace(found, effect=None, adjusted_effect=None, options=[], coefficient=None)
    if len(question.levels or ()) - len(rare) < 2:
        return None
    names = {question.options[level - 1] for level in rare}

    def common(effect: Effect | None) -> Effect | None:
        return effect if effect and effect.option not in names else None

    options = list(filter(common, found.options))
    return replace(
        found, effect=common(found.effect), adjusted_effect=common(found.adjusted_effect), options=options
    )


def _blank(found: QuestionResult) -> QuestionResult:
    answers = found.answers - found.answers % FEWEST_PEOPLE
    return QuestionResult(
        name=found.name, text=found.text, answers=answers, r2=None, significant=False, status="withheld"
    )


def _rounded(labels: Labels) -> Labels:
    """A median is one person's outcome."""
    digits = coarse_digits(labels.high - labels.low)
    median, low, high = (round(each, digits) for each in (labels.median, labels.low, labels.high))
    return Labels(median=median, low=low, high=high)
