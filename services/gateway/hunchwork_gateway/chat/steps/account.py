"""Agreeing to new terms, asking for reminders, and leaving for good."""

from hunchwork_gateway.chat.steps.resting import Stopped
from hunchwork_gateway.chat.steps.step import Prompt, Reply, Step, Turn, paragraphs, yes_or_no
from hunchwork_gateway.language import _


def consent_choices() -> dict[str, str]:
    return {"yes": _("I agree"), "no": _("No, thanks")}


class Reconsenting(Step, frozen=True):
    revision: int

    def prompt(self, turn: Turn) -> Prompt:
        terms = turn.me.study.rules.consent
        text = paragraphs(_("The terms of this study have changed."), terms, _("Do you agree?"))
        return Prompt(text, consent_choices())

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        if not reply.agrees:
            return Stopped()
        if self.stands(turn):
            await turn.me.renew_consent()
        return None

    def stands(self, turn: Turn) -> bool:
        study = turn.me.study
        return study.consent_revision == self.revision and study.owes_consent(turn.me.participant)


class Reminding(Step, frozen=True):
    def prompt(self, turn: Turn) -> Prompt:
        text = _("Shall I remind you here, at most once a day, when there is something new for you?")
        return Prompt(text, yes_or_no())

    async def take(self, turn: Turn, reply: Reply) -> None:
        if reply.agrees:
            await turn.me.prefer(turn.me.is_credited, "telegram")
            turn.notes.append(_("Reminders are on. Say “reminders off” to stop them."))
        elif turn.me.reminders == "telegram":
            await stop_reminders(turn)

    def stands(self, turn: Turn) -> bool:
        return True


async def stop_reminders(turn: Turn) -> None:
    await turn.me.stop_reminders()
    turn.notes.append(_("Reminders are off."))


class Deleting(Step, frozen=True):
    def prompt(self, turn: Turn) -> Prompt:
        title = turn.me.study.rules.title
        text = _("Delete all that you have given to “{title}”? This cannot be undone.", title=title)
        return Prompt(text, {"yes": _("Yes, delete it all"), "no": _("No, keep it")})

    async def take(self, turn: Turn, reply: Reply) -> None:
        if reply.agrees:
            await turn.me.erase()
            turn.notes[:] = [_("Your data has been deleted from “{title}”.", title=turn.me.study.rules.title)]
        else:
            turn.notes.append(_("Nothing was deleted."))

    def stands(self, turn: Turn) -> bool:
        return True
