"""A study's rules: all that its owner decides, apart from the questions."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.outcomes import Outcome

DEFAULT_CONSENT = (
    "Taking part is voluntary, and you may skip any question or stop at any time. "
    "Your answers are stored under a random id and analysed together with other people's. "
    "Other participants write many of the questions, and will see any that you propose."
)

StudyId = Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9_-]{0,39}\Z")]


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    kind: Literal["survey"]
    title: Annotated[str, Meta(min_length=1, max_length=200)]
    description: Annotated[str, Meta(max_length=5_000)] = ""
    consent: Annotated[str, Meta(min_length=1, max_length=20_000)] = DEFAULT_CONSENT
    moderation: Literal["review", "auto"] = "review"
    outcome: Outcome
    model: ModelSettings = ModelSettings()
