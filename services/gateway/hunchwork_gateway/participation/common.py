"""What taking part in a survey and in a panel have in common."""

import time
from typing import Literal

from hunchwork_gateway.gateway import Gateway
from hunchwork_shared import metrics
from hunchwork_shared.authors import Author, digest
from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.events import Channel, Event
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Participant, Ruling, Study

MAX_CONTACT_LENGTH = 254


class CommonParticipation:
    def __init__(self, gateway: Gateway, study: Study, participant: Participant, secret: str) -> None:
        self.study, self.participant = study, participant
        self._gateway, self._secret = gateway, secret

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

    async def renew_consent(self) -> None:
        await self._gateway.replica.record(self._author().renews_consent(self.study.revision))

    async def new_token(self) -> str:
        """Another credential of theirs, for a private link or a second transport."""
        token = self._gateway.new_token()
        await self._gateway.replica.record(self._author().holds_token(token))
        return token

    async def sign_out(self) -> None:
        """Revoke the token that they came with. Their other devices and private links still work."""
        await self._gateway.replica.record(self._author().revokes(digest(self._secret)))

    async def sign_out_elsewhere(self) -> None:
        """Revoke every token and private link of theirs but the one that they came with."""
        await self.refresh()
        author, kept = self._author(), digest(self._secret)
        live = [each for each in self.participant.digests if each != kept and self.study.credentials[each]]
        await self._gateway.replica.record(*map(author.revokes, live))

    @property
    def is_credited(self) -> bool:
        latest = self.study.preferences.get(self.participant.id)
        return bool(latest and latest.credited)

    @property
    def reminders(self) -> Literal["email", "telegram"] | None:
        latest = self.study.preferences.get(self.participant.id)
        return latest.reminders if latest else None

    async def prefer(self, credited: bool, reminders: Literal["email", "telegram"] | None) -> None:
        latest = self.study.preferences.get(self.participant.id)
        await self._gateway.replica.record(
            self._author().prefers(latest.edit + 1 if latest else 0, credited, reminders)
        )

    async def stop_reminders(self) -> None:
        """An email address has no other use, so it goes too."""
        if self.reminders:
            await self.prefer(self.is_credited, None)
        if self.contact("email"):
            await self.give_contact("email", None)

    def contact(self, channel: Channel) -> str | None:
        given = self.study.contacts.get((self.participant.id, channel))
        return self._gateway.sealer.open(given.sealed) if given and given.sealed else None

    async def give_contact(self, channel: Channel, text: str | None) -> None:
        """None withdraws it."""
        if text is not None and len(text) > MAX_CONTACT_LENGTH:
            raise Invalid("This address or id is too long.")
        sealer, latest = self._gateway.sealer, self.study.contacts.get((self.participant.id, channel))
        sealed, lookup = (
            (sealer.seal(text), sealer.lookups(self.study.id, channel, text)[0]) if text else (None, None)
        )
        await self._gateway.replica.record(
            self._author().gives_contact(channel, latest.edit + 1 if latest else 0, sealed, lookup)
        )

    async def erase(self) -> None:
        """Their data leaves every service at once, and its bytes leave the log soon after."""
        await self._gateway.replica.record(self._author().erases(self.participant.id))

    def _author(self) -> Author:
        self._gateway.writes.spend(self.participant.id)
        return Author(self.study.id, self.participant.id, self._gateway.now_ms())

    async def _record_value(self, event: Event, question_id: str | None, value: float | None) -> None:
        """An impossible value is refused, and the attempt is recorded instead."""
        started_s = time.perf_counter()
        try:
            await self._gateway.replica.record(event)
        except Invalid:
            if value is not None:
                author = Author(event.study, event.actor, event.time_ms)
                await self._gateway.replica.record(author.is_refused(question_id, value))
            raise
        finally:
            metrics.ANSWER.observe(time.perf_counter() - started_s)
