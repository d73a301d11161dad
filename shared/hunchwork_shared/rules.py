"""A study's rules: all that its owner decides, apart from the questions."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.panel_settings import PanelSettings
from hunchwork_shared.questions import Label
from hunchwork_shared.validation import LANGUAGE, PARAMETER, STUDY_ID, WEB_ADDRESS, WEB_ORIGIN

DEFAULT_CONSENT = (
    "Taking part is voluntary, and you may skip any question or stop at any time. "
    "Your answers are stored under a random id and analysed together with other people's. "
    "Other participants write many of the questions, and will see any that you propose."
)

StudyId = Annotated[str, Meta(pattern=STUDY_ID)]


WebAddress = Annotated[str, Meta(pattern=WEB_ADDRESS, max_length=2_000)]
WebOrigin = Annotated[str, Meta(pattern=WEB_ORIGIN, max_length=200)]


class Requirement(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A yes/no question asked before consent. Whoever answers otherwise cannot join, and leaves no trace."""

    text: Annotated[str, Meta(min_length=1, max_length=500)]
    answer: bool = True


class Recruitment(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """For a platform such as Prolific, which adds a person's id to the link and pays them for a code."""

    id_parameter: Annotated[str, Meta(pattern=PARAMETER)] = "PROLIFIC_PID"
    completion_code: Label | None = None
    completion_url: WebAddress | None = None
    # The code is shown after this many replies, or when nothing is left to ask.
    replies: Annotated[int, Meta(ge=1)] = 20


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    kind: Literal["survey", "panel"]
    title: Annotated[str, Meta(min_length=1, max_length=200)]
    description: Annotated[str, Meta(max_length=5_000)] = ""
    consent: Annotated[str, Meta(min_length=1, max_length=20_000)] = DEFAULT_CONSENT
    moderation: Literal["review", "auto"] = "review"
    # Proposals that mention one of these are held, even under "auto".
    hold_topics: Annotated[tuple[Label, ...], Meta(max_length=200)] = ()
    # Whether screening also looks for paraphrases, which takes the `embeddings` extra.
    embeddings: bool = False
    # None means that a survey is open and a panel is by invitation.
    joining: Literal["open", "invitation"] | None = None
    # In a survey, one person may have this many proposals, and beyond that this share of them all.
    free_proposals: Annotated[int, Meta(ge=0)] = 10
    proposal_share: Annotated[float, Meta(ge=0, le=1)] = 0.2
    # Whether AI agents may join. None means that they may join a panel but not a survey.
    agents: bool | None = None
    eligibility: Annotated[tuple[Requirement, ...], Meta(max_length=20)] = ()
    recruitment: Recruitment | None = None
    results: Literal["public", "participants", "owner"] = "public"
    # Whether participants see their predicted outcome, their place in the group, and their peers' answers.
    feedback: bool = True
    # Shown beside sensitive questions.
    support_url: WebAddress | None = None
    # The sites that may show the study in a frame.
    embed_origins: Annotated[tuple[WebOrigin, ...], Meta(max_length=20)] = ()
    # The language of the pages. None follows each browser.
    language: Annotated[str, Meta(pattern=LANGUAGE)] | None = None
    outcome: Outcome
    panel: PanelSettings = PanelSettings()
    model: ModelSettings = ModelSettings()

    def __post_init__(self) -> None:
        if self.kind == "panel" and (self.outcome.forms or self.outcome.series):
            raise ValueError("a panel votes on its outcome, which takes no `forms` or `series`")
        if self.kind == "survey" and self.panel != PanelSettings():
            raise ValueError("only a panel takes `panel`")

    @property
    def takes_agents(self) -> bool:
        return self.kind == "panel" if self.agents is None else self.agents

    @property
    def needs_invitation(self) -> bool:
        return self.joining == "invitation" if self.joining else self.kind == "panel"
