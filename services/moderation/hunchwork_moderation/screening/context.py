"""What screening knows about the study. It shares nothing with the study's state, and can be pickled."""

from dataclasses import dataclass
from itertools import takewhile

from hunchwork_shared.events import QuestionProposed
from hunchwork_shared.study import Study


@dataclass(frozen=True, kw_only=True)
class Context:
    kind: str = "survey"
    title: str = ""
    description: str = ""
    # The outcome's name, then its aliases.
    outcome_names: tuple[str, ...]
    outcome_type: str = "number"
    outcome_unit: str | None = None
    ingredients: tuple[str, ...] = ()
    # The texts of the open questions, then of earlier proposals that still await a decision.
    questions: tuple[str, ...] = ()
    # The descriptions of a panel's live examples.
    examples: tuple[str, ...] = ()
    hold_topics: tuple[str, ...] = ()
    embeddings: bool = False


def context_of(study: Study, before: str | None = None) -> Context:
    """The study as the proposal with the id `before` found it, or as a new proposal would find it."""
    rules, outcome = study.rules, study.rules.outcome
    undecided = list(takewhile(lambda each: each.item.id != before, study.waiting.values()))
    return Context(
        kind=rules.kind,
        title=rules.title,
        description=rules.description,
        outcome_names=(outcome.name, *outcome.aliases),
        outcome_type=outcome.type,
        outcome_unit=outcome.unit,
        ingredients=(*outcome.ingredients, *(field.label for form in outcome.forms for field in form.fields)),
        questions=(
            *(column.question.text for column in study.columns.values() if study.is_asked(column)),
            *(each.question.text for each in undecided if isinstance(each, QuestionProposed)),
        ),
        examples=(
            *(row.example.description for row in study.panel.rows.values() if study.panel.is_live(row)),
            *(each.example.description for each in undecided if not isinstance(each, QuestionProposed)),
        ),
        hold_topics=rules.hold_topics,
        embeddings=rules.embeddings,
    )
