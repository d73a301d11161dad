import re

import pytest
from msgspec.structs import replace

from hunchwork_shared.authors import digest
from hunchwork_shared.events import FORMAT, RestoreStarted
from tests.analysis.logs import append, options_for, run
from tests.studies.builders import OWNER
from tests.studies.looking import with_replica


def holders(storage, *printed):
    """Whom a replica of the whole log takes each link's holder for."""

    async def look(replica):
        keys = replica.studies.credentials | replica.studies.get("bmi").credentials
        found = [keys[digest(token)] for token in re.findall(r"[\w-]{43}$", "".join(printed), re.MULTILINE)]
        return [each and each.actor for each in found]

    return with_replica(storage, look)


@pytest.mark.parametrize("where", ["embedded", "on_kafka"])
def test_new_links_count_and_revoked_ones_do_not(survey, request, where):
    storage = request.getfixturevalue(where)
    append(storage, survey.events)
    commands = [("login", "bmi"), ("login",), ("invite", "bmi", "--count", 2), ("login", "bmi", "--revoke")]
    printed = [run(*command, *options_for(storage)) for command in commands]
    assert holders(storage, *printed) == [None, "administrator", "invited", "invited", "owner"]


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (OWNER.deletes_study(), "has been deleted"),
        (RestoreStarted(**OWNER.envelope("restore:0")), "is being imported"),
        (replace(OWNER.sets_status(0, "paused"), format=FORMAT + 1), "Upgrade Hunchwork"),
        (replace(OWNER.sets_status(0, "paused"), format=FORMAT + 2), "Upgrade Hunchwork"),
    ],
)
@pytest.mark.parametrize("where", ["embedded", "on_kafka"])
def test_no_link_is_made_for_a_study_that_cannot_be_opened(survey, request, where, event, cause):
    storage = request.getfixturevalue(where)
    append(storage, [*survey.events, event])
    assert cause in run("invite", "bmi", *options_for(storage), exit_code=1)
