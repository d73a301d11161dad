"""The `hunchwork` command. Each subcommand imports its heavy parts only when it runs."""

import click

from hunchwork.commands.agents import agent, mcp
from hunchwork.commands.demo import demo
from hunchwork.commands.export import export
from hunchwork.commands.fit import fit
from hunchwork.commands.import_ import import_
from hunchwork.commands.init import init
from hunchwork.commands.links import invite, login
from hunchwork.commands.replay import replay
from hunchwork.commands.report import report
from hunchwork.commands.serve import run, serve
from hunchwork.commands.simulate import simulate
from hunchwork_shared.errors import HunchworkError


class PlainErrors(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (HunchworkError, ExceptionGroup) as raised:
            error = _first_cause(raised)
        raise click.ClickException(str(error)) if isinstance(error, HunchworkError) else error


def _first_cause(error: Exception) -> Exception:
    """Task groups wrap whatever fails within them."""
    return _first_cause(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


@click.group(
    cls=PlainErrors,
    commands=[
        agent,
        demo,
        export,
        fit,
        import_,
        init,
        invite,
        login,
        mcp,
        replay,
        report,
        run,
        serve,
        simulate,
    ],
)
@click.version_option(package_name="hunchwork")
def main() -> None:
    """A crowd proposes what predicts an outcome, and a live model says which hunches hold."""
