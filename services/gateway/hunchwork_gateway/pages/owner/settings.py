"""A study's rules, a section at a time, and deleting the study."""

from typing import NamedTuple

from fastapi import Request, Response

from hunchwork_gateway.ownership import Ownership, consents, editing
from hunchwork_gateway.pages.browser import read_form
from hunchwork_gateway.pages.owner.forms import Control, Typed, controls, values_of
from hunchwork_gateway.pages.owner.session import back_to, owner_page, owner_router, signed_in_owner
from hunchwork_gateway.pages.rendering import page
from hunchwork_shared.errors import HunchworkError, Invalid, NotFound, Phrase
from hunchwork_shared.rules import Rules

MAX_FORM_BYTES = 256 * 1024


class Section(NamedTuple):
    title: str
    keys: tuple[str, ...]


SECTIONS = {
    "about": Section(Phrase("About"), ("title", "description", "language", "results")),
    "outcome": Section(Phrase("Outcome"), ("outcome",)),
    "ethics": Section(Phrase("Consent and ethics"), ("consent", "eligibility", "feedback", "support_url")),
    "joining": Section(Phrase("Joining"), ("joining", "agents", "embed_origins", "recruitment")),
    "moderation": Section(
        Phrase("Moderation"), ("moderation", "hold_topics", "embeddings", "free_proposals", "proposal_share")
    ),
    "panel": Section(Phrase("Panel"), ("panel",)),
    "model": Section(Phrase("Model"), ("model",)),
    "delete": Section(Phrase("Delete the study"), ()),
}
_NOT_FOR = {
    "survey": {"panel"},
    "panel": {"free_proposals", "proposal_share", "outcome.ask", "outcome.forms", "outcome.series"},
}

router = owner_router()


@router.get("/settings")
async def first_section(request: Request, study: str) -> Response:
    return _page(await signed_in_owner(request, study), "about")


@router.get("/settings/{section}")
async def settings(request: Request, study: str, section: str, done: str = "") -> Response:
    return _page(await signed_in_owner(request, study), section, done=done)


@router.post("/settings/{section}")
async def save(request: Request, study: str, section: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request, MAX_FORM_BYTES)
    try:
        editing.require_revision(owner.study.revision, sent.get("revision"))
        await editing.edit_rules(owner, values_of(_form(owner.study.rules, section, sent)))
    except HunchworkError as error:
        return _page(
            owner, section, error, sent if sent.get("revision") == str(owner.study.revision) else None
        )
    return back_to(owner, f"/settings/{section}", done="saved")


@router.post("/deletion")
async def delete_study(request: Request, study: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    if sent.get("confirm") != study:
        return _page(owner, "delete", Invalid("To delete the study, type its short name: {id}", id=study))
    await editing.delete_study(owner)
    return page("owner/deleted", None)


def _sections(rules: Rules) -> dict[str, Section]:
    return {name: section for name, section in SECTIONS.items() if name not in _NOT_FOR[rules.kind]}


def _form(rules: Rules, section: str, sent: Typed | None) -> list[Control]:
    if section not in _sections(rules):
        raise NotFound("There is no such page.")
    unused = _NOT_FOR[rules.kind]
    keys = [key for key in SECTIONS[section].keys if key not in unused]
    form = controls(Rules, rules, sent, keys) if keys else []
    for control in form:
        control.children = [child for child in control.children if child.name not in unused]
    return form


def _page(
    owner: Ownership, section: str, error: Exception | None = None, sent: Typed | None = None, done: str = ""
) -> Response:
    rules = owner.study.rules
    return owner_page(
        "owner/settings",
        owner,
        error,
        form=_form(rules, section, sent),
        sections=_sections(rules),
        section=section,
        versions=consents.versions(owner) if section == "ethics" else [],
        done=done,
    )
