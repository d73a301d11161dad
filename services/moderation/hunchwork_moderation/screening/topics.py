"""The text touches a topic that the owner wants a person to see first."""

from hunchwork_moderation.screening.proposal import Submission
from hunchwork_shared.similarity import stem, words

# A root this long is rarely the start of an unrelated word: "religi", but not "war" or "polit".
SHORTEST_ROOT = 6
DERIVED_ENDINGS = ("al", "ual", "ually", "uality", "r", "rs", "er", "ers")


def touches_held_topic(submission: Submission) -> bool:
    written = {word for reading in submission.readings for word in words(reading)}
    topics = filter(None, map(words, submission.context.hold_topics))
    return any(all(_occurs(word, written) for word in topic) for topic in topics)


def _occurs(word: str, written: set[str]) -> bool:
    root = stem(word)
    if len(root) >= SHORTEST_ROOT and root.isalpha():
        return any(other.startswith(root[: max(SHORTEST_ROOT, len(root) - 2)]) for other in written)
    return root in map(stem, written) or any(root + ending in written for ending in DERIVED_ENDINGS)
