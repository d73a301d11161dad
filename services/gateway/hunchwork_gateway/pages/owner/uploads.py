"""A file sent with a form."""

from collections.abc import AsyncGenerator

from fastapi import Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from hunchwork_gateway.ownership.seeding import MAX_UPLOAD_BYTES
from hunchwork_gateway.web import refuse_other_sites
from hunchwork_shared.errors import Invalid

# Room for the form's own headers around the file.
WRAPPING_BYTES = 2_000


async def read_upload(request: Request) -> bytes:
    refuse_other_sites(request)
    try:
        form = await MultiPartParser(request.headers, _limited(request), max_files=1, max_fields=0).parse()
    except (MultiPartException, KeyError):
        raise Invalid("Choose a file.") from None
    try:
        file = form.get("file")
        if isinstance(file, UploadFile) and (content := await file.read()):
            return content
        raise Invalid("Choose a file.")
    finally:
        await form.close()


async def _limited(request: Request) -> AsyncGenerator[bytes, None]:
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > MAX_UPLOAD_BYTES + WRAPPING_BYTES:
            raise Invalid("The file is larger than the limit of {size} MB.", size=MAX_UPLOAD_BYTES >> 20)
        yield chunk
