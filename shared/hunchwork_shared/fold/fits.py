"""Published fits, and the questions that a fit found dominant."""

from msgspec.structs import replace

from hunchwork_shared.errors import Conflict
from hunchwork_shared.events import DominanceFlagged, DominanceReviewed, ModelFitted
from hunchwork_shared.fold.tasks import withdraw_needless
from hunchwork_shared.study import Fit, Study


def admits_fit(study: Study, event: ModelFitted) -> bool:
    """A fit bears the time of its data, so a stale modeler's cannot undo what a later one pruned."""
    latest = next(reversed(study.fits.values()), None)
    return event.id not in study.fits and (latest is None or event.time_ms >= latest.time_ms)


def add_fit(study: Study, event: ModelFitted) -> None:
    study.fits[event.id] = Fit(event.time_ms, event.examples, event.r2, event.verdict)
    study.panel.pruned, study.panel.margin = frozenset(event.pruned), event.margin
    withdraw_needless(study)


def admits_flag(study: Study, event: DominanceFlagged) -> bool:
    return study.column(event.question).dominance is None


def flag(study: Study, event: DominanceFlagged) -> None:
    study.columns[event.question].dominance = "flagged"


def admits_review(study: Study, event: DominanceReviewed) -> bool:
    dominance = study.column(event.question).dominance
    if dominance == "flagged":
        return True
    if dominance == ("approved" if event.approved else "refused"):
        return False
    raise Conflict("This question is not waiting for a decision.")


def review(study: Study, event: DominanceReviewed) -> None:
    column = study.columns[event.question]
    column.dominance = "approved" if event.approved else "refused"
    if not event.approved:
        column.question = replace(column.question, retired=True)
        withdraw_needless(study)
