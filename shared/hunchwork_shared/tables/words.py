"""The words that stand for a blank, a yes or a level of agreement, and how texts are compared."""

import re
import unicodedata

from hunchwork_shared.questions import plain
from hunchwork_shared.text import tidy


def key(text: str) -> str:
    """Text as it is matched: case, spacing, full-width letters and a full stop do not matter."""
    return plain(unicodedata.normalize("NFKC", tidy(text))).replace("’", "'").rstrip(". ")


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split("|"))


BLANK = _listed(r"|-|--|–|—|?|na|n/a|n.a|#n/a|#nv|<na>|nan|null|\n|missing|(blank)")
# Options like any other in a choice, but no reason to think that a column is one.
NON_ANSWERS = _listed(
    "none|unknown|don't know|dont know|do not know|not sure|unsure|refused|no answer|skipped"
    "|not applicable|prefer not to say|prefer not to answer"
)
SPREADSHEET_ERROR = re.compile(r"#(\w+(/0)?[!?]|#+)|err:\d+")


def is_void(text: str) -> bool:
    """Whether a key is a blank or a spreadsheet's error, and so no answer to any question."""
    return text in BLANK or SPREADSHEET_ERROR.fullmatch(text) is not None


YES_NO = dict.fromkeys(_listed("yes|y|true|t|ja|wahr|oui|vrai|sí|sì|si|sim|verdadero|да"), 1) | dict.fromkeys(
    _listed("no|n|false|f|nein|nee|falsch|non|faux|não|falso|нет"), 0
)


def _stances() -> dict[str, int]:
    stances = {"never": -3, "rarely": -2, "seldom": -2, "sometimes": 0, "often": 2, "always": 3}
    stances |= {"neutral": 0, "undecided": 0}
    strengths = {"": 2}
    strengths |= dict.fromkeys(("strongly", "very", "extremely", "completely", "totally"), 3)
    strengths |= dict.fromkeys(("somewhat", "slightly"), 1)
    for pro, con in (("agree", "disagree"), ("satisfied", "dissatisfied"), ("likely", "unlikely")):
        for first, second in ((pro, con), (con, pro)):
            stances[f"neither {first} nor {second}"] = stances[f"neither {first} or {second}"] = 0
        for word, sign in ((pro, 1), (con, -1)):
            for adverb, strength in strengths.items():
                stances[f"{adverb} {word}".strip()] = stances[f"{word} {adverb}".strip()] = sign * strength
    return stances


# From -3 to 3. Five-level scales use either ±1 ("somewhat agree") or ±2 ("agree"); seven use both.
STANCES = _stances()


def likert_level(stance: int, scale: int) -> int:
    return stance + 4 if scale == 7 else (1, 2, 2, 3, 4, 4, 5)[stance + 3]
