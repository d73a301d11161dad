"""What anyone may read: the studies, and their results."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct
from msgspec.structs import replace

from hunchwork_gateway.api.wire import STUDY, bearer, documented, reply
from hunchwork_gateway.board import Hunch, best_hunches
from hunchwork_gateway.panel_table import finished_table
from hunchwork_gateway.replies import Overview, TableRow
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.results import Result
from hunchwork_shared.snapshots import PublicFigures
from hunchwork_shared.study import Study

router = APIRouter(tags=["public"])


class Listing(Struct):
    id: str
    title: str


@router.get("/api/v1/studies", openapi_extra=documented(list[Listing], signed_in=False))
async def list_studies(request: Request) -> Response:
    studies = gateway_of(request).replica.studies.running.values()
    return reply([Listing(study.id, study.rules.title) for study in studies])


@router.get(STUDY, openapi_extra=documented(Overview, signed_in=False))
async def overview(request: Request, study: str) -> Response:
    """What to show someone before they consent."""
    gateway = gateway_of(request)
    shown = await gateway.study(study)
    rules = shown.rules
    return reply(
        Overview(
            id=shown.id,
            kind=rules.kind,
            title=rules.title,
            description=rules.description,
            status=shown.status,
            consent=rules.consent,
            eligibility=[requirement.text for requirement in rules.eligibility],
            support_url=rules.support_url,
            outcome=rules.outcome,
            questions=[column.question for column in shown.open_columns()],
            targets=shown.panel.targets(),
            needs_invitation=rules.needs_invitation,
            progress=gateway.progress(shown),
        )
    )


@router.get(STUDY + "/model", openapi_extra=documented(Result, signed_in=False))
async def model(request: Request, study: str) -> Response:
    """The latest result. Until the first fit it has no examples."""
    return reply(gateway_of(request).result(await _with_results(request, study)))


@router.get(STUDY + "/figures", openapi_extra=documented(PublicFigures, signed_in=False))
async def figures(request: Request, study: str) -> Response:
    """The size of the crowd and, in a survey that gives feedback, how each outcome band answered."""
    shown = await _with_results(request, study)
    public = gateway_of(request).published.view(shown).figures
    return reply(public if shown.rules.feedback else replace(public, bands=[], questions={}))


@router.get(STUDY + "/board", openapi_extra=documented(list[Hunch], signed_in=False))
async def board(request: Request, study: str) -> Response:
    """The crowd's best questions."""
    return reply(best_hunches(gateway_of(request), await _with_results(request, study)))


@router.get(STUDY + "/table", openapi_extra=documented(list[TableRow], signed_in=False))
async def table(request: Request, study: str) -> Response:
    """A finished panel's examples, labels and answers."""
    return reply(finished_table(gateway_of(request), await _with_results(request, study)))


async def _with_results(request: Request, study: str) -> Study:
    gateway = gateway_of(request)
    shown = await gateway.study(study)
    await gateway.require_may_see_results(shown, bearer(request))
    return shown
