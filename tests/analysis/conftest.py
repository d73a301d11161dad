import secrets

import pytest

from hunchwork.settings import Storage
from tests.analysis import logs


@pytest.fixture(scope="session")
def survey():
    return logs.survey()


@pytest.fixture(scope="session")
def panel():
    return logs.panel()


@pytest.fixture(params=["survey", "panel"])
def history(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def log_file(tmp_path, monkeypatch):
    """Writes a history's events, and any more, into the folder that commands run in."""
    monkeypatch.chdir(tmp_path)
    return lambda history, *more: logs.write_lines(tmp_path / "log.jsonl", [*logs.stamped(history), *more])


@pytest.fixture
def embedded(tmp_path):
    return Storage(data=tmp_path / "data")


@pytest.fixture
def on_kafka(kafka):
    return Storage(kafka=kafka, topic=f"test-{secrets.token_hex(4)}")
