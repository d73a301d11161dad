"""The author wants an answer for themselves, rather than to put a question to the crowd."""

import re

from hunchwork_moderation.screening.grammar import AUXILIARY, ME, YOU, first_question
from hunchwork_moderation.screening.proposal import Proposal

PLEA = re.compile(
    r"""
      \b(?:should|shall|must)\ i\b
    | (?:^|[.,?!]\ |\b(?:how|what|where|when)\ )(?:can|could)\ i\b
    | \b(?:how|why)\ (?:do|am|would|can'?t)\ i\b | \bdo\ i\ (?:really\ )?(?:need|have\ to)\b
    | \b(?:can|could|does)\ (?:any|some)(?:one|body)\ (?:please\ )?(?:know|tell|explain|recommend|suggest)\b
    | \b(?:can|could)\ you\ (?:please\ )?(?:help\ me|advise|recommend|suggest)\b
    | \bwhat\ (?:do|would)\ you\ (?:advise|recommend|suggest)\b
    | (?:^|[.,?!]\ |\b(?:you\ have|got|i\ need)\ )(?:(?:any|some)\ )(?:advice|tips|suggestions)\b
    | \bplease\ (?:advise|help)\b | \bi\ need\ advice\b | ^how\ to\b
    | \bwhat(?:'s|\ is)\ the\ (?:best|cheapest|easiest|fastest|quickest)\ way\b
    """,
    re.VERBOSE,
)

JUDGEMENT = r"""(?:
    bad|best|better|cheaper|dangerous|effective|good|harmful|healthier|healthy|necessary|normal|ok(?:ay)?
    |safer?|unhealthy|wise|worse|worth(?:while)?
)"""
EFFECT = r"""(?:
    affect|cause|cure|harm|help|hurt|improve|increase|lead\ to|lower|make\ an?y?\ difference|matter|prevent
    |raise|really\ work|reduce|save|waste
)"""
# "Do the children help?" asks about one household; "Do naps help?" asks about the world.
GENERAL_SUBJECT = r"(?!(?:the|there|all|any\w*|some\w*|every\w*|both|either|other)\b)"
ABOUT_THE_WORLD = re.compile(
    rf"""
      is\ it\ true\b | why\b | what(?:'s|\ is)\ the\ difference\b | what\ causes\b
    | (?:is\ it|would\ it\ be)\ (?:[\w-]+[ -]){{0,2}}{JUDGEMENT}\ (?:to|if|\w+ing)\b
    | (?:do|does|can|will|would)\ {GENERAL_SUBJECT}(?:\S+\ ){{1,6}}{EFFECT}\b
    | (?:is|are)\ {GENERAL_SUBJECT}(?:\S+\ ){{1,6}}
      (?:{JUDGEMENT}\ (?:for|than|it)\b|(?:more|less)\ [a-z]+\ than\ \D)
    """,
    re.VERBOSE,
)
STORY_THEN_QUESTION = re.compile(
    rf"(?:\.|--|,\ but|,\ so)\ ?(?:{AUXILIARY}|how|what|why)[^?]*+\?", re.VERBOSE
)


def asks_for_advice(proposal: Proposal) -> bool:
    wording = proposal.wording
    if PLEA.search(wording):
        return True
    # A panel's questions are all impersonal: "Is it safe to drive?"
    if proposal.context.kind == "panel" or YOU.search(wording):
        return False
    asked = first_question(wording)
    return bool(
        (asked and ABOUT_THE_WORLD.match(asked["question"]))
        or (ME.match(wording) and STORY_THEN_QUESTION.search(wording))
    )
