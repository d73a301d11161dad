"""Schemathesis makes requests from our own OpenAPI document, and holds the replies against it."""

import asyncio
import json
from contextlib import AsyncExitStack
from urllib.parse import quote

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core import NOT_SET
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.guards.permissions import WHO_MAY, insider, is_page
from tests.guards.stage import EFFORT, KINDS, staged

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# It starts a process, and has tests of its own.
LEFT_OUT = "/owner/spreadsheet"


async def send(stage, case, route, with_real_names):
    # The study is always a real one, or nothing would get past looking it up.
    made_up = {name: quote(str(value), safe="") for name, value in case.path_parameters.items()}
    names = stage.names if with_real_names else made_up | {"study": stage.study.id}
    return await stage.client(stage.tokens[insider(route)]).request(
        case.method,
        case.path.format(**names),
        params={name: str(value) for name, value in case.query.items()},
        content=None if case.body is NOT_SET else json.dumps(case.body, default=repr),
    )


def fuzz(runner, stages, operation, route):
    """Returns the statuses that came back."""
    statuses = set()
    cases = operation.as_strategy(path_parameters={"study": "any"})
    if "requestBody" in operation.definition.raw:
        cases |= operation.as_strategy(GenerationMode.NEGATIVE)
    elif route.count("{") < 2:
        cases = st.just(operation.Case(path_parameters={"study": "any"}))

    @settings(max_examples=5 * EFFORT, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(cases, st.booleans())
    def check(case, with_made_up_names):
        for stage in stages:
            response = runner.run(send(stage, case, route, not with_made_up_names))
            case.validate_response(response, checks=CHECKS, transport_kwargs={"base_url": "http://site"})
            statuses.add(response.status_code)

    check()
    return statuses


def test_no_request_gets_a_500_or_a_reply_outside_the_schema():
    routes = [route for route in WHO_MAY if not is_page(route) and not route.endswith(LEFT_OUT)]
    served, schema = set(), None
    with asyncio.Runner() as runner:
        for route in routes:
            method, path = route.split()
            stack = AsyncExitStack()
            stages = [runner.run(stack.enter_async_context(staged(kind))) for kind in KINDS]
            for stage in stages:
                runner.run(stage.publish())
            schema = schema or schemathesis.openapi.from_dict(stages[0].app.openapi())
            if 200 in fuzz(runner, stages, schema[path][method], route):
                served.add(route)
            runner.run(stack.aclose())
    # Replies that are all refusals would say little about the schema.
    assert len(served) > 0.7 * len(routes)
