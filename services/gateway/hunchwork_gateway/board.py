"""The crowd's best hunches. An author is named, by a pseudonym, only at their own wish."""

from msgspec import Struct

from hunchwork_gateway.gateway import Gateway
from hunchwork_shared.authors import digest
from hunchwork_shared.study import Study

LONGEST_BOARD = 20
# Stars, whose names need no translation.
_NAMES = (
    *("Adhara", "Alcor", "Aldebaran", "Algol", "Alnilam", "Altair", "Antares", "Atria"),
    *("Bellatrix", "Canopus", "Capella", "Castor", "Deneb", "Electra", "Hadar", "Izar"),
    *("Maia", "Merak", "Mimosa", "Mira", "Mizar", "Naos", "Nashira", "Polaris"),
    *("Procyon", "Regulus", "Rigel", "Sabik", "Sirius", "Spica", "Talitha", "Vega"),
)


class Hunch(Struct):
    question: str
    text: str
    r2: float
    significant: bool
    author: str | None


def pseudonym(participant_id: str) -> str:
    number, name = divmod(int(digest(f"pseudonym/{participant_id}"), 16), len(_NAMES))
    return f"{_NAMES[name]} {100 + number % 900}"


def best_hunches(gateway: Gateway, study: Study) -> list[Hunch]:
    hunches = [
        Hunch(each.name, each.text, each.r2, each.significant, _credit(study, each.name))
        for each in gateway.result(study).questions
        if each.r2 is not None and each.status != "dominant" and _is_from_crowd(study, each.name)
    ]
    return sorted(hunches, key=lambda hunch: not hunch.significant)[:LONGEST_BOARD]


def _is_from_crowd(study: Study, question_id: str) -> bool:
    column = study.columns.get(question_id)
    return column is not None and column.origin == "crowd" and not column.question.retired


def _credit(study: Study, question_id: str) -> str | None:
    proposal = study.proposals.get(question_id)
    wish = study.preferences.get(proposal.actor) if proposal else None
    return pseudonym(wish.actor) if wish and wish.credited and wish.actor not in study.excluded else None
