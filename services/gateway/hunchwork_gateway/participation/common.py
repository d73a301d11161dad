"""What taking part in a survey and in a panel have in common."""

from hunchwork_gateway.gateway import Gateway
from hunchwork_shared.authors import Author
from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.events import Event
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Participant, Ruling, Study


class CommonParticipation:
    def __init__(self, gateway: Gateway, study: Study, participant: Participant, token: str) -> None:
        self.study, self.participant = study, participant
        self._gateway, self._token = gateway, token

    async def refresh(self) -> None:
        """Before a read: bring in what they wrote through any other gateway."""
        await self._gateway.replica.sync(self.study.id)

    def proposals(self) -> list[tuple[Question | Example, Ruling]]:
        return [
            (proposal.item, self.study.ruling(proposal_id))
            for proposal_id, proposal in self.study.proposals.items()
            if proposal.actor == self.participant.id
        ]

    def ruling(self, proposal_id: str) -> Ruling:
        proposal = self.study.proposals.get(proposal_id)
        if proposal is None or proposal.actor != self.participant.id:
            raise NotFound("You have made no such proposal.")
        return self.study.ruling(proposal_id)

    def _author(self) -> Author:
        self._gateway.writes.spend(self.participant.id)
        return Author(self.study.id, self.participant.id, self._gateway.now_ms())

    async def _record_value(self, event: Event, question_id: str | None, value: float | None) -> None:
        """An impossible value is refused, and the attempt is recorded instead."""
        try:
            await self._gateway.replica.record(event)
        except Invalid:
            if value is not None:
                author = Author(event.study, event.actor, event.time_ms)
                await self._gateway.replica.record(author.is_refused(question_id, value))
            raise
