"""JSON in and out through msgspec, with the same shapes in the OpenAPI document."""

from http import HTTPStatus
from typing import Any, TypeVar

import msgspec
from fastapi import FastAPI, Request, Response

from hunchwork_gateway.replies import Problem
from hunchwork_gateway.web import describe, read_body
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Invalid
from hunchwork_shared.validation import explain

STUDY = "/api/v1/studies/{study}"

T = TypeVar("T")
_SCHEMA_REF = "#/components/schemas/{name}"
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_documented: list[Any] = []


async def body(request: Request, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(await read_body(request), type=shape)
    except msgspec.ValidationError as error:
        raise Invalid(f"{explain(error, shape)}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Invalid("The body is not valid JSON.") from None


def bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def reply(content: object, status: int = 200) -> Response:
    return Response(encode(content), status, _HEADERS, "application/json")


def problem(error: Exception) -> Response:
    status, detail, headers = describe(error)
    document = Problem("about:blank", HTTPStatus(status).phrase, status, detail)
    return Response(encode(document), status, _HEADERS | headers, "application/problem+json")


def documented(returns: Any, takes: Any = None, *, signed_in: bool = True) -> dict[str, Any]:
    """A route's `openapi_extra`."""
    operation: dict[str, Any] = {
        "responses": {
            "200": {"content": {"application/json": _schema(returns)}},
            "default": {
                "description": "A problem",
                "content": {"application/problem+json": _schema(Problem)},
            },
        },
        "security": [{"token": []}] if signed_in else [],
    }
    if takes:
        operation["requestBody"] = {"required": True, "content": {"application/json": _schema(takes)}}
    return operation


class DocumentedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Made once: it takes long, and anyone may ask for it."""
        if self.openapi_schema:
            return self.openapi_schema
        document = super().openapi()
        document["components"] = {
            "schemas": msgspec.json.schema_components(_documented, ref_template=_SCHEMA_REF)[1],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        }
        for operations in document["paths"].values():
            for operation in operations.values():
                operation["responses"].pop("422", None)  # FastAPI's own shape; ours is a Problem
        self.openapi_schema = document
        return document


def _schema(shape: Any) -> dict[str, Any]:
    _documented.append(shape)
    return {"schema": msgspec.json.schema_components([shape], ref_template=_SCHEMA_REF)[0][0]}
