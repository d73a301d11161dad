"""Who may use each route. A route that is missing here fails the tests."""

from tests.guards.stage import API, PAGES

ANYONE = "anyone"
# Whoever the study's `results` rule names.
AUDIENCE = "audience"
# The request proves itself: by a sealed key from an email, or by the secret that Telegram was given.
KEY_HOLDER = "key holder"
PARTICIPANT = frozenset({"participant"})
STAFF = frozenset({"moderator", "owner"})
OWNER = frozenset({"owner"})
ADMINISTRATOR = frozenset({"administrator"})

_TABLE = {
    (ANYONE, ""): "GET / /docs /openapi.json /static /api/v1/studies; HEAD /openapi.json",
    (ANYONE, API): "GET .; POST /participants",
    (ANYONE, PAGES): "GET . /chat /deleted; POST . /chat",
    (AUDIENCE, API): "GET /model /figures /board /table",
    (AUDIENCE, PAGES): "GET /results /board /table",
    (KEY_HOLDER, ""): "POST /telegram",
    (KEY_HOLDER, PAGES): "GET /reminders/{purpose}; POST /reminders/{purpose}",
    (PARTICIPANT, API + "/me"): """
        GET . /next /tasks/{name} /proposals/{proposal} /place /feedback/{question} /preferences /export;
        POST /answers /proposals /examples /consent /tokens /revocations;
        PUT /outcome /preferences;
        DELETE . /tokens/current""",
    (PARTICIPANT, PAGES): """
        GET /answer /waiting /answers /consent /outcome /propose /reminders /resume /leave
            /me /me/download /me/delete;
        POST /answer /consent /outcome /propose /preview /example /reminders /leave
            /me/link /me/credit /me/revocations /me/delete""",
    (STAFF, API + "/owner"): "GET /queue; PUT /queue/{proposal}; POST /merges",
    (STAFF, PAGES + "/owner"): "GET . /login /queue; POST /logout /queue/{item}",
    (OWNER, API + "/owner"): """
        GET /study /consents /counts /table /model /questions /targets /audit /grants /participants
            /recruits /export;
        POST /questions /spreadsheet /targets /invitations /revocations /moderators /exclusions;
        PUT /status;
        PATCH /rules /questions/{question} /targets/{target};
        DELETE /study /examples/{example} /grants/{grant} /participants/{participant}""",
    (OWNER, PAGES + "/owner"): """
        GET /audit /table /questions /questions/{question} /examples /participants
            /participants/{participant} /recruits /recruits.csv /sharing /settings /settings/{section}
            /dashboard /data /data/download;
        POST /status /questions /spreadsheet /questions/{question} /questions/{question}/retirement
            /examples /exclusions /participants/{participant}/erasure /search /invitations /moderators
            /revocations /settings/{section} /deletion""",
    (ADMINISTRATOR, ""): "POST /api/v1/studies",
    (ADMINISTRATOR, "/admin"): "GET . /login; POST /open /new /template /file",
}

WHO_MAY = {
    f"{method} {prefix}{path.removeprefix('.')}": who
    for (who, prefix), listed in _TABLE.items()
    for method, *paths in map(str.split, listed.split(";"))
    for path in paths
}
# Each signs its caller out.
SIGNING_OUT = {f"POST {PAGES}/leave", f"POST {PAGES}/owner/logout"}


def is_page(route):
    return " /api/" not in route


def insider(route):
    """Somebody who may use it."""
    return "stranger" if isinstance(who := WHO_MAY[route], str) else max(who)
