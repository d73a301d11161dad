"""Everything an owner can do."""

from hunchwork_gateway.gateway import Forbidden, Gateway
from hunchwork_shared.authors import Author, new_token, now_ms
from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.events import INVITED, OWNER, Reason
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.replica import Replica
from hunchwork_shared.study import Study

TOKEN_LIFE_DAYS = 30
MAX_REASON_LENGTH = 500
MAX_INVITATIONS = 1_000
DOMINANT = Reason(
    "dominant",
    "This question alone predicts most of the outcome, so it may restate it or be easy to game. "
    "Accepting it puts it back in the model for good; rejecting it retires it.",
)


async def issue_owner_token(replica: Replica, study_id: str, revoke_others: bool = False) -> str:
    owner, token = Author(study_id, OWNER, now_ms()), new_token()
    credentials = replica.studies.get(study_id).credentials.values() if revoke_others else ()
    revocations = [owner.revokes(each.digest) for each in credentials if each and each.actor == OWNER]
    await replica.record(*revocations, owner.holds_token(token, owner.time_ms + TOKEN_LIFE_DAYS * 86_400_000))
    return token


async def issue_invitations(replica: Replica, study_id: str, count: int) -> list[str]:
    """Each lets one person join, and brings that same person back on any device."""
    if not 1 <= count <= MAX_INVITATIONS:
        raise Invalid(f"Ask for 1 to {MAX_INVITATIONS:,} invitations at a time.")
    invited, tokens = Author(study_id, INVITED, now_ms()), [new_token() for _ in range(count)]
    await replica.record(*map(invited.holds_token, tokens))
    return tokens


class Ownership:
    def __init__(self, gateway: Gateway, study: Study) -> None:
        self.study, self._gateway = study, gateway

    @classmethod
    async def of(cls, gateway: Gateway, study_id: str, token: str | None) -> "Ownership":
        await gateway.replica.sync(study_id)
        study = await gateway.study(study_id)
        if await gateway.actor(study, token) != OWNER:
            raise Forbidden("Only the study's owner can do this.")
        return cls(gateway, study)

    def queue(self) -> list[tuple[Question | Example, tuple[Reason, ...]]]:
        study = self.study
        dominant = [column.question for column in study.open_columns() if column.dominance == "flagged"]
        return [
            *((question, (DOMINANT,)) for question in dominant),
            *((proposal.item, study.ruling(proposal.item.id).reasons) for proposal in study.undecided()),
        ]

    async def invite(self, count: int) -> list[str]:
        return await issue_invitations(self._gateway.replica, self.study.id, count)

    async def decide(self, question_id: str, accept: bool, reason: str = "") -> None:
        """Rule on a proposal, or on an accepted question that the modeler found dominant."""
        owner = Author(self.study.id, OWNER, now_ms())
        column, proposal = self.study.columns.get(question_id), self.study.proposals.get(question_id)
        record = self._gateway.replica.record
        if column and column.dominance:
            await record(owner.reviews_dominance(question_id, accept))
        elif proposal is None:
            raise NotFound("This study has no such proposal.")
        elif accept:
            await record(owner.accepts("review", proposal.item))
        else:
            given = (Reason("moderator", reason.strip()),) if reason.strip() else ()
            await record(
                owner.rejects("review", question_id, given or self.study.ruling(question_id).reasons)
            )
