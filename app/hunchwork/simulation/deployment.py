"""One study in this process, on a log in memory and a clock that moves only when it is told to."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

from hunchwork.storage import following
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.participation import Participation, take_part
from hunchwork_gateway.participation.joining import join
from hunchwork_gateway.rate_limits import RateLimits
from hunchwork_modeler.engine.cycle import Cycle
from hunchwork_modeler.inputs import Inputs, Views
from hunchwork_modeler.publication import fit, publish
from hunchwork_shared.authors import Author
from hunchwork_shared.codec import encode
from hunchwork_shared.events import OWNER
from hunchwork_shared.logs.memory import MemoryLog
from hunchwork_shared.replica import Replica
from hunchwork_shared.service import Owed, Service
from hunchwork_shared.stores import snapshot_key
from hunchwork_shared.stores.memory import MemoryStore
from hunchwork_shared.study import Study
from hunchwork_shared.study_edits import edits
from hunchwork_shared.study_file import StudyFile

STUDY_ID = "simulated"


class Deployment:
    def __init__(self, replica: Replica, seed: int) -> None:
        self.now_ms = 0
        self._replica, self._store = replica, MemoryStore()
        # Participants' ids follow from these, and every lottery from the ids.
        tokens = (f"{seed}.{number}" for number in count())
        self.gateway = Gateway(replica, self._store, RateLimits(), lambda: self.now_ms, lambda: next(tokens))

    @property
    def study(self) -> Study:
        return self._replica.studies.get(STUDY_ID)

    async def join(self) -> Participation:
        membership = await join(self.gateway, self.study, "simulation", "api", simulated=True)
        return await take_part(self.gateway, STUDY_ID, membership.token)

    async def step(self, service: Service) -> Owed:
        return await self._settle(service.owed(self.study, self.now_ms))

    async def model(self) -> Cycle:
        """The modeler's step, which also hands back the model behind what it publishes."""
        inputs = Inputs.of(self.study)
        cycle = fit(inputs)
        await self._settle(
            publish(Views(inputs, released=None, without_agents=None), cycle.result, self.now_ms)
        )
        return cycle

    async def _settle(self, owed: Owed) -> Owed:
        snapshot = owed.snapshot
        await self._replica.record(*owed.decisions)
        await self._store.put(snapshot_key(STUDY_ID, snapshot.service), snapshot.position, encode(snapshot))
        await self.gateway.published.refresh()
        return owed


@asynccontextmanager
async def deploy(file: StudyFile, seed: int) -> AsyncIterator[Deployment]:
    async with following(MemoryLog()) as replica:
        await replica.append(edits(None, file, Author(STUDY_ID, OWNER, 0)))
        yield Deployment(replica, seed)
