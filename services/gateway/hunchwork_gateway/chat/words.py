"""The words that the conversation understands, in every language that it speaks, whichever it is speaking."""

import re
import unicodedata
from typing import Literal, get_args

from hunchwork_shared.tables.words import STANCES, YES_NO, key

Command = Literal[
    "continue",
    "help",
    "undo",
    "results",
    "propose",
    "outcome",
    "reminders",
    "reminders on",
    "reminders off",
    "stop",
    "delete",
    "studies",
]

_ACCENT = "\N{COMBINING ACUTE ACCENT}"
_EMOJI_STYLE = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")


def gist(text: str) -> str:
    """Text as it is matched. A question mark stays, because "yes?" is not a yes."""
    bare = unicodedata.normalize("NFD", key(text)).replace(_ACCENT, "")
    return unicodedata.normalize("NFC", _EMOJI_STYLE.sub("", bare)).replace("'", "").strip("¡!. ")


def _listed(words: str) -> list[str]:
    return [gist(word) for word in words.split("|")]


_COMMANDS: dict[Command, str] = {
    "continue": "start|next|go on|resume|seguir|continuar|siguiente",
    "help": "?|menu|ayuda",
    "undo": "back|cancel|go back|deshacer|atrás|cancelar",
    "results": "result|resultados",
    "propose": "suggest|proponer",
    "outcome": "resultado",
    "reminders": "recordatorios",
    "reminders on": "remind me|activar recordatorios",
    "reminders off": "no reminders|stop reminders|desactivar recordatorios",
    "stop": "quit|pause|unsubscribe|parar|basta",
    "delete": "delete me|delete my data|forget me|borrar|bórrame|borrar mis datos",
    "studies": "estudios",
}
_COMMAND_WORDS = {word: name for name in get_args(Command) for word in (name, *_listed(_COMMANDS[name]))}

_SKIPS = frozenset(
    _listed(
        "skip|pass|don't know|do not know|i don't know|i do not know|dunno|idk|no idea|not sure|i'm not sure"
        "|unsure|n/a|prefer not to say|rather not say|saltar|omitir|paso|no sé|no lo sé|ni idea|🤷"
    )
)

# A lone letter other than y and n is more likely a slip of the thumb, and in Spanish "ja" is a laugh.
YES_OR_NO = (
    {gist(word): code for word, code in YES_NO.items() if word not in ("t", "f", "ja")}
    | dict.fromkeys(_listed("yep|yeah|yup|yea|aye|sure|of course|yes please|i do|claro|sip|👍"), 1)
    | dict.fromkeys(_listed("nope|nah|no thanks|not at all|i don't|no gracias|para nada|👎"), 0)
)

_SPANISH_STANCES = {
    f"{adverb} {stance}".strip(): sign * strength
    for stance, sign in (("de acuerdo", 1), ("en desacuerdo", -1))
    for adverb, strength in (("", 2), ("muy", 3), ("totalmente", 3), ("algo", 1))
}
# From -3 to 3. "Often" and "likely" are left out: they say nothing certain about agreeing.
AGREEMENT = (
    {words: stance for words, stance in STANCES.items() if "agree" in words}
    | _SPANISH_STANCES
    | dict.fromkeys(("neutral", "neither", "ni de acuerdo ni en desacuerdo"), 0)
)

_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve",
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez",  # "once" is 11 or 1, by language
)
NUMBER_WORDS = {word: number for words in _COUNTING for number, word in enumerate(words.split())} | {
    "none": 0,
    "ninguno": 0,
    "ninguna": 0,
    "twice": 2,
}


def command_in(text: str) -> Command | None:
    return _COMMAND_WORDS.get(gist(text).removeprefix("/"))


def is_skip(text: str) -> bool:
    return gist(text).removeprefix("/") in _SKIPS
