import re

import numpy as np
import pytest

from tests.fit.test_fit import run


@pytest.fixture
def table(tmp_path):
    def write(heading, rows):
        (tmp_path / "t.csv").write_text("\n".join([heading, *(",".join(map(str, row)) for row in rows)]))
        return tmp_path / "t.csv"

    return write


def panel_rows(lie, voters=3, lies_in_cells=True):
    """Fifteen people, of whom p0 to p3 lie, on 40 examples whose outcome is their `a`."""
    rng = np.random.default_rng(0)
    for example, (a, b) in enumerate(rng.normal(size=(40, 2))):
        for question, truth, people in (("a", a, 3), ("b", b, 3), ("y", a, voters)):
            for person in rng.choice(15, people, replace=False):
                is_lie = person < 4 and (lies_in_cells or question == "y")
                value = lie(truth, rng) if is_lie else truth + rng.normal(0, 0.05)
                yield f"p{person}", example, question, round(value, 3)


@pytest.mark.parametrize("lies_in_cells", [True, False])
@pytest.mark.parametrize("lie", [lambda truth, rng: rng.normal(), lambda truth, rng: -truth])
def test_lying_voters_do_not_cost_the_labels(table, lie, lies_in_cells):
    path = table("participant,example,question,value", panel_rows(lie, lies_in_cells=lies_in_cells))
    result = run(path, "--long", "--json")
    assert result["examples"] >= 37
    assert result["skill"]["r2"] > 0.8


def test_a_proven_liars_lone_vote_is_no_label(table):
    rows = list(panel_rows(lambda truth, rng: -truth, voters=1))
    result = run(table("participant,example,question,value", rows), "--long", "--json")
    [note] = [note for note in result["notes"] if note.startswith("Votes were set aside")]
    named = set(re.findall(r"p\d+", note))
    assert set() < named <= {"p0", "p1", "p2", "p3"}
    theirs = {str(example) for who, example, question, _ in rows if question == "y" and who in named}
    assert {each["example"] for each in result["unlabelled"]} == theirs


def test_whoever_gave_all_the_labels_keeps_them(table):
    rows = panel_rows(lambda truth, rng: -truth, voters=1)
    rows = [("p0" if asked == "y" else who, example, asked, value) for who, example, asked, value in rows]
    assert run(table("participant,example,question,value", rows), "--long", "--json")["examples"] == 40


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ((1, "red"), None),
        ((30, "red"), "unlike any known example's, as for “a”"),
        ((1, "mauve"), "unlike any known example's, as for “colour”"),
        (("NA", "NA"), "none of the model's questions has an answer"),
    ],
)
def test_a_target_unlike_the_examples_is_pointed_out(table, target, words):
    rows = [(2 * a + a % 3, a / 10, ("red", "blue", "green")[a % 3]) for a in range(40)]
    notes = run(
        table("y,a,colour,id", [(*row, n) for n, row in enumerate([*rows, ("", *target)])]),
        "--json",
        "--questions",
        "a,colour",
    )["notes"]
    about_targets = [note for note in notes if note.startswith("For 1 target")]
    assert [words in note for note in about_targets] == [True] * bool(words)


def test_a_constant_outcome_has_no_effects(table):
    [question] = run(table("y,a", [(5, a * a / 7) for a in range(25)]), "--json")["questions"]
    assert question["effect"] is None
