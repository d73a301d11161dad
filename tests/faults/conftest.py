from collections import Counter
from contextlib import ExitStack

import pytest

from tests.end_to_end.deployment import Deployment
from tests.faults.trial import Trial
from tests.infra import running_redis


@pytest.fixture
def new_trial(tmp_path, record_property):
    """Embedded, or given a broker's address and a Redis as five processes."""
    trials = []
    with ExitStack() as stack:

        def start(*servers):
            trials.append(Trial(stack.enter_context(Deployment(tmp_path, *servers))))
            return trials[-1]

        yield start
    for trial in trials:
        record_property("figures", trial.figures)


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


_SIMULATED = Counter()


@pytest.fixture
def figures():
    """Totals over all the seeds."""
    return _SIMULATED


def pytest_terminal_summary(terminalreporter):
    """The counts for docs/faults.md."""
    for report in terminalreporter.stats.get("", []):
        for _, measured in report.user_properties:
            terminalreporter.line(f"{report.head_line}: {measured}")
    if _SIMULATED:
        terminalreporter.line(f"Simulated: {dict(_SIMULATED)}")
