"""Seeing through accents, look-alike letters, s p a c i n g, l33t and streeetching."""

import re

from pyobscenity.transformers import confusable_mapping

from hunchwork_shared.similarity import unaccented

LOOK_ALIKES = str.maketrans({fake: real for fake, real in confusable_mapping.items() if not fake.isascii()})
LEET = str.maketrans("4@31!05$7", "aaeiiosst")

WORD = re.compile(r"\w+")
LATIN_LETTER = re.compile(r"[a-z]")
SPACED_LETTERS = re.compile(r"(?<![a-z0-9'])[a-z](?:[ ._*-]{1,3}[a-z](?![a-z0-9'])){2,}")
# "!" stands for a letter only inside a word.
LEET_WORD = re.compile(r"[a-z0-9@$]+(?:![a-z0-9@$]+)*")
STRETCHED = re.compile(r"([a-z])\1{2,}")


def folded(text: str) -> str:
    """Unaccented lower case, in which a word that mixes alphabets is all Latin."""
    return WORD.sub(_latinized, unaccented(text).casefold())


def readings(text: str) -> set[str]:
    """The ways to read a text. Undoing a disguise can spoil an honest word, so each step is kept."""
    plain = folded(text)
    joined = SPACED_LETTERS.sub(lambda run: "".join(filter(str.isalpha, run[0])), plain).replace("_", " ")
    spelled = LEET_WORD.sub(_spelled, joined)
    return {plain, joined, spelled, STRETCHED.sub(r"\1", spelled), STRETCHED.sub(r"\1\1", spelled)}


def _latinized(word: re.Match[str]) -> str:
    return word[0].translate(LOOK_ALIKES).lower() if LATIN_LETTER.search(word[0]) else word[0]


def _spelled(word: re.Match[str]) -> str:
    is_quantity = word[0].lstrip("$")[:2].isdigit()  # "455", "45s", "$55"
    return word[0] if is_quantity else word[0].translate(LEET)
