"""Turns a table into a panel's examples: a description and a known label, with any answers that it has."""

import math
from pathlib import Path

from hunchwork_shared.authors import Author, digest, now_ms
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import OWNER, Event
from hunchwork_shared.examples import MAX_DESCRIPTION_LENGTH, Example
from hunchwork_shared.questions import plain
from hunchwork_shared.study import Study
from hunchwork_shared.tables.grid import naming
from hunchwork_shared.tables.wide import WideTable

# These serve those who vote on a label, and an imported example is not voted on.
FOR_VOTERS = ("evidence", "source")
TEXT_COLUMNS = ("description", *FOR_VOTERS)
# As an export marks the rows that have no label.
NOT_LABELLED = ("target", "retired")


def example_events(path: Path, study: Study, table: WideTable) -> list[Event]:
    """An example is named by all that its row says, so importing it again changes nothing."""
    if study.panel.ending:
        raise Conflict("The study has finished. Nothing was imported.")
    owner = Author(study.id, OWNER, now_ms())
    events: list[Event] = [
        owner.defines_question(0, each, "import") for each in table.questions if each.id not in study.columns
    ]
    rows: dict[str, tuple[int, Example, float, dict[str, float]]] = {}
    for (line, description, status), label, values in zip(
        _descriptions(path, table), table.outcomes.tolist(), table.values.tolist(), strict=True
    ):
        if math.isnan(label) and (not description or status in NOT_LABELLED):
            continue
        if not 0 < len(description) <= MAX_DESCRIPTION_LENGTH or math.isnan(label):
            raise Invalid(
                f"{path.name}, line {line}: an example needs a possible {table.outcome} and a description of "
                f"up to {MAX_DESCRIPTION_LENGTH:,} characters. Targets go in the study file. "
                "Nothing was imported."
            )
        answers = {
            each.id: values[at] for at, each in enumerate(table.questions) if not math.isnan(values[at])
        }
        example_id = "e" + digest(encode([plain(description), label, sorted(answers.items())]))[:15]
        rows.setdefault(example_id, (line, Example(id=example_id, description=description), label, answers))
    replaced = {
        plain(row.example.description)
        for row in study.panel.rows.values()
        if row.origin == "import" and not row.retired and row.example.id not in rows
    }
    for line, example, label, answers in rows.values():
        if example.id in study.panel.rows:
            continue
        if plain(example.description) in replaced:
            raise Conflict(
                f"{path.name}, line {line}: an example with this description was imported with other values, "
                "and would count twice. To correct it, remove it on the owner's page first. If this is "
                "another example, say how it differs in its description. Nothing was imported."
            )
        events.append(owner.defines_example(0, example, label, answers))
    return events


def _descriptions(path: Path, table: WideTable) -> list[tuple[int, str, str]]:
    """Each row's line, description and status."""
    grid = table.grid
    with naming(path):
        column = grid.find(["description"])
        if column is None:
            raise Invalid("A panel's examples need a column named description. Nothing was imported.")
        status = grid.find(["status"])
    texts, statuses = (
        dict(zip(each.rows.tolist(), each.texts(), strict=True)) if each else {} for each in (column, status)
    )
    return [
        (line, texts.get(row, "").strip(), statuses.get(row, ""))
        for row, line in enumerate(grid.lines.tolist())
    ]
