"""`hunchwork login` and `hunchwork invite`: new links for a study, which may be running."""

import click

from hunchwork.commands.options import with_storage
from hunchwork.settings import DEFAULT_PORT, Storage

_gateway_url = click.option(
    "--url", default=f"http://127.0.0.1:{DEFAULT_PORT}", show_default=True, help="The gateway's address."
)


@click.command()
@click.argument("study", required=False)
@_gateway_url
@click.option("--revoke", is_flag=True, help="Make every earlier link stop working.")
@with_storage
def login(study: str | None, url: str, revoke: bool, storage: Storage) -> None:
    """Print a new login link for a study's owner, or without a study for the administrator."""
    from hunchwork.keyring import with_keyring
    from hunchwork_gateway.links import login_path
    from hunchwork_gateway.ownership import issue_owner_token
    from hunchwork_shared.events import DEPLOYMENT

    scope = study or DEPLOYMENT
    token = with_keyring(storage, scope, lambda replica: issue_owner_token(replica, scope, revoke))
    click.echo(url.rstrip("/") + login_path(scope, token))


@click.command()
@click.argument("study")
@click.option("--count", default=1, show_default=True, help="How many people to invite.")
@click.option("--shared", is_flag=True, help="Make links that let in everyone who has them.")
@_gateway_url
@with_storage
def invite(study: str, count: int, shared: bool, url: str, storage: Storage) -> None:
    """Print invitation links, one for each person."""
    from hunchwork.keyring import with_keyring
    from hunchwork_gateway.links import invitation_path
    from hunchwork_gateway.ownership import issue_invitations

    invitations = with_keyring(
        storage, study, lambda replica: issue_invitations(replica, study, count, shared)
    )
    for invitation in invitations:
        click.echo(url.rstrip("/") + invitation_path(study, invitation))
