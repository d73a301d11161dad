"""An agent's token is kept on disk, so that starting it again does not add another member to the study."""

from pathlib import Path

import click

from hunchwork.client import Client, RequestError
from hunchwork_shared.authors import digest


def join_as_agent(client: Client, model: str, eligibility: list[bool] | None = None) -> None:
    name = digest(f"{client.url} {client.invitation} {model}")[:32]
    path = Path(click.get_app_dir("hunchwork"), "agents", name)
    if path.exists():
        client.token = path.read_text()
        try:
            client.me()
        except RequestError as error:
            if error.status != 401:
                raise
        else:
            return
    token = client.join(consent=True, eligibility=eligibility or (), agent=model).token
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(0o600)
    path.write_text(token)
