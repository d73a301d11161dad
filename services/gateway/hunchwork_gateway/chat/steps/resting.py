"""When nothing is being asked. No text typed at these steps is ever taken as an answer."""

from hunchwork_gateway.chat.steps.step import Prompt, Reply, Step, Turn, lines
from hunchwork_gateway.language import _
from hunchwork_gateway.wording import ENDINGS


class Waiting(Step, frozen=True):
    """It never stands, so each look at the conversation is also a look for new work."""

    finished: bool = False

    def prompt(self, turn: Turn) -> Prompt:
        study = turn.me.study
        choices = {"/results": _("Results")} if study.rules.results != "owner" else {}
        if study.panel.ending:
            return Prompt(lines(_("The study has finished."), _(ENDINGS[study.panel.ending])), choices)
        if study.status == "closed":
            return Prompt(_("The study has closed. Thank you for taking part."), choices)
        choices |= {"/continue": _("Check again"), "/reminders": _("Reminders")}
        if study.status == "paused":
            return Prompt(_("The study is paused for now."), choices)
        if study.rules.kind == "panel":
            return Prompt(_("There is no task for you just now. The next one will appear here."), choices)
        text = _("You have seen every question for now. Do you have a hunch of your own?")
        return Prompt(text, {"/propose": _("Propose a question")} | choices)

    async def take(self, turn: Turn, reply: Reply) -> None:
        return None

    def stands(self, turn: Turn) -> bool:
        return False


class Stopped(Step, frozen=True):
    def prompt(self, turn: Turn) -> Prompt:
        text = _("Stopped. I will not write until you do. Your answers are kept, unless you say “delete me”.")
        return Prompt(text, {"/continue": _("Go on")})

    async def take(self, turn: Turn, reply: Reply) -> Step:
        return self

    def stands(self, turn: Turn) -> bool:
        return True
