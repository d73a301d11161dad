"""The command line and the Python API, each in a process of its own, with its start-up."""

import statistics
import subprocess
import sys
import time

from tests.end_to_end.deployment import HUNCHWORK

FROM_PYTHON = {
    "`replay()`": "import hunchwork; hunchwork.replay({data!r}).result",
    "`CrowdRegressor().fit`": (
        "import pandas; from hunchwork import CrowdRegressor;"
        "table = pandas.read_csv('table.csv').dropna(subset='Score');"
        "CrowdRegressor().fit(table.filter(regex=r'^q\\d+$').to_numpy(float), table['Score'])"
    ),
}
COMMANDS = {
    "`export`, the log": "export {data} -o log.jsonl",
    "`export`, a table": "export {data} -o table.csv",
    "`export --long`": "export {data} --long -o long.csv",
    "`export --backup`": "export {data} --backup -o backup.jsonl",
    "`import`, the backup": "import backup.jsonl --data restored",
    "`invite`": "invite bench --data restored",
    "`replay`": "replay {data}",
    "`report`": "report {data} -o report.html",
    "`fit`": "fit table.csv --outcome Score",
}
# These do not depend on a study's size, or take its size as an option.
ONCE = {
    "`--help`": "--help",
    "`init`": "init {round}.toml",
    "`simulate`, 48 people": "simulate table.csv --outcome Score --people 48",
}


def run(bench, report):
    seconds = {}
    for study in bench.studies:
        with bench.deployment() as deployment:
            data = str(bench.data(study))
            for name, line in COMMANDS.items():
                seconds[name, study] = _timed(deployment, *HUNCHWORK, *line.format(data=data).split())
            for name, code in FROM_PYTHON.items():
                seconds[name, study] = _timed(deployment, sys.executable, "-c", code.format(data=data))
            for name, line in ONCE.items() if study == "small" else ():
                rounds = [_timed(deployment, *HUNCHWORK, *line.format(round=n).split()) for n in range(3)]
                seconds[name, study] = statistics.median(rounds)
    rows = [
        [name, *(f"{seconds[name, each]:.2f}" if (name, each) in seconds else "" for each in bench.studies)]
        for name in (*ONCE, *COMMANDS, *FROM_PYTHON)
    ]
    report.table("Commands and Python, in seconds", ["", *bench.studies], rows)
    report.at_most("`hunchwork --help`", seconds["`--help`", "small"], 0.3, "{:.2f} s")


def _timed(deployment, *command):
    started_s = time.perf_counter()
    done = subprocess.run(command, cwd=deployment.folder, env=deployment.environment, capture_output=True)
    assert done.returncode == 0, (command, done.stderr.decode())
    return time.perf_counter() - started_s
