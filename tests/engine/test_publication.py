import pickle
import subprocess
import sys

from hunchwork_modeler import publication
from hunchwork_modeler.service import MODELER
from tests.studies.builders import STUDY, History


def survey(text=STUDY):
    history = History(text)
    for number in range(20):
        history.join(f"p{number}", 20.0 + number, cooking=number % 8, dog=number % 2)
    return history


def test_a_job_shares_nothing_with_the_study():
    history = survey()
    expected, job = MODELER.owed(history.study, 0), MODELER.step(history.study, 0)
    history.add(history.join("late", 70.0, cooking=0).erases("late"))
    history.join("later", 60.0, dog=1)
    assert job() == expected


def test_a_fit_of_the_default_model_loads_neither_scikit_learn_nor_pandas():
    code = "import pickle, sys; pickle.load(sys.stdin.buffer)(); print(*sys.modules)"
    job = pickle.dumps(MODELER.step(survey().study, 0))
    loaded = subprocess.run([sys.executable, "-c", code], input=job, capture_output=True, check=True).stdout
    assert {b"scipy.special", b"scipy.stats", b"sklearn", b"pandas"} & set(loaded.split()) == {
        b"scipy.special"
    }


def test_public_fits_are_kept_for_the_latest_studies_only(monkeypatch):
    monkeypatch.setattr(publication, "MOST_PUBLIC_PARTS", 2)
    monkeypatch.setattr(publication, "_public_parts", {})
    for name in ("one", "two", "one", "three"):
        MODELER.owed(History(STUDY.replace('id = "bmi"', f'id = "{name}"')).study, 0)
    assert list(publication._public_parts) == ["one", "three"]
