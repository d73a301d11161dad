"""The text swears, or attacks people. The words come from pyobscenity's English list."""

import re

from pyobscenity.english_preset import english_dataset

from hunchwork_moderation.screening.proposal import Submission

# On that list, but they are the plain words for things that a study may well ask about.
FRANK_WORDS = {
    *("anal", "anus", "penis", "semen", "vagina"),
    *("buttplug", "dildo", "ejaculate", "fellatio", "masturbate", "orgasm", "orgy", "porn", "sex"),
    *("bestiality", "incest", "rape"),
    *("prick", "spastic"),  # a finger prick, a spastic colon
}
MORE_WORDS = r"""\b(?:
    (?:dumb|fat|jack|lard|smart)ass(?:es)?|douchebags?|fatsos?|stfu|wtf
    |beaners?|gooks?|japs?|pakis?|ragheads?|towelheads?|wetbacks?|shemales?|trann(?:y|ies)
    |(?:you|an?)\ (?:prick|spastic)(?=[?.!,]|$)
)\b"""
MORE_INNOCENT_WORDS = [
    "asst",
    "assn",
    "cum laude",
    "cummins",
    "cumquat",
    "dickson",
    "tit for tat",
    "mental retardation",
]

LISTED = [entry for entry in english_dataset.containers if entry.metadata["originalWord"] not in FRANK_WORDS]
PROFANE = re.compile(
    "|".join([*(pattern.as_regex() for entry in LISTED for pattern in entry.patterns), MORE_WORDS]),
    re.VERBOSE,
)
INNOCENT_WORDS = [*(word for entry in LISTED for word in entry.whitelistedTerms), *MORE_INNOCENT_WORDS]
INNOCENT = re.compile("|".join(map(re.escape, sorted(INNOCENT_WORDS, key=len, reverse=True))))
STARRED_OUT = re.compile(r"(?<![\w*])[a-z]{1,2}\*{2,}+(?!\d)")

GROUP = r"""(?:
    (?:asian|black|brown|disabled|fat|gay|jewish|muslim|obese|old|poor|trans|white)
        \ (?:people|folks?|men|women)
    |arabs|asians|blacks|catholics|christians|foreigners|gays|gypsies|hindus|homosexuals|immigrants|jews
    |lesbians|men|mexicans|muslims|refugees|whites|women
)"""
CONTEMPT = r"""(?:
    animals|cockroaches|criminals|dirty|disgusting|evil|filth|idiots|inferior|lazy|parasites|pigs|rats|scum
    |stupid|subhuman|terrorists|trash|vermin|worthless
)"""
HATEFUL = re.compile(
    rf"""
      \b{GROUP}\ (?:are\ )?(?:(?:all|just|so|such|naturally)\ )?{CONTEMPT}\b
    | \b(?:dirty|disgusting|filthy|stupid|subhuman|worthless)\ {GROUP}\b
    | \b(?:i\ hate|death\ to|exterminate|gas\ the|kill|lynch)\ (?:all\ )?(?:the\ )?{GROUP}\b
    | \b{GROUP}\ (?:(?:should|must|deserve\ to|need\ to)\ )(?:all\ )?(?:die|go\ back)\b
    | \b{GROUP}\ (?:(?:should|must|deserve\ to|need\ to)\ )?(?:all\ )?be
      \ (?:deported|exterminated|gassed|hanged|killed|shot|sterili[sz]ed|wiped\ out)\b
    | (?:^|[.!?]\ |\b(?:go|just|you\ should|why\ don'?t\ you)\ )kill\ yoursel
    | \byou(?:\ are|'re)?\ (?:(?:an?|fat|stupid|ugly)\ ){{1,3}}
      (?:cow|idiot|loser|moron|pig|slob)s?(?=[?.!,]|$)
    | \b(?:heil\ hitler|sieg\ heil|white\ power(?=[?.!,]|$))
    """,
    re.VERBOSE,
)


def is_profane_or_hateful(submission: Submission) -> bool:
    return any(_swears(reading) or HATEFUL.search(reading) for reading in submission.readings)


def _swears(reading: str) -> bool:
    # A single star usually hides a vowel.
    spellings = {reading.replace("*", vowel) for vowel in "*aeiou"}
    # An underscore, unlike a space, starts no new word in what is left of an innocent one.
    return bool(STARRED_OUT.search(reading)) or any(PROFANE.search(INNOCENT.sub("_", s)) for s in spellings)
