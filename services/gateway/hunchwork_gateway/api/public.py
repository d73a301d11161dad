"""What anyone may read: the studies, and their results."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from hunchwork_gateway.api.wire import STUDY, documented, reply
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Result
from hunchwork_shared.study import Study

router = APIRouter(tags=["public"])


class Listing(Struct):
    id: str
    title: str


class Overview(Struct):
    id: str
    kind: str
    title: str
    description: str
    consent: str
    outcome: Outcome
    questions: list[Question]

    @classmethod
    def of(cls, study: Study) -> "Overview":
        rules, questions = study.rules, [column.question for column in study.open_columns()]
        return cls(
            study.id, rules.kind, rules.title, rules.description, rules.consent, rules.outcome, questions
        )


@router.get("/api/v1/studies", openapi_extra=documented(list[Listing], signed_in=False))
async def list_studies(request: Request) -> Response:
    studies = gateway_of(request).replica.studies.running.values()
    return reply([Listing(study.id, study.rules.title) for study in studies])


@router.get(STUDY, openapi_extra=documented(Overview, signed_in=False))
async def overview(request: Request, study: str) -> Response:
    """What to show someone before they consent."""
    return reply(Overview.of(await gateway_of(request).study(study)))


@router.get(STUDY + "/model", openapi_extra=documented(Result, signed_in=False))
async def model(request: Request, study: str) -> Response:
    """The latest result. Until the first fit it has no examples."""
    gateway = gateway_of(request)
    return reply(gateway.result(await gateway.study(study)))
