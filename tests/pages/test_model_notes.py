"""The model's English sentences on a Spanish page."""

import ast
import inspect

import pytest

from hunchwork_gateway.language import speaking
from hunchwork_gateway.links import login_path
from hunchwork_gateway.ownership import issue_owner_token
from hunchwork_gateway.pages.model_notes import TEMPLATES, model_note
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.engine import notes
from hunchwork_modeler.engine.pruning import contributors, examples, questions
from hunchwork_modeler.service import MODELER
from tests.pages.crowd import crowd, person
from tests.studies.builders import STUDY


def test_every_sentence_of_the_engine_has_a_template():
    reasons = [
        value
        for module in (contributors, examples, questions)
        for name, value in vars(module).items()
        if name.isupper() and isinstance(value, str)
    ]
    nodes = list(ast.walk(ast.parse(inspect.getsource(notes))))
    docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    fragments = [text for text in texts if isinstance(text, str) and " " in text]
    assert reasons
    assert fragments
    assert [each for each in reasons + fragments if not any(each in known for known in TEMPLATES)] == []


@pytest.mark.parametrize(
    ("sentence", "ending"),
    [
        ("Treated as blank: 1 answer outside the question's range.", "de la pregunta: 1."),
        ("Treated as blank: 12,345 answers outside the question's range.", "de la pregunta: 12.345."),
        (
            "The model may depend on “Is {it} 1.5?”, which a moderator approved although it was dominant. "
            "Its own r² is 0.91.",
            "«Is {it} 1.5?», que un moderador aprobó aunque era dominante. Su propio r² es 0,91.",
        ),
        ("Something <new>.", '<span lang="en">Something &lt;new&gt;.</span>'),
    ],
)
def test_a_note_keeps_its_figures_and_its_quotation(sentence, ending):
    assert model_note(sentence) == sentence
    with speaking("es"):
        assert model_note(sentence).endswith(ending)


async def test_a_fitted_note_is_in_spanish_on_the_dashboard(blank_site):
    site = await blank_site.serve(STUDY.replace("max = 80", "max = 8000"))
    await site.replica.append([*person("typo", 7000, cooking=3), *crowd(30)])
    await site.step(INGEST, MODELER)
    owner = site.browser()
    await owner.get(login_path("bmi", await issue_owner_token(site.replica, "bmi")))
    page = await owner.get("/s/bmi/owner/dashboard", headers={"Accept-Language": "es"})
    assert "Resultados muy alejados de todos los demás: 1." in page.text
    assert 'lang="en"' not in page.text


async def test_a_note_about_one_person_is_for_the_owner_alone(blank_site):
    site = await blank_site.serve(STUDY.replace("max = 80", "max = 8000"))
    await site.replica.append([*person("typo", 7000, cooking=3), *crowd(30)])
    await site.step(INGEST, MODELER)
    assert any(
        "1 outcome far beyond" in note for note in site.gateway.result(site.study, for_owner=True).notes
    )
    assert site.gateway.result(site.study).notes == []
