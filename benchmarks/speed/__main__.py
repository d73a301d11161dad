"""Times every feature through each interface, and holds the figures against their targets.

    python -m benchmarks.speed [PART ...]

With no PART it runs them all. Run it on Linux, with nothing else running.
"""

import tempfile
from pathlib import Path

import click

from benchmarks.speed import answers, commands, costs, liveness, requests, resources
from benchmarks.speed.report import Report
from benchmarks.speed.workbench import Workbench

PARTS = {
    "answers": answers.run,
    "requests": requests.run,
    "freshness": liveness.run_freshness,
    "panel": liveness.run_panel,
    "commands": commands.run,
    "costs": costs.run,
    "idle": resources.run_idle,
    "soak": resources.run_soak,
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS), metavar="[PART]...")
@click.option(
    "--scale", default=1.0, help="Shrinks the large study, the panel and every wait, for a quick trial."
)
def main(parts, scale):
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        bench = Workbench(Path(folder), scale)
        for name in parts or PARTS:
            PARTS[name](bench, report)
    report.print_targets()


if __name__ == "__main__":
    main()
