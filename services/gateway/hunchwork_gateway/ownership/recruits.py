"""Who came from a recruitment platform, and whether they have completed and so are owed their pay."""

import asyncio
import csv
from collections.abc import AsyncIterator, Iterable, Sequence
from functools import partial
from io import StringIO

from msgspec import Struct

from hunchwork_gateway.ownership.roles import Ownership
from hunchwork_gateway.paging import PAGE_SIZE, Page, page_of
from hunchwork_gateway.participation import has_completed, participation_of
from hunchwork_shared.exports.spreadsheets import defused


class Recruit(Struct):
    participant: str
    # None if it was sealed under a secret that the server no longer has.
    recruitment_id: str | None
    replies: int
    completed: bool
    excluded: bool


def page(owner: Ownership, number: int = 1) -> Page[Recruit]:
    return page_of(owner.study.roster.recruited, number).map(partial(_recruit, owner))


async def as_csv(owner: Ownership) -> AsyncIterator[str]:
    """It leaves out participants' ids, so that the file cannot tie a person to their answers in an export."""
    yield _lines([("recruitment_id", "replies", "completed", "excluded")])
    everyone = owner.study.roster.recruited.copy()
    for start in range(0, len(everyone), PAGE_SIZE):
        present = filter(owner.study.participants.__contains__, everyone[start : start + PAGE_SIZE])
        yield _lines(
            (defused(each.recruitment_id or ""), each.replies, int(each.completed), int(each.excluded))
            for each in map(partial(_recruit, owner), present)
        )
        await asyncio.sleep(0)


def _recruit(owner: Ownership, participant_id: str) -> Recruit:
    them, excluded = participation_of(owner.gateway, owner.study, participant_id), owner.study.excluded
    replies, completed = them.reply_count(), has_completed(them)
    return Recruit(
        participant_id, them.contact("recruitment"), replies, completed, participant_id in excluded
    )


def _lines(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue()
