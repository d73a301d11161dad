"""The text says who wrote it, or how to reach them."""

import re

from hunchwork_moderation.screening.disguises import folded
from hunchwork_moderation.screening.links import LINK
from hunchwork_moderation.screening.proposal import Example, Proposal
from hunchwork_shared.similarity import unaccented

# Capitalized words that follow "I am" and are no names.
DESCRIPTION = r"""(?:
    African|American|Arab|Asian|Australian|Black|Brazilian|British|Canadian|Caucasian|Chinese|Dutch|East
    |English|European|Filipino|French|German|Greek|Hispanic|Indian|Indigenous|Irish|Italian|Japanese|Korean
    |Latin[aox]?|Mexican|Middle|Native|Pacific|Polish|Russian|Scottish|South|Spanish|Welsh|White
    |Atheist|Buddhist|Catholic|Christian|Hindu|Jewish|Mormon|Muslim|Orthodox|Protestant|Roman|Sikh
    |Democrat|Republican|Type|Vegan|Vegetarian|Vitamin
)\b"""
NAME = rf"(?!{DESCRIPTION})(?:[A-Z]'|Ma?c)?[A-Z][a-z]{{1,20}}\b"

# Only its capital tells a name from another word, so these read the text in its own case.
NAMED = re.compile(
    rf"""
      \b(?:[Ii]\ am|[Ii]'?m|[Tt]his\ is|[Cc]all\ me|(?:[Aa]sked|[Pp]osted|[Ss]ubmitted)\ by)\ {NAME}
    | \b(?:[Tt]hanks|[Tt]hank\ you|[Rr]egards|[Cc]heers|[Ss]incerely|[Ss]igned)[,!]?\ {NAME}(?:\ [\w.]+)?\.?$
    | [?.!]\ ?[-~–—]{{1,2}}\ ?{NAME}(?:\ [A-Z][\w.]*)?$
    | (?:^|[,.!]\ ){NAME}(?:\ {NAME})?\ here[,.:!]
    """,
    re.VERBOSE,
)

NOT_A_NAME = r"(?:an?|the|just|not|so|very|new|curious|interested|sorry|from|in|my|\w+ing)\b"
NOT_A_STREET_NAME = r"""(?:
    an?|the|your|my|any|of|on|in|to|at|by|from|per|or|and|you|do|down|off|with|for|is|than|more
    |seconds?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|months?|years?|times|miles?|km|m|ft|feet|mph
    |basketball|bike|bus|disk|flash|food|hard|lane|tennis|way|wheel
)\b"""

CONTACTS = {
    "introduction": rf"""
          \bmy\ (?:(?:full|first|last|real)\ )?(?:user|sur)?name(?:\ is|'s|:)
          (?!\ (?:easy|hard|difficult|common|unusual|often|{NOT_A_NAME}))
        | \b(?:hi|hello|hey|greetings)\b[\w ]{{0,12}}?[,.! ]{{1,4}}(?:i\ am|i'?m|this\ is)\ (?!{NOT_A_NAME})\w
    """,
    "email": r"""
          \w\ ?@\ ?[a-z][\w-]*\.[a-z]{2}
        | \w\ ?[(\[]at[)\]]\ ?\w
        | \w(?:@|\ at\ )(?:gmail|hotmail|icloud|protonmail)\b
    """,
    "phone": r"""
          \+\d(?:[ ().-]{0,2}\d){7,14}
        | (?<![\d.,])(?:1[ .-]?)?[2-9]\d\d\)?[ .-]?[2-9]\d\d[ .-]?(?!\d000)\d{4}(?!\d)
        | (?<![\d.,])0[1-9](?:\)?[ .-]?\d\d){4}
        | (?<![\d.,])0[1-9]\d{1,3}\)?[ -]?\d{3,4}[ -]?\d{3,4}(?!\d)
        | \b(?:(?:call|text|ring|whatsapp)\ me|my\ (?:phone\ )?number)\D{1,8}\d(?:[ .-]?\d){6}
    """,
    "handle": r"""
          (?<![\w@])@(?!(?:home|work|night|school|least|most)\b)[a-z_][\w.]{2}
        | (?<![\w/])/?u/\w{3}
        | \b(?:follow|add|dm|find|message)\ me\ (?:on|at)\b
        | \bmy\ (?:handle|insta(?:gram)?|twitter|tiktok|snapchat|discord|telegram)(?::|\ is\ \w*[\d_])
    """,
}
CONTACT = re.compile("|".join(CONTACTS.values()), re.VERBOSE)
STREET_ADDRESS = re.compile(
    rf"""
      \b\d{{1,5}}[a-z]?,?[ ]
      (?:(?!{NOT_A_STREET_NAME})(?:[a-z'.]{{1,20}}|\d{{1,3}}(?:st|nd|rd|th))\ ){{1,3}}
      (?:street|st|avenue|ave|road|rd|lane|ln|drive|boulevard|blvd|court|terrace|crescent)\b
    | \bp\.?\ ?o\.?\ box\ \d
    """,
    re.VERBOSE,
)
SERIAL_NUMBER = re.compile(
    r"\b(?:ad|id|isbn|item|listing|lot|no|ref|serial|sku|stock|vin)\b[ .:#]{0,3}[\d-]+", re.IGNORECASE
)


def reveals_author(proposal: Proposal) -> bool:
    return any(
        _identifies(text) or LINK.search(folded(text)) or STREET_ADDRESS.search(folded(text))
        for text in proposal.texts
    )


def example_reveals_author(example: Example) -> bool:
    """A link, an address or a serial number belongs to the thing, rather than to whoever proposed it."""
    return any(_identifies(SERIAL_NUMBER.sub("", text)) for text in example.texts)


def _identifies(text: str) -> bool:
    return bool(NAMED.search(unaccented(text)) or CONTACT.search(folded(text)))
