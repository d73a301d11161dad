"""`hunchwork agent` and `hunchwork mcp`."""

from importlib.util import find_spec

import click

MODEL_TIMEOUT_S = 300

_link = click.argument("link", envvar="HUNCHWORK_LINK")


@click.command()
@_link
@click.option(
    "--endpoint", required=True, metavar="URL", help="OpenAI-compatible, such as http://localhost:8080/v1."
)
@click.option("--model", required=True, help="The model's name at that endpoint. The study records it.")
@click.option("--api-key", envvar="HUNCHWORK_API_KEY", show_envvar=True, help="Sent only to the endpoint.")
@click.option("--max-calls", type=click.IntRange(1), default=100, show_default=True)
@click.option(
    "--wait", type=click.FloatRange(0), default=600, show_default=True, help="Seconds to wait for a task."
)
def agent(link: str, endpoint: str, model: str, api_key: str | None, max_calls: int, wait: float) -> None:
    """Take part in a panel as an AI agent.

    LINK is the study's address, or an invitation. Running this accepts the study's consent text.
    """
    import httpx

    from hunchwork.agents.agent import run_agent
    from hunchwork.agents.endpoint import Endpoint
    from hunchwork.client import Client

    headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
    with (
        Client(link) as client,
        httpx.Client(base_url=endpoint, headers=headers, timeout=MODEL_TIMEOUT_S) as http,
    ):
        backend = Endpoint(http, model, max_calls)
        tally = run_agent(client, backend, wait, lambda task, done: click.echo(f"{task.kind}: {done}"))
    summary = ", ".join(f"{count} {done}" for done, count in tally.most_common()) or "no task"
    click.echo(f"Made {backend.calls} of {max_calls} calls: {summary}.")


@click.command()
@_link
def mcp(link: str) -> None:
    """Let an assistant take part, over MCP.

    LINK is the study's address, or an invitation. The server speaks on standard input and output.
    """
    if find_spec("mcp") is None:
        raise click.ClickException("This needs the `mcp` extra. In a checkout: pip install '.[mcp]'")
    from hunchwork.agents.mcp_server import create_server
    from hunchwork.client import Client

    with Client(link) as client:
        create_server(client).run()
