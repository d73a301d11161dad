"""What a survey tells a participant about themselves and their peers, where its rules allow."""

from msgspec import Struct

from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.participation import Participation
from hunchwork_gateway.participation.survey import SurveyParticipation
from hunchwork_shared.snapshots import Band, Summary


class PeerGroup(Struct):
    """`offset` is -1 for the band just below their own, and 1 for the one just above."""

    offset: int
    band: Band
    # By question. One that is sensitive, barely answered or unanimous is left out.
    answers: dict[str, Summary]


class Place(Struct):
    """`own` is the index of their band."""

    bands: list[Band]
    own: int
    peers: list[PeerGroup]


class Feedback(Struct):
    """What one answer brings back: how others answered, and the prediction without it and with it."""

    others: Summary | None
    without: float | None = None
    prediction: float | None = None


def gets_feedback(me: Participation) -> bool:
    return isinstance(me, SurveyParticipation) and me.study.rules.feedback


def place_of(gateway: Gateway, me: Participation) -> Place | None:
    view, outcome = gateway.published.view(me.study), me.study.labels.get(me.participant.id)
    figures = view.figures
    if not gets_feedback(me) or outcome is None or not figures.bands:
        return None
    own = sum(band.high is not None and band.high <= outcome for band in figures.bands)
    peers = [
        PeerGroup(place - own, band, view.answers_by_band[place])
        for place, band in enumerate(figures.bands)
        if abs(place - own) <= 1
    ]
    return Place(figures.bands, own, peers)


def feedback_on(gateway: Gateway, me: Participation, question_id: str) -> Feedback | None:
    if not (isinstance(me, SurveyParticipation) and gets_feedback(me)):
        return None
    answers = me.study.answers(me.participant)
    question = me.study.columns[question_id].question if question_id in answers else None
    if question is None or question.sensitive or question.retired:
        return None
    figures = gateway.published.view(me.study).figures.questions.get(question_id)
    others, predictor = figures.everyone if figures else None, me.predictor()
    if others is None or predictor is None:
        return Feedback(others)
    rest = [each for each in answers.items() if each[0] != question_id]
    return Feedback(others, predictor.predict(rest), predictor.predict(answers.items()))
