"""Runs the services' own steps on a study, and shows what they find with the dashboard's templates."""

from importlib.resources import files
from typing import cast

from markupsafe import Markup

from hunchwork.reporting.methods import Methods
from hunchwork_gateway import language, pages
from hunchwork_gateway.disclosure import disclosed
from hunchwork_gateway.pages.dashboard.figures import Figures
from hunchwork_gateway.pages.dashboard.findings import Findings
from hunchwork_gateway.pages.rendering import page
from hunchwork_gateway.replies import Progress
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.inputs import Views
from hunchwork_modeler.publication import fit
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.snapshots import Counts, Routing
from hunchwork_shared.study import Study

STYLESHEETS = ("style.css", "charts.css", "dashboard.css", "report.css")


def report_of(study: Study, language_code: str | None = None) -> bytes:
    """By default in the study's own language."""
    views = Views.of(study)
    counts = cast(Counts, INGEST.owed(study, 0).snapshot)
    result = fit(views.current).result
    without_agents = fit(views.without_agents).result if views.without_agents else None
    methods = Methods.of(study, views.current, result)
    if study.rules.kind == "survey":
        result = disclosed(result, study, counts.rare_levels)
        without_agents = without_agents and disclosed(without_agents, study, counts.rare_levels)
    figures = Figures(study, counts, Findings(study, result), without_agents, _progress(study))
    static = files(pages) / "static"
    style = Markup("\n".join((static / name).read_text("utf-8") for name in STYLESHEETS))
    with language.speaking(language.choose(language_code or study.rules.language)):
        return bytes(page("dashboard/report", study, figures=figures, methods=methods, style=style).body)


def _progress(study: Study) -> Progress | None:
    if study.rules.kind != "panel":
        return None
    owed = SCHEDULER.owed(study, study.next_tally_ms)
    return Progress(
        study.panel.ending, None if study.panel.ending else cast(Routing, owed.snapshot).work_left
    )
