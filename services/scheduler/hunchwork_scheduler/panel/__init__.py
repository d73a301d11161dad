"""One step of a panel: first tidy up, then hand out tasks, and finish when there is nothing to hand out."""

from hunchwork_scheduler.panel.crew import Crew
from hunchwork_scheduler.panel.ending import early_ending, final_ending, finishes
from hunchwork_scheduler.panel.handout import hand_out
from hunchwork_scheduler.panel.needs import Needs
from hunchwork_scheduler.panel.upkeep import expiries, hopeless, vote_counts
from hunchwork_shared.authors import Author
from hunchwork_shared.events import Event
from hunchwork_shared.service import Owed
from hunchwork_shared.snapshots import Routing, WorkLeft
from hunchwork_shared.study import Study


def plan(study: Study, author: Author) -> Owed:
    panel, deadline = study.panel, study.rules.panel.deadline
    crew = Crew(study)
    needs = Needs.of(study, crew)
    decisions = [] if panel.ending or study.status != "open" else _decide(study, crew, needs, author)
    is_stuck = not (decisions or panel.held() or study.undecided())
    work_left = WorkLeft(
        people=crew.people_needed(is_stuck),
        votes=needs.count("vote"),
        questions=needs.count("propose_question"),
        examples=needs.count("propose_example"),
        answers=needs.count("answer"),
        tasks=needs.estimate(study, crew) + len(panel.held()),
        tasks_done=sum(
            member.statuses[kind, "done"] for member in panel.members.values() for kind in needs.KINDS
        ),
    )
    alarms = [task.expires_ms for task in panel.held()] + (
        [int(deadline.timestamp() * 1000)] if deadline else []
    )
    if panel.ending:
        return Owed(Routing(position=study.position))
    return Owed(
        Routing(position=study.position, work_left=work_left),
        decisions,
        min(alarms, default=None) if study.status == "open" else None,
    )


def _decide(study: Study, crew: Crew, needs: Needs, author: Author) -> list[Event]:
    """Each stage sees the state that the one before left, so only the first with anything to say speaks."""
    if ending := early_ending(study, needs, author.time_ms):
        return [finishes(ending, author)]
    if upkeep := [
        *expiries(study, author),
        *vote_counts(study, crew, author),
        *hopeless(study, crew, author, is_idle=False),
    ]:
        return upkeep
    if not crew.has_started:
        return []
    tasks = hand_out(study, crew, needs, author)
    if tasks or study.panel.held() or study.undecided():
        return tasks
    if crew.is_whole and (given_up := hopeless(study, crew, author, is_idle=True)):
        return given_up
    ending = final_ending(study, crew, needs)
    return [finishes(ending, author)] if ending else []
