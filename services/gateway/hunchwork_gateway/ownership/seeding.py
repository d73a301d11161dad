"""Questions from a spreadsheet, which is laid out as a codebook."""

from msgspec import Struct

from hunchwork_gateway.ownership.drafts import checked
from hunchwork_gateway.ownership.editing import add_questions
from hunchwork_gateway.ownership.roles import Ownership
from hunchwork_gateway.ownership.spreadsheet_reader import read_spreadsheet
from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import QUESTION_ID, Question
from hunchwork_shared.tables.codebook import Entry

MAX_UPLOAD_BYTES = 1024 * 1024


class Seeded(Struct):
    added: list[Question]
    # How many the study already asked.
    known: int


async def seed(owner: Ownership, spreadsheet: bytes) -> Seeded:
    """If one row is refused, no question is added."""
    outcome = owner.study.rules.outcome.name
    async with owner.gateway.reading_upload:
        drafts = _questions_in(await read_spreadsheet(spreadsheet), outcome)
    added = await add_questions(owner, drafts)
    return Seeded(added, len(drafts) - len(added))


def _questions_in(entries: list[Entry], outcome: str) -> list[Question]:
    # A codebook may also describe the outcome, which must not become a question.
    return [
        _question(entry)
        for entry in entries
        if entry.type != "ignore" and entry.name.casefold() != outcome.casefold()
    ]


def _question(entry: Entry) -> Question:
    text = entry.text or entry.name
    if entry.type is None:
        raise Invalid("“{text}” needs a type: yes_no, likert, number or choice.", text=text[:80])
    details: dict[str, dict[str, object]] = {
        "number": {"unit": entry.unit, "min": entry.min, "max": entry.max},
        "likert": {"scale": len(entry.codes) or None},
        "choice": {"options": entry.options},
    }
    question_id = entry.name if entry.text and QUESTION_ID.match(entry.name) else ""
    draft = {"id": question_id, "text": text, "type": entry.type, "core": entry.core}
    try:
        return checked(draft | details.get(entry.type, {}), Question)
    except Invalid as error:
        raise Invalid("{label}: {problem}", label=text[:80], problem=error) from None
