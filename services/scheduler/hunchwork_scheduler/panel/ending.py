"""When a panel finishes."""

import numpy as np

from hunchwork_scheduler.panel.crew import Crew
from hunchwork_scheduler.panel.needs import Needs
from hunchwork_shared.authors import Author
from hunchwork_shared.events import Ending, StudyFinished
from hunchwork_shared.study import Study

# A panel cannot agree once it has discarded this many rounds of votes, and this many for each label agreed.
FEWEST_DISCARDED = 8
DISCARDED_PER_LABEL = 4
# With fewer labels there is no 90% interval, so a panel that runs out of ideas waits for more people.
FEWEST_LABELS = 9


def finishes(reason: Ending, author: Author) -> StudyFinished:
    return StudyFinished(**author.envelope("finish"), reason=reason)


def early_ending(study: Study, needs: Needs, now_ms: int) -> Ending | None:
    panel, settings = study.panel, study.rules.panel
    if settings.deadline_ms is not None and now_ms >= settings.deadline_ms:
        return "deadline"
    voted_on = [row for row in panel.rows.values() if row.origin == "crowd"]
    discarded = sum(len(row.rounds) - 1 for row in voted_on)
    agreed = sum(row.example.id in study.labels for row in voted_on)
    if discarded >= max(FEWEST_DISCARDED, DISCARDED_PER_LABEL * agreed):
        return "no_agreement"
    is_precise = settings.precision and panel.margin is not None and panel.margin <= settings.precision
    if is_precise and needs.questions and not _targets_are_open(study, needs):
        return "precision"
    return None


def _targets_are_open(study: Study, needs: Needs) -> bool:
    targets = {key: row.index for key, row in study.panel.rows.items() if row.origin == "target"}
    is_held = any(task.example in targets for task in study.panel.held())
    return is_held or bool(np.isin(needs.cells.rows, list(targets.values())).any())


def final_ending(study: Study, crew: Crew, needs: Needs) -> Ending | None:
    """For when nobody can be asked anything more. None means that the study waits for more people."""
    settings, labelled = study.rules.panel, needs.examples - needs.unlabelled
    if not crew.is_whole and needs.cells.is_empty.any():
        return None
    if labelled >= settings.examples and needs.questions >= settings.questions:
        return "size"
    is_usable = needs.questions and labelled >= min(FEWEST_LABELS, settings.examples)
    can_grow = any(needs.requests.values())
    return "exhausted" if crew.is_whole and (is_usable or not can_grow) else None
