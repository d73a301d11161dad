"""An axis: its range, its ticks, and where a value falls on it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from babel.numbers import format_compact_decimal

from hunchwork_gateway import language

Label = Callable[[float], str]
# More labels than this collide on a phone.
MOST_STEPS = 5


def brief(value: float) -> str:
    if abs(value) < 10_000:
        return language.figure(value)
    return format_compact_decimal(value, locale=language.current(), fraction_digits=2)


@dataclass(frozen=True)
class Axis:
    """`low` lies at the left or the bottom, even if it is the larger."""

    title: str
    low: float
    high: float
    ticks: dict[float, str]
    logarithmic: bool = False

    @classmethod
    def around(cls, title: str, values: Iterable[float], label: Label = brief, finest: float = 0) -> "Axis":
        """From a round number to a round number. Ticks are at least `finest` apart."""
        ordered = sorted(values) or [0]
        low, high = ordered[0], ordered[-1]
        if low == high:
            high += finest or abs(low) or 1
        step = _round_step(max((high - low) / MOST_STEPS, finest))
        ticks = [step * count for count in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]
        return cls(title, ticks[0], ticks[-1], {tick: label(tick) for tick in ticks})

    @classmethod
    def counting(cls, title: str, most: float) -> "Axis":
        return cls.around(title, (0, most), finest=1)

    @classmethod
    def log(cls, title: str, values: Iterable[float], label: Label = brief) -> "Axis":
        """The values are positive."""
        powers = [math.log10(value) for value in values]
        first = math.floor(min(powers))
        ticks = [10.0**power for power in range(first, max(math.ceil(max(powers)), first + 1) + 1)]
        return cls(title, ticks[0], ticks[-1], {tick: label(tick) for tick in ticks}, logarithmic=True)

    def share(self, value: float) -> float:
        """From 0 at `low` to 1 at `high`. A value beyond either stays at the edge."""
        scale = math.log if self.logarithmic else float
        return min(max((scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low)), 0), 1)


def _round_step(least: float) -> float:
    unit = 10.0 ** math.floor(math.log10(least))
    return next(size * unit for size in (1, 2, 5, 10) if size * unit >= least * (1 - 1e-9))
