import secrets
from contextlib import nullcontext
from functools import partial

import pytest

from hunchwork.settings import Storage
from hunchwork.storage import open_log
from hunchwork_shared.logs.memory import MemoryLog


def storage_for(request, tmp_path):
    if request.param == "embedded":
        return Storage(data=tmp_path)
    kafka, redis = request.getfixturevalue("kafka"), request.getfixturevalue("redis_url")
    return Storage(kafka=kafka, topic=f"test-{secrets.token_hex(4)}", redis=redis)


@pytest.fixture(params=["embedded", "kafka"])
def storage(request, tmp_path):
    return storage_for(request, tmp_path)


@pytest.fixture(params=["memory", "embedded", "kafka"])
def the_log(request, tmp_path):
    """Each call opens the same log again."""
    if request.param == "memory":
        return partial(nullcontext, MemoryLog())
    return partial(open_log, storage_for(request, tmp_path))
