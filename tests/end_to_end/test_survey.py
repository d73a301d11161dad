import signal

from tests.end_to_end.crowd import LENIENT, SITTING, take_part
from tests.end_to_end.deployment import Deployment, eventually
from tests.studies.builders import STUDY

REVIEWED = STUDY.replace('"auto"', '"review"') + LENIENT


def model_of(deployment, examples):
    def complete():
        model = deployment.model()
        return (
            model["examples"] == examples
            and min(q["answers"] for q in model["questions"]) >= examples
            and model
        )

    return eventually(complete)


def test_a_hunch_is_proposed_approved_answered_and_ranked(deployment):
    deployment.start(REVIEWED)
    author = deployment.join(31.0)
    proposal = author("POST", "/me/proposals", **SITTING, answer=10)["id"]
    eventually(lambda: author("GET", f"/me/proposals/{proposal}")["status"] == "held")
    assert [each["question"]["id"] for each in deployment.owner("GET", "/owner/queue")] == [proposal]

    deployment.owner("PUT", f"/owner/queue/{proposal}", accept=True)
    assert author("GET", "/me")["answers"] == {proposal: 10}
    author.answer_all(lambda question: 1)
    take_part(deployment, 99)

    model = model_of(deployment, 100)
    best, *others = model["questions"]
    assert (model["verdict"], best["name"], best["significant"]) == ("signal", proposal, True)
    assert not any(each["significant"] for each in others)
    assert 0.1 < model["skill"]["r2"] < 0.6
    assert author("GET", "/me")["prediction"]["actual"] == 31
    eventually(lambda: (deployment.owner("GET", "/owner/counts") or {}).get("answers") == 500)

    for process in deployment.processes.values():
        process.send_signal(signal.SIGTERM)
    assert {process.wait(60) for process in deployment.processes.values()} == {0}
    assert not any("Traceback" in deployment.output(name) for name in deployment.processes)


def test_serve_runs_all_five_services_on_kafka(tmp_path, kafka, redis_url):
    with Deployment(tmp_path, kafka, redis_url, together=True).start(STUDY) as deployment:
        author = deployment.join(31.0)
        proposal = author("POST", "/me/proposals", **SITTING, answer=10)["id"]
        eventually(lambda: author("GET", f"/me/proposals/{proposal}")["status"] == "accepted")
        eventually(lambda: deployment.model()["examples"] == 1)
        assert deployment.http.get(f"{deployment.url}/readyz").status_code == 200


def test_a_dominant_question_waits_for_the_owner_and_returns_for_good(embedded):
    embedded.start(STUDY)
    author = embedded.join(30.0)
    proposal = author("POST", "/me/proposals", **SITTING, answer=10)["id"]
    eventually(lambda: author("GET", f"/me/proposals/{proposal}")["status"] == "accepted")
    author.answer_all(lambda question: 1)
    take_part(embedded, 59, noise=0.5)

    assert model_of(embedded, 60)["skill"]["r2"] < 0.2
    (waiting,) = eventually(lambda: embedded.owner("GET", "/owner/queue"))
    assert (waiting["question"]["id"], waiting["reasons"][0]["rule"]) == (proposal, "dominant")
    embedded.owner("PUT", f"/owner/queue/{proposal}", accept=True)
    eventually(lambda: embedded.model()["skill"]["r2"] > 0.8)
    assert embedded.model()["notes"]
    assert embedded.owner("GET", "/owner/queue") == []


def test_an_edited_file_is_recorded_or_refused(embedded):
    embedded.start(STUDY).join(25.0).answer_all(lambda question: 1)
    embedded.kill("gateway")
    (embedded.folder / "study.toml").write_text(STUDY.replace("a dog", "a cat"))
    refused = embedded.command("serve", "study.toml", "--port", "0")
    assert (refused.returncode, "Traceback" in refused.stderr) == (1, False)
    assert "questions[#2].text" in refused.stderr
    embedded.start(STUDY.replace("What predicts", "What explains"))
    assert embedded.http.get(embedded.api).json()["title"] == "What explains body mass index?"


def test_a_new_login_link_can_revoke_the_old(embedded):
    embedded.start(STUDY)
    link = embedded.command("login", "bmi", "--revoke", "--url", embedded.url).stdout.strip()
    assert embedded.http.get(embedded.login_link.strip()).status_code == 401
    assert embedded.http.get(link).status_code == 303
