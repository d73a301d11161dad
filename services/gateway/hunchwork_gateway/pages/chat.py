"""The web chat, and the address that Telegram calls."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from hunchwork_gateway import language
from hunchwork_gateway.chat.conversation import Conversation, Meaning
from hunchwork_gateway.chat.door import Door
from hunchwork_gateway.chat.messages import Heard, Message, Press
from hunchwork_gateway.chat.state import ChatState, Line
from hunchwork_gateway.chat.steps.resting import Waiting
from hunchwork_gateway.chat.telegram.bot import WEBHOOK_PATH
from hunchwork_gateway.gateway import Forbidden, NotSignedIn
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.account import someone_else_page
from hunchwork_gateway.pages.browser import read_form, sign_in, sign_out, token_of
from hunchwork_gateway.pages.reminders import outreach_of
from hunchwork_gateway.pages.rendering import page, redirect
from hunchwork_gateway.participation import Participation, take_part
from hunchwork_gateway.participation.joining import invitee, join
from hunchwork_gateway.web import PlainRoute, address_of, gateway_of, read_body
from hunchwork_shared.authors import digest
from hunchwork_shared.errors import Conflict, Invalid, NotFound
from hunchwork_shared.events import INVITED
from hunchwork_shared.study import Study

TRANSPORT = "web"
# The page's lines are stored at every turn, so there are few, and short.
MOST_LINES, LONGEST_LINE = 6, 200
LARGEST_UPDATE_BYTES = 1024 * 1024

router = APIRouter(include_in_schema=False, route_class=PlainRoute)


@router.get(STUDY + "/chat")
async def chat(request: Request, study: str) -> Response:
    conversation = await _conversation(request, study)
    if conversation is None:
        return _door_page(request, await _door(request, study))
    if _is_someone_elses_link(request, conversation.me):
        return someone_else_page(request, conversation.me, "/chat")
    if await conversation.attend():
        await conversation.save()
    return _conversation_page("chat", conversation)


@router.post(STUDY + "/chat")
async def say(request: Request, study: str) -> Response:
    form, locale = await read_form(request), request.headers.get("accept-language", "")
    heard = Heard(form.get("text", ""), form.get("button"), language=locale)
    conversation = await _conversation(request, study)
    if conversation is None:
        return await _knock(request, await _door(request, study), heard, form.get("asked", ""))
    me, state = conversation.me, conversation.state
    gateway_of(request).writes.spend(f"{TRANSPORT}:{me.participant.id}")
    meaning = conversation.understand(heard)
    match meaning.command:
        case "reminders" | "reminders on":
            return redirect(study, "/reminders")
        case "studies":
            return Response(status_code=303, headers={"Location": "/"})
    _remember(state, meaning)
    await conversation.hear(meaning, saw_prompt=form.get("asked") == state.key)
    if conversation.is_erased:
        return sign_out(request, _page(me.study, [Line(False, note) for note in state.notes]))
    await conversation.save()
    # The script asks for this. Without it they are redirected, so that reloading does not say it again.
    if request.headers.get("prefer") == "return=minimal":
        return _conversation_page("chat_lines", conversation)
    return redirect(study, "/chat")


@router.post(WEBHOOK_PATH)
async def telegram_update(request: Request) -> Response:
    if (bot := outreach_of(request).bot) is None:
        raise NotFound("This server has no Telegram bot.")
    secret = request.headers.get("x-telegram-bot-api-secret-token", "")
    await bot.take_webhook(secret, await read_body(request, LARGEST_UPDATE_BYTES))
    return Response()


async def _conversation(request: Request, study: str) -> Conversation | None:
    gateway = gateway_of(request)
    if not gateway.sealer.has_secret:
        raise Conflict("This server has no chat: its operator has not set HUNCHWORK_SECRET.")
    await gateway.replica.sync(study)
    with suppress(NotSignedIn):
        me = await take_part(gateway, study, token_of(request, "participant"))
        return Conversation(gateway, me, TRANSPORT)
    return None


def _is_someone_elses_link(request: Request, me: Participation) -> bool:
    """On a shared computer, the next person must not answer as the last."""
    study, link = me.study, request.query_params
    invitation, recruitment = link.get("invitation", ""), study.rules.recruitment
    credential = study.credentials.get(digest(invitation))
    if credential and credential.actor == INVITED:
        return invitee(study, invitation) != me.participant.id
    recruit = link.get(recruitment.id_parameter) if recruitment else None
    return bool(recruit) and me.contact("recruitment") != recruit


def _remember(state: ChatState, meaning: Meaning) -> None:
    """Move what is on the page, and their reply to it, into the history."""
    prompt, reply = meaning.prompt, meaning.reply
    theirs = prompt.choices.get(reply.choice or "", "") if meaning.key == state.key else reply.text
    said = [(False, text) for text in (*state.notes, prompt.text)] + [(True, theirs)]
    short = [Line(is_theirs, _shortened(text)) for is_theirs, text in said if text]
    state.history, state.notes = [*state.history, *short][-MOST_LINES:], []


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_LINE else text[: LONGEST_LINE - 1] + "…"


async def _door(request: Request, study: str) -> Door:
    gateway = gateway_of(request)
    return await Door.open(gateway, await gateway.study(study), request.query_params.get("invitation"))


async def _knock(request: Request, door: Door, heard: Heard, asked: str) -> Response:
    shown, study = door.at(Press.read(heard.button).key if heard.button else asked), door.study
    if shown is None:
        return _door_page(request, door)
    try:
        door = shown.after(heard)
    except Forbidden as refusal:
        return _page(study, [Line(False, language.sentence(refusal))])
    except Invalid as error:
        return _door_page(request, shown, language.sentence(error))
    if not door.is_passed:
        return _door_page(request, door)
    recruitment = study.rules.recruitment
    membership = await join(
        gateway_of(request),
        study,
        address_of(request),
        "chat",
        invitation=door.invitation,
        eligibility=door.eligibility,
        recruitment_id=request.query_params.get(recruitment.id_parameter) if recruitment else None,
    )
    return sign_in(request, study.id, membership.token, "/chat")


def _door_page(request: Request, door: Door, *notes: str) -> Response:
    bot = outreach_of(request).bot
    # A recruitment id would not fit in Telegram's link, and without it they might not be paid.
    link = bot.link(door.invitation or door.study.id) if bot and not door.study.rules.recruitment else None
    return _page(door.study, [Line(False, note) for note in notes], door.prompt(), door.key, telegram=link)


def _conversation_page(name: str, conversation: Conversation) -> Response:
    me, state = conversation.me, conversation.state
    lines = [*state.history, *(Line(False, note) for note in state.notes)]
    waits = me.study.rules.kind == "panel" and state.step == Waiting()
    return _page(me.study, lines, conversation.prompt(), state.key, name, me=me, waits=waits)


def _page(
    study: Study,
    lines: list[Line],
    prompt: Message | None = None,
    asked: str = "",
    name: str = "chat",
    **more: object,
) -> Response:
    context = {"waits": False, "telegram": None} | more
    return page(name, study, None, lines=lines, prompt=prompt, asked=asked, **context)
