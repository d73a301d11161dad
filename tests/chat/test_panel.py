from hunchwork_gateway.chat import watch
from hunchwork_gateway.chat.state import unseal
from hunchwork_shared.events import StudyFinished, TaskAssigned
from hunchwork_shared.examples import Example
from tests.chat.world import SURVEY, until, with_rules
from tests.panel.builders import PANEL

OPEN_PANEL = with_rules(PANEL, 'joining = "open"')


async def waiting_member(world):
    await world.serve(OPEN_PANEL)
    ann = world.person()
    assert "no task for you" in await ann.say("hi", "yes")
    return ann


async def assign(world, person, kind, example=None, question=None):
    """Give the only member a task, and return it with the message that then reaches them."""
    (member,), name, before = world.study.participants, f"t{len(world.study.panel.tasks)}", len(person.inbox)
    details = {"task": name, "kind": kind, "participant": member, "example": example, "question": question}
    envelope = world.author("scheduler").envelope(name)
    await world.record(
        TaskAssigned(**envelope, **details, expires_ms=world.now_ms() + 60_000, cap=9, small_group=False)
    )
    await until(lambda: len(person.inbox) > before)
    return world.study.panel.tasks[name], person.inbox[-1].text


async def test_a_waiting_member_is_sent_a_task_and_cites_a_source(world):
    ann = await waiting_member(world)
    task, text = await assign(world, ann, "answer", "mine", "miles")
    assert "Car number 10\n\nHow many miles" in text
    assert "Where does your answer come from?" in await ann.say("12 miles")
    assert "pick one" in await ann.say("my uncle")
    await ann.say("undo", "10", "press")
    assert (world.study.ledger.value(task.entry), task.source) == (10, "press")
    assert "stands until" in await ann.say("undo")
    await ann.say("11")
    await ann.press("Rather not say")
    assert (world.study.ledger.value(task.entry), task.source, task.status) == (11, None, "done")


async def test_proposals_and_a_vote(world):
    ann = await waiting_member(world)
    assert "you are given your tasks" in await ann.say("propose")
    await assign(world, ann, "propose_question")
    await ann.say("Is it <b>red</b>?", "Yes or no")
    await assign(world, ann, "propose_example")
    await ann.say(
        "Car number 3", "Sold for 800", "press", "no", "Car number 4", "Sold for 8200", "press", "yes"
    )
    question, example = (each.item for each in world.study.proposals.values())
    assert question.text == "Is it <b>red</b>?"
    assert (example.description, example.evidence, example.source) == (
        "Car number 4",
        "Sold for 8200",
        "press",
    )
    declined, _ = await assign(world, ann, "propose_example")
    await ann.say("skip")
    assert declined.status == "passed"

    other = Example(id="other", description="Car number 5", evidence="Sold for 8000", source="press")
    await world.record(world.author("moderation").accepts("screening", other))
    vote, text = await assign(world, ann, "vote", "other")
    assert "Evidence: Sold for 8000" in text
    await ann.say("8000")
    assert world.study.ledger.value(vote.entry) == 8000

    await world.record(StudyFinished(**world.author("scheduler").envelope("end"), reason="size"))
    await until(lambda: "has finished" in ann.inbox[-1].text)


async def test_a_reply_to_an_expired_task_is_refused_and_brings_the_member_back(world):
    ann = await waiting_member(world)
    task, _ = await assign(world, ann, "answer", "mine", "miles")
    world.skipped_ms = 61_000
    await world.schedule()
    member = world.study.panel.members[task.participant]
    assert member.away
    assert "expired" in await ann.say("10")
    assert (task.status, member.away) == ("expired", False)


async def test_a_task_does_not_break_into_another_study(world):
    ann = await waiting_member(world)
    panel, survey = world.study, await world.serve(SURVEY)
    await ann.say("/start bmi", "yes", "25")
    world.study = panel
    task, text = await assign(world, ann, "answer", "mine", "miles")
    notice = ann.inbox[-1]
    assert "something new for you in “What is this car worth?”" in text
    assert "not recorded" in await ann.say("3")
    assert (task.status, world.answers(survey)) == ("held", {})
    assert "How many miles" in await ann.press("Go on", notice)


async def test_a_look_unseals_only_what_has_changed_and_forgets_the_erased(world, monkeypatch):
    await world.serve(OPEN_PANEL)
    ann, bob = world.person(), world.person()
    for person in (ann, bob):
        await person.say("hi", "yes")
    world.tasks[-1].cancel()  # the switchboard's own watch
    unsealed, study, watching = [], world.study, watch.Watch(world.gateway, "telegram")
    monkeypatch.setattr(watch, "unseal", lambda *given: unsealed.append(given) or unseal(*given))
    assert (await watching.neglected(study, world.now_ms()), len(unsealed)) == ([], 2)
    assert (watching.is_behind(study), watching.has_unfinished) == (False, False)

    first, second = study.participants
    await world.record(world.author(first).erases(first))
    await world.record(StudyFinished(**world.author("scheduler").envelope("end"), reason="size"))
    assert (await watching.neglected(study, world.now_ms()), len(unsealed)) == ([second], 2)
    assert watching._waiting == {second}
