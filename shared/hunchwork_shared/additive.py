"""The model that a gateway evaluates after each answer: a sum with one term for each answer."""

from collections.abc import Iterable

from msgspec import Struct


class Slope(Struct, frozen=True, tag="slope"):
    """A straight line through `centre`, flat outside `low` to `high`."""

    low: float
    high: float
    centre: float
    slope: float

    def at(self, value: float) -> float:
        # Not `min` and `max`: their calls would be most of a prediction's time.
        within = self.low if value < self.low else min(value, self.high)
        return self.slope * (within - self.centre)


class Steps(Struct, frozen=True, tag="steps"):
    """One height for each option of a choice, counted from 1."""

    heights: list[float]

    def at(self, value: float) -> float:
        return self.heights[int(value) - 1] if value <= len(self.heights) else 0.0


class AdditiveModel(Struct, frozen=True, kw_only=True):
    """An unanswered question adds nothing. The sum is kept between `low` and `high`."""

    intercept: float
    terms: dict[str, Slope | Steps]
    low: float
    high: float

    def predict(self, answers: Iterable[tuple[str, float]]) -> float:
        terms = self.terms
        total = sum([terms[question].at(value) for question, value in answers if question in terms])
        return min(max(self.intercept + total, self.low), self.high)
