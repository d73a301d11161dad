"""What if some people or sources had been left out? The decisions on record stay as they were made."""

from collections.abc import Collection

from hunchwork_shared.authors import Author
from hunchwork_shared.errors import NotFound
from hunchwork_shared.events import OWNER
from hunchwork_shared.exports.dataset import source_of
from hunchwork_shared.fold import removal
from hunchwork_shared.questions import plain
from hunchwork_shared.study import Study
from hunchwork_shared.text import some_of


def leave_out(study: Study, participants: Collection[str], sources: Collection[str], agents: bool) -> None:
    """Change the state as if the owner had excluded them."""
    if unknown := [each for each in participants if each not in study.participants]:
        raise NotFound(f"At this point the study has no participant {some_of(unknown)}.")
    people = {*participants, *(each.id for each in study.participants.values() if agents and each.agent)}
    known = _sources_of(study)
    if unknown := [each for each in sources if plain(each) not in known]:
        raise NotFound(f"The study has no source {some_of(unknown)}. It has {some_of(known) or 'none'}.")
    unwanted = set(map(plain, sources))
    if study.rules.kind == "panel":
        _leave_out_citations(study, unwanted)
    else:
        people |= {each.id for each in study.participants.values() if source_of(each) in unwanted}
    removal.exclude(study, Author(study.id, OWNER, 0).excludes(len(study.exclusions), tuple(people), True))


def _sources_of(study: Study) -> list[str]:
    if study.rules.kind == "survey":
        return sorted(set(map(source_of, study.participants.values())))
    cited = {task.source for task in study.panel.tasks.values() if task.kind == "answer"}
    cited |= {row.example.source for row in study.panel.rows.values()}
    return sorted({plain(each) for each in cited if each})


def _leave_out_citations(study: Study, sources: set[str]) -> None:
    panel = study.panel
    for task in panel.tasks.values():
        if task.kind == "answer" and plain(task.source or "") in sources:
            panel.move(task, "excluded")
    for row in panel.rows.values():
        if row.origin != "target" and plain(row.example.source) in sources:
            row.retired = row.retired or "removed"
