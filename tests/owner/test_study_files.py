"""A study file and the browser edit the same study, and neither silently undoes the other."""

import pytest

from hunchwork_shared.errors import Conflict
from tests.panel.builders import PANEL
from tests.studies.builders import STUDY


async def test_a_changed_file_keeps_what_was_done_in_the_browser(site):
    owner = await site.owner()
    await owner.patch("/owner/questions/dog", json={"retired": True})
    await owner.patch("/owner/questions/cooking", json={"max": 5})
    await owner.patch("/owner/rules", json={"consent": "Approved terms."})
    await owner.post("/owner/questions", json={"id": "cat", "text": "A cat?", "type": "yes_no"})
    await site.serve(STUDY.replace("What predicts", "What explains").replace("sleep well", "sleep badly"))
    rules, questions = site.study.rules, {key: each.question for key, each in site.study.columns.items()}
    assert (rules.title[:13], questions["sleep"].text) == ("What explains", "I sleep badly.")
    assert (questions["dog"].retired, questions["cooking"].max, questions["cat"].retired) == (True, 5, False)
    assert rules.consent == "Approved terms."


async def test_a_part_changed_in_both_places_is_refused_until_they_agree(site):
    await (await site.owner()).patch("/owner/questions/cooking", json={"max": 5})
    with pytest.raises(Conflict, match=r'questions\[#1\]: the file would undo.*"max":5'):
        await site.serve(STUDY.replace("max = 7", "max = 14"))
    await site.serve(STUDY.replace("max = 7", "max = 5"))
    await site.serve(STUDY.replace("max = 7", "max = 14"))
    assert site.study.columns["cooking"].question.max == 14


async def test_adding_a_retired_question_to_the_file_does_not_revive_it(site):
    owner = await site.owner()
    await owner.post("/owner/questions", json={"text": "A cat?", "type": "yes_no", "retired": True})
    with pytest.raises(Conflict, match="would undo"):
        await site.serve(STUDY + '[[questions]]\ntext = "A cat?"\ntype = "yes_no"')


async def test_a_changed_file_keeps_the_targets_added_and_removed_in_the_browser(blank_site):
    owner = await (await blank_site.serve(PANEL)).owner()
    assert (await owner.delete("/owner/examples/mine")).status_code == 409
    await owner.post("/owner/targets", json={"description": "Another car"})
    await owner.delete("/owner/examples/mine")
    await blank_site.serve(PANEL.replace("this car", "that car"))
    assert [each["description"] for each in (await owner.get("/owner/targets")).json()] == ["Another car"]
