"""`hunchwork login`."""

import click

from hunchwork.commands.options import with_storage
from hunchwork.settings import DEFAULT_PORT, Storage


@click.command()
@click.argument("study")
@click.option(
    "--url", default=f"http://127.0.0.1:{DEFAULT_PORT}", show_default=True, help="The gateway's address."
)
@click.option("--revoke", is_flag=True, help="Make every earlier link stop working.")
@with_storage
def login(study: str, url: str, revoke: bool, storage: Storage) -> None:
    """Print a new login link for a study's owner."""
    import asyncio

    from hunchwork.storage import open_replica
    from hunchwork_gateway.ownership import issue_owner_token
    from hunchwork_gateway.pages.owner import login_path

    async def issue() -> str:
        async with open_replica(storage) as replica:
            return await issue_owner_token(replica, study, revoke)

    click.echo(url.rstrip("/") + login_path(study, asyncio.run(issue())))
