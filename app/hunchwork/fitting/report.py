"""The result of `fit`, for a person or for a program. Plain strings only, so no text becomes markup."""

import textwrap
from collections.abc import Sequence

import msgspec
import numpy as np

from hunchwork.fitting.inputs import Input
from hunchwork_modeler.engine.notes import counted
from hunchwork_shared.numbers import figure, percent
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Effect, Prediction, QuestionResult, Result
from hunchwork_shared.text import tidy

WIDTH = 100
LISTED = 10
LISTED_TARGETS = 50
_NOT_USED = {
    "too_few_answers": "too few answers to be used",
    "not_chosen": "not chosen",
    "pruned": "pruned",
    "dominant": "kept out",
}


def as_json_bytes(result: Result, given: Input) -> bytes:
    document = msgspec.to_builtins(result) | {
        "outcome": given.read.outcome,
        "notes": [*given.read.notes, *result.notes],
        "set_aside": given.read.set_aside,
        "unlabelled": given.unlabelled,
    }
    return msgspec.json.format(msgspec.json.encode(document))


def as_plain_text(result: Result, given: Input, confidence: float) -> str:
    read = given.read
    pruned = [f"{each.kind.capitalize()} {each.name}: {each.reason}" for each in result.pruned]
    unlabelled = [f"{each.example}: {each.reason}" for each in given.unlabelled]
    set_aside = [f"Line {each.line}, {each.name} = {each.value}: {each.reason}" for each in read.set_aside]
    sections = [
        _verdict(result, given),
        _targets(result, given, confidence),
        _questions(result, given, confidence),
        _listed("Left out of the model", pruned),
        _listed("No agreed outcome, so neither used nor predicted", unlabelled),
        _listed(f"Values set aside ({len(set_aside):,})", set_aside),
        _listed("Notes", [*result.notes, *read.notes], most=100),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _is_yes_no(given: Input) -> bool:
    return given.read.outcome_question.type == "yes_no"


def _verdict(result: Result, given: Input) -> list[str]:
    outcome = given.read.outcome
    if result.labels is None:
        return _wrapped(f"Too little data: no example has a usable {outcome}, so nothing can be learned.")
    known = (
        f"the median {outcome} is {figure(result.labels.median)}, "
        f"and it runs from {figure(result.labels.low)} to {figure(result.labels.high)}"
    )
    if _is_yes_no(given):
        known = f"{outcome} is yes in {percent(float(np.nanmean(given.table.labels)))}"
    known = f"Among the {counted(result.examples, 'known example')} {known}."
    if result.verdict == "signal":
        return _wrapped(f"Signal: the answers help to predict {outcome}.", _skill(result, given), known)
    verdict = (
        f"No signal: the answers were not shown to predict {outcome} better than chance."
        if result.verdict == "no_signal"
        else f"Too little data to tell whether the answers predict {outcome}."
    )
    return _wrapped(verdict, f"{known} That is the safest guide.", _skill(result, given))


def _skill(result: Result, given: Input) -> str:
    r2, miss = result.skill.r2, result.skill.median_abs_error
    if r2 is None:
        return ""
    explained = percent(r2) if r2 >= 0.005 else "under 1%" if result.verdict == "signal" else "none"
    text = (
        f"On examples that it had not seen, the model explained {explained} of the differences (R² {r2:.2f})"
    )
    if r2 >= 0.005 and result.verdict != "signal":
        text += ", which may be luck"
    return (
        f"{text}." if miss is None or _is_yes_no(given) else f"{text}. Its typical miss was {figure(miss)}."
    )


def _targets(result: Result, given: Input, confidence: float) -> list[str]:
    def line(target: Prediction) -> str:
        name = f"Row {target.example}" if isinstance(given.table.cells, np.ndarray) else target.example
        if _is_yes_no(given):
            return f"{name}: {percent(target.value)} chance of yes"
        if target.low is None or target.high is None:
            return f"{name}: {figure(target.value)} (too few examples to give a range)"
        interval = f"{figure(target.low)} to {figure(target.high)}"
        return f"{name}: {figure(target.value)} ({confidence * 100:g}% range {interval})"

    heading = (
        "Predictions" if result.verdict == "signal" else "The model's best estimates, which are unproven"
    )
    return _listed(heading, [*map(line, result.predictions)], LISTED_TARGETS)


def _questions(result: Result, given: Input, confidence: float) -> list[str]:
    by_name = dict(zip(given.table.ids, given.table.questions, strict=True))
    ranked = [each for each in result.questions if each.r2 is not None and each.status != "not_chosen"]
    if not ranked:
        return []
    # A question that holds is shown even where questions that may be luck outrank it.
    holding = [each for each in ranked if each.significant]
    listed = [*holding[: 2 * LISTED], *[each for each in ranked if not each.significant]]
    listed = listed[: max(LISTED, min(len(holding), 2 * LISTED))]
    lines = [f"Questions, each on its own ({len(holding):,} of {len(ranked):,} hold beyond chance)"]
    for each in listed:
        title = each.name if each.text == each.name else f"{each.name}: {each.text}"
        lines += _wrapped(title, indent=2)
        lines += _wrapped(*_findings(each, by_name[each.name], given), indent=6)
    lines += _more(len(ranked) - len(listed))
    return lines + _wrapped(
        f"In brackets: {confidence * 100:g}% ranges, not widened for the number of questions. These are "
        "associations, not causes: changing an answer need not change the outcome.",
        indent=2,
    )


def _findings(found: QuestionResult, question: Question, given: Input) -> list[str]:
    facts = [f"explains {percent(found.r2 or 0)}", f"{found.answers:,} answers"]
    if found.status != "used":
        facts.append(_NOT_USED[found.status])
    if found.coefficient is not None:
        facts.append(f"coefficient {figure(found.coefficient)}")
    lines = [f"{'Holds' if found.significant else 'May be luck'}: {', '.join(facts)}."]
    if found.effect:
        lines.append(f"{_effect(found.effect, question, given)}.")
    if found.adjusted_effect:
        lines.append(f"Allowing for the core questions: {_effect(found.adjusted_effect, question, given)}.")
    return lines


def _effect(effect: Effect, question: Question, given: Input) -> str:
    step = {
        "yes_no": "Yes, against no,",
        "likert": "Each step up the scale",
        "number": f"An answer higher by {f'1 {question.unit}' if question.unit else 1}",
        "choice": f"“{effect.option}”, against the rest,",
    }[question.type]
    # Told in the direction of the effect, so that "lower" is not followed by minus signs.
    factor = (100 if _is_yes_no(given) else 1) * (-1 if effect.size < 0 else 1)
    low, high = sorted((factor * effect.low, factor * effect.high))
    subject = f"a chance of {given.read.outcome}" if _is_yes_no(given) else given.read.outcome
    change = f"{'lower' if effect.size < 0 else 'higher'} by {figure(factor * effect.size)}"
    unit = " percentage points" if _is_yes_no(given) else ""
    return f"{step} goes with {subject} {change}{unit} ({figure(low)} to {figure(high)})"


def _listed(heading: str, items: Sequence[str], most: int = LISTED) -> list[str]:
    return [heading, *_wrapped(*items[:most], indent=2), *_more(len(items) - most)] if items else []


def _more(count: int) -> list[str]:
    return [f"  And {count:,} more; --json lists them all."] if count > 0 else []


def _wrapped(*paragraphs: str, indent: int = 0) -> list[str]:
    """Every line passes through here, where the control characters of users' text are removed."""
    wrapper = textwrap.TextWrapper(
        WIDTH, " " * indent, " " * (indent + 2 if indent else 0), break_on_hyphens=False
    )
    return [line for text in paragraphs for line in wrapper.wrap(tidy(text))]
