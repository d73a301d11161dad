"""How often one address may join, and one participant may write. Each gateway counts on its own."""

import math
import time
from collections import Counter
from dataclasses import dataclass

from hunchwork_shared.errors import HunchworkError


class TooFast(HunchworkError):
    def __init__(self, template: str, retry_after_s: int, **values: object) -> None:
        super().__init__(template, **values)
        self.retry_after_s = retry_after_s


@dataclass(frozen=True)
class RateLimits:
    """None lifts a limit."""

    joins_per_hour: int | None = None
    writes_per_minute: int | None = None
    proposals_per_hour: int | None = None


class Allowance:
    """Counts in fixed windows, so memory is bounded by one window's callers."""

    def __init__(self, what: str, limit: int | None, window_s: int) -> None:
        self._what, self._limit, self._window_s = what, limit, window_s
        self._spent: Counter[str] = Counter()
        self._window_ends_s = 0.0

    def spend(self, caller: str) -> None:
        if self._limit is None:
            return
        now_s = time.monotonic()
        if now_s >= self._window_ends_s:
            self._spent.clear()
            self._window_ends_s = now_s + self._window_s
        if self._spent[caller] >= self._limit:
            wait_s = math.ceil(self._window_ends_s - now_s)
            raise TooFast(
                "Too many {what}. Try again in {minutes} min.",
                wait_s,
                what=self._what,
                minutes=math.ceil(wait_s / 60),
            )
        self._spent[caller] += 1
