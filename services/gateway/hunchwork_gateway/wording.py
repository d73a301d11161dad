"""Values as a reader expects to see them, in their language."""

from collections import Counter
from datetime import date
from statistics import median_low

from babel.dates import format_skeleton

from hunchwork_gateway.language import _, current, figure, lookup, percent, typed
from hunchwork_shared.errors import Phrase
from hunchwork_shared.events import Reason
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Effect
from hunchwork_shared.snapshots import Band, Summary

TYPE_NAMES = {
    "yes_no": Phrase("Yes or no"),
    "likert": Phrase("Agree or disagree"),
    "number": Phrase("A number"),
    "choice": Phrase("One of a list"),
}
ENDINGS = {
    "size": Phrase("It reached its planned size."),
    "precision": Phrase("Its answer is as precise as was asked for."),
    "deadline": Phrase("Its time ran out."),
    "no_agreement": Phrase(
        "The group could not agree on its examples' outcomes, so nothing solid can be learnt."
    ),
    "exhausted": Phrase("The group had nothing more to add."),
}
RETIREMENTS = {
    "unanswerable": Phrase("Retired: nobody could answer about it."),
    "no_agreement": Phrase("Retired: the voters could not agree on its outcome."),
    "removed": Phrase("Removed by the owner."),
}


def level_names(question: Question) -> dict[int, str]:
    names = question.options
    if question.type == "yes_no":
        names = (_("No"), _("Yes"))
    elif question.type == "likert":
        middle = (
            (_("Somewhat disagree"), _("Neither"), _("Somewhat agree"))
            if question.scale == 7
            else (_("Neither"),)
        )
        names = (_("Strongly disagree"), _("Disagree"), *middle, _("Agree"), _("Strongly agree"))
    return dict(zip(question.levels or (), names, strict=False))


def answer_text(value: float, question: Question) -> str:
    return level_names(question).get(int(value)) or _with_unit(typed(value), question.unit)


def summary_text(summary: Summary, question: Question) -> str:
    """A group's answer in a few words."""
    match question.type:
        case "yes_no":
            return _("{share} yes", share=percent(summary.mean))
        case "likert":
            return f"{level_names(question)[round(summary.mean)]} ({figure(summary.mean)})"
        case "choice":
            share, option = max(zip(summary.shares, question.options, strict=False))
            return f"{option} ({percent(share)})"
        case "number":
            return _with_unit(figure(summary.mean), question.unit)


def band_text(band: Band, outcome: Outcome) -> str:
    if outcome.type == "yes_no":
        return _("No") if band.low is None else _("Yes")
    if band.low is None:
        return _("under {high}", high=_with_unit(typed(band.high), outcome.unit))
    if band.high is None:
        return _("{low} or more", low=_with_unit(typed(band.low), outcome.unit))
    return _("{low} to {high}", low=typed(band.low), high=_with_unit(typed(band.high), outcome.unit))


def cell_text(rising: list[float], question: Question) -> tuple[str, str]:
    """A cell's middle answer, and its spread."""
    commonest, votes = Counter(rising).most_common(1)[0]
    if votes == len(rising):
        return answer_text(commonest, question), _("one answer") if votes == 1 else _(
            "all {votes} agree", votes=votes
        )
    if question.type in ("yes_no", "choice"):
        return answer_text(commonest, question), _("{votes} of {all} agree", votes=votes, all=len(rising))
    low, high = (level_names(question).get(int(end)) or figure(end) for end in (rising[0], rising[-1]))
    spread = _("{all} answers, {low} to {high}", all=len(rising), low=low, high=high)
    return answer_text(median_low(rising), question), spread


def outcome_text(value: float, outcome: Outcome, predicted: bool = False) -> str:
    if outcome.type == "number":
        return _with_unit(figure(value), outcome.unit)
    if predicted:
        return _("{share} chance of yes", share=percent(value))
    return _("Yes") if value else _("No")


def shift_text(shift: float, outcome: Outcome) -> str:
    if outcome.type == "yes_no":
        return _with_unit(figure(100 * shift), _("percentage points"))
    return outcome_text(shift, outcome)


def effect_text(effect: Effect, question: Question, outcome: Outcome) -> str:
    step = {
        "yes_no": _("Yes"),
        "likert": _("Each step towards agreeing"),
        "number": _("One more") + (f" ({question.unit})" if question.unit else ""),
        "choice": f"“{effect.option}”",
    }[question.type]
    scale, unit = (
        (100, _("percentage points")) if outcome.type == "yes_no" else (1, outcome.unit or outcome.name)
    )
    size, low, high = (_signed(scale * each) for each in (effect.size, effect.low, effect.high))
    return _(
        "{step} goes with {size} {unit} ({low} to {high}).",
        step=step,
        size=size,
        unit=unit,
        low=low,
        high=high,
    )


def bounds_hint(low: float | None, high: float | None) -> str:
    if low is not None and high is not None:
        return _("From {low} to {high}.", low=typed(low), high=typed(high))
    if low is not None:
        return _("{low} or more.", low=typed(low))
    return "" if high is None else _("Up to {high}.", high=typed(high))


def reason_text(reason: Reason) -> str:
    """Screening's reasons are in the catalogue. A moderator's own words stay as they are."""
    return lookup(reason.text)


def period_name(period: str) -> str:
    is_month = len(period) == len("2026-07")
    day = date.fromisoformat(f"{period}-01" if is_month else period)
    return format_skeleton("yMMM" if is_month else "yMMMd", day, locale=current())


def _with_unit(number: str, unit: str | None) -> str:
    return f"{number} {unit}" if unit else number


def _signed(value: float) -> str:
    return ("+" if value > 0 else "") + figure(float(f"{value:.2g}"))
