"""Edits to a study, from its file or from the browser. One that would harm what is stored is refused.

A file changes only the parts that differ from the file as it was last served. So it never undoes what
was done in the browser, and where both have changed the same part differently, it is refused.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict, replace

from hunchwork_shared.authors import Author, digest
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict
from hunchwork_shared.events import Event, StudyFileServed
from hunchwork_shared.examples import Example
from hunchwork_shared.fold.definitions import answers_lost, changed_key, outcomes_lost
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.panel import Row
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Study
from hunchwork_shared.study_file import StudyFile


def edits(study: Study | None, wanted: StudyFile, owner: Author) -> list[Event]:
    if study is None:
        created = Study(wanted.id, wanted.rules)
        return [owner.defines_study(0, wanted.rules), *edits(created, wanted, owner)]
    if wanted.kind != study.rules.kind:
        raise Conflict("kind: a study cannot change its kind. Start a new study with another `id`.")
    steps = (_rule_edits, _question_edits, _removals, _target_edits)
    return [event for step in steps for event in step(study, wanted, owner)]


def served(file: StudyFile, owner: Author) -> StudyFileServed:
    parts = asdict(file.rules)
    parts |= {f"questions.{each.id}": each for each in file.questions}
    parts |= {f"targets.{each.id}": each for each in file.targets}
    return owner.serves_file(digest(encode(file)), {key: _mark(part) for key, part in parts.items()})


def protect_outcomes(study: Study, edited: Outcome) -> None:
    before, lost = study.rules.outcome, outcomes_lost(study, edited)
    if not edited.means_the_same_as(before):
        lost += [task.id for task in study.panel.tasks.values() if task.kind == "vote"]
    if lost:
        keys = ("name", "type", "unit", "min", "max", "forms", "series")
        changed = ", ".join(f"outcome.{key}" for key in differing_keys(before, edited) if key in keys)
        raise Conflict(
            "{keys}: this edit would change the meaning of {count} stored outcome(s), or make them "
            "impossible. Undo it, or start a new study.",
            keys=changed,
            count=len(lost),
        )


def protect_answers(study: Study, edited: Question, where: str = "") -> None:
    if lost := answers_lost(study, edited):
        before = study.columns[edited.id].question
        bounds = (key for key in differing_keys(before, edited) if key in ("min", "max"))
        raise Conflict(
            "{keys}: this edit would change the meaning of {count} stored answer(s), or make them "
            "impossible. Undo it, retire the question, and add a new one.",
            keys=where + (changed_key(before, edited) or ", ".join(bounds)),
            count=len(lost),
        )


def protect_target(row: Row, edited: Example, where: str = "") -> None:
    if row.origin != "target" or (row.cells and row.example.description != edited.description):
        raise Conflict(
            "{keys}: people have been asked about this example as it was described. "
            "Undo the edit, or add the new description as another target.",
            keys=where + "description",
        )


def differing_keys(before: Struct, after: Struct) -> list[str]:
    return [key for key in before.__struct_fields__ if getattr(before, key) != getattr(after, key)]


def _mark(part: object) -> str:
    return digest(encode(part))[:12]


def _file_changes(study: Study, key: str, current: object, wanted: object, where: str) -> bool:
    last_served = study.file_parts.get(key)
    if wanted == current or _mark(wanted) == last_served:
        return False
    if last_served in (None, _mark(current)):
        return True
    raise _edited_twice(where, current)


def _edited_twice(where: str, current: object) -> Conflict:
    return Conflict(
        "{keys}: the file would undo a change that was made in the browser. Put back what the file said, or "
        "make it agree with the study, which has {current}.",
        keys=where,
        current=encode(current).decode()[:300],
    )


def _rule_edits(study: Study, wanted: StudyFile, owner: Author) -> Iterator[Event]:
    changes = {
        key: value
        for key, value in asdict(wanted.rules).items()
        if _file_changes(study, key, getattr(study.rules, key), value, key)
    }
    if changes:
        rules = replace(study.rules, **changes)
        protect_outcomes(study, rules.outcome)
        yield owner.defines_study(study.revision + 1, rules)


def _question_edits(study: Study, wanted: StudyFile, owner: Author) -> Iterator[Event]:
    for number, question in enumerate(wanted.questions, start=1):
        column, where = study.columns.get(question.id), f"questions[#{number}]"
        key = f"questions.{question.id}"
        if column is None:
            yield owner.defines_question(0, question, "study_file")
        elif _file_changes(study, key, column.question, question, where):
            is_new_to_file = column.origin != "study_file" and key not in study.file_parts
            if is_new_to_file and (column.revision or column.question.retired):
                raise _edited_twice(where, column.question)
            protect_answers(study, question, f"{where}.")
            yield owner.defines_question(column.revision + 1, question, column.origin)


def _removals(study: Study, wanted: StudyFile, owner: Author) -> Iterator[Event]:
    """A question without an `id` is known by its text, so rewording one also looks like a removal."""
    kept = {question.id for question in wanted.questions}
    for column in study.open_columns():
        question = column.question
        if column.origin == "study_file" and question.id not in kept and _was_filed(study, question):
            if study.ledger.answers_to(column.index):
                raise Conflict(
                    "questions: “{text}” (id {id}) has answers, so its `text` and `id` must stay in the "
                    "file. To stop asking it, put it back with `retired = true`.",
                    text=question.text,
                    id=question.id,
                )
            yield owner.defines_question(column.revision + 1, replace(question, retired=True), column.origin)


def _target_edits(study: Study, wanted: StudyFile, owner: Author) -> Iterator[Event]:
    rows = study.panel.rows
    for number, target in enumerate(wanted.targets, start=1):
        row, where = rows.get(target.id), f"targets[#{number}]"
        current = row.example if row and row.retired != "removed" else None
        if _file_changes(study, f"targets.{target.id}", current, target, where):
            if row:
                protect_target(row, target, f"{where}.")
            yield owner.defines_example(row.revision + 1 if row else 0, target, None, {})
    kept = {target.id for target in wanted.targets}
    for target in study.panel.targets():
        if target.id not in kept and _was_filed(study, target):
            yield owner.retires_example(target.id, rows[target.id].revision, "removed")


def _was_filed(study: Study, item: Question | Example) -> bool:
    key = f"{'questions' if isinstance(item, Question) else 'targets'}.{item.id}"
    return not study.file_parts or key in study.file_parts
