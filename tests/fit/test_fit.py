import json
import threading

import numpy as np
import pytest
from click.testing import CliRunner

from hunchwork.commands import progress
from hunchwork.commands.fit import fit
from hunchwork_shared.errors import Invalid


def run(path, *options, outcome="y"):
    done = CliRunner().invoke(fit, [str(path), "--outcome", outcome, *options], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout) if "--json" in options else done.stdout


@pytest.fixture
def wide(tmp_path):
    """Sixty labelled rows, then an outcome that is no number, then a target whose `Hours slept` is 2."""

    def write(strength=5, spell=str, name="Hours slept"):
        rng = np.random.default_rng(0)
        rows = [f"{spell(50 + strength * a + e)},{a},{b}" for a, b, e in rng.normal(size=(60, 3)).round(2)]
        (tmp_path / "t.csv").write_text("\n".join([f"y,{name},noise", *rows, "#REF!,0,0", ",2,0"]))
        return tmp_path / "t.csv"

    return write


def test_json_names_columns_and_rows(wide):
    result = run(wide(), "--json")
    assert (result["verdict"], result["examples"]) == ("signal", 60)
    assert [(each["name"], each["significant"]) for each in result["questions"]] == [
        ("Hours slept", True),
        ("noise", False),
    ]
    [target] = result["predictions"]
    assert target["example"] == "62"
    assert target["low"] < 60 < target["high"]
    assert [(cell["row"], cell["value"]) for cell in result["set_aside"]] == [(61, "#REF!")]


def test_plain_text_leads_with_the_verdict_and_keeps_text_as_text(wide):
    text = run(wide(name="[bold]a\x1b[31m\x07"))
    assert text.startswith("Signal")
    assert "  [bold]a\n" in text
    assert "not causes" in " ".join(text.split())


def test_without_signal_the_labels_come_before_the_model(wide):
    text = run(wide(strength=0))
    assert text.startswith("No signal")
    assert text.index("the median y is") < text.index("best estimates") < text.index("Row 62")


def test_a_yes_no_outcome_in_words(wide):
    path = wide(spell=lambda y: "Yes" if y > 50 else "No")
    assert 0.7 < run(path, "--json")["predictions"][0]["value"] <= 1
    assert "chance of yes" in run(path)


def test_options_reach_the_engine(wide):
    limited = run(wide(), "--json", "--questions", "NOISE", "--model", "sklearn.linear_model:Ridge")
    assert (limited["model"], limited["verdict"]) == ("Ridge", "no_signal")
    with_core = run(wide(), "--json", "--questions", "noise", "--core", "hours slept")
    assert {each["status"] for each in with_core["questions"] if each["name"] != "noise"} == {"used"}
    adjusted = run(wide(), "--json", "--core", "noise", "--model", "linear", "--confidence", "0.5")
    assert adjusted["questions"][0]["adjusted_effect"]["size"] == pytest.approx(5, abs=0.5)
    assert {each["status"] for each in run(wide(), "--json", "--min-answers", "99")["questions"]} == {
        "too_few_answers"
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "magic"], "There is no model 'magic'"),
        (["--model", "sklearn.svm:Nothing"], "cannot be loaded"),
        (["--model", "sklearn.svm:SVC"], "not a scikit-learn regressor"),
        (["--core", "noise,age"], "--core names 'age'"),
    ],
)
def test_mistaken_options(wide, options, message):
    with pytest.raises(Invalid, match=message):
        run(wide(), *options)


def test_long_votes_become_labels_only_where_they_agree(tmp_path):
    rows = ["participant,example,question,value", "p0,target,age,5.5", "p0,disputed,age,3", "p0,spoilt,age,3"]
    rows += ["p0,disputed,y,10", "p1,disputed,y,900", "p0,spoilt,y,lots"]
    for age in range(2, 34):
        rows += [f"p{p},car{age},age,{age}" for p in range(2)]
        rows += [f"p{p},car{age},y,{500 - 10 * age + off}" for p, off in enumerate([-1, 0, 1, 9000])]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    result = run(tmp_path / "t.csv", "--long", "--json")
    assert (result["examples"], result["labels"]["high"]) == (32, 480)
    assert [each["example"] for each in result["unlabelled"]] == ["disputed", "spoilt"]
    [target] = result["predictions"]
    assert (target["example"], target["value"]) == ("target", pytest.approx(445, abs=25))
    assert "disputed: The votes run from 10 to 900" in run(tmp_path / "t.csv", "--long")


def test_progress_goes_to_standard_error_as_plain_lines(monkeypatch):
    shown, lines = threading.Event(), []

    def echo(line, **options):
        lines.append((line, options))
        if line.startswith("Fitting model 3 of 11"):
            shown.set()

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.01)
    monkeypatch.setattr(progress.click, "echo", echo)
    with progress.showing_progress("Reading") as count:
        count(2, 11)
        assert shown.wait(60)
    assert all(options == {"err": True, "nl": True} for _, options in lines)
