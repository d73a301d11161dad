"""Who may run a study: its owner, and the moderators whom the owner names."""

from typing import NamedTuple, Self

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from hunchwork_gateway.gateway import Forbidden, Gateway
from hunchwork_gateway.ownership.drafts import revised
from hunchwork_shared.authors import Author
from hunchwork_shared.errors import Conflict, Invalid, NotFound
from hunchwork_shared.events import MODERATOR, OWNER, Event, Reason
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.similarity import similar
from hunchwork_shared.study import Study

MAX_REASON_LENGTH = 500
MOST_SIMILAR = 3
DOMINANT = Reason(
    "dominant",
    "This question alone predicts most of the outcome, so it may restate it or be easy to game. "
    "Accepting it puts it back in the model for good; rejecting it retires it.",
)


class Waiting(NamedTuple):
    item: Question | Example
    reasons: tuple[Reason, ...]


class Fixes(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What may change as a proposal is accepted. Another type, unit or option would misread its author."""

    text: str | UnsetType = UNSET
    min: float | UnsetType | None = UNSET
    max: float | UnsetType | None = UNSET
    sensitive: bool | UnsetType = UNSET
    # Of an example.
    description: str | UnsetType = UNSET


class Moderator:
    def __init__(self, gateway: Gateway, study: Study, actor: str = OWNER) -> None:
        self.gateway, self.study, self.actor = gateway, study, actor

    @classmethod
    async def of(cls, gateway: Gateway, study_id: str, token: str | None) -> Self:
        await gateway.replica.sync(study_id)
        study = await gateway.study(study_id)
        actor = await gateway.actor(study, token)
        cls._admit(actor)
        return cls(gateway, study, actor)

    @staticmethod
    def _admit(actor: str) -> None:
        if actor != OWNER and not actor.startswith(MODERATOR):
            raise Forbidden("Only the study's owner or a moderator can do this.")

    @property
    def is_owner(self) -> bool:
        return self.actor == OWNER

    @property
    def author(self) -> Author:
        return Author(self.study.id, self.actor, self.gateway.now_ms())

    async def record(self, *events: Event) -> None:
        await self.gateway.replica.record(*events)

    def queue(self) -> list[Waiting]:
        """Dominant questions first, since the model waits for them, and then the oldest proposals."""
        study = self.study
        return [
            *(Waiting(question, (DOMINANT,)) for question in self._dominant()),
            *(Waiting(each.item, study.ruling(each.item.id).reasons) for each in study.undecided()),
        ]

    def queue_length(self) -> int:
        return len(self._dominant()) + len(self.study.waiting)

    def similar_to(self, question: Question) -> list[Question]:
        """The questions that it could be merged into, the closest first."""
        others = [each.question for each in self.study.open_columns() if each.question.id != question.id]
        return [others[at] for at in similar(question.text, [each.text for each in others], MOST_SIMILAR)]

    async def decide(self, item_id: str, accept: bool, reason: str = "", fixes: Fixes | None = None) -> None:
        """Rule on a proposal, or on an accepted question that the modeler found dominant."""
        study, reason = self.study, reason.strip()
        changes = {key: value for key, value in asdict(fixes or Fixes()).items() if value is not UNSET}
        if len(reason) > MAX_REASON_LENGTH:
            raise Invalid("A reason may have up to {limit} characters.", limit=MAX_REASON_LENGTH)
        if (column := study.columns.get(item_id)) and column.dominance:
            if changes:
                raise Invalid("A question that is already asked cannot be fixed from the queue.")
            await self.record(self.author.reviews_dominance(item_id, accept))
        elif accept:
            item = revised(self._proposed(item_id), changes)
            await self.record(self.author.accepts("review", item))
            if changes and item != self._accepted(item_id):
                raise Conflict("Someone else accepted this proposal first, without your changes.")
        else:
            self._proposed(item_id)
            reasons = (Reason("moderator", reason),) if reason else study.ruling(item_id).reasons
            await self.record(self.author.rejects("review", item_id, reasons))

    async def merge(self, question_id: str, into: str) -> None:
        """Answers move over where they mean the same. Only the owner merges a question that is asked."""
        if question_id in self.study.columns:
            Ownership._admit(self.actor)
        elif not isinstance(self._proposed(question_id), Question):
            raise Invalid("Only questions can be merged.")
        await self.record(self.author.merges(question_id, into))

    def _dominant(self) -> list[Question]:
        columns = self.study.columns.values()
        return [
            each.question for each in columns if each.dominance == "flagged" and not each.question.retired
        ]

    def _proposed(self, item_id: str) -> Question | Example:
        if proposal := self.study.proposals.get(item_id):
            return proposal.item
        raise NotFound("This study has no such proposal.")

    def _accepted(self, item_id: str) -> Question | Example:
        column = self.study.columns.get(item_id)
        return column.question if column else self.study.panel.row(item_id).example


class Ownership(Moderator):
    @staticmethod
    def _admit(actor: str) -> None:
        if actor != OWNER:
            raise Forbidden("Only the study's owner can do this.")
