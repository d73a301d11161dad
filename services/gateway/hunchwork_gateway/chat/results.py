"""The results as a few lines of text."""

from hunchwork_gateway.chat.steps.step import Turn, lines, paragraphs
from hunchwork_gateway.gateway import Forbidden
from hunchwork_gateway.language import _, figure, ngettext, percent
from hunchwork_gateway.wording import outcome_text
from hunchwork_shared.results import Prediction, Result
from hunchwork_shared.study import Study

MOST_LISTED = 5


def results_text(turn: Turn) -> str:
    study = turn.me.study
    if study.rules.results == "owner":
        raise Forbidden("This study's results are not public.")
    result, own = turn.gateway.result(study), turn.me.prediction()
    holding = [f"• {each.text}" for each in result.questions if each.significant][:MOST_LISTED]
    predicted = outcome_text(own.value, study.rules.outcome, predicted=True) if own else None
    return paragraphs(
        _verdict(study, result),
        _("AI agents are among the participants.") if result.has_agents else None,
        lines(_("Hunches that hold (association, not cause):"), *holding) if holding else None,
        *(_estimate(study, each) for each in result.predictions[:MOST_LISTED]),
        predicted and _("From your answers alone, the model predicts {value} for you.", value=predicted),
    )


def _verdict(study: Study, result: Result) -> str:
    if result.verdict == "too_little_data" or result.skill.r2 is None:
        return _("It is too early to tell. The model needs more answers.")
    if result.verdict == "no_signal":
        return _("So far the answers predict no better than chance could.")
    return ngettext(
        "The model predicts {share} of the differences in {name}, on {num} case that it had not seen.",
        "The model predicts {share} of the differences in {name}, on {num} cases that it had not seen.",
        result.examples,
        share=percent(result.skill.r2),
        name=study.rules.outcome.name,
    )


def _estimate(study: Study, prediction: Prediction) -> str:
    outcome, interval = study.rules.outcome, None
    if prediction.low is not None and prediction.high is not None and outcome.type == "number":
        interval = _(
            "{confidence} interval: {low} to {high}",
            confidence=percent(study.rules.model.confidence),
            low=figure(prediction.low),
            high=figure(prediction.high),
        )
    return lines(
        study.panel.row(prediction.example).example.description,
        _("Best estimate: {value}", value=outcome_text(prediction.value, outcome, predicted=True)),
        interval,
    )
