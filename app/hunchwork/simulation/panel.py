"""A simulated panel: the crowd proposes the table's rows and columns, votes on labels and fills cells.

Time passes in rounds. In each, the services do all that they owe, and everyone does the tasks they hold.
"""

from collections import Counter, deque
from dataclasses import dataclass

from msgspec.structs import replace

from hunchwork.simulation.crowd import Fact, Person, facts_of, gather
from hunchwork.simulation.deployment import STUDY_ID, Deployment, deploy
from hunchwork.simulation.plan import DEFAULT_EXAMPLES, DEFAULT_QUESTIONS, PanelPlan
from hunchwork.simulation.report import Look, PanelReport, Progress, Report, Target, moments
from hunchwork.simulation.truth import Truth, size_within
from hunchwork_gateway.ownership import Ownership
from hunchwork_gateway.participation import in_panel
from hunchwork_gateway.participation.panel import PanelParticipation
from hunchwork_gateway.replies import Task
from hunchwork_modeler.engine.arrays import Indices
from hunchwork_moderation.service import MODERATION
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.errors import Invalid
from hunchwork_shared.examples import Example
from hunchwork_shared.panel_settings import SMALLEST_GROUP, PanelSettings
from hunchwork_shared.results import Result
from hunchwork_shared.service import Owed
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study_file import MAX_TARGETS, StudyFile

ROUND_MS = 60_000
# Looks are timed in thousandths of the work.
FIRST_LOOK, ALL_WORK = 200, 1_000


@dataclass
class _Member:
    person: Person
    me: PanelParticipation
    tasks: int = 0


async def simulate_panel(truth: Truth, plan: PanelPlan, progress: Progress = lambda _: None) -> Report:
    if plan.people < SMALLEST_GROUP:
        raise Invalid(f"A panel needs at least {SMALLEST_GROUP} people.")
    usable, held_back = truth.split(plan.seed)
    targets = held_back[: size_within(plan.targets, 1, min(len(held_back), MAX_TARGETS), "targets")]
    settings = PanelSettings(
        people=plan.people,
        examples=size_within(
            plan.examples, DEFAULT_EXAMPLES, len(usable), "examples, with some rows held back"
        ),
        questions=size_within(plan.questions, DEFAULT_QUESTIONS, len(truth.questions), "questions"),
    )
    file = StudyFile(
        id=STUDY_ID,
        kind="panel",
        title="A simulated panel",
        joining="open",
        outcome=truth.study_outcome,
        panel=settings,
        targets=tuple(replace(_example(row), id=f"target{row}") for row in targets.tolist()),
    )
    async with deploy(file, plan.seed) as deployment:
        members = [
            _Member(person, in_panel(await deployment.join()))
            for person in gather(plan.people, plan.habits, plan.seed)
        ]
        panel = _Panel(deployment, truth, members, usable, held_back, targets)
        return await panel.run(moments(FIRST_LOOK, ALL_WORK, plan.looks)[:-1], progress)


def _example(row: int) -> Example:
    return Example(
        description=f"Row {row} of the table", evidence="Its outcome is in the table.", source="table"
    )


class _Panel:
    def __init__(
        self,
        deployment: Deployment,
        truth: Truth,
        members: list[_Member],
        usable: Indices,
        held_back: Indices,
        targets: Indices,
    ) -> None:
        self._deployment, self._truth, self._members, self._held_back = deployment, truth, members, held_back
        self._study, self._owner = deployment.study, Ownership(deployment.gateway, deployment.study)
        self._facts, self._outcome = facts_of(truth), Fact(truth.outcome, truth.outcomes, truth.outcomes)
        self._spare_rows, self._spare_columns = deque(usable.tolist()), deque(range(len(truth.questions)))
        # Where in the table each of the study's examples and questions is.
        self._targets: dict[str, int] = {f"target{row}": row for row in targets.tolist()}
        self._rows, self._columns = dict(self._targets), dict[str, int]()
        self._looks: list[Look] = []
        self._done = 0.0

    async def run(self, when: list[int], progress: Progress) -> Report:
        while True:
            owed = await self._serve()
            if self._study.panel.ending or not self._study.panel.held():
                break
            if isinstance(owed.snapshot, Routing) and (left := owed.snapshot.work_left):
                self._done = max(self._done, left.tasks_done / (left.tasks_done + left.tasks))
            progress(self._done)
            has_worked = any([await self._work(member) for member in self._members])
            # If only those who left hold tasks, nothing happens until the tasks expire.
            now_ms = self._deployment.now_ms + ROUND_MS
            self._deployment.now_ms = now_ms if has_worked else max(now_ms, owed.again_at_ms or 0)
            if when and self._done * ALL_WORK >= when[0]:
                when = [moment for moment in when if moment > self._done * ALL_WORK]
                await self._look()
        return self._report(await self._look())

    async def _serve(self) -> Owed:
        if self._study.undecided():
            await self._deployment.step(MODERATION)
            await self._approve_all()
        while (owed := await self._deployment.step(SCHEDULER)).decisions:
            pass
        return owed

    async def _approve_all(self) -> bool:
        """The owner chose the table's columns, and so objects to none of them."""
        queue = self._owner.queue()
        for item, _ in queue:
            await self._owner.decide(item.id, accept=True)
        return bool(queue)

    async def _work(self, member: _Member) -> bool:
        before = member.tasks
        while self._done < member.person.stamina and (task := member.me.next_task()):
            await self._do(member.person, member.me, task)
            member.tasks += 1
        return member.tasks > before

    async def _do(self, person: Person, me: PanelParticipation, task: Task) -> None:
        if task.kind == "propose_question" and self._spare_columns:
            column = self._spare_columns.popleft()
            draft = replace(self._truth.questions[column], id="", core=False)
            self._columns[await me.propose(draft, None, task.id)] = column
        elif task.kind == "propose_example" and self._spare_rows:
            row = self._spare_rows.popleft()
            self._rows[await me.propose_example(_example(row), task.id)] = row
        elif task.example is None or task.question is None:
            await me.reply(task.id, None)
        elif task.kind == "vote":
            await me.reply(task.id, person.vote(self._outcome, self._rows[task.example.id]))
        else:
            fact, example = self._facts[self._columns[task.question.id]], task.example.id
            await me.reply(task.id, person.answer(fact, self._rows[example], example in self._targets))

    async def _look(self) -> Result:
        await self._serve()
        cycle = await self._deployment.model()
        while await self._approve_all():
            cycle = await self._deployment.model()
        asked = [self._columns[question.id] for question in cycle.predictor.questions] if cycle.final else []
        answers = self._truth.values[self._held_back][:, asked]
        self._looks.append(Look.at(self._study, cycle, answers, self._truth.outcomes[self._held_back]))
        return cycle.result

    def _report(self, result: Result) -> Report:
        pruned = {each.name for each in result.pruned if each.kind == "participant"}
        people = Counter((bool(each.person.lie), each.me.participant.id in pruned) for each in self._members)
        outcomes = self._truth.outcomes
        return Report(
            kind="panel",
            people=len(self._members),
            questions=len(self._columns),
            held_back=len(self._held_back),
            looks=self._looks,
            panel=PanelReport(
                ending=self._study.panel.ending,
                tasks=sum(member.tasks for member in self._members),
                most_tasks_for_one=max(member.tasks for member in self._members),
                liars=people[True, True] + people[True, False],
                liars_pruned=people[True, True],
                honest_pruned=people[False, True],
                targets=[
                    Target(
                        actual=float(outcomes[self._rows[each.example]]),
                        value=each.value,
                        low=each.low,
                        high=each.high,
                    )
                    for each in result.predictions
                    if each.example in self._targets
                ],
            ),
        )
