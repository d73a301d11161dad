"""Finds the study that a command names, and brings the log in line with study files."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

from hunchwork.templates import TEMPLATE_NAMES, template_text
from hunchwork_shared.authors import Author, now_ms
from hunchwork_shared.errors import Conflict, Invalid, NotFound
from hunchwork_shared.events import OWNER, Event
from hunchwork_shared.fold import Studies
from hunchwork_shared.replica import Replica
from hunchwork_shared.study import Study
from hunchwork_shared.study_edits import edits, served
from hunchwork_shared.study_file import StudyFile, parse_study, read_study_file


def study_templates() -> dict[str, StudyFile]:
    return {name: parse_study(template_text(name)) for name in TEMPLATE_NAMES}


async def define_studies(replica: Replica, files: Sequence[StudyFile]) -> None:
    """If one file is refused, none is recorded."""
    for study_id, copies in Counter(file.id for file in files).items():
        if copies > 1:
            raise Invalid(f"Two study files have the id '{study_id}'.")
    for file, changes in [(file, edits_for(replica, file)) for file in files]:
        # The last says that the file was served. From then on, what differs from it is the browser's edit.
        await replica.append(changes[:-1])
        if changes and edits(replica.studies.get(file.id), file, Author(file.id, OWNER, 0)):
            raise Conflict(f"Another process defined the study '{file.id}' differently at the same moment.")
        await replica.append(changes[-1:])


def find_study(replica: Replica, named: str | None) -> tuple[Study, list[Event]]:
    """The study with this id or file, as it will be once the returned events are recorded."""
    running = replica.studies.running
    if named is None and len(running) != 1:
        raise Invalid(f"Give --study a study file or an id. This log holds: {', '.join(running) or 'none'}.")
    if named is None or not named.lower().endswith(".toml"):
        return replica.studies.get(named or next(iter(running))), []
    file = read_study_file(Path(named))
    changes = edits_for(replica, file)
    if not changes:
        return running[file.id], []
    draft = Studies({file.id: deepcopy(running[file.id])} if file.id in running else {})
    for event in changes:
        draft.fold(event, position=0)
    return draft.get(file.id), changes


def edits_for(replica: Replica, file: StudyFile) -> list[Event]:
    try:
        study = replica.studies.get(file.id)
    except NotFound:
        if file.id in replica.studies.deleted:
            raise
        study = None
    owner = Author(file.id, OWNER, now_ms())
    serving = served(file, owner)
    if study and study.file_digest == serving.digest:
        return []
    try:
        return [*edits(study, file, owner), serving]
    except Conflict as error:
        raise Conflict(f"The study '{file.id}' was not changed. {error}") from None
