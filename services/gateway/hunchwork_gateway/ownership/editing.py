"""Changing a study: its rules, questions, targets and status. `study_edits` protects what is stored."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from hunchwork_gateway.ownership.drafts import revised
from hunchwork_gateway.ownership.roles import Ownership
from hunchwork_shared.errors import Conflict, Invalid, NotFound
from hunchwork_shared.events import Event, StudyStatus
from hunchwork_shared.examples import Example
from hunchwork_shared.fold.definitions import answers_lost, changed_key
from hunchwork_shared.panel_settings import RELIABILITY
from hunchwork_shared.questions import Question, id_from_text, plain
from hunchwork_shared.study import Study
from hunchwork_shared.study_edits import protect_answers, protect_outcomes, protect_target
from hunchwork_shared.study_file import MAX_QUESTIONS, MAX_TARGETS


def require_revision(current: int, seen: str | None) -> None:
    """So that a form which has been open for a while does not undo what was saved meanwhile."""
    if seen != str(current):
        raise Conflict("This was changed from elsewhere meanwhile. Here it is as it stands: edit it again.")


async def edit_rules(owner: Ownership, changes: Mapping[str, object]) -> None:
    study = owner.study
    rules = revised(study.rules, changes)
    if rules == study.rules:
        return
    protect_outcomes(study, rules.outcome)
    newly_chosen = set(rules.model.questions) - set(study.rules.model.questions)
    if unknown := sorted(newly_chosen - study.columns.keys()):
        raise Invalid("This study has no question with the id “{id}”.", id=unknown[0])
    events: list[Event] = [owner.author.defines_study(study.revision + 1, rules)]
    if rules.panel.reliability != study.rules.panel.reliability:
        column = study.columns.get(RELIABILITY.id)
        asked = replace(column.question if column else RELIABILITY, retired=not rules.panel.reliability)
        events.append(owner.author.defines_question(column.revision + 1 if column else 0, asked, "browser"))
    await owner.record(*events)


async def set_status(owner: Ownership, status: StudyStatus) -> None:
    if status != owner.study.status:
        await owner.record(owner.author.sets_status(owner.study.status_changes, status))


async def delete_study(owner: Ownership) -> None:
    await owner.record(owner.author.deletes_study())


async def add_questions(owner: Ownership, drafts: Sequence[Question]) -> list[Question]:
    """Returns those that were added: all but the ones whose text the study already has."""
    study, added = owner.study, []
    texts = {plain(column.question.text) for column in study.open_columns()}
    taken = {*study.columns, *study.proposals, *study.panel.rows}
    for draft in drafts:
        if plain(draft.text) not in texts:
            added.append(replace(draft, id=_free_id(draft.id or id_from_text(draft.text), taken)))
            texts.add(plain(draft.text))
            taken.add(added[-1].id)
    if added and len(study.columns) + len(added) > MAX_QUESTIONS:
        raise Invalid("A study may have up to {most} questions.", most=MAX_QUESTIONS)
    await owner.record(*(owner.author.defines_question(0, each, "browser") for each in added))
    return added


async def add_question(owner: Ownership, draft: Question) -> Question:
    if added := await add_questions(owner, [draft]):
        return added[0]
    raise Conflict("The study already asks this question.")


def answers_outside(study: Study, edited: Question) -> int:
    """How many answers an edit would set aside, if all that it does to them is to tighten the bounds."""
    before = study.column(edited.id).question
    return 0 if changed_key(before, edited) else len(answers_lost(study, edited))


async def edit_question(owner: Ownership, edited: Question, set_aside: int = 0) -> None:
    """Tighter bounds may set aside at most `set_aside` answers, so that the owner has seen the cost."""
    study = owner.study
    column = study.column(edited.id)
    if edited == column.question:
        return
    if edited.id in study.merged and not edited.retired:
        raise Conflict("This question was merged into another, so it cannot be asked again.")
    reworded = plain(edited.text) != plain(column.question.text) and _only_author_answered(study, edited.id)
    meant = replace(edited, text=column.question.text) if reworded else edited
    if changed_key(column.question, meant):
        protect_answers(study, meant)
    elif (outside := answers_outside(study, meant)) > set_aside:
        raise Conflict(
            "These bounds would set aside {count} stored answer(s). Confirm that number to go ahead.",
            count=outside,
        )
    await owner.record(owner.author.defines_question(column.revision + 1, edited, column.origin, reworded))


def _only_author_answered(study: Study, question_id: str) -> bool:
    """An answer that was withdrawn counts too, since the public figures may still rest on it."""
    proposal = study.proposals.get(question_id) if study.rules.kind == "survey" else None
    own_row = study.participants[proposal.actor].row if proposal else None
    entries = study.ledger.answers_to(study.columns[question_id].index, ever=True)
    return all(study.ledger.rows[entry] == own_row for entry in entries)


async def add_target(owner: Ownership, draft: Example) -> Example:
    study = owner.study
    if len(study.panel.targets()) >= MAX_TARGETS:
        raise Invalid("A panel may have up to {most} targets.", most=MAX_TARGETS)
    if any(plain(each.description) == plain(draft.description) for each in study.panel.targets()):
        raise Conflict("The study already has this target.")
    taken = {*study.columns, *study.proposals, *study.panel.rows}
    target = replace(draft, id=_free_id(draft.id or id_from_text(draft.description), taken))
    await owner.record(owner.author.defines_example(0, target, None, {}))
    return target


async def edit_target(owner: Ownership, edited: Example) -> None:
    row = owner.study.panel.row(edited.id)
    protect_target(row, edited)
    if row.example != edited:
        await owner.record(owner.author.defines_example(row.revision + 1, edited, None, {}))


async def remove_example(owner: Ownership, example_id: str) -> None:
    """A target, or an example that should not have been accepted."""
    panel = owner.study.panel
    row = panel.row(example_id)
    if row.retired:
        raise NotFound("This example has already been removed.")
    if panel.targets() == [row.example]:
        raise Conflict("A panel needs a target. Add another before you remove this one.")
    await owner.record(owner.author.retires_example(example_id, row.revision, "removed"))


def _free_id(wanted: str, taken: set[str]) -> str:
    while wanted in taken:
        wanted = id_from_text(wanted)
    return wanted
