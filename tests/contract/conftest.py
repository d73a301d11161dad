import secrets

import pytest

from hunchwork.settings import Storage


@pytest.fixture(params=["embedded", "kafka"])
def storage(request, tmp_path):
    if request.param == "embedded":
        return Storage(data=tmp_path)
    kafka, redis = request.getfixturevalue("kafka"), request.getfixturevalue("redis_url")
    return Storage(kafka=kafka, topic=f"test-{secrets.token_hex(4)}", redis=redis)
