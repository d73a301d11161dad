from contextlib import ExitStack

import pytest

from tests.end_to_end.deployment import Deployment
from tests.faults.trial import Trial
from tests.infra import running_redis


@pytest.fixture
def new_trial(tmp_path, capsys):
    """Embedded, or given a broker's address and a Redis as five processes."""
    trials = []
    with ExitStack() as stack:

        def start(*servers):
            trials.append(Trial(stack.enter_context(Deployment(tmp_path, *servers))))
            return trials[-1]

        yield start
    with capsys.disabled():
        for trial in trials:
            print("\n   ", trial.figures)


@pytest.fixture
def own_redis():
    with running_redis() as url:
        yield url


@pytest.fixture
def embedded(new_trial):
    return new_trial()


@pytest.fixture
def on_kafka(kafka, own_redis, new_trial):
    return new_trial(kafka, own_redis)


@pytest.fixture(params=["embedded", "on_kafka"])
def trial(request):
    return request.getfixturevalue(request.param)
