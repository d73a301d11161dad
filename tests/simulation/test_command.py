"""`hunchwork simulate`, as an investigator runs it."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from hunchwork.cli import main
from hunchwork.simulation.charts import svg_chart, text_chart
from hunchwork.simulation.report import Look
from tests.simulation.tables import small_truth

SVG = "{http://www.w3.org/2000/svg}"


def write_table(path, rows=60):
    truth = small_truth(60)
    table = np.column_stack([truth.outcomes, truth.values])
    np.savetxt(path, table[:rows], "%.4g", ",", header="price,size,colour,new,liked", comments="")
    return str(path)


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "table.csv")


def simulate(table, *options):
    return CliRunner().invoke(main, ["simulate", table, "--outcome", "price", *options])


def look(answers, r2, held_back_r2):
    return Look(
        examples=9,
        answers=answers,
        verdict="signal",
        significant_questions=0,
        r2=r2,
        held_back_r2=held_back_r2,
    )


def test_it_prints_and_plots_the_figures_that_json_gives(table, tmp_path):
    printed = simulate(table, "--looks", "2", "--plot", str(tmp_path / "skill.svg")).stdout
    looks = json.loads(simulate(table, "--looks", "2", "--json").stdout)["looks"]
    assert [(each["examples"], each["answers"]) for each in looks] == [(15, 60), (45, 180)]
    assert f"45 180 {looks[1]['r2']:.2f} {looks[1]['held_back_r2']:.2f}" in " ".join(printed.split())
    assert printed.startswith("A simulated survey.")
    assert len(ElementTree.parse(tmp_path / "skill.svg").findall(f".//{SVG}circle")) == 4


@pytest.mark.parametrize("size", ["--people 20 --patience 2", "--kind panel --examples 10 --questions 2"])
def test_the_seed_alone_decides_the_output(table, size):
    options = f"{size} --looks 2 --liars 0.1 --drop-outs 0.2 --noise 0.2".split()
    command = [sys.executable, "-m", "hunchwork", "simulate", table, "--outcome", "price", *options]
    elsewhere = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONHASHSEED": "1"}
    )
    assert elsewhere.stdout.decode() == simulate(table, *options).stdout
    assert elsewhere.stdout.decode() != simulate(table, *options, "--seed", "1").stdout


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--people 46", "can supply 45 people"),
        ("--kind panel --people 4", "at least 5 people"),
        ("--kind panel --questions 5", "can supply 4 questions"),
        ("--kind panel --patience 3", "--patience does not apply to a panel"),
        ("--examples 20", "--examples does not apply to a survey"),
        ("--lie inverted", "--lie needs --liars"),
        ("--liars 0.3 --lie targets", "a survey has no targets"),
        ("--push 1", "--push needs --lie targets"),
        ("--liars nan", "nan is not a number"),
        ("--plot skill.png", "ends in .svg"),
        ("--plot nowhere/skill.svg", "no folder nowhere"),
    ],
)
def test_a_plan_that_cannot_be_run_is_refused_with_the_reason(table, options, reason):
    refused = simulate(table, *options.split())
    assert (refused.exit_code > 0, refused.stdout) == (True, "")
    assert reason in refused.stderr


def test_a_table_too_small_to_hold_rows_back_is_refused(tmp_path):
    assert (
        "needs 12 different rows with an outcome"
        in simulate(write_table(tmp_path / "tiny.csv", rows=11)).stderr
    )


def test_copied_rows_and_rows_without_an_outcome_are_left_out(table, tmp_path):
    header, *rows = (tmp_path / "table.csv").read_text().splitlines()
    (tmp_path / "padded.csv").write_text("\n".join([header, *rows, ",5,1,0,3", *rows]))
    options = "--looks", "1", "--json"
    padded = json.loads(simulate(str(tmp_path / "padded.csv"), *options).stdout)
    assert padded == json.loads(simulate(table, *options).stdout)


def test_help_loads_nothing_heavy():
    code = (
        "import sys, hunchwork.commands.simulate; sys.exit('numpy' in sys.modules or 'rich' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_text_chart_puts_each_mark_at_its_score_and_count():
    lines = text_chart([look(50, 0.2, 0.6), look(100, 0.4, 0.4)]).splitlines()
    marks = {line[:5].strip(): (line[-1], len(line) - 8) for line in lines[:-3] if line[-1] in "ox*"}
    assert marks == {"0.20": ("o", 30), "0.60": ("x", 30), "0.40": ("*", 60)}


@pytest.mark.parametrize("looks", [[look(0, None, None)], [look(1, -40.0, 1.0)]])
def test_charts_take_missing_and_wild_scores(looks):
    assert len(text_chart(looks).splitlines()) < 25
    circles = ElementTree.fromstring(svg_chart(looks, "panel")).findall(f".//{SVG}circle")
    assert [0 <= float(each.get("cy")) <= 280 for each in circles] == [True, True] * looks[0].answers


def test_one_of_two_worksheets_can_be_named(table, tmp_path):
    rows = pd.read_csv(table)
    with pd.ExcelWriter(path := str(tmp_path / "table.xlsx")) as workbook:
        rows[:20].to_excel(workbook, sheet_name="Pilot", index=False)
        rows.to_excel(workbook, sheet_name="Main", index=False)
    assert "--sheet" in simulate(path).output
    assert json.loads(simulate(path, "--sheet", "Pilot", "--looks", "1", "--json").stdout)["people"] == 15
