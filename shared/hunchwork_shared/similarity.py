"""Which questions are worded like a given one. Filler and word endings are English."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

# Out of 100. Below it, two texts share letters rather than words.
LEAST_SCORE = 70
# A study's questions are compared again for every proposal, so what is derived from them is kept.
REMEMBERED_TEXTS = 50_000

WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|[<>+#%]")
THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
ILLUSTRATION = re.compile(r"\((?:e\.?g|i\.?e|for example|such as)\b[^()]*\)")
INFLECTED = re.compile(r"(?P<base>[^aeiouy]*+.{2,}?)(?:ing|(?<!e)ed|e)s?|(?P<plural>.{2,}[^su])s")
# After one of these an "e" makes another word: "car" and "care".
SHORT_SYLLABLE = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
UNSTABLE_END = re.compile(r"(?<=(.))\1$|(?<=...)[iy]$")

FILLER = re.compile(
    r"""\b(?:
        an?|the|any|some|i|me|my|we|our|you|your|it|its|this|that|there|of|in|at|to|for|per|each|every
        |am|is|are|be|do|does|have|has|own|got|please|'(?:s|m|re|ve)
        |about|approximately|roughly|currently|generally|normally|regularly|typical(?:ly)?|usual(?:ly)?
        |(?:on\ )?average
    )\b""",
    re.VERBOSE,
)
SYNONYMS = {
    "howoften": re.compile(r"\bhow (?:often|frequently|many times)\b"),
    "howmany": re.compile(r"\b(?:how (?:many|much)|(?:what is the )?number of)\b"),
    "did": re.compile(r"\b(?:was|were|had)\b"),
    " not": re.compile(r"n't\b"),
}


def similar(text: str, candidates: Sequence[str], limit: int) -> list[int]:
    """The indices of at most `limit` candidates that resemble `text`, the closest first.

    A text that is only half typed finds the candidates that hold its key words.
    """
    key, keys = _key(text), [_key(candidate) for candidate in candidates]
    found = process.extract(key, keys, scorer=fuzz.token_set_ratio, score_cutoff=LEAST_SCORE, limit=None)
    # That score is full for any candidate that holds the key words, however much more it says.
    ranked = sorted((-score - fuzz.ratio(key, other), index) for other, score, index in found)
    return [index for _, index in ranked[:limit]]


def key_words(text: str) -> set[str]:
    """The stems and numbers that carry a question's meaning."""
    return set(_key(text).split())


def words(text: str) -> list[str]:
    """A text's words and numbers, in plain lower case."""
    return WORD.findall(THOUSANDS_COMMA.sub("", unaccented(text).casefold()))


def stem(word: str) -> str:
    """The same for "smoke", "smokes", "smoked" and "smoking"."""
    if not word.isalpha():
        return word
    if inflected := INFLECTED.fullmatch(word):
        word = inflected["base"] or inflected["plural"]
        if inflected["base"] and SHORT_SYLLABLE.fullmatch(word):
            return word + "e"
    return UNSTABLE_END.sub("", word)


def unaccented(text: str) -> str:
    """Text without accents, invisible characters, fancy forms or extra spaces. Letter case is kept."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.replace("’", "'"))
        text = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
    return " ".join(text.split())


@lru_cache(REMEMBERED_TEXTS)
def _key(text: str) -> str:
    text = ILLUSTRATION.sub(" ", unaccented(text).casefold())
    for word, variants in SYNONYMS.items():
        text = variants.sub(word, text)
    kept = words(FILLER.sub(" ", text)) or words(text)
    return " ".join(sorted(set(map(stem, kept))))
