"""Giving one's own outcome in a survey: typed, field by field, or as a series of readings."""

from contextlib import suppress

from msgspec.structs import replace

from hunchwork_gateway.chat.steps.questions import noted, put, value_or_skip
from hunchwork_gateway.chat.steps.step import SKIP, Prompt, Reply, Step, Turn, lines
from hunchwork_gateway.chat.understanding import read_option
from hunchwork_gateway.chat.units import factor
from hunchwork_gateway.language import _
from hunchwork_gateway.participation import in_survey
from hunchwork_gateway.wording import outcome_text
from hunchwork_shared.errors import Invalid
from hunchwork_shared.outcomes import Field, Outcome
from hunchwork_shared.questions import Question, check_number

DONE = "done"


class OutcomeStep(Step, frozen=True):
    # The rules that it was begun under. Its places in their lists mean nothing under others.
    revision: int

    def stands(self, turn: Turn) -> bool:
        return super().stands(turn) and turn.me.study.revision == self.revision

    async def take(self, turn: Turn, reply: Reply) -> Step | None:
        if turn.me.study.revision != self.revision:
            raise Invalid("The study has just been edited, so I must ask again.")
        return await self.take_for(turn.me.study.rules.outcome, turn, reply)

    async def take_for(self, outcome: Outcome, turn: Turn, reply: Reply) -> Step | None:
        raise NotImplementedError


def first_outcome_step(turn: Turn) -> OutcomeStep:
    study = in_survey(turn.me).study
    outcome = study.rules.outcome
    if outcome.series:
        return GivingReading(study.revision, len(outcome.series.periods) - 1)
    if len(outcome.forms) > 1:
        return ChoosingForm(study.revision)
    return GivingField(study.revision, 0, {}) if outcome.forms else GivingOutcome(study.revision)


class GivingOutcome(OutcomeStep, frozen=True):
    def prompt(self, turn: Turn) -> Prompt:
        text, choices = put(turn.me.study.rules.outcome.as_question())
        return Prompt(lines(_("Please give your own:"), text), choices | _way_out(turn))

    async def take_for(self, outcome: Outcome, turn: Turn, reply: Reply) -> None:
        if (value := value_or_skip(reply, outcome.as_question())) is not None:
            await in_survey(turn.me).report_value(value)
        _conclude(turn)


class ChoosingForm(OutcomeStep, frozen=True):
    def prompt(self, turn: Turn) -> Prompt:
        outcome = turn.me.study.rules.outcome
        choices = {str(place): form.name for place, form in enumerate(outcome.forms, 1)}
        text = _("I will work out your {name}. How would you like to give it?", name=outcome.name)
        return Prompt(text, choices | _way_out(turn))

    async def take_for(self, outcome: Outcome, turn: Turn, reply: Reply) -> Step | None:
        if reply.skips:
            _conclude(turn)
            return None
        place = int(reply.choice or read_option(reply.text, [form.name for form in outcome.forms]))
        return GivingField(self.revision, place - 1, {})


class GivingField(OutcomeStep, frozen=True):
    form: int
    given: dict[str, float]

    def prompt(self, turn: Turn) -> Prompt:
        field = self._missing(turn.me.study.rules.outcome)[0]
        choices = _way_out(turn) if field.default is None else {SKIP: _("Skip")}
        return Prompt(put(_as_question(field)).text, choices)

    async def take_for(self, outcome: Outcome, turn: Turn, reply: Reply) -> Step | None:
        missing = self._missing(outcome)
        if not reply.skips:
            values = _read_fields(reply, missing)
        elif missing[0].default is not None:
            values = [missing[0].default]
        else:
            _conclude(turn)
            return None
        given, said = dict(self.given), []
        for field, value in zip(missing, values, strict=False):
            check_number(field.title, value, field.min, field.max)
            given[field.id] = value
            said.append(noted(value, _as_question(field)))
        turn.notes += said
        if len(values) < len(missing):
            return replace(self, given=given)
        await in_survey(turn.me).report_fields(given)
        _conclude(turn)
        return None

    def _missing(self, outcome: Outcome) -> list[Field]:
        return [field for field in outcome.forms[self.form].fields if field.id not in self.given]


def _read_fields(reply: Reply, fields: list[Field]) -> list[float]:
    """The first field's value. Where feet are followed by inches, 5'10 and 178 cm give both."""
    value = reply.quantity(fields[0].unit)
    units = [field.unit or "" for field in fields[:2]]
    if [factor(unit, name) for unit, name in zip(units, ("feet", "inches"), strict=False)] != [1, 1]:
        return [value]
    with suppress(Invalid):
        if reply.quantity(None).is_integer():
            return [value]
    if not reply.text.strip(" 0123456789.,"):
        raise Invalid("Please give feet and inches like this: 5'10")
    return list(divmod(round(reply.quantity("inches"), 1), 12))


class GivingReading(OutcomeStep, frozen=True):
    """The latest period comes first, since its bill is the easiest to find."""

    period: int

    def prompt(self, turn: Turn) -> Prompt:
        choices = {SKIP: _("Skip"), DONE: _("That's all")}
        return Prompt(put(self._question(turn.me.study.rules.outcome)).text, choices)

    async def take_for(self, outcome: Outcome, turn: Turn, reply: Reply) -> Step | None:
        if reply.choice != DONE:
            question = self._question(outcome)
            if (value := value_or_skip(reply, question)) is not None:
                await in_survey(turn.me).report_readings({self._period(outcome): value})
            turn.notes.append(noted(value, question))
            if self.period:
                return replace(self, period=self.period - 1)
        _conclude(turn)
        return None

    def _period(self, outcome: Outcome) -> str:
        assert outcome.series is not None
        return outcome.series.periods[self.period]

    def _question(self, outcome: Outcome) -> Question:
        return replace(outcome.as_question(), text=f"{outcome.name}, {self._period(outcome)}")


def _as_question(field: Field) -> Question:
    return Question(text=field.label, type="number", unit=field.unit, min=field.min, max=field.max)


def _way_out(turn: Turn) -> dict[str, str]:
    return {} if turn.me.study.owes_outcome(turn.me.participant) else {SKIP: _("Skip")}


def _conclude(turn: Turn) -> None:
    me = in_survey(turn.me)
    outcome = me.study.rules.outcome
    if me.outcome is not None:
        turn.notes.append(
            _("Your {name}: {value}", name=outcome.name, value=outcome_text(me.outcome, outcome))
        )
    elif me.study.owes_outcome(me.participant):
        turn.notes.append(_("This study needs your {name} before its questions.", name=outcome.name))
