"""The little English grammar that several rules need. All of it reads plain lower case."""

import re

AUXILIARY = r"""(?:
    (?:am|is|are|was|were|do|does|did|have|has|had|can|could|will|would|shall|should|must)(?:n'?t)?\b
)"""
# "When you were a child" and "What I eat" open no question.
OPEN_WORD = rf"""(?:
    (?:how|what|which|why|who|whose)\b(?!\ (?:(?:much|often|well)\ )?(?:i|my|we|people)\b)
    |(?:when|where)\ {AUXILIARY}
)"""
OPENING = re.compile(
    rf"""(?:^|[.,;:?!]\ ?|\ -\ |--)(?:(?:about|and|at|but|during|for|in|on|roughly|so)\ )?
    (?P<question>(?:(?P<open>{OPEN_WORD})|{AUXILIARY})(?:[^.?!]|\.\d)*+)""",
    re.VERBOSE,
)
ASIDE = re.compile(r"\([^()]*\)")
YOU = re.compile(r"\b(?:you|your|yours|yourself|u|ur)\b")
ME = re.compile(r"\b(?:i(?!\.e)|me|my)\b")


def first_question(wording: str) -> re.Match[str] | None:
    """The first clause that asks something, as `question`. With `open`, yes or no would not answer it."""
    return OPENING.search(ASIDE.sub("", wording).strip())
