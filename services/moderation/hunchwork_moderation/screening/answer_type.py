"""The wording asks for one kind of answer, and the question's type takes another."""

import re

from hunchwork_moderation.screening.grammar import first_question
from hunchwork_moderation.screening.proposal import Proposal

LIST_MARK = re.compile(r"(?<![\w.])(\d|[a-h])(?: ?[=:)]|\. | - | for ) ?(?=\w)")
# Two marks may be the ends of a scale: "1 = poor, 10 = superb".
LIST = re.compile(r"012|123|abc")

AMOUNT = re.compile(r"\b(?:how (?!do|did|is|are)\w+|number of|what (?:age|year)|rate|scale|estimate|enter)\b")
NAMING = re.compile(
    r"""(?:why|who|whose|where)\b
    | (?:what|which)(?:'s|\ is|\ was)?\ (?:(?:your|its|the)\ )?
      (?:brand|colou?r|country|favou?rite\ (?!number)\w+|job|kinds?|make|name|occupation|sort|types?)\b
    """,
    re.VERBOSE,
)
COUNTING = re.compile(r"how (?:many|old)\b|what (?:age|percent(?:age)?|time|year)\b")
EITHER_OR = re.compile(r"\byou (?:prefer|rather)\b.* or (?!not\b)")
FOLLOW_UP = re.compile(r"\bif (?:so|yes),? (?:how|what|which|why|when|where)\b")


def misfits_answer_type(proposal: Proposal) -> bool:
    wording, answer_type = proposal.wording, proposal.question.type
    if answer_type == "choice":
        return False
    if LIST.search("".join(LIST_MARK.findall(wording))):
        return True
    asked = first_question(wording)
    if not asked:
        return False
    question = asked["question"]
    if answer_type == "number":
        return bool(NAMING.match(question)) if asked["open"] else not AMOUNT.search(wording)
    if EITHER_OR.search(question) or FOLLOW_UP.search(wording):
        return True
    if answer_type == "likert":
        return bool(NAMING.match(question) or COUNTING.match(question))
    return bool(asked["open"])
