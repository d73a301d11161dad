"""`hunchwork demo`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from hunchwork.commands.options import with_listening, with_storage
from hunchwork.commands.serve import SERVICES
from hunchwork.settings import Listening, Storage


@click.command()
@click.option("--kind", type=click.Choice(["survey", "panel"]), default="survey", show_default=True)
@click.option(
    "--browser/--no-browser", default=None, help="Open the study in a browser. [default: in a terminal]"
)
@with_listening
@with_storage
def demo(kind: str, browser: bool | None, listening: Listening, storage: Storage) -> None:
    """Run a live study with a simulated crowd.

    The survey is about BMI, and the panel prices a used car.
    Nothing is kept, unless --data or --kafka is given.
    """
    import asyncio
    import tempfile
    import webbrowser

    from hunchwork.demo import panel, survey
    from hunchwork.running.process import Process
    from hunchwork_shared.fold import Studies

    crowd = panel if kind == "panel" else survey
    study = crowd.demo_study()

    async def with_crowd(url: str, studies: Studies) -> None:
        click.echo("A simulated crowd is joining. Press Ctrl+C to stop.")
        if sys.stdout.isatty() if browser is None else browser:
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, f"{url}/s/{study.id}")
        await crowd.simulate_crowd(url, studies.get(study.id))

    with tempfile.TemporaryDirectory(prefix="hunchwork-demo-") as scratch:
        storage = replace(storage, data=storage.data or Path(scratch))
        Process(SERVICES, [study], listening, storage).run(with_crowd)
