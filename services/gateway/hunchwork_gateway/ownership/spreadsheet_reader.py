"""Reads an uploaded spreadsheet in a process of its own.

A few kilobytes of workbook can ask for gigabytes, and the parser aborts its process when it cannot get them.
"""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory

import msgspec

from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables import confined
from hunchwork_shared.tables.codebook import Entry

MOST_SECONDS = 30

_TOO_LARGE = "This spreadsheet is too large once unpacked. Copy the questions into a new one, or use CSV."


async def read_spreadsheet(content: bytes) -> list[Entry]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "spreadsheet")).write_bytes(content)
        # Each thread of the linear algebra library would reserve memory of its own.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        reader = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", confined.__name__, path, stdout=PIPE, stderr=DEVNULL, env=environment
        )
        try:
            reply, _ = await asyncio.wait_for(reader.communicate(), MOST_SECONDS)
        except TimeoutError:
            raise Invalid(_TOO_LARGE) from None
        finally:
            with suppress(ProcessLookupError):
                reader.kill()
            await reader.wait()
    if reader.returncode:
        raise Invalid(_TOO_LARGE)
    entries: list[Entry] | str = msgspec.json.decode(reply, type=list[Entry] | str)
    if isinstance(entries, str):
        raise Invalid(entries)
    return entries
