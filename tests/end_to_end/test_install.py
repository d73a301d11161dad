"""What a user installs runs away from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.end_to_end.deployment import eventually

CHECKOUT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True)


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo(embedded, source):
    folder = embedded.folder
    requirement = f"git+{CHECKOUT.as_uri()}"
    if source == "wheel":
        uv("build", "--out-dir", folder / "dist", CHECKOUT)
        (requirement,) = folder.glob("dist/*.whl")
    uv("venv", "--python", sys.executable, folder / "venv")
    uv(
        "pip",
        "install",
        "--python",
        folder / "venv",
        "--constraint",
        CHECKOUT / "constraints.txt",
        requirement,
    )

    del embedded.settings["RATE_LIMITS"], embedded.settings["DATA"]
    embedded.settings["PORT"] = "0"
    embedded.spawn("gateway", folder / "venv" / "bin" / "hunchwork", "demo")
    embedded.await_gateway()
    eventually(lambda: (model := embedded.model())["examples"] >= 60 and len(model["questions"]) > 10)
    assert embedded.join(24.0).answer_all(lambda question: None)["prediction"]["actual"] == 24
    eventually(lambda: "simulated" in embedded.http.get(f"{embedded.page}/results").text.lower())
    assert embedded.http.get(f"{embedded.url}/static/style.css").status_code == 200
    embedded.processes["gateway"].terminate()
    assert embedded.processes["gateway"].wait(60) == 0
