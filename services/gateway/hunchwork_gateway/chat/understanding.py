"""Reads a typed answer. What could mean two things is refused with the reason, and never guessed."""

import re
from collections.abc import Sequence

from hunchwork_gateway.chat.units import factor
from hunchwork_gateway.chat.words import AGREEMENT, NUMBER_WORDS, YES_OR_NO, gist
from hunchwork_gateway.typed_numbers import typed_number
from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import Question, plain
from hunchwork_shared.tables.words import likert_level

LONGEST_NUMBER = 100

_HEDGE = re.compile(
    r"\A(?:(?:about|around|roughly|approx\w*\.?|maybe|i think|unos|unas|aprox\w*\.?|alrededor de) |[~≈] ?)"
    r"|(?:[ -]?ish| or so| más o menos| mas o menos)\Z"
)
_QUANTITY = re.compile(r"([$€£]?) ?([-+−]?[.,]?\d(?:[\d.,' ]*\d)?) ?(\D*)")
_FEET_AND_INCHES = re.compile(
    r"(\d) ?(?:'|\N{PRIME}|ft|foot|feet|pies) ?(\d\d?(?:\.\d)?)? ?(?:\"|''|″|”|in|inch|inches|pulgadas)?"
)
# Many write 5'10 as 5.10 ft.
_HEIGHT_WITH_A_POINT = re.compile(r"[3-7][.,](?:[1-9]|1[01]) ?(?:ft|foot|feet|pies)")
_WITH_REGION = re.compile(r"[A-Za-z]{2,3}-(?:[A-Za-z]{2}|\d{3})\b")
_COUNTED = re.compile(r"(?:how many|cuant[oa]s) (.+)")


def read_answer(text: str, question: Question, locale: str = "") -> float:
    """The code of the answer. Its bounds are for the study to check."""
    match question.type:
        case "yes_no":
            return float(read_yes_no(text))
        case "likert":
            return float(_read_level(text, question.scale or 5))
        case "choice":
            return float(read_option(text, question.options, can_be_numbered(question.options)))
        case "number":
            return read_quantity(text, question.unit, question.text, locale)


def read_yes_no(text: str) -> bool:
    if (code := YES_OR_NO.get(gist(text))) is None:
        raise Invalid("Please say yes or no.")
    return bool(code)


def _read_level(text: str, scale: int) -> int:
    if (stance := AGREEMENT.get(gist(text))) is not None:
        return likert_level(stance, scale)
    if level := _place(text, scale):
        return level
    raise Invalid("Please say how far you agree, in words or from 1 to {scale}.", scale=scale)


def can_be_numbered(options: Sequence[str]) -> bool:
    """Among "1–2", "3–4" and "more", a typed 2 could be a place in the list or an amount."""
    return not any(re.search(r"\d", option) or gist(option) in NUMBER_WORDS for option in options)


def read_option(text: str, options: Sequence[str], numbered: bool = False) -> int:
    """The option's place in the list, from 1. A number picks one only if they were shown `numbered`."""
    for simplify in (plain, gist):
        places = [place for place, option in enumerate(options, 1) if simplify(option) == simplify(text)]
        if len(places) == 1 and simplify(text):
            return places[0]
    if numbered and (place := _place(text, len(options))):
        return place
    raise Invalid("Please pick one of the options.")


def _place(text: str, most: int) -> int | None:
    return next((place for place in range(1, most + 1) if text.strip() in (f"{place}", f"{place}.")), None)


def read_quantity(text: str, unit: str | None, asked: str = "", locale: str = "") -> float:
    """A number in `unit`, converted if another was typed. `asked` may name what is counted."""
    said = _HEDGE.sub("", plain(text).replace("’", "'")).rstrip(".! ") if len(text) <= LONGEST_NUMBER else ""
    first, _, rest = said.partition(" ")
    if gist(first) in NUMBER_WORDS:
        said = f"{NUMBER_WORDS[gist(first)]} {rest}".strip()
    if (height := _FEET_AND_INCHES.fullmatch(said)) and float(height[2] or 0) < 12:
        return _converted(int(height[1]) * 12 + float(height[2] or 0), "inches", unit, "")
    if unit and factor("feet", unit) not in (None, 1) and _HEIGHT_WITH_A_POINT.fullmatch(said):
        raise Invalid("Please give feet and inches like this: 5'10")
    parts = _QUANTITY.fullmatch(said)
    if parts is None or (parts[1] and parts[3]):
        raise Invalid("Please give one number, such as 3 or 2.5.")
    # A language alone, as Telegram mostly gives it, says nothing: Spain writes 1,5 and Mexico 1.5.
    number = typed_number(parts[2], locale if _WITH_REGION.match(locale) else "")
    return _converted(number, parts[1] or parts[3], unit, asked)


def _converted(number: float, given: str, unit: str | None, asked: str) -> float:
    if not given:
        return number
    if unit and (ratio := factor(given, unit)):
        return number if ratio == 1 else float(f"{number * ratio:.6g}")
    if _is_counted(given, unit, asked):
        return number
    if unit:
        raise Invalid("Please give just the number, in {unit}.", unit=unit)
    raise Invalid("Please give just the number, without a unit.")


def _is_counted(given: str, unit: str | None, asked: str) -> bool:
    """Whether it repeats the question's own words, as "3 days a week" does "How many days a week …?"."""
    counted = _COUNTED.search(gist(asked))
    words, typed = re.findall(r"\w+", counted[1]) if counted else [], gist(given).split()
    if not (words and typed) or (unit and factor(words[0], unit) != 1):
        return False
    return factor(typed[0], words[0]) == 1 and typed[1:] == words[1 : len(typed)]
