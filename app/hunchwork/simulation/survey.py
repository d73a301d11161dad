"""A simulated survey: each row is a person, who arrives, gives their outcome and answers what is asked."""

import numpy as np

from hunchwork.simulation.crowd import Fact, Person, facts_of, gather
from hunchwork.simulation.deployment import STUDY_ID, Deployment, deploy
from hunchwork.simulation.plan import DEFAULT_PEOPLE, SurveyPlan
from hunchwork.simulation.report import Look, Progress, Report, moments
from hunchwork.simulation.truth import Truth, size_within
from hunchwork_gateway.participation import in_survey
from hunchwork_gateway.participation.next_question import Draw
from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Participant
from hunchwork_shared.study_file import StudyFile

FIRST_LOOK = 15
# The scheduler steps each time the study has grown by this share.
ROUTING_GROWTH = 0.03
ARRIVAL_GAP_MS = 60_000


async def simulate_survey(truth: Truth, plan: SurveyPlan, progress: Progress = lambda _: None) -> Report:
    usable, held_back = truth.split(plan.seed)
    people = size_within(plan.people, DEFAULT_PEOPLE, len(usable), "people, with some rows held back")
    patience = min(plan.patience or len(truth.questions), len(truth.questions))
    facts = {question.id: fact for question, fact in zip(truth.questions, facts_of(truth), strict=True)}
    file = StudyFile(
        id=STUDY_ID,
        kind="survey",
        title="A simulated survey",
        outcome=truth.study_outcome,
        questions=tuple(truth.questions),
    )
    when, looks, routed_at = moments(FIRST_LOOK, people, plan.looks), [], 0
    async with deploy(file, plan.seed) as deployment:
        for arrived, person in enumerate(gather(people, plan.habits, plan.seed)):
            if plan.routing == "adaptive" and arrived >= routed_at * (1 + ROUTING_GROWTH):
                routed_at = arrived
                await deployment.step(SCHEDULER)
            row = int(usable[arrived])
            await _visit(deployment, person, row, float(truth.outcomes[row]), facts, patience)
            if arrived + 1 in when:
                answers = _as_newcomers(deployment, truth, held_back, patience)
                looks.append(
                    Look.at(deployment.study, await deployment.model(), answers, truth.outcomes[held_back])
                )
            progress((arrived + 1) / people)
    return Report(kind="survey", people=people, questions=len(facts), held_back=len(held_back), looks=looks)


async def _visit(
    deployment: Deployment, person: Person, row: int, outcome: float, facts: dict[str, Fact], patience: int
) -> None:
    deployment.now_ms += ARRIVAL_GAP_MS
    me = in_survey(await deployment.join())
    await me.report_value(outcome)
    for _ in range(int(patience * min(person.stamina, 1))):
        task = me.next_task()
        if task is None or task.question is None:
            return
        await me.reply(task.id, person.answer(facts[task.question.id], row))


def _as_newcomers(deployment: Deployment, truth: Truth, rows: Indices, patience: int) -> Floats:
    """The rows with only the answers that the study would ask of them if they joined now."""
    study, routing = deployment.study, deployment.gateway.published.get(STUDY_ID, Routing)
    if patience == len(truth.questions) and not (routing and routing.most_per_person):
        return truth.values[rows]
    is_asked, draw = np.zeros((len(rows), len(truth.questions)), bool), Draw(study, routing)
    for at in range(len(rows)):
        newcomer = Participant(f"newcomer{at}", at, imported=False, simulated=True)
        while len(newcomer.entries) < patience and (question := draw.next_question(newcomer)):
            newcomer.entries[question.id] = 0
            is_asked[at, study.columns[question.id].index] = True
    return np.where(is_asked, truth.values[rows], np.nan)
