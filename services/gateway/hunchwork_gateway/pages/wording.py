"""Values as a reader expects to see them."""

import math
from collections import Counter
from statistics import median_low

from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Effect

_AGREEMENT = {
    5: ("Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"),
    7: (
        "Strongly disagree",
        "Disagree",
        "Somewhat disagree",
        "Neither",
        "Somewhat agree",
        "Agree",
        "Strongly agree",
    ),
}
TYPE_NAMES = {
    "yes_no": "Yes or no",
    "likert": "Agree or disagree",
    "number": "A number",
    "choice": "One of a list",
}

ENDINGS = {
    "size": "It reached its planned size.",
    "precision": "Its answer is as precise as was asked for.",
    "deadline": "Its time ran out.",
    "no_agreement": "The group could not agree on its examples' outcomes, so nothing solid can be learnt.",
    "exhausted": "The group had nothing more to add.",
}
RETIREMENTS = {
    "unanswerable": "Retired: nobody could answer about it.",
    "no_agreement": "Retired: the voters could not agree on its outcome.",
    "removed": "Removed by the owner.",
}


def figure(value: float) -> str:
    """Three significant digits, but every digit before the point."""
    decimals = max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{value:,.{min(decimals, 6)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def typed(value: float | None) -> str:
    """A stored number as it goes back into a form."""
    return "" if value is None else f"{value:.15g}"


def percent(share: float) -> str:
    return f"{share:.0%}".replace("-", "−") if abs(share) >= 0.005 else "0%"


def level_names(question: Question) -> dict[int, str]:
    names = question.options or (
        ("No", "Yes") if question.type == "yes_no" else _AGREEMENT[question.scale or 5]
    )
    return dict(zip(question.levels or (), names, strict=False))


def answer_text(value: float, question: Question) -> str:
    return level_names(question).get(int(value)) or f"{typed(value)} {question.unit or ''}".strip()


def cell_text(rising: list[float], question: Question) -> tuple[str, str]:
    """A cell's middle answer, and its spread."""
    commonest, votes = Counter(rising).most_common(1)[0]
    if votes == len(rising):
        return answer_text(commonest, question), "one answer" if votes == 1 else f"all {votes} agree"
    if question.type in ("yes_no", "choice"):
        return answer_text(commonest, question), f"{votes} of {len(rising)} agree"
    ends = " to ".join(level_names(question).get(int(end)) or figure(end) for end in (rising[0], rising[-1]))
    return answer_text(median_low(rising), question), f"{len(rising)} answers, {ends}"


def outcome_text(value: float, outcome: Outcome, predicted: bool = False) -> str:
    if outcome.type == "yes_no":
        return f"{percent(value)} chance of yes" if predicted else ("Yes" if value else "No")
    return f"{figure(value)} {outcome.unit or ''}".strip()


def shift_text(shift: float, outcome: Outcome) -> str:
    return (
        f"{figure(100 * shift)} percentage points"
        if outcome.type == "yes_no"
        else outcome_text(shift, outcome)
    )


def effect_text(effect: Effect, question: Question, outcome: Outcome) -> str:
    step = {
        "yes_no": "Yes",
        "likert": "Each step towards agreeing",
        "number": f"One more ({question.unit})" if question.unit else "One more",
        "choice": f"“{effect.option}”",
    }[question.type]
    scale, unit = (
        (100, "percentage points") if outcome.type == "yes_no" else (1, outcome.unit or outcome.name)
    )
    size, low, high = (_signed(scale * each) for each in (effect.size, effect.low, effect.high))
    return f"{step} goes with {size} {unit} ({low} to {high})."


def _signed(value: float) -> str:
    return ("+" if value > 0 else "") + figure(float(f"{value:.2g}"))


def bounds_hint(low: float | None, high: float | None) -> str:
    if low is not None and high is not None:
        return f"From {typed(low)} to {typed(high)}."
    if low is not None:
        return f"{typed(low)} or more."
    return "" if high is None else f"Up to {typed(high)}."


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
