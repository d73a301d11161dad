"""One seeded run: a study goes through a storm of faults, and is then held against a clean replay."""

import asyncio
import random
from contextlib import suppress

from hunchwork_shared.authors import Author
from hunchwork_shared.codec import decode, encode
from hunchwork_shared.errors import Conflict, Unavailable
from hunchwork_shared.events import INVITED, OWNER, TaskAssigned
from hunchwork_shared.fold import Studies
from hunchwork_shared.stores import snapshot_key
from hunchwork_shared.stores.memory import MemoryStore
from hunchwork_shared.study_edits import edits
from hunchwork_shared.study_file import parse_study
from tests.faults.invariants import SERVICES, Answer, assert_counted_once, counted_answers
from tests.panel.builders import PANEL
from tests.panel.separation import assert_separation
from tests.simulated_faults.clock import now_ms, now_s, simulated
from tests.simulated_faults.network import LONGEST_DELAY_S, Network
from tests.simulated_faults.people import Member, Respondent
from tests.simulated_faults.processes import GatewayProcess, Jobs, Workers
from tests.studies.builders import STUDY

SMALL_PANEL = PANEL.replace("task_minutes = 1", "task_minutes = 0.4\nexamples = 6\nquestions = 2")
LONGEST_STORM_S = 200
PATIENCE_S = 1_500


class World:
    """An even seed is a survey, and an odd one a panel."""

    def __init__(self, seed):
        self.rng, self.file = random.Random(seed), parse_study(SMALL_PANEL if seed % 2 else STUDY)
        self.study_id = self.file.id

    def run(self):
        simulated(self._run, lambda: Jobs(self.network))
        return self

    async def _run(self):
        async with asyncio.timeout(PATIENCE_S), asyncio.TaskGroup() as tasks:
            self.network = network = Network(self.rng, tasks)
            self.gateways = [GatewayProcess(network) for _ in range(2)]
            self.workers = [Workers(network) for _ in range(2)]
            self.people = await self._recruit()
            for process in (*self.gateways, self.workers[0]):
                process.start()
            owner = tasks.create_task(self._review())
            crowd = [tasks.create_task(person.take_part()) for person in self.people]
            await self._storm(crowd)
            await asyncio.wait(crowd)
            await self._settle()
            await self._check()
            owner.cancel()
            for process in (*self.gateways, *self.workers):
                process.crash()

    async def _recruit(self):
        log = self.network.log
        await log.append(0, list(map(encode, edits(None, self.file, Author(self.study_id, OWNER, 0)))))
        if self.file.rules.kind == "survey":
            return [Respondent(self) for _ in range(self.rng.randint(5, 14))]
        people = [Member(self, f"invitation{number}") for number in range(self.rng.randint(5, 8))]
        invited = Author(self.study_id, INVITED, 0)
        await log.append(0, [encode(invited.holds_token(person.invitation)) for person in people])
        return people

    async def _review(self):
        """The owner accepts whatever screening holds."""

        async def accept_held(gateway):
            study, owner = await gateway.study(self.study_id), Author(self.study_id, OWNER, now_ms())
            for proposal in study.undecided():
                if study.ruling(proposal.item.id).status == "held":
                    await gateway.replica.record(owner.accepts("review", proposal.item))

        while True:
            await asyncio.sleep(3)
            with suppress(Conflict, Unavailable):
                await self.rng.choice(self.gateways).serve(accept_held)

    async def _storm(self, crowd):
        network, rng = self.network, self.rng
        network.fault_rate = rng.choice([0.02, 0.04, 0.1])
        while now_s() < LONGEST_STORM_S and not all(each.done() for each in crowd):
            await asyncio.sleep(rng.uniform(0, 6))
            process, fault = (
                rng.choice([*self.gateways, *self.workers]),
                rng.choice(["crash", "pause", "flush"]),
            )
            if not process.is_up:
                process.start()
                continue
            network.faults[fault] += 1
            if fault == "crash":
                process.crash()
            elif fault == "pause":
                process.link.paused_until_s = now_s() + rng.uniform(1, 30)
            else:
                network.store = MemoryStore()
        network.fault_rate = 0.0
        for process in (*self.gateways, self.workers[0]):
            if not process.is_up:
                process.start()

    async def _settle(self):
        """Until the log has been still for longer than any pause, delay and fit together."""
        end = None
        while end != (end := await self.network.log.ends()):  # noqa: ASYNC110
            await asyncio.sleep(75 + LONGEST_DELAY_S)

    async def _check(self):
        self.records = (await anext(self.network.log.read({0: 0}))).records
        studies, events = Studies(), [decode(record) for _, record in self.records]
        for position, event in enumerate(events, 1):
            if studies.fold(event, position) and isinstance(event, TaskAssigned):
                assert_separation(studies.get(self.study_id), events)
        study = studies.get(self.study_id)
        self._check_answers(study)
        assert not study.undecided()
        for process in (*self.gateways, *self.workers):
            if process.is_up:
                assert counted_answers(process.replica.studies.get(study.id)) == counted_answers(study)
        for service in SERVICES:
            snapshot, decisions, _ = service.owed(study, now_ms())
            assert not any(map(studies.admits, decisions)), f"the {service.name} still owes {decisions}"
            stored = await self.network.store.get(snapshot_key(study.id, service.name))
            assert stored == encode(snapshot), f"the {service.name}'s snapshot differs from a replay"
            for process in self.gateways:
                assert encode(process.gateway.published.get(study.id, type(snapshot))) == encode(snapshot)
        fit_times = [fit.time_ms for fit in study.fits.values()]
        assert (fit_times, fit_times[-1]) == (sorted(fit_times), study.input_ms), "a stale fit counted"

    def _check_answers(self, study):
        self.acknowledged = [answer for person in self.people for answer in person.acknowledged]
        in_doubt = [answer for person in self.people for answer in person.in_doubt]
        assert {each for person in self.people for each in person.proposed} <= study.proposals.keys()
        # In a survey a question comes with its author's answer.
        authors = study.proposals.items() if self.file.rules.kind == "survey" else ()
        own = [Answer(proposal.actor, f"{question}.0", proposal.answer) for question, proposal in authors]
        assert_counted_once(study, self.acknowledged + own, in_doubt)
