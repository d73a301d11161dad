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
    if study.panel.ending:
        return Owed(Routing(position=study.position))
    crew, is_open = Crew(study), study.status == "open"
    needs = Needs.of(study, crew)
    decisions = _decide(study, crew, needs, author) if is_open else []
    work_left = _work_left(
        study, crew, needs, is_stuck=not (decisions or study.panel.held() or study.undecided())
    )
    routing = Routing(position=study.position, work_left=work_left)
    return Owed(routing, decisions, _next_alarm_ms(study) if is_open else None)


def _work_left(study: Study, crew: Crew, needs: Needs, is_stuck: bool) -> WorkLeft:
    members = study.panel.members.values()
    return WorkLeft(
        people=crew.people_needed(is_stuck),
        votes=needs.count("vote"),
        questions=needs.count("propose_question"),
        examples=needs.count("propose_example"),
        answers=needs.count("answer"),
        tasks=needs.estimate(study, crew) + len(study.panel.held()),
        tasks_done=sum(member.statuses[kind, "done"] for member in members for kind in needs.KINDS),
    )


def _next_alarm_ms(study: Study) -> int | None:
    alarms = [study.rules.panel.deadline_ms, *(task.expires_ms for task in study.panel.held())]
    return min((each for each in alarms if each is not None), default=None)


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
