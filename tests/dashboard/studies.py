"""Studies with a past, and a gateway that serves them."""

import html
import re
from contextlib import asynccontextmanager

import numpy as np

from hunchwork.storage import following
from hunchwork_gateway.links import login_path
from hunchwork_gateway.ownership import issue_owner_token
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.authors import Author
from hunchwork_shared.logs.sqlite import open_sqlite_log
from tests.gateway.conftest import Site
from tests.panel.builders import PANEL, PanelHistory
from tests.studies.builders import STUDY, History

HOUR_MS = 3_600_000
PANEL_SETTINGS = 'examples = 6\nquestions = 1\n[model]\nname = "linear"'
MARKUP = "<img src=x onerror=alert(1)> & <b>co</b>?"
SURVEY = (
    "agents = true"
    + STUDY
    + f"""
[[questions]]
id = "markup"
text = "{MARKUP}"
type = "number"

[[questions]]
id = "secret"
text = "Have you ever been arrested?"
type = "yes_no"
sensitive = true

[[questions]]
id = "twin"
text = "Are you a twin?"
type = "yes_no"

[model]
name = "linear"
"""
)


def arrive(history, number, **joining):
    """One person an hour. Cooking and an arrest go with BMI, and only person-3 is a twin."""
    rng, person = np.random.default_rng(number), Author("bmi", f"person-{number}", number * HOUR_MS)
    cooking, secret = int(rng.integers(8)), int(rng.integers(2))
    answers = {
        "cooking": cooking,
        "dog": int(rng.integers(2)),
        "sleep": None if number % 4 == 0 else int(rng.integers(1, 6)),
        "commute": int(rng.integers(1, 4)),
        "markup": float(rng.normal()),
        "secret": secret,
        "twin": int(number == 3),
    }
    history.add(
        person.joins("api", 0, **joining),
        person.reports(0, 35 - 2 * cooking + 3 * secret + float(rng.normal())),
        *(person.replies(question, 0, value) for question, value in answers.items()),
    )
    return person


def survey(people, fits_at=()):
    history = History(SURVEY)
    for number in range(1, people + 1):
        arrive(history, number)
        if number in fits_at:
            history.add(*MODELER.step(history.study, number * HOUR_MS)().decisions)
    return history


def panel():
    """Part of the way through its work."""
    history = PanelHistory(6, PANEL_SETTINGS)
    history.run(until=lambda: len(history.study.labels) >= 5 and len(history.tasks("answer")) >= 12)
    return history


@asynccontextmanager
async def serving(history, folder, step=True):
    async with open_sqlite_log(folder) as log, following(log) as replica:
        await replica.append(history.events)
        site = await Site(replica).serve(SURVEY if history.id == "bmi" else PANEL + PANEL_SETTINGS)
        site.login = login_path(history.id, await issue_owner_token(replica, history.id))
        site.dashboard = f"/s/{history.id}/owner/dashboard"
        if step:
            await site.step(SCHEDULER, MODELER, INGEST)
        yield site


def words(page, section=None):
    if section:
        page = re.search(rf'<section id="{section}".*?</section>', page, re.DOTALL)[0]
    return " ".join(
        html.unescape(re.sub(r"<(style|svg)\b.*?</\1>|<[^>]+>", " ", page, flags=re.DOTALL)).split()
    )
