"""What every transport needs: the studies, the snapshots, and who is asking."""

import asyncio
from collections.abc import Callable

from hunchwork_gateway.published import Published
from hunchwork_gateway.rate_limits import HOUR_S, Allowance, Joins, RateLimits, Writes
from hunchwork_gateway.replies import Progress
from hunchwork_shared.authors import digest, new_token, now_ms
from hunchwork_shared.errors import HunchworkError, Phrase
from hunchwork_shared.events import OWNER, Channel
from hunchwork_shared.replica import Replica
from hunchwork_shared.results import Result
from hunchwork_shared.sealing import Sealer
from hunchwork_shared.snapshots import Model, Routing
from hunchwork_shared.stores import Store
from hunchwork_shared.study import Study


class NotSignedIn(HunchworkError):
    """No credential, or one that this study does not know."""


class Forbidden(HunchworkError):
    """A good credential, but not for this."""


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
        model = self.published.get(study.id, Model)
        return model.result if model and for_owner else self.published.view(study).result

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
