"""The scheduler's arrays, against working each slot out from its tasks."""

import random

import numpy as np
import pytest

from hunchwork_scheduler.panel.crew import Crew
from hunchwork_scheduler.panel.gaps import MOST_DONT_KNOWS
from hunchwork_scheduler.panel.lottery import Lottery, rankings, slot_name, ticket
from hunchwork_scheduler.panel.needs import Needs
from hunchwork_shared.examples import Example
from tests.panel.builders import PanelHistory


def test_rankings_follow_the_tickets():
    questions, members = tuple(f"q{n}" for n in range(40)), tuple(f"p{n}" for n in range(300))
    for question, places in zip([*questions, None], rankings("car", questions, members), strict=True):
        tickets = [ticket(slot_name("car", question), member) for member in members]
        assert places.argsort().tolist() == np.argsort(tickets).tolist()


def open_cells(study, crew):
    """For each cell that wants people: how many, whether it is empty, and who has won it."""
    panel = study.panel
    for example, row in panel.rows.items():
        if not (panel.is_live(row) and (row.origin == "target" or example in study.labels)):
            continue
        wanted = 15 if row.origin == "target" else crew.answers_per_cell
        for question, column in study.columns.items():
            slot = row.slot(question)
            is_given_up = slot.statuses["passed"] >= max(wanted, MOST_DONT_KNOWS)
            if question in row.given or slot.taken >= wanted or is_given_up or not study.is_asked(column):
                continue
            barred = {panel.author_of(example), panel.author_of(question), *slot.asked()}
            eligible = [each.id for each in crew.members if each.id not in barred]
            eligible.sort(key=lambda each: ticket(slot_name(example, question), each))
            winners = [each for each in eligible if each not in row.voters()][: wanted - slot.taken]
            if winners:
                yield (row.index, column.index), (len(winners), not slot.taken, set(winners))
            elif not slot.taken:
                is_small = len(crew.members) <= len(row.voters()) + 3
                yield (row.index, column.index), (1, True, set(eligible[:is_small]))


@pytest.mark.parametrize("people", [6, 8, 13])
def test_gaps_and_their_winners_through_skips_absences_exclusions_and_an_erasure(people):
    history, rng = PanelHistory(people, "examples = 12\nquestions = 4"), random.Random(people)
    study, owner = history.study, history.author("owner")
    history.add(owner.defines_example(0, Example(id="known", description="Van"), 900, {"miles": 7}))
    upsets = {
        8: owner.excludes(0, ("p1",), True),
        12: owner.excludes(1, ("p1",), False),
        16: owner.erases("p2"),
    }
    compared = 0
    for turn in range(40):
        history.add(*filter(None, [upsets.get(turn)]))
        history.now_ms += 60_000 * (turn == 20)
        history.schedule()

        crew = Crew(study)
        gaps = Needs.of(study, crew).cells
        found = {}
        for batch in filter(len, np.array_split(np.arange(len(gaps.rows)), 3)):
            nobody = np.zeros((len(batch), len(crew.members)), bool)
            has_won = (
                Lottery(study, crew).draw(gaps, batch, gaps.more[batch], nobody) if crew.members else nobody
            )
            for gap, seats in zip(batch, has_won, strict=True):
                winners = {crew.members[seat].id for seat in np.flatnonzero(seats)}
                found[gaps.rows[gap], gaps.columns[gap]] = gaps.more[gap], gaps.is_empty[gap], winners
        assert found == dict(open_cells(study, crew))
        compared += len(found)

        for member in history.panel.members.values():
            if member.away and rng.random() < 0.5:
                history.add(history.author(member.id).comes_back(member.returns))
        for task in history.panel.held():
            if rng.random() < 0.5:
                history.reply(task, None) if rng.random() < 0.2 else history.do_honestly(task)
    assert compared > 200
