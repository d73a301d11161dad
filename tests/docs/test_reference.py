"""What the manual lists is exactly what the product has: nothing is missing, and nothing is made up."""

import json
import re
import tomllib

import click
import httpx
import msgspec
import pytest
from msgspec import inspect
from prometheus_client.parser import text_string_to_metric_families

from hunchwork import Client
from hunchwork.agents.mcp_server import create_server
from hunchwork.cli import main
from hunchwork.commands.init import template_text
from hunchwork_moderation.screening import EXAMPLE_RULES, RULES
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.results import Result
from hunchwork_shared.study_file import StudyFile
from tests.docs.manual import PAGES, ROOT, code, headings, listed, rows, section
from tests.end_to_end.deployment import Deployment
from tests.infra.ports import LOOPBACK, free_port

COMMANDS = {name: main.get_command(None, name) for name in main.list_commands(None)}
COMMAND_TABLE = section("reference.md", "Commands").partition("###")[0]
VARIABLE = re.compile(r"HUNCHWORK_[A-Z_]*[A-Z]")


def reference(heading):
    return section("reference.md", heading)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("server")) as deployment:
        deployment.settings["METRICS_PORT"] = str(free_port())
        yield deployment.start(template_text("bmi"))


def test_commands():
    assert {usage.split()[0] for usage in listed(COMMAND_TABLE)} == COMMANDS.keys()
    assert set(headings(reference("Commands"))) <= {"Extras", *COMMANDS}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_options(name):
    (shared,) = (row[2] for row in rows(COMMAND_TABLE) if code(row[0])[0].split()[0] == name)
    sections = [each.capitalize() for each in re.findall(r"\(#(\w+)\)", shared)]
    sections += {name} & set(headings(reference("Commands")))
    options = [each for each in COMMANDS[name].params if isinstance(each, click.Option)]
    assert {flag for heading in sections for flag in listed(reference(heading))} == {
        flag for option in options for flag in (*option.opts, *option.secondary_opts)
    }


def test_each_setting_stands_beside_its_variable():
    variables = {each.opts[0]: each.envvar for each in COMMANDS["serve"].params if each.envvar}
    stated = {row[0].strip("`"): row[1].strip("`") for row in rows(reference("Settings")) if "--" in row[0]}
    assert stated == variables


def test_variables():
    def named_in(*patterns):
        paths = (path for pattern in patterns for path in ROOT.glob(pattern))
        return {name for path in paths for name in VARIABLE.findall(path.read_text("utf-8"))}

    read = named_in("app/**/*.py", "services/**/*.py", "shared/**/*.py", "docker-compose.yml")
    read |= {each.envvar for command in COMMANDS.values() for each in command.params if each.envvar}
    for_tests = named_in("tests/infra/*.py", "scripts/setup/*.sh") - read
    assert set(VARIABLE.findall(reference("Settings"))) == read
    assert set(VARIABLE.findall(PAGES["CONTRIBUTING.md"])) - read == for_tests
    assert set(VARIABLE.findall("".join(PAGES.values()))) == read | for_tests


def test_extras():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert listed(reference("Extras")) == extras.keys() - {"dev"}


def keys_of(shape, path=""):
    """Each dotted key, with its default."""
    for field in shape.fields:
        choices = getattr(field.type, "types", [getattr(field.type, "item_type", field.type)])
        if tables := [each for each in choices if isinstance(each, inspect.StructType)]:
            yield from keys_of(tables[0], f"{path}{field.name}.")
        else:
            yield path + field.name, field.default


def test_the_keys_of_a_study_file_and_their_defaults():
    text = reference("The study file")
    tables = {"": text.partition("###")[0]} | {
        f"{each.strip('[]')}.": reference(each) for each in headings(text)
    }
    stated = {
        path + key: row[1] for path, table in tables.items() for row in rows(table) for key in code(row[0])
    }
    defaults = dict(keys_of(inspect.type_info(StudyFile)))
    assert stated.keys() == defaults.keys()
    literal = {key: json.loads(each.strip("`")) for key, each in stated.items() if code(each)}
    assert literal == {key: defaults[key] for key in literal}


def test_routes(server):
    paths = server.http.get(f"{server.url}/openapi.json").json()["paths"]
    served = {(method.upper(), path) for path, methods in paths.items() for method in methods}
    stated = [each.split() for each in listed(reference("HTTP API"))]
    study = "/api/v1/studies/{study}"
    assert {(method, path if path.startswith("/api/") else study + path) for method, path in stated} == served


def test_the_pages_that_are_mentioned_are_served(server):
    mentioned = set(re.findall(r"`(/s/STUDY/\w+|/\w+(?:\.json)?)[`?]", "".join(PAGES.values())))
    # These two are there only with a setting.
    paths = {each.replace("STUDY", "bmi") for each in mentioned - {"/telegram", "/embed"}}
    assert "/s/bmi/chat" in paths
    assert [each for each in paths if server.http.get(server.url + each).status_code == 404] == []


def test_metrics(server):
    text = httpx.get(f"http://{LOOPBACK}:{server.settings['METRICS_PORT']}", trust_env=False).text
    served = {
        each.name + ("_total" if each.type == "counter" else "")
        for each in text_string_to_metric_families(text)
        if each.name.startswith("hunchwork_") and not each.name.endswith("_created")
    }
    assert listed(section("operations.md", "Watch it")) == served


def test_types_of_event():
    """tests/golden/ checks that the schema is the code's."""
    schema = json.loads((ROOT / "docs" / "events.schema.json").read_text("utf-8"))
    assert listed(reference("Events")) == schema["discriminator"]["mapping"].keys()


def test_the_keys_of_a_result():
    assert listed(reference("The result")) == {each.name for each in msgspec.structs.fields(Result)}


def test_screening_rules():
    assert listed(reference("Screening rules")) == {flag.rule for flag in (*RULES, *EXAMPLE_RULES)}


def test_models():
    (names,) = (each.type.values for each in inspect.type_info(ModelSettings).fields if each.name == "name")
    assert listed(section("method.md", "The model")) == set(names)


def test_the_clients_methods():
    public = {name for name in vars(Client) if not name.startswith("_")}
    assert listed(section("chat-and-agents.md", "Script a study"), column=1) == public


async def test_an_assistants_tools(server):
    with Client(server.page) as client:
        tools = {each.name for each in await create_server(client).list_tools()}
    assert (
        set(code(section("chat-and-agents.md", "An assistant, over MCP").partition("Its tools")[2])) == tools
    )
