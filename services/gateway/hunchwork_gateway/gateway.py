"""What every transport needs: the studies, the snapshots, and who is asking."""

import asyncio
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from hunchwork_gateway.disclosure import disclosed
from hunchwork_gateway.published import Published
from hunchwork_gateway.rate_limits import HOUR_S, Allowance, Joins, RateLimits, Writes
from hunchwork_shared.authors import digest, new_token, now_ms
from hunchwork_shared.errors import HunchworkError, Phrase
from hunchwork_shared.events import OWNER, Channel, Ending
from hunchwork_shared.replica import Replica
from hunchwork_shared.results import Result, Skill
from hunchwork_shared.sealing import Sealer
from hunchwork_shared.snapshots import Counts, Model, PublicFigures, Routing, WorkLeft
from hunchwork_shared.stores import Store
from hunchwork_shared.study import Study


class NotSignedIn(HunchworkError):
    """No credential, or one that this study does not know."""


class Forbidden(HunchworkError):
    """A good credential, but not for this."""


class Progress(Struct):
    """Why a panel finished, or else what it still needs."""

    ending: Ending | None
    work_left: WorkLeft | None


class Gateway:
    def __init__(
        self,
        replica: Replica,
        store: Store,
        limits: RateLimits,
        clock: Callable[[], int] = now_ms,
        tokens: Callable[[], str] = new_token,
        sealer: Sealer | None = None,
    ) -> None:
        self.replica, self.now_ms, self.new_token = replica, clock, tokens
        self.sealer = sealer or Sealer()
        self.published = Published(store, replica.studies)
        # One export at a time, since each holds a whole study in memory.
        self.exporting = asyncio.Lock()
        self.reading_upload = asyncio.Lock()
        self.joins = Joins(limits.joins_per_day)
        self.writes = Writes(limits.writes_per_minute)
        self.proposals = Allowance(Phrase("proposals in a short time"), limits.proposals_per_hour, HOUR_S)

    async def study(self, study_id: str) -> Study:
        if study_id not in self.replica.studies.running:
            await self.replica.sync(study_id)
        return self.replica.studies.get(study_id)

    def result(self, study: Study, for_owner: bool = False) -> Result:
        if model := self.published.get(study.id, Model):
            if for_owner or study.rules.kind == "panel":
                return model.result if for_owner else model.public
            counts = self.published.get(study.id, Counts)
            return disclosed(model.public, study, counts.rare_levels if counts else {})
        unknown = Skill(method="none", examples=0, r2=None, median_abs_error=None, mad=None)
        return Result(verdict="too_little_data", examples=0, model=study.rules.model.name, skill=unknown)

    def figures(self, study: Study) -> PublicFigures:
        counts = self.published.get(study.id, Counts)
        if counts is None:
            return PublicFigures()
        # The snapshot may be older than the edit that retired a question or marked it sensitive.
        shown = {each.question.id for each in study.open_columns() if not each.question.sensitive}
        questions = {name: each for name, each in counts.public.questions.items() if name in shown}
        return replace(counts.public, questions=questions)

    def progress(self, study: Study) -> Progress | None:
        if study.rules.kind != "panel":
            return None
        routing = self.published.get(study.id, Routing)
        return Progress(study.panel.ending, routing.work_left if routing and not study.panel.ending else None)

    def find_by_contact(self, study: Study, channel: Channel, text: str) -> str | None:
        lookups = self.sealer.lookups(study.id, channel, text)
        return next((study.lookups[each] for each in lookups if each in study.lookups), None)

    async def require_may_see_results(self, study: Study, token: str | None) -> None:
        audience = study.rules.results
        if audience != "public":
            actor = await self.actor(study, token) if token else None
            if actor != OWNER and not (audience == "participants" and actor in study.participants):
                raise Forbidden("This study's results are not public.")

    async def actor(self, study: Study, token: str | None) -> str:
        """Whom the token stands for: a participant's id, or a role."""
        if not token:
            raise NotSignedIn("You are not signed in to this study.")
        key = digest(token)
        if key not in study.credentials:
            await self.replica.sync(study.id)
        credential = study.credentials.get(key)
        if credential is None or credential.has_expired(self.now_ms()):
            raise NotSignedIn("This token or link is not valid for this study, or no longer is.")
        return credential.actor
