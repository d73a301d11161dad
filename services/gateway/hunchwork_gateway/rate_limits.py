"""How often one network may join, and one participant may write. Each gateway counts on its own."""

import math
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network
from time import monotonic_ns

from hunchwork_shared.errors import HunchworkError, Phrase

MINUTE_S, HOUR_S, DAY_S = 60, 3_600, 86_400
# Anyone can rent all the addresses under a prefix of this length, and a campus has no more.
IPV6_PREFIX = 48
# All networks together may join a study as often as this many could.
NETWORKS_AT_FULL_RATE = 200
# Nobody writes at the full rate for more of a day than this.
MINUTES_AT_FULL_RATE = 20
MOST_CALLERS = 200_000

_NS = 10**9


class TooFast(HunchworkError):
    def __init__(self, template: str, retry_after_s: int, **values: object) -> None:
        super().__init__(template, **values)
        self.retry_after_s = retry_after_s


@dataclass(frozen=True)
class RateLimits:
    """None lifts a limit."""

    joins_per_day: int | None = None
    writes_per_minute: int | None = None
    proposals_per_hour: int | None = None


def network_of(address: str) -> str:
    """What is counted as one caller: an IPv4 address, or an IPv6 prefix."""
    if ":" in address:
        with suppress(ValueError):
            parsed = IPv6Address(address)
            return str(parsed.ipv4_mapped or IPv6Network((int(parsed), IPV6_PREFIX), strict=False))
    return address


class Allowance:
    """A caller may spend all of `limit` at once. It comes back evenly, over `window_s`."""

    def __init__(self, what: str, limit: int | None, window_s: int) -> None:
        self._what, self._window_ns = what, window_s * _NS
        self._cost_ns = self._window_ns // limit if limit else None
        # When each caller's allowance will be whole again. Whoever spent longest ago comes first.
        self._whole_ns: OrderedDict[str, int] = OrderedDict()

    def __len__(self) -> int:
        return len(self._whole_ns)

    def spend(self, caller: str) -> None:
        if self._cost_ns is None:
            return
        now_ns, callers = monotonic_ns(), self._whole_ns
        whole_ns = max(now_ns, callers.get(caller, now_ns)) + self._cost_ns
        if (early_ns := whole_ns - now_ns - self._window_ns) > 0:
            wait_s = math.ceil(early_ns / _NS)
            raise TooFast(
                "Too many {what}. Try again in {minutes} min.",
                wait_s,
                what=self._what,
                minutes=math.ceil(wait_s / 60),
            )
        callers[caller] = whole_ns
        callers.move_to_end(caller)
        # No address stays in memory for longer than it is needed, once anyone else has called.
        while len(callers) > MOST_CALLERS or next(iter(callers.values())) <= now_ns:
            callers.popitem(last=False)


class Joins:
    def __init__(self, per_day: int | None) -> None:
        self._by_network = Allowance(Phrase("people have joined from your network"), per_day, DAY_S)
        in_all = per_day and per_day * NETWORKS_AT_FULL_RATE
        self._by_study = Allowance(Phrase("people have joined today"), in_all, DAY_S)

    def spend(self, study_id: str, network: str) -> None:
        self._by_network.spend(f"{study_id}/{network}")
        self._by_study.spend(study_id)


class Writes:
    def __init__(self, per_minute: int | None) -> None:
        what = Phrase("answers in a short time")
        self._by_minute = Allowance(what, per_minute, MINUTE_S)
        self._by_day = Allowance(what, per_minute and per_minute * MINUTES_AT_FULL_RATE, DAY_S)

    def spend(self, caller: str) -> None:
        self._by_minute.spend(caller)
        self._by_day.spend(caller)
