"""What the deployment's administrator can do: start studies, and sign in as their owner."""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct

from hunchwork_gateway.gateway import Gateway, NotSignedIn
from hunchwork_gateway.ownership.access import issue_owner_token
from hunchwork_gateway.ownership.drafts import checked
from hunchwork_shared.authors import Author, digest
from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import DEPLOYMENT, OWNER
from hunchwork_shared.examples import Passage
from hunchwork_shared.questions import Label
from hunchwork_shared.rules import StudyId
from hunchwork_shared.study import Study
from hunchwork_shared.study_edits import edits, served
from hunchwork_shared.study_file import StudyFile, completed


class NewStudy(Struct, kw_only=True):
    """The least that makes a study. From `name` on, the keys are its outcome's."""

    id: StudyId
    kind: Literal["survey", "panel"] = "survey"
    title: Annotated[str, Meta(max_length=200)]
    description: Passage = ""
    target: Passage = ""
    name: Label
    type: Literal["number", "yes_no"] = "number"
    unit: Label | None = None
    min: float | None = None
    max: float | None = None

    def as_file(self) -> StudyFile:
        if self.kind == "panel" and not self.target:
            raise Invalid("A panel needs a target: the case that you want a prediction for.")
        scale = {"unit": self.unit, "min": self.min, "max": self.max} if self.type == "number" else {}
        document = {
            **{key: getattr(self, key) for key in ("id", "kind", "title", "description")},
            "outcome": {"name": self.name, "type": self.type, **scale},
            "targets": [{"description": self.target}] if self.kind == "panel" else [],
        }
        return completed(checked(document, StudyFile))


class Administration:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._replica = gateway, gateway.replica

    @classmethod
    async def of(cls, gateway: Gateway, token: str | None) -> Self:
        await gateway.replica.sync(DEPLOYMENT)
        credential = gateway.replica.studies.credentials.get(digest(token or ""))
        if credential is None or credential.has_expired(gateway.now_ms()):
            raise NotSignedIn("This takes the administrator's link, which `hunchwork login` prints.")
        return cls(gateway)

    def studies(self) -> list[Study]:
        return list(self._replica.studies.running.values())

    async def create(self, file: StudyFile, paused: bool = False) -> str:
        """Returns the new owner's token."""
        await self._replica.sync(file.id)
        known = self._replica.studies
        if file.id in known.running or file.id in known.deleted or file.id in known.halted:
            raise Conflict("The short name “{id}” is taken. Choose another.", id=file.id)
        owner = Author(file.id, OWNER, self._gateway.now_ms())
        creation, *contents = edits(None, file, owner)
        await self._replica.record(creation)
        if paused:
            contents.insert(0, owner.sets_status(0, "paused"))
        await self._replica.record(*contents, served(file, owner))
        return await self.owner_token(file.id)

    async def owner_token(self, study_id: str) -> str:
        study = await self._gateway.study(study_id)
        return await issue_owner_token(self._replica, study.id)
