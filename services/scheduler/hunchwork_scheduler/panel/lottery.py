"""The lottery that says whose turn it is.

Every slot ranks the members by a hash of the two, and waits for the first who may fill it. So being
quick wins no extra slots, and skipping one passes it down its ranking without bringing another.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hunchwork_scheduler.panel.crew import BARRED, STRANGER, VOTER, Crew, Indices, Mask
from hunchwork_scheduler.panel.gaps import Gaps
from hunchwork_shared.authors import digest
from hunchwork_shared.ledger import NO_COLUMN
from hunchwork_shared.study import Study

Keys = NDArray[np.uint64]

_PRIME = 2**61 - 1


def slot_name(example: str, question: str | None) -> str:
    return f"{'answer' if question else 'vote'}/{example}/{question}"


def ticket(slot: str, member_id: str) -> float:
    """Uniform from 0 to 1, and always the same for one slot and member. The lowest wins."""
    return pow(_key(slot) + _key(member_id), 5, _PRIME) / _PRIME


@lru_cache(maxsize=2**10)
def rankings(example: str, questions: tuple[str, ...], members: tuple[str, ...]) -> NDArray[Any]:
    """For each of an example's cells, and lastly for its label, each member's place in order of `ticket`."""
    sums = _keys(slot_name(example, question) for question in (*questions, None))[:, None] + _keys(members)
    squares = _product(sums, sums)
    tickets = _product(_product(squares, squares), sums) % _PRIME
    return tickets.argsort().argsort().astype(np.min_scalar_type(len(members)))


def _key(name: str) -> int:
    return int(digest(name)[:15], 16) + 1


def _keys(names: Iterable[str]) -> Keys:
    return np.fromiter(map(_key, names), np.uint64)


def _product(a: Keys, b: Keys) -> Keys:
    """`a * b` modulo the prime, or just over it. Taken in halves, with 2⁶¹ as 1, nothing overflows."""
    a_high, a_low, b_high, b_low = a >> 31, a & (2**31 - 1), b >> 31, b & (2**31 - 1)
    middle = a_high * b_low + a_low * b_high
    total = 2 * a_high * b_high + (middle >> 30) + ((middle & (2**30 - 1)) << 31) + a_low * b_low
    return np.asarray((total >> 61) + (total & _PRIME))


class Lottery:
    def __init__(self, study: Study, crew: Crew) -> None:
        self._standings, self._examples = crew.standings, list(study.panel.rows)
        # Everyone is ranked, in the crew or not, so that an absence keeps the cached rankings.
        self._questions, self._members = tuple(study.columns), tuple(study.panel.members)
        self._in_crew = [member in crew.standings.seats for member in self._members]

    def draw(self, gaps: Gaps, batch: Indices, places: Indices, is_capped: Mask) -> Mask:
        """By gap and seat, who has won one of the `places` in this batch of gaps."""
        rows, columns, each = gaps.rows[batch], gaps.columns[batch], np.arange(len(batch))
        standing = self._standings_towards(gaps, batch)
        standing[is_capped] = BARRED
        # By standing first, so that a discarded round goes to earlier voters only after everyone new.
        order = standing * np.int32(len(self._members)) + self._rankings(rows, columns)
        rising, is_label = np.sort(order), columns == NO_COLUMN
        # The one cell that a voter may fill: an empty one, for which a small group has nobody else.
        is_exception = (rising[:, 0] >= VOTER * len(self._members)) & gaps.is_empty[batch] & ~is_label
        is_exception &= self._standings.is_small_group[rows]
        last_winner = rising[each, np.where(is_exception, 1, np.minimum(places, rising.shape[1])) - 1]
        worst_standing = np.where(is_exception | is_label, VOTER, STRANGER)
        return np.asarray(
            order <= np.minimum(last_winner, (worst_standing + 1) * len(self._members) - 1)[:, None]
        )

    def _standings_towards(self, gaps: Gaps, batch: Indices) -> NDArray[np.uint8]:
        standing, each = self._standings.by_row[gaps.rows[batch]], np.arange(len(batch))
        standing[each, self._standings.column_authors[gaps.columns[batch]]] = BARRED
        # The last is for an `asked_gaps` of -1.
        place_in_batch = np.full(len(gaps.rows) + 1, -1, np.int32)
        place_in_batch[batch] = each
        places = place_in_batch[gaps.asked_gaps]
        asked = np.flatnonzero(places >= 0)
        standing[places[asked], gaps.asked_seats[asked]] = BARRED
        return standing[:, :-1]

    def _rankings(self, rows: Indices, columns: Indices) -> NDArray[Any]:
        different, place = np.unique(rows, return_inverse=True)
        by_row = [rankings(self._examples[row], self._questions, self._members) for row in different]
        return np.array(by_row)[place, columns].compress(self._in_crew, axis=1)
