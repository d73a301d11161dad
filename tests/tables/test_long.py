import pytest

from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables.long import read_long

HEADER = "Participant,Example,Question,Value,Source\n"


def test_reads_answers_and_keeps_one_vote_each(saved):
    rows = "ann,Civic,rust,yes,press\nann,Civic,price,1\nann,Civic,Price,9000\n"
    rows += "bob,Golf,rust,no\nbob,Golf,price,lots\ncy,Civic,price,9100\n"
    table = read_long(saved(HEADER + rows), "PRICE")
    assert (table.examples, table.columns, table.sources) == (["Civic", "Golf"], ["rust"], ["press"])
    answers = table.answers
    assert [*zip(answers.participant, answers.example, answers.value, answers.source, strict=True)] == [
        (0, 0, 1, 0),
        (1, 1, 0, -1),
    ]
    assert table.votes.value[table.votes.example == 0].tolist() == [9000, 9100]
    assert [(cell.line, cell.value) for cell in table.set_aside] == [(6, "lots")]
    assert any("1 replaced, the first on line 3" in note for note in table.notes)


def test_a_last_participant_called_max_is_not_a_footer(saved):
    rows = [f"{name},e{n},price,{n}\n" for name in ("Ann", "Max") for n in range(120)]
    assert len(read_long(saved(HEADER + "".join(rows)), "price").votes.value) == 240


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("example,question,value\ne,price,1\n", "No column is named 'participant'"),
        (HEADER + "ann,e,price,1\n,e,age,4\n", "Line 3 has the value '4' but no participant"),
        (HEADER + "ann,e,age,4\n", "No row has 'price' as its question"),
        (HEADER + "ann,e,,\n", "No row has 'price' as its question"),
    ],
)
def test_refusals(saved, text, message):
    with pytest.raises(Invalid, match=message):
        read_long(saved(text), "price")
