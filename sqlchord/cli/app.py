"""The `sqlchord` command."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from sqlchord.cli import exits
from sqlchord.cli.ask import ask
from sqlchord.cli.batch import batch
from sqlchord.cli.check import check
from sqlchord.cli.compare import compare
from sqlchord.cli.demo import demo
from sqlchord.cli.evaluate import evaluate
from sqlchord.cli.export import export
from sqlchord.cli.feedback import feedback, promote, rate
from sqlchord.cli.init import init
from sqlchord.cli.printing import tell
from sqlchord.cli.prune import prune
from sqlchord.cli.quality import quality
from sqlchord.cli.serve import serve
from sqlchord.cli.show import show
from sqlchord.cli.sql import SQL_CONTEXT, sql
from sqlchord.cli.status import status
from sqlchord.cli.steering import batches, cancel, failures, retry, watch
from sqlchord.cli.worker import refresh, worker
from sqlchord.core.answers import Status
from sqlchord.core.errors import SqlchordError, UnavailableError


class Commands(TyperGroup):
    """Shows an expected error as one line, with no traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except SqlchordError as error:
            tell(error, "Error", "red")
            away = isinstance(error, UnavailableError)
            raise typer.Exit(exits.BY_STATUS[Status.FAILED] if away else exits.USAGE) from None


app = typer.Typer(
    name="sqlchord",
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"sqlchord {version('sqlchord')}")
        raise typer.Exit


@app.callback()
def sqlchord(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Plain-language questions in, proven SQL and rows out. Start with: sqlchord demo"""


_PANELS: dict[str, list[Callable[..., None]]] = {
    "Asking": [demo, ask, sql, show, export, rate],
    "Batches": [batch, batches, watch, cancel, failures, retry],
    "Owning a pack": [init, check, refresh, evaluate, compare, feedback, promote, quality],
    "Running a fleet": [worker, serve, status, prune],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(
            "eval" if command is evaluate else None,
            context_settings=SQL_CONTEXT if command is sql else None,
            rich_help_panel=panel,
        )(command)
