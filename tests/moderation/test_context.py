"""What the service screens a proposal against, and where."""

from contextlib import closing

from hunchwork_moderation.screening import embeddings
from hunchwork_moderation.service import MODERATION, MOST_PER_STEP
from hunchwork_shared.questions import Question
from hunchwork_shared.runners.jobs import JobProcess
from tests.studies.builders import STUDY, History


def proposing(*texts, study=STUDY):
    history = History(study)
    for number, text in enumerate(texts):
        history.add(
            history.join(f"p{number}").proposes(Question(id=f"q{number}", text=text, type="yes_no"), 1)
        )
    return history


def rules_fired(history, owed):
    history.add(*owed.decisions)
    return [[reason.rule for reason in ruling.reasons] for ruling in history.study.rulings.values()]


def test_of_two_equal_proposals_only_the_later_is_a_repeat():
    history = proposing("Do you floss?", "do you floss")
    assert rules_fired(history, MODERATION.step(history.study, 0)) == [[], ["repeats_question"]]


def test_a_backlog_is_screened_a_part_at_a_time_and_in_order():
    history = proposing(*["Do you floss?"] * (MOST_PER_STEP + 2))
    assert len(rules_fired(history, MODERATION.step(history.study, 0))) == MOST_PER_STEP
    fired = rules_fired(history, MODERATION.step(history.study, 0))
    assert fired == [[]] + [["repeats_question"]] * (MOST_PER_STEP + 1)


def test_an_open_question_is_not_asked_again():
    history = proposing(History().study.column("dog").question.text)
    assert rules_fired(history, MODERATION.step(history.study, 0)) == [["repeats_question"]]


def test_the_study_file_names_topics_and_ingredients():
    study = 'hold_topics = ["religion"]\n' + STUDY.replace(
        "[outcome]", '[outcome]\ningredients = ["waist size"]'
    )
    history = proposing("Are you religious?", "Is your waist size over 90?", study=study)
    assert rules_fired(history, MODERATION.step(history.study, 0)) == [
        ["held_topic"],
        ["asks_for_ingredient"],
    ]


async def test_embeddings_run_in_another_process():
    history = proposing(
        "Are you afraid of flying?", "Do you have a fear of air travel?", study="embeddings = true\n" + STUDY
    )
    uses = embeddings._embedder.cache_info()
    with closing(JobProcess()) as process:
        owed = await process.run(MODERATION.step(history.study, 0))
    assert rules_fired(history, owed) == [[], ["paraphrases_question"]]
    assert embeddings._embedder.cache_info() == uses
