"""The lists that the fold keeps for the owner are those that a walk through the study would give."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from hunchwork_shared.authors import Author, digest
from hunchwork_shared.events import ANYONE, INVITED, MODERATOR
from hunchwork_shared.questions import Question
from tests.studies.builders import OWNER, STUDY, History

HOLDERS = [INVITED, ANYONE, MODERATOR + "Mo"]


def proposal(who, name, fate):
    question = Question(id=f"{who.actor}_{name}", text=f"{name}?", type="yes_no")
    rulings = [
        OWNER.holds(question.id, ()),
        OWNER.accepts("review", question),
        OWNER.rejects("review", question.id, ()),
        OWNER.merges(question.id, "dog"),
    ]
    return [who.joins("api", 0), who.reports(0, 25.0), who.proposes(question, 1.0), *rulings[fate : fate + 1]]


times, edits, tokens = st.integers(0, 3), st.integers(0, 3), st.sampled_from("wxyz")
people = st.builds(Author, st.just("bmi"), st.sampled_from(["ann", "bob", "cat"]), times)
holders = st.builds(Author, st.just("bmi"), st.sampled_from(HOLDERS), times)
joining = st.sampled_from([("api", 0), ("api", 0, True), ("api", 0, False, "a-model"), ("import", None)])
steps = st.one_of(
    st.builds(lambda who, how: [who.joins(*how), who.reports(0, 25.0)], people, joining),
    st.builds(lambda who, how: [who.joins(*how), who.renews_consent(1)], people, joining),
    st.builds(lambda who, value: [who.is_refused("dog", value)], people, st.integers(2, 9)),
    st.builds(proposal, people, tokens, st.integers(0, 4)),
    st.builds(
        lambda who, channel, edit, sealed: [who.gives_contact(channel, edit, sealed, None)],
        people,
        st.sampled_from(["recruitment", "email"]),
        edits,
        st.sampled_from(["sealed", None]),
    ),
    st.builds(lambda who, token: [who.holds_token(token)], people | holders, tokens),
    st.builds(lambda token: [OWNER.revokes(digest(token))], tokens),
    st.builds(lambda who: [OWNER.erases(who.actor)], people),
)


@given(st.lists(steps, min_size=20, max_size=60))
def test_the_roster_the_queue_and_the_grants_follow_any_history(random_steps):
    history = History("agents = true" + STUDY)
    study, roster = history.study, history.study.roster
    history.add(OWNER.defines_study(1, replace(study.rules, title="Another title")))
    for step in random_steps:
        history.add(*step)
        everyone = list(study.participants.values())
        assert roster.everyone == everyone
        assert roster.automated == [each for each in everyone if each.agent or each.simulated]
        arrived = [each for each in everyone if not each.imported]
        assert roster.arrivals == sorted(arrived, key=lambda each: each.joined_ms)
        assert len(roster.arrived_around(1, 1)) == sum(each.joined_ms <= 2 for each in arrived)
        assert roster.consents == Counter(each.consent for each in everyone)
        assert roster.refusals == Counter(each.participant for each in study.refused.values())
        fates = [
            (each, study.ruling(key).status)
            for key, each in study.proposals.items()
            if key not in study.merged
        ]
        assert roster.rejections == Counter(each.actor for each, fate in fates if fate == "rejected")
        assert study.undecided() == [each for each, fate in fates if fate in ("pending", "held")]
        assert sorted(roster.recruited) == sorted(
            each.actor for each in study.contacts.values() if each.channel == "recruitment" and each.sealed
        )
        grants = {}
        for each in study.credentials.values():
            if each and each.actor in HOLDERS:
                grants.setdefault((each.actor, each.time_ms), set()).add(each.digest)
        assert study.grants == grants
