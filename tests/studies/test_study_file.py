import pytest
from click.testing import CliRunner

from hunchwork.cli import main
from hunchwork.templates import template_text
from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.study_file import parse_study, read_study_file
from tests.studies.builders import STUDY, History

BMI = template_text("bmi")


@pytest.mark.parametrize(
    ("text", "old", "new", "named"),
    [
        (STUDY, "max = 80", 'max = "80"', "outcome.max: expected a number, got text"),
        (STUDY, "max = 80", "max = 5", "outcome: `min` must be below `max`"),
        (STUDY, "max = 80", "max = nan", "outcome: `min` and `max` must be finite"),
        (STUDY, "title =", "titel =", "unknown key `titel`"),
        (STUDY, 'id = "bmi"', "", "missing key `id`"),
        (STUDY, 'id = "bmi"', 'id = "My study"', "id: expected up to 40 lower-case letters"),
        (STUDY, "title =", 'support_url = "help.org"\ntitle =', "support_url: expected an address that"),
        (STUDY, '"yes_no"', '"boolean"', "questions[#2].type: unknown value 'boolean'"),
        (STUDY, '"likert"', '"likert"\nmax = 7', "questions[#3]: only a number question takes"),
        (STUDY, '"Bus", "Car"', '"walk"', "questions[#4]: a choice needs two or more `options`"),
        (STUDY, 'id = "dog"', 'id = "cooking"', "questions[#2].id: an earlier question has the same id"),
        (STUDY, "[outcome]", "[outcome", "line 7"),
        (BMI, "(height_cm / 100)", "height_m", "outcome.forms[#1]: `formula` uses `height_m`"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_with_its_key(tmp_path, text, old, new, named):
    path = tmp_path / "study.toml"
    path.write_text(text.replace(old, new))
    with pytest.raises(Invalid) as error:
        read_study_file(path)
    assert str(error.value).startswith(str(path))
    assert named in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "choices"),
    [
        ('"survey"', '"poll"', {"'survey'", "'panel'"}),
        ('"yes_no"', '"boolean"', {"'yes_no'", "'likert'", "'number'", "'choice'"}),
        ('"likert"', '"likert"\nscale = 6', {"5", "7"}),
        ("title =", 'joining = "anyone"\ntitle =', {"'open'", "'invitation'"}),
        ("[outcome]", '[outcome]\nask = "never"', {"'first'", "'later'"}),
    ],
)
def test_an_unknown_value_is_reported_with_the_choices(old, new, choices):
    with pytest.raises(Invalid, match="unknown value") as error:
        parse_study(STUDY.replace(old, new))
    assert set(str(error.value).partition("; expected one of ")[2].split(", ")) == choices


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "study.toml"
    path.write_text(STUDY, encoding="utf-8-sig", newline="\r\n")
    assert read_study_file(path) == parse_study(STUDY)


@pytest.mark.parametrize("template", ["bmi", "energy", "used-cars", "precedents"])
def test_init_writes_a_valid_study_and_never_overwrites(tmp_path, template):
    command = ["init", str(tmp_path / "study.toml"), "--template", template]
    assert CliRunner().invoke(main, command).exit_code == 0
    assert read_study_file(tmp_path / "study.toml").id == template
    assert "File exists" in CliRunner().invoke(main, command).output


def test_an_unchanged_file_records_nothing():
    history = History()
    before = len(history.events)
    history.edit(STUDY)
    assert len(history.events) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("What predicts", "What explains"),
        ("max = 80", "max = 90"),
        ("max = 7", "max = 5"),
        ('"Car"]', '"Car", "Bike"]'),
        ("I sleep well.", "I sleep badly."),  # nobody has answered it
        ('type = "yes_no"', 'type = "yes_no"\nretired = true'),
    ],
)
def test_a_harmless_edit_is_one_event_and_keeps_every_answer(old, new):
    history = History()
    history.join("ann", 25, cooking=3, dog=1, commute=2)
    before = len(history.events)
    history.edit(STUDY.replace(old, new))
    history.edit(STUDY.replace(old, new))
    assert len(history.events) == before + 1
    assert (history.study.labels, history.answers("ann")) == (
        {"ann": 25},
        {"cooking": 3, "dog": 1, "commute": 2},
    )


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ('name = "BMI"', 'name = "Age"', "outcome.name"),
        ("max = 80", "max = 20", "outcome.max"),
        ("a dog", "a cat", r"questions\[#2\].text"),
        ('"yes_no"', '"number"', r"questions\[#2\].type"),
        ("max = 7", "max = 2", r"questions\[#1\].max"),
        ("max = 7", 'max = 7\nunit = "hours"', r"questions\[#1\].unit"),
        ('"likert"', '"likert"\nscale = 7', r"questions\[#3\].scale"),
        ('"Walk", "Bus"', '"Bus", "Walk"', r"questions\[#4\].options"),
        ('id = "dog"', 'id = "pet"', "retired = true"),
    ],
)
def test_an_edit_that_changes_the_meaning_of_stored_answers_is_refused(old, new, key):
    history = History()
    history.join("ann", 25, cooking=3, dog=1, sleep=4, commute=2)
    with pytest.raises(Conflict, match=key):
        history.edit(STUDY.replace(old, new))


def test_a_formula_cannot_change_under_stored_fields():
    history = History(BMI)
    fields = {"height_cm": 180.0, "weight_kg": 81.0}
    history.add(history.join("ann", outcome=None).reports(0, 25.0, fields))
    history.edit(BMI.replace("max = 80", "max = 90"))
    with pytest.raises(Conflict, match=r"outcome\.forms"):
        history.edit(BMI.replace("100) ** 2", "100) ** 2.5"))


def test_questions_without_ids_can_be_reordered():
    head, *questions = (
        STUDY.replace('\nid = "', '\n# "').replace('# "bmi"', 'id = "bmi"').split("[[questions]]")
    )
    history = History("[[questions]]".join([head, *questions]))
    before = len(history.events)
    history.edit("[[questions]]".join([head, *reversed(questions)]))
    assert len(history.events) == before
