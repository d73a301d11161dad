"""The two quickest faults. scripts/faults runs the rest."""

from hunchwork.log_readers import open_history
from tests.end_to_end.deployment import Deployment, eventually
from tests.end_to_end.load import SURVEY, SurveyLoad
from tests.faults.invariants import assert_counted_once
from tests.infra import running_kafka, running_redis
from tests.studies.builders import STUDY


def test_after_kill_9_no_acknowledged_answer_is_missing_or_counted_twice(deployment):
    load = SurveyLoad([deployment.start(SURVEY).api])
    with load.running():
        load.goes_on(100)
        for name in list(deployment.processes):
            deployment.kill(name)
        deployment.start(SURVEY)
        load.goes_on(100)
    with open_history(deployment.location("bmi")) as history:
        assert_counted_once(history.fold(), load.acknowledged)
    cells = {(answer.participant, answer.task.partition(".")[0]) for answer in load.acknowledged}
    eventually(lambda: (deployment.owner("GET", "/owner/counts") or {}).get("answers") == len(cells))


def test_answers_are_taken_without_workers_or_redis_and_refused_without_the_log(tmp_path):
    with Deployment(tmp_path) as deployment:
        with running_kafka() as kafka:
            with running_redis() as url:
                deployment.settings |= {"KAFKA": kafka, "REDIS": url}
                deployment.separate = True
                (tmp_path / "study.toml").write_text(STUDY)
            deployment.start_gateway()
            person = deployment.join(25.0)
            assert person("POST", "/me/answers", task="dog.0", value=1)["next"]

        headers = {"Authorization": f"Bearer {person.token}"}
        refused = deployment.http.post("/me/answers", json={"task": "sleep.0", "value": 1}, headers=headers)
        assert (refused.status_code, refused.json()["status"]) == (503, 503)
        assert deployment.http.get(f"{deployment.url}/readyz").status_code == 503
        assert deployment.http.get(f"{deployment.url}/healthz").status_code == 200
