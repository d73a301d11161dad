"""The `hunchwork` command. Each subcommand imports its heavy parts only when it runs."""

import click

from hunchwork.commands.demo import demo
from hunchwork.commands.import_ import import_
from hunchwork.commands.init import init
from hunchwork.commands.login import login
from hunchwork.commands.serve import run, serve
from hunchwork_shared.errors import HunchworkError


class PlainErrors(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except* HunchworkError as errors:
            error: BaseException = errors
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            message = str(error)
        raise click.ClickException(message)


@click.group(cls=PlainErrors, commands=[demo, import_, init, login, run, serve])
@click.version_option(package_name="hunchwork")
def main() -> None:
    """A crowd proposes what predicts an outcome, and a live model says which hunches hold."""
