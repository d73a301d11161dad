"""Simulated participants, who send each request to either gateway, and remember what they were told."""

import asyncio
from contextlib import suppress

from hunchwork_gateway.participation import take_part
from hunchwork_gateway.participation.joining import join
from hunchwork_shared.errors import Conflict, Unavailable
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from tests.faults.invariants import Answer, counted_answers

PROPOSALS = ("Do you drink tea?", "Can you swim?", "Is the paint metallic?", "Does it have a sunroof?")


class Person:
    def __init__(self, world, invitation=None):
        self.world, self.rng, self.invitation = world, world.network.rng, invitation
        self.acknowledged, self.in_doubt, self.proposed = [], [], []

    async def _send(self, request, gives_up=0.0):
        while True:
            await asyncio.sleep(self.rng.uniform(0, 1))
            try:
                return await self.rng.choice(self.world.gateways).serve(request)
            except Unavailable:
                if self.rng.random() < gives_up:
                    raise

    async def _act(self, action, gives_up=0.0):
        async def request(gateway):
            return await action(await take_part(gateway, self.world.study_id, self.token))

        return await self._send(request, gives_up)

    async def _join(self):
        async def request(gateway):
            study = await gateway.study(self.world.study_id)
            return await join(gateway, study, "simulation", "api", invitation=self.invitation, simulated=True)

        membership = await self._send(request)
        self.id, self.token = membership.participant, membership.token

    async def _look(self, at):
        async def action(me):
            await me.refresh()
            if self.acknowledged:
                assert self.acknowledged[-1] in counted_answers(me.study), "their own answer is not there"
            return at(me)

        return await self._act(action)

    async def _reply(self, task, value):
        answer = Answer(self.id, task.id, value)
        try:
            await self._act(lambda me: me.reply(task.id, value), gives_up=0.2)
            self.acknowledged.append(answer)
        except Unavailable:
            self.in_doubt.append(answer)
        except Conflict:
            pass

    async def _propose(self, action):
        with suppress(Conflict):
            self.proposed.append(await self._act(action))

    def _question(self):
        return Question(text=self.rng.choice(PROPOSALS), type="yes_no")

    def _value_for(self, question):
        return None if self.rng.random() < 0.1 else float(self.rng.choice(question.levels or range(8)))


class Respondent(Person):
    async def take_part(self):
        await self._join()
        outcome = self.rng.uniform(18, 40)
        await self._act(lambda me: me.report_value(outcome))
        while task := await self._look(lambda me: me.next_task()):
            await self._reply(task, self._value_for(task.question))
            if self.rng.random() < 0.3:
                again = await self._look(lambda me, task=task: me.task_for(task.question.id))
                await self._reply(again, self._value_for(again.question))
        if self.rng.random() < 0.3:
            question = self._question()
            await self._propose(lambda me: me.propose(question, 1))


class Member(Person):
    async def take_part(self):
        await self._join()
        while True:
            task, ending = await self._look(lambda me: (me.next_task(), me.study.panel.ending))
            if ending:
                return
            if self.world.network.strikes("absence"):
                await asyncio.sleep(30)
            await (self._do(task) if task else asyncio.sleep(2))

    async def _do(self, task):
        if task.kind == "propose_question":
            question = self._question()
            await self._propose(lambda me: me.propose(question, None, task.id))
        elif task.kind == "propose_example":
            price = self.rng.randrange(1000, 9000)
            example = Example(description=f"Car {task.id}", evidence=f"Sold for {price}", source="press")
            await self._propose(lambda me: me.propose_example(example, task.id))
        elif task.kind == "vote":
            is_wrong = self.rng.random() < 0.1
            await self._reply(task, float(task.example.evidence.split()[-1]) * (10 if is_wrong else 1))
        else:
            await self._reply(task, self._value_for(task.question))
