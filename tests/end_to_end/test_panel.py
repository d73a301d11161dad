import random
import re
from concurrent.futures import ThreadPoolExecutor

from tests.end_to_end.crowd import do_task
from tests.end_to_end.deployment import Caller, eventually
from tests.panel.builders import PANEL

STUDY = PANEL.replace("task_minutes = 1", "examples = 24\nquestions = 2")
KNOWN = "Description,Price,miles\n" + "".join(f"Car number {n},{9000 - 200 * n},{n}\n" for n in range(1, 9))


def test_an_invited_panel_prices_a_car(deployment):
    deployment.start(STUDY)
    (deployment.folder / "known.csv").write_text(KNOWN)
    for new_rows in (8, 0):
        assert f"Imported {new_rows} new rows" in deployment.command("import", "known.csv").stdout
    assert deployment.http.post("/participants", json={"consent": True}).status_code == 403
    assert deployment.http.get("/table").status_code == 403

    def take_part(seed, invitation):
        joined = deployment.http.post("/participants", json={"consent": True, "invitation": invitation})
        member, rng = Caller(deployment.http, joined.json()["token"], tolerates=409), random.Random(seed)

        def news():
            reply = member("GET", "/me/next")
            return (reply["task"] or reply["progress"]["ending"]) and reply

        while task := eventually(news)["task"]:
            do_task(member, task, rng)

    invitations = re.findall(r"invitation=(\S+)", deployment.command("invite", "cars", "--count", "7").stdout)
    with ThreadPoolExecutor(7) as pool:
        list(pool.map(take_part, range(7), invitations))

    assert deployment.http.get(deployment.api).json()["progress"]["ending"] == "size"
    model = eventually(lambda: (model := deployment.model())["examples"] >= 24 and model)
    (answer,) = model["predictions"]
    assert (model["verdict"], answer["example"]) == ("signal", "mine")
    assert 5_500 < answer["low"] < 7_000 < answer["high"] < 8_500
    eventually(lambda: deployment.http.get("/table").json()[0]["cells"].get("miles") == [10] * 7)
    for page in ("results", "table"):
        assert "Car number 10" in deployment.http.get(f"{deployment.page}/{page}").text
