"""The events that bring a study in line with its file, unless they would harm what is stored."""

from collections.abc import Iterator

from msgspec.structs import replace

from hunchwork_shared.authors import Author
from hunchwork_shared.errors import Conflict
from hunchwork_shared.events import Event
from hunchwork_shared.fold.definitions import answers_lost, changed_key, outcomes_lost
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Study
from hunchwork_shared.study_file import StudyFile


def edits(study: Study | None, wanted: StudyFile, owner: Author) -> list[Event]:
    if study is None:
        created = Study(wanted.id, wanted.rules)
        return [owner.defines_study(0, wanted.rules), *edits(created, wanted, owner)]
    if wanted.kind != study.rules.kind:
        raise Conflict("kind: a study cannot change its kind. Start a new study with another `id`.")
    changes: list[Event] = []
    if wanted.rules != study.rules:
        _protect_outcomes(study, wanted.outcome)
        changes.append(owner.defines_study(study.revision + 1, wanted.rules))
    for more in (_question_edits, _removals, _target_edits):
        changes += more(study, wanted, owner)
    return changes


def _protect_outcomes(study: Study, edited: Outcome) -> None:
    before, lost = study.rules.outcome, outcomes_lost(study, edited)
    if not edited.means_the_same_as(before):
        lost += [task.id for task in study.panel.tasks.values() if task.kind == "vote"]
    if lost:
        keys = ("name", "type", "unit", "min", "max", "forms", "series")
        changed = ", ".join(f"outcome.{key}" for key in keys if getattr(before, key) != getattr(edited, key))
        raise Conflict(
            f"{changed}: this edit would change the meaning of {len(lost)} stored outcome(s), or make them "
            "impossible. Undo it, or start a new study with another `id`."
        )


def _question_edits(study: Study, wanted: StudyFile, owner: Author) -> Iterator[Event]:
    for number, question in enumerate(wanted.questions, start=1):
        column = study.columns.get(question.id)
        if column is None:
            yield owner.defines_question(0, question, "study_file")
        elif question != column.question:
            if lost := answers_lost(study, question):
                key = changed_key(column.question, question) or _tightened_bound(column.question, question)
                raise Conflict(
                    f"questions[#{number}].{key}: this edit would change the meaning of {len(lost)} stored "
                    "answer(s), or make them impossible. Undo it, set `retired = true`, "
                    "and add a new question."
                )
            yield owner.defines_question(column.revision + 1, question, column.origin)


def _tightened_bound(before: Question, after: Question) -> str:
    return ", ".join(key for key in ("min", "max") if getattr(before, key) != getattr(after, key))


def _removals(study: Study, wanted: StudyFile, owner: Author) -> Iterator[Event]:
    """A question without an `id` is known by its text, so rewording one also looks like a removal."""
    kept = {question.id for question in wanted.questions}
    for column in study.open_columns():
        question = column.question
        if column.origin == "study_file" and question.id not in kept:
            if study.ledger.answers_to(column.index):
                raise Conflict(
                    f'questions: "{question.text}" (id {question.id}) has answers, so its `text` and `id` '
                    "must stay in the file. To stop asking it, put it back with `retired = true`."
                )
            yield owner.defines_question(column.revision + 1, replace(question, retired=True), column.origin)


def _target_edits(study: Study, wanted: StudyFile, owner: Author) -> Iterator[Event]:
    rows = study.panel.rows
    for number, target in enumerate(wanted.targets, start=1):
        row = rows.get(target.id)
        if row and (row.origin != "target" or (row.cells and row.example.description != target.description)):
            raise Conflict(
                f"targets[#{number}].description: people have been asked about this example as it was "
                "described. Undo the edit, or give the new description another `id`."
            )
        if row is None or row.retired or row.example != target:
            yield owner.defines_example(row.revision + 1 if row else 0, target, None, {})
    kept = {target.id for target in wanted.targets}
    for example_id, row in rows.items():
        if row.origin == "target" and not row.retired and example_id not in kept:
            yield owner.retires_example(example_id, row.revision, "removed")
