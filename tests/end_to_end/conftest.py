import pytest

from tests.end_to_end.deployment import Deployment


@pytest.fixture
def embedded(tmp_path):
    with Deployment(tmp_path) as deployment:
        yield deployment


@pytest.fixture
def on_kafka(tmp_path, kafka, redis_url):
    with Deployment(tmp_path, kafka, redis_url) as deployment:
        yield deployment


@pytest.fixture(params=["embedded", "on_kafka"])
def deployment(request):
    return request.getfixturevalue(request.param)
