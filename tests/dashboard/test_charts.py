import re
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hunchwork_gateway.charts import Axis, Chart, Dots, Line, Shades
from hunchwork_gateway.pages.dashboard import power
from hunchwork_gateway.pages.dashboard.effort import participation
from hunchwork_gateway.pages.dashboard.timeline import Timeline
from hunchwork_ingest.service import INGEST
from hunchwork_shared.questions import Question
from hunchwork_shared.results import QuestionResult, Result
from hunchwork_shared.snapshots import Coverage
from hunchwork_shared.study import Fit, Tally
from tests.dashboard.studies import HOUR_MS, MARKUP, panel, survey
from tests.dashboard.trials import NO_SKILL
from tests.studies.builders import OWNER

NO_RESULT = Result(verdict="too_little_data", examples=0, model="crowd", skill=NO_SKILL)


@given(st.lists(st.floats(-1e15, 1e15), max_size=4))
def test_an_axis_takes_in_every_value_with_a_few_ticks(values):
    axis = Axis.around("", values)
    slack = 1e-6 * (axis.high - axis.low)
    assert all(axis.low - slack <= value <= axis.high + slack for value in values)
    assert 2 <= len(axis.ticks) <= 7
    assert (axis.share(axis.low), axis.share(axis.high)) == (0, 1)


def test_marks_fall_where_their_values_say_and_text_stays_text():
    x, y = Axis.log(MARKUP, (1, 100)), Axis.counting("y", 10)
    chart = Chart(MARKUP, x, y, [Dots([(10, 2.5)]), Line([(1, 0), (100, 99)], name=MARKUP)], height=100)
    drawn = ElementTree.fromstring(chart.__html__())
    assert drawn.get("aria-label") == MARKUP
    assert [each.text for each in drawn.iter("text")].count(MARKUP) == 2
    assert (drawn.find(".//circle").get("cx"), drawn.find(".//circle").get("cy")) == ("50%", "75")
    assert drawn.find(".//svg/path").get("d") == "M0,100 100,0"
    assert ElementTree.fromstring(chart.as_file())[0].text == MARKUP


def test_shades_join_equal_neighbours_and_leave_only_an_empty_block_blank():
    grid = Shades([[1, 1, 0, 0.001]], range(5), [0, 1])
    drawn = Chart("", Axis("", 0, 4, {}), Axis("", 1, 0, {}), [grid], height=10).__html__()
    assert re.findall(r'opacity="(.+?)".*? d="(.+?)"', drawn) == [
        ("0.25", "M75,0H100V10H75z"),
        ("1", "M0,0H50V10H0z"),
    ]


def test_a_surveys_blocks_count_the_answers_of_five_or_more_who_still_count():
    history = survey(23)
    history.add(OWNER.excludes(0, ("person-2",), True), OWNER.erases("person-9"))
    study = history.study
    found = INGEST.owed(study, 0).snapshot.coverage
    people = [study.answers(each) for each in study.participants.values() if each.id != "person-2"]
    assert found.row_edges == [0, 5, 10, 15, 21]
    for band, (at, question) in product(range(4), enumerate(study.columns)):
        in_band = people[found.row_edges[band] : found.row_edges[band + 1]]
        assert found.filled[band][at] == sum(question in each for each in in_band)
    assert participation(found, "").filled == sum(map(len, people)) / (21 * 7)
    few = survey(4).study
    assert INGEST.owed(few, 0).snapshot.coverage is None


def test_a_panels_cell_is_filled_once_however_many_answer_it():
    history = panel()
    cells = {(task.example, task.question) for task in history.tasks("answer")}
    found = INGEST.owed(history.study, 0).snapshot.coverage
    assert np.sum(found.filled) == len(cells) < len(history.tasks("answer"))


def test_the_timeline_gives_the_counts_and_the_fit_of_each_moment():
    study = survey(60).study
    study.fits = {"a": Fit(20 * HOUR_MS, 20, -3.0, "no_signal"), "b": Fit(40 * HOUR_MS, 40, 0.5, "signal")}
    timeline = Timeline(study, NO_RESULT)
    assert timeline.axis.title == "Hours since the start"
    assert [
        (round(each.elapsed), each.participants, each.replies, each.r2) for each in timeline.rows[3::3]
    ] == [
        (18, 18, 126, None),
        (36, 36, 252, -3.0),
        (54, 54, 378, 0.5),
    ]
    assert timeline.moments[-1].participants == 60
    assert timeline.skill().y.low == pytest.approx(-0.2)


def ranked(powers):
    question = Question(text="Q?", type="number")
    found = [
        QuestionResult(name="q", text="", answers=50 + at, r2=r2, significant=at < 3)
        for at, r2 in enumerate(powers)
    ]
    return [power.Ranked(question, each, at + 1, each.r2, 0, 1) for at, each in enumerate(found)]


def test_the_fitted_line_recovers_a_power_law_from_the_twenty_strongest():
    law = power.power_law(ranked([0.01] * 9 + [0.5 * rank**-0.7 for rank in range(20, 0, -1)]))
    assert (law.questions, law.slope, law.r2) == (20, pytest.approx(-0.7), pytest.approx(1))
    assert power.power_law(ranked([0.1] * 9)) is None
    assert power.against_order(ranked([0.0] * 9)).correlation is None


def test_no_chart_grows_with_the_study():
    rng, study = np.random.default_rng(0), survey(1).study
    study.tallies = [Tally(10_000 * at, at, 200, 20 * at) for at in range(50_000)]
    study.fits = {str(at): Fit(10_000 * at, at, 0.3, "signal") for at in range(50_000)}
    timeline, questions = Timeline(study, NO_RESULT), ranked(rng.random(5_000).tolist())
    grid = Coverage(
        row_edges=list(range(0, 205, 5)),
        column_edges=list(range(61)),
        filled=rng.integers(6, size=(40, 60)).tolist(),
    )
    charts = [*timeline.growth(), timeline.skill(), participation(grid, "").chart]
    charts += [
        each(questions).chart for each in (power.against_order, power.against_answers, power.power_law)
    ]
    assert max(len(each.__html__()) for each in charts) < 60_000
