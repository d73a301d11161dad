"""The text is no hunch: a remark on the study, chatter, an advertisement, or a question about something else.

Good hunches often look unrelated to the outcome ("Do you floss?"), so being unrelated is never enough.
"""

import re

from hunchwork_moderation.screening.grammar import ME, YOU, first_question
from hunchwork_moderation.screening.proposal import Proposal
from hunchwork_shared.similarity import key_words, unaccented

ABOUT_THE_STUDY = re.compile(
    r"""\b(?:(?:this|these)\ (?P<noun>survey|study|questionnaire|quiz|poll|questions|(?:web)?site)
    |(?:too\ many|the\ same|previous|last)\ questions?|my\ (?:answers?|data|password|results))\b""",
    re.VERBOSE,
)
CHATTER = re.compile(
    r"""(?:(?:
        hello|hi|hey|there|everyone|world|thanks?|you|bye|lol|ok(?:ay)?|yes|no|none|nothing|n/?a|idk|(?:ha)+
        |test(?:ing)?|this\ is|just|a|question|please|ignore|good\ luck|(?:great|nice)\ (?:job|work)|blah
    )\b|[\W\d_])*+""",
    re.VERBOSE,
)
GIBBERISH = re.compile(r"asdf|qwer[tz]|sdfg|hjkl|zxcv|lorem ipsum|\b[b-df-hj-np-tv-xz]{7}|([a-z])\1{5}")
ADVERTISEMENT = re.compile(
    r"""(?:^|[.!?,]\ )(?:buy|order|download|join|donate)\ (?:now|today|cheap|our|my)\b
    | \b(?:click\ here|(?:check\ out|visit|subscribe\ to|sign)\ (?:my|our)\ (?:blog|channel|petition|shop))\b
    | \b(?:use|with)\ (?:promo|discount)\ code\ \w
    """,
    re.VERBOSE,
)
# What ties a question to a panel's example, even one that asks for an opinion: "Would you buy it?"
ABOUT_THE_EXAMPLE = re.compile(r"\b(?:it|its|this|these|the|they|them|their|s?he|him|his|her|see|count)\b")
PROPER_NOUN = re.compile(r"(?<=[a-z] )[A-Z][a-z]{2}")


def is_off_topic(proposal: Proposal) -> bool:
    wording = proposal.wording
    return bool(
        CHATTER.fullmatch(wording)
        or GIBBERISH.search(wording)
        or ADVERTISEMENT.search(wording)
        or _is_about_the_study(proposal)
        or (_is_personal(wording) if proposal.context.kind == "panel" else _is_trivia(proposal))
    )


def _is_about_the_study(proposal: Proposal) -> bool:
    remark = ABOUT_THE_STUDY.search(proposal.wording)
    if remark and remark["noun"] and proposal.context.kind == "panel":
        # In a panel about websites, "this website" is the example.
        return not key_words(remark["noun"]) <= key_words(proposal.context.title)
    return bool(remark)


def _is_personal(wording: str) -> bool:
    return bool(YOU.search(wording) or ME.search(wording)) and not ABOUT_THE_EXAMPLE.search(wording)


def _is_trivia(proposal: Proposal) -> bool:
    """A question about something with a name, and about neither the participant nor the study's subject."""
    text, wording, context = proposal.question.text, proposal.wording, proposal.context
    if YOU.search(wording) or ME.search(wording) or not first_question(wording):
        return False
    subject = key_words(" ".join([context.title, context.description, *context.outcome_names]))
    return bool(PROPER_NOUN.search(unaccented(text))) and not subject & key_words(text)
