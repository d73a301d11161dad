import random
from collections import Counter

import pytest
from msgspec.structs import replace

from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.errors import Conflict, NotFound
from hunchwork_shared.events import ModelFitted, TaskAssigned
from hunchwork_shared.examples import Example
from hunchwork_shared.model_settings import ModelSettings
from tests.panel.builders import PANEL, PanelHistory


def with_examples(history, count):
    for number in range(count):
        example = Example(id=f"known{number}", description=f"Known car {number}")
        history.add(history.author("owner").defines_example(0, example, 1000.0 * (number + 1), {}))
    return history


def fitted(history, pruned=(), margin=None):
    history.add(
        ModelFitted(
            **history.author("modeler").envelope(f"fit:{len(history.events)}"),
            last_input="",
            engine="",
            settings=ModelSettings(),
            verdict="signal",
            examples=0,
            r2=None,
            median_abs_error=None,
            pruned=pruned,
            margin=margin,
        )
    )


def test_a_small_group_is_told_how_many_more_it_needs():
    history = PanelHistory(3)
    assert (history.schedule().people, history.panel.tasks) == (2, {})


def test_five_honest_people_finish_a_study():
    history = PanelHistory(5, settings="")
    history.run()
    assert (history.panel.ending, len(history.study.labels), len(history.study.columns)) == ("size", 24, 6)
    filled = {(task.example, task.question) for task in history.tasks("answer")}
    assert len(filled) == 25 * 6


def test_seven_people_take_about_sixty_tasks_each_and_no_voter_fills_a_cell():
    history = PanelHistory(7, settings="")
    foreseen = history.schedule().tasks
    history.run()
    done = Counter(task.participant for task in history.panel.tasks.values())
    assert history.panel.ending == "size"
    assert 50 <= done.total() / 7 <= 62
    assert foreseen == pytest.approx(done.total(), rel=0.15)
    assert not any(
        task.participant in history.panel.rows[task.example].voters() for task in history.tasks("answer")
    )


def test_a_targets_cells_get_more_answers():
    history = PanelHistory(30)
    history.run()
    answers = Counter(
        (task.example == "mine", task.example, task.question) for task in history.tasks("answer")
    )
    assert {(is_target, count) for (is_target, _, _), count in answers.items()} == {(True, 15), (False, 3)}


def test_labels_come_before_requests_and_requests_before_cells():
    history = with_examples(PanelHistory(5, "examples = 12\nquestions = 1"), 2)
    history.schedule()
    assert {next(iter(member.held.values())).kind for member in history.panel.members.values()} == {
        "propose_example"
    }
    for task in history.panel.held():
        history.do_honestly(task)
    before = len(history.events)
    history.schedule()
    kinds = [event.kind for event in history.events[before:] if isinstance(event, TaskAssigned)]
    assert kinds[0] == "vote"
    assert kinds == sorted(kinds, key=["vote", "propose_question", "propose_example", "answer"].index)


@pytest.mark.parametrize(
    ("known", "rare"), [(0, {"propose_question"}), (1, set()), (150, {"propose_question", "propose_example"})]
)
def test_requests_are_rare_while_questions_outnumber_examples_or_the_table_is_sparse(known, rare):
    history = with_examples(PanelHistory(40, "examples = 300\nquestions = 100"), known)
    history.schedule()
    asked = Counter(task.kind for task in history.panel.held())
    assert {kind for kind in ("propose_question", "propose_example") if asked[kind] < 15} == rare


@pytest.mark.parametrize("greed", ["answers at once", "skips all but the target"])
def test_being_quick_or_skipping_wins_no_extra_cells(greed):
    def cells_offered(to_greedy):
        history = with_examples(PanelHistory(30, "examples = 40\nquestions = 1"), 40)
        while to_greedy and history.schedule() and (held := list(history.panel.members["p0"].held.values())):
            for task in held:
                history.reply(task, 1.0 if greed == "answers at once" or task.example == "mine" else None)
        history.run()
        return {task.example for task in history.panel.tasks.values() if task.participant == "p0"}

    assert cells_offered(to_greedy=True) == cells_offered(to_greedy=False) != set()


def test_an_expired_task_moves_on_and_its_holder_gets_more_only_on_returning():
    history = with_examples(PanelHistory(8, "examples = 30\nquestions = 1"), 30)
    history.schedule()
    late = next(task for task in history.panel.held() if task.example != "mine")
    assert SCHEDULER.step(history.study, 0).again_at_ms == 60_000
    for task in history.panel.held():
        if task.participant != late.participant:
            history.do_honestly(task)
    history.now_ms = 60_000
    history.schedule()
    with pytest.raises(Conflict, match="expired"):
        history.studies.admits(history.author(late.participant).does_task(late.id, 0, 1.0, None))
    assert not history.panel.members[late.participant].held
    history.add(history.author(late.participant).comes_back(0))
    history.schedule()
    assert history.panel.members[late.participant].held
    history.run()
    assert late.slot.statuses["done"] == 2


@pytest.mark.parametrize(
    ("votes", "label", "rounds"),
    [
        ([1000, 1050, 1100], 1050, 1),
        ([1000, 9000, 1100, 1000, 1100], 1050, 1),
        ([9000, 1000, 200, 1000, 1000, 1000, 1000], 1000, 1),
        ([1000, 2000, 3000, 4000, 5000, 6000, 7000, 500, 500, 500], 500, 2),
    ],
)
def test_a_label_needs_consensus(votes, label, rounds):
    history, coming = PanelHistory(12, "examples = 1\nquestions = 1"), list(votes)
    history.run(
        lambda task: history.reply(task, coming.pop(0)) if task.kind == "vote" else history.do_honestly(task)
    )
    ((example, agreed),) = history.study.labels.items()
    assert (agreed, len(history.panel.rows[example].rounds), coming) == (label, rounds, [])


def test_a_yes_no_label_is_never_an_average():
    text = PANEL.replace("min = 100\nmax = 100000", 'type = "yes_no"')
    history, coming = PanelHistory(12, "examples = 1\nquestions = 1", text), [1, 0, 1, 1, 1]
    history.run(
        lambda task: history.reply(task, coming.pop(0)) if task.kind == "vote" else history.do_honestly(task)
    )
    assert list(history.study.labels.values()) == [1]


@pytest.mark.parametrize("vote", [lambda rng: 10 ** rng.uniform(2, 5), lambda rng: rng.gauss(4600, 300)])
def test_a_study_that_cannot_agree_stops_early(vote):
    history, rng = PanelHistory(7, settings=""), random.Random(0)
    history.run(
        lambda task: history.reply(task, vote(rng)) if task.kind == "vote" else history.do_honestly(task)
    )
    assert history.panel.ending == "no_agreement"
    assert len(history.panel.tasks) < 250


@pytest.mark.parametrize("unknown", ["vote", "answer"])
def test_an_example_that_nobody_can_answer_retires_and_is_replaced(unknown):
    history = PanelHistory(9)

    def behave(task):
        is_obscure = task.kind == unknown and history.panel.rows[task.example].index == 1
        history.reply(task, None) if is_obscure else history.do_honestly(task)

    history.run(behave)
    assert [row.retired for row in history.panel.rows.values() if row.retired] == ["unanswerable"]
    assert (history.panel.ending, len(history.panel.rows)) == ("size", 12)


def test_a_group_that_declines_to_propose_questions_still_finishes():
    history = PanelHistory(6)
    history.run(
        lambda task: (
            history.reply(task, None) if task.kind == "propose_question" else history.do_honestly(task)
        )
    )
    assert (history.panel.ending, len(history.study.labels)) == ("exhausted", 10)


def test_what_is_pruned_leaves_the_queue_until_a_later_fit_brings_it_back():
    history = with_examples(PanelHistory(30, "examples = 2\nquestions = 1"), 2)
    history.schedule()
    fitted(history, pruned=(("example", "known0"),))
    history.schedule()
    assert {(task.kind, task.example) for task in history.panel.held()} == {
        ("answer", "mine"),
        ("answer", "known1"),
        ("propose_example", None),
    }
    fitted(history)
    history.schedule()
    assert "known0" in {task.example for task in history.panel.held()}


def test_a_study_finishes_at_its_deadline():
    history = PanelHistory(5, "deadline = 1970-01-01T00:00:30Z")
    history.schedule()
    assert (history.panel.ending, SCHEDULER.step(history.study, 0).again_at_ms) == (None, 30_000)
    history.now_ms = 30_000
    history.schedule()
    assert (history.panel.ending, history.panel.held()) == ("deadline", [])


@pytest.mark.parametrize(("margin", "ending"), [(400, "precision"), (600, "size")])
def test_a_study_finishes_at_its_precision_once_the_target_is_filled(margin, ending):
    history = PanelHistory(7, "precision = 500\nquestions = 1")
    fitted(history, margin=margin)
    history.run()
    assert history.panel.ending == ending
    assert history.panel.rows["mine"].cells["miles"].statuses["done"] == 7


def test_the_fold_refuses_an_assignment_that_breaks_separation():
    history = PanelHistory(12, "examples = 1\nquestions = 2")
    history.run(until=lambda: history.study.labels and len(history.study.columns) == 2)
    (example,), question = history.study.labels, list(history.study.columns)[1]
    for task in history.panel.held():
        history.reply(task, None)
    row, panel = history.panel.rows[example], history.panel
    model = next(event for event in reversed(history.events) if isinstance(event, TaskAssigned))
    forged = replace(model, task="forged", kind="answer", example=example, question=question, cap=99)
    barred = {
        panel.author_of(example),
        panel.author_of(question),
        *row.voters(),
        *row.cells[question].asked(),
    }
    for name in panel.members:
        if name not in barred:
            assert history.studies.admits(replace(forged, participant=name))
        with pytest.raises(Conflict):
            history.studies.admits(replace(forged, participant=name, cap=99 if name in barred else 0))
    with pytest.raises(NotFound):
        history.studies.admits(history.author("p0").does_task("forged", 0, 1.0, None))
