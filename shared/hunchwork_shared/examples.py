"""A row of a panel: something that strangers can answer questions about."""

from typing import Annotated

from msgspec import Meta, Struct

from hunchwork_shared.questions import QUESTION_ID

MAX_DESCRIPTION_LENGTH = 2_000
Passage = Annotated[str, Meta(max_length=MAX_DESCRIPTION_LENGTH)]


class Example(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Those who fill its cells see the `description`. Only those who vote on its label see the rest."""

    id: str = ""
    description: Passage
    evidence: Passage = ""
    source: Annotated[str, Meta(max_length=200)] = ""

    def __post_init__(self) -> None:
        if self.id and not QUESTION_ID.match(self.id):
            raise ValueError("`id` takes up to 32 letters, digits, `-` and `_`")
        if not self.description.strip():
            raise ValueError("`description` is empty")
