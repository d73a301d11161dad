import itertools
from datetime import date
from importlib.resources import files
from string import Template

from msgspec.structs import replace

from hunchwork_gateway.chat.messages import Heard
from hunchwork_gateway.ownership import issue_invitations
from hunchwork_shared.codec import encode
from hunchwork_shared.questions import Question
from hunchwork_shared.results import QuestionResult, Result, Skill
from hunchwork_shared.snapshots import Model
from hunchwork_shared.stores import snapshot_key
from tests.chat.world import SURVEY, Person, Wire, with_rules

ADULTS = 'eligibility = [{text = "Are you 18?"}, {text = "Are you pregnant?", answer = false}]'
OTHER = SURVEY.replace('id = "bmi"', 'id = "other"').replace("What predicts body mass index?", "Another")


def template(name):
    text = (files("hunchwork") / "templates" / f"{name}.toml").read_text()
    return Template(text).safe_substitute(a_year_ago=date(2026, 1, 1), last_month=date(2026, 3, 1))


async def joined(world, text=SURVEY, *replies):
    await world.serve(text)
    person = world.person()
    await person.say("hello", "I agree", *replies)
    return person


async def test_a_survey_from_hello_to_a_proposal(world):
    ann = await joined(world)
    assert "between 10 and 80" in await ann.say("200")
    assert "Your BMI: 24.5\n\nHow many days" in await ann.say("24,5")
    assert "one number" in await ann.say("3 or 4")
    assert (await ann.say("about 3 days")).startswith("Noted: 3\n\nDo you have a dog?")
    await ann.press("Yes")
    assert "Do you have a hunch" in await ann.say("don't know", "bus")
    assert world.answers() == {"cooking": 3, "dog": 1, "commute": 2}
    assert len(world.study.refused) == 1

    await ann.say("propose", "How far do you walk a day?", "A number", "km", "0", "50", "2 miles")
    await ann.say("propose", "Tea or coffee?", "One of a list", "Tea; Coffee", "coffee")
    walk, drink = world.study.proposals.values()
    assert (walk.question.unit, walk.question.max, walk.answer) == ("km", 50, 3.21869)
    assert (drink.question.options, drink.answer) == (("Tea", "Coffee"), 2)


async def test_nothing_is_stored_about_someone_who_does_not_join(world):
    await world.serve(with_rules(SURVEY, ADULTS))
    before, ann = world.stored, world.person()
    assert "not for you" in await ann.say("hi", "yes", "yes")
    assert "Do you agree?" in await ann.say("hi", "yes", "no", "ok")
    assert "Nothing has been stored" in await ann.press("No, thanks")
    assert "Nothing is stored" in await ann.say("delete me")
    assert world.stored == before
    assert "BMI" in await ann.say("hi", "yes", "no", "yes")


async def test_an_invitation_picks_its_study_and_a_closed_one_is_not_listed(world):
    await world.serve(OTHER)
    await world.serve(with_rules(SURVEY, 'joining = "invitation"'))
    (invitation,), ann = await issue_invitations(world.gateway.replica, "bmi", 1), world.person()
    assert "by invitation" in await ann.say("/start bmi")
    assert [button.label for button in ann.inbox[-1].buttons] == ["Another"]
    assert "not valid" in await ann.say("/start " + "x" * 43)
    await ann.say(f"/start {invitation}", "yes")
    assert len(world.study.participants) == 1


async def test_one_chat_in_two_studies(world):
    ann = await joined(world, SURVEY, "25", "3")
    dog, first, second = ann.inbox[-1], world.study, await world.serve(OTHER)
    await ann.say("studies")
    await ann.press("Another")
    await ann.say("yes", "30", "5")
    assert "I sleep well" in await ann.press("No", dog)
    await ann.say("agree")
    assert "Do you have a dog" in await ann.say("/start other")
    assert world.answers(first) == {"cooking": 3, "dog": 0, "sleep": 4}
    assert world.answers(second) == {"cooking": 5}

    # After the farewell, a "yes" is not an answer in the study that is left.
    await ann.say("/start bmi", "delete me", "yes")
    assert "not recorded" in await ann.say("yes")
    assert (first.participants, world.answers(second)) == ({}, {"cooking": 5})


async def test_undo_takes_back_the_last_answer_or_drops_a_draft(world):
    ann = await joined(world, SURVEY, "52", "undo", "25", "3")
    assert list(world.study.labels.values()) == [25]
    assert "How many days" in await ann.say("undo")
    assert world.answers() == {}
    assert "Do you have a dog" in await ann.say("4", "propose", "Do you?", "undo")
    assert (world.answers(), world.study.proposals) == ({"cooking": 4}, {})
    assert "nothing to undo" in await ann.say("undo", "undo", "undo")


async def test_undo_still_goes_back_when_a_new_question_has_arrived(world):
    ann = await joined(world, SURVEY, "25", "3", "yes", "4", "bus")
    await world.record(
        world.author().defines_question(0, Question(id="new", text="New?", type="yes_no"), "browser")
    )
    assert "How do you get to work" in await ann.say("undo")


async def test_an_invitation_moves_its_participant_to_another_chat(world):
    await world.serve()
    (invitation,) = await issue_invitations(world.gateway.replica, "bmi", 1)
    old, new = world.person(), world.person()
    old.wire.numbers = itertools.count(1_000)
    await old.say(f"/start {invitation}", "yes", "25")
    new.wire.numbers = itertools.count(10)  # each chat numbers its own messages
    await new.say(f"/start {invitation}", "yes", "3")
    assert "Do you agree?" in await old.say("yes")
    assert world.answers() == {"cooking": 3}


async def test_text_that_overtakes_its_prompts_receipt_counts_and_earlier_text_does_not(world):
    await world.serve()
    ann = world.person()
    wire, send, overtaking = ann.wire, ann.wire.send, [("yes", -1), ("yes", 1), ("25", 1), ("3", -1)]

    async def send_slowly(address, message):
        place = await send(address, message)
        if overtaking:
            text, later = overtaking.pop(0)
            await wire.switchboard.hear(address, Heard(text, id=next(wire.numbers), position=place + later))
        return place

    wire.send, wire.numbers = send_slowly, itertools.count(10, 10)
    assert "not recorded" in await ann.say("hi")
    assert ["Do you agree?" in each.text for each in ann.inbox] == [True, True, False, False, False]
    assert (list(world.study.labels.values()), world.answers()) == ([25], {})


async def test_a_stale_button_answers_its_own_task_or_has_expired(world):
    ann = await joined(world, SURVEY, "25", "3")
    dog = ann.inbox[-1]
    await ann.say("delete me")
    confirmation = ann.inbox[-1]
    await ann.say("no", "propose")
    assert "What might predict" in await ann.press("Yes", dog)
    assert "expired" in await ann.press("No", dog)
    assert "expired" in await ann.press("Yes, delete it all", confirmation)
    assert world.answers() == {"cooking": 3, "dog": 1}


async def test_an_outcome_from_fields(world):
    ann = await joined(world, template("bmi"), "imperial")
    assert "like this: 5'10" in await ann.say("5.10")
    assert "Noted: 5 feet\n\nNoted: 10 inches\n\nWeight" in await ann.say("5'10")
    assert "Your BMI: 22.1" in await ann.say("70 kg")
    assert "Your BMI: 22.1" in await ann.say("outcome", "Imperial", "5", "10", "154")
    assert "between 90 and 250" in await ann.say("outcome", "Metric", "1.78")
    assert "Your BMI: 25" in await ann.say("2 m", "100")


async def test_a_series_that_is_asked_for_last(world):
    ann = await joined(world, template("energy"), "2 people")
    assert "2026-03" in await ann.say("gas")
    assert "Your Monthly electricity use: 350 kWh" in await ann.say("300 kWh", "skip", "400")
    assert next(iter(world.study.participants.values())).report.readings == {"2026-01": 400, "2026-03": 300}


async def test_new_terms_a_pause_and_a_stop(world):
    ann = await joined(world, SURVEY, "25", "reminders on")
    await world.record(world.author().defines_study(1, replace(world.study.rules, consent="New terms.")))
    assert "New terms." in await ann.say("3")
    assert "Stopped" in await ann.say("no", "3")
    assert "How many days" in await ann.say("go on", "I agree")
    await world.record(world.author().sets_status(0, "paused"))
    assert "paused" in await ann.say("3")
    await world.record(world.author().sets_status(1, "open"))
    assert "How many days" in await ann.say("3")
    assert "Reminders are off" in await ann.say("stop")
    assert (world.answers(), [each.reminders for each in world.study.preferences.values()]) == ({}, [None])


async def test_a_warning_a_completion_code_and_an_option_that_reads_like_a_command(world):
    rules = 'support_url = "https://example.org/help"\nrecruitment = {completion_code = "C0DE", replies = 2}'
    text = with_rules(SURVEY, rules).replace('id = "dog"', 'id = "dog"\nsensitive = true')
    ann = await joined(world, text.replace('"Car"', '"Stop"'), "25")
    warned = await ann.say("3")
    assert ("sensitive" in warned, "https://example.org/help" in warned, "C0DE" in warned) == (
        True,
        True,
        False,
    )
    assert "C0DE" in await ann.say("skip")
    assert "C0DE" not in await ann.say("skip", "stop")
    assert world.answers()["commute"] == 3
    assert "C0DE" in await ann.say("help")


async def test_results_are_the_public_ones_and_only_if_the_rules_allow(world):
    ann = await joined(world, SURVEY, "25")
    assert "too early" in await ann.say("results")

    def result(r2):
        skill = Skill(method="folds", examples=50, r2=r2, median_abs_error=1, mad=1)
        found = [QuestionResult(name="sleep", text="I sleep well.", answers=50, r2=r2, significant=True)]
        return Result(verdict="signal", examples=50, model="linear", skill=skill, questions=found)

    model = Model(position=1, result=result(0.9), public=result(0.3), predictors=[None] * 5)
    await world.store.put(snapshot_key("bmi", "modeler"), 1, encode(model))
    await world.gateway.published.refresh()
    told = await ann.say("results")
    assert ("30%" in told, "90%" in told, "• I sleep well." in told) == (True, False, True)
    await world.record(world.author().defines_study(1, replace(world.study.rules, results="owner")))
    assert (await ann.say("results")).startswith("This study's results are not public.\n\nHow many days")


async def test_it_speaks_spanish_to_those_who_do(world):
    await world.serve()
    ana = world.person("es-MX")
    assert "¿Aceptas?" in await ana.say("hola")
    assert "Anotado: 2,5" in await ana.say("Acepto", "25", "unos 2,5")
    await ana.say("sí", "de acuerdo", "no sé")
    assert world.answers() == {"cooking": 2.5, "dog": 1, "sleep": 4}
    assert "se han borrado" in await ana.say("borrar mis datos", "sí")


async def test_a_chat_is_not_looked_for_again_in_a_study_that_stands_still(world, monkeypatch):
    await world.serve(SURVEY.replace('"bmi"', '"other"'))
    ann, bob = world.person(), world.person()
    await bob.say("hi", "yes")
    await world.serve()
    await ann.say("/start bmi", "yes")
    asked, find = set(), world.gateway.find_by_contact
    monkeypatch.setattr(
        world.gateway, "find_by_contact", lambda study, *rest: asked.add(study.id) or find(study, *rest)
    )
    await ann.say("25", "3")
    assert (asked, world.answers()) == ({"bmi"}, {"cooking": 3})

    elsewhere = Person(Wire(world.new_gateway()), "")
    await elsewhere.wire.switchboard._gateway.replica.catch_up()
    elsewhere.wire.numbers, elsewhere.wire.inboxes[ann.address] = ann.wire.numbers, elsewhere.inbox
    elsewhere.address = ann.address
    await elsewhere.say("/start other", "yes")
    assert "Your BMI: 30" in await ann.say("30")
