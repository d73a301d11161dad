"""`hunchwork demo`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from hunchwork.commands.options import with_listening, with_storage
from hunchwork.commands.serve import SERVICES
from hunchwork.settings import Listening, Storage


@click.command()
@click.option(
    "--browser/--no-browser", default=None, help="Open the study in a browser. [default: in a terminal]"
)
@with_listening
@with_storage
def demo(browser: bool | None, listening: Listening, storage: Storage) -> None:
    """Run a live BMI study with a simulated crowd.

    Nothing is kept, unless --data or --kafka is given.
    """
    import asyncio
    import tempfile
    import webbrowser

    from hunchwork.demo.crowd import demo_study, simulate_crowd
    from hunchwork.process import Process
    from hunchwork_shared.fold import Studies

    study = demo_study()

    async def with_crowd(url: str, studies: Studies) -> None:
        click.echo("A simulated crowd is joining. Press Ctrl+C to stop.")
        if sys.stdout.isatty() if browser is None else browser:
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, f"{url}/s/{study.id}")
        await simulate_crowd(url, studies.get(study.id))

    with tempfile.TemporaryDirectory(prefix="hunchwork-demo-") as scratch:
        storage = replace(storage, data=storage.data or Path(scratch))
        Process(SERVICES, [study], listening, storage).run(with_crowd)
