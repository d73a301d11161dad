"""An owner's exports. The log is copied to disk a batch at a time, and another process does the rest."""

import asyncio
import zipfile
from contextlib import ExitStack, aclosing, closing
from functools import partial
from pathlib import Path

import msgspec
from fastapi import Request
from fastapi.responses import FileResponse
from starlette.types import Receive, Scope, Send

from hunchwork_gateway.ownership import Ownership
from hunchwork_gateway.scratch import scratch_folder
from hunchwork_shared.errors import Invalid
from hunchwork_shared.exports.writing import Export, write_export
from hunchwork_shared.history import find_history
from hunchwork_shared.history.readers import FileReader, records_up_to
from hunchwork_shared.logs import Log, partition_of
from hunchwork_shared.runners.jobs import JobProcess
from hunchwork_shared.validation import explain


class Download(FileResponse):
    """Removes its folder once it has been sent, or the owner has gone."""

    def __init__(self, path: Path, folder: ExitStack) -> None:
        media_type = "application/zip" if path.suffix == ".zip" else "application/jsonl"
        super().__init__(
            path, filename=path.name, media_type=media_type, headers={"Cache-Control": "no-store"}
        )
        self._folder = folder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await asyncio.to_thread(self._folder.close)


def export_in(request: Request) -> Export:
    try:
        return msgspec.convert(dict(request.query_params), Export, strict=False)
    except msgspec.ValidationError as error:
        raise Invalid(explain(error, Export)) from None


async def download(owner: Ownership, export: Export) -> Download:
    """A backup comes as it is, and anything else in a ZIP file with its codebook."""
    async with owner.gateway.exporting:
        with ExitStack() as folder, closing(JobProcess()) as process:
            copy = folder.enter_context(scratch_folder()) / "log"
            await _copy_log(owner.gateway.replica.log, owner.study.id, copy)
            packed = await process.run(partial(_pack, copy, owner.study.id, export))
            return Download(packed, folder.pop_all())


async def _copy_log(log: Log, study_id: str, path: Path) -> None:
    partition, mark = partition_of(study_id, log), f'"{study_id}"'.encode()
    end = (await log.ends())[partition]
    with await asyncio.to_thread(path.open, "wb") as file:
        async with aclosing(records_up_to(log, partition, end)) as batches:
            async for records in batches:
                lines = [record.replace(b"\n", b" ") + b"\n" for _, record in records if mark in record]
                await asyncio.to_thread(file.write, b"".join(lines))


def _pack(log: Path, study_id: str, export: Export) -> Path:
    path = log.with_name(export.file_name(study_id))
    files = write_export(find_history(FileReader(log), study_id), export, path).files
    log.unlink()
    if export.backup:
        return path
    packed = path.with_name(f"{path.stem}-{export.format}.zip")
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            archive.write(file, file.name)
    return packed
