"""New files that appear whole or not at all, and never in place of another."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hunchwork_shared.errors import Conflict, Invalid


@contextmanager
def creating(path: Path, private: bool = False) -> Iterator[Path]:
    """Yields an empty draft to write to, which takes the name `path` if all goes well."""
    _require_free(path)
    draft = path.parent / f".{secrets.token_hex(6)}.part"
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            _require_free(path)
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Invalid(f"Cannot write {path}: {error.strerror or error}.") from None


def _require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise Conflict(f"{path} already exists. Move it, or choose another name.")
