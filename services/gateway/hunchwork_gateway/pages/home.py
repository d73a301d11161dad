"""A participant's front page: what there is to do, and what is new."""

from fastapi import Request, Response

from hunchwork_gateway.pages.outcome import series_chart
from hunchwork_gateway.pages.participant_page import last_visit_ms, participant_page, powers
from hunchwork_gateway.participation import Participation, completion_code
from hunchwork_gateway.participation.feedback import place_of
from hunchwork_gateway.web import gateway_of


def home_page(request: Request, me: Participation) -> Response:
    gateway, study, since_ms = gateway_of(request), me.study, last_visit_ms(request, me)
    proposals = me.proposals()
    own = {item.id for item, _ruling in proposals}
    others = [column for column in study.open_columns() if column.question.id not in own]
    return participant_page(
        request,
        me,
        "home",
        waiting=_waiting(me),
        new_questions=[column.question for column in others if column.added_ms > since_ms],
        decided=[
            (item, ruling)
            for item, ruling in proposals
            if ruling.status in ("accepted", "rejected") and ruling.time_ms > since_ms
        ],
        power=powers(request, me),
        counts=gateway.published.view(study).figures,
        progress=gateway.progress(study),
        place=place_of(gateway, me),
        chart=series_chart(me),
        code=completion_code(me),
    )


def _waiting(me: Participation) -> int:
    """How many tasks they hold, or how many questions they have yet to see."""
    study = me.study
    if study.rules.kind == "panel":
        return len(study.panel.member(me.participant.id).held)
    if not study.owes_outcome(me.participant) and me.next_task() is None:
        return 0
    return sum(column.question.id not in me.participant.entries for column in study.open_columns())
