"""`sqlchord serve`."""

from importlib.util import find_spec
from typing import Annotated, Literal

import typer

from sqlchord.cli.options import DatabaseOption, DatasetOption, SettingsOption
from sqlchord.core.errors import missing_extra


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs API keys.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65_535, help="0 takes a free one.")
    ] = 8000,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], typer.Option(help="info logs every request.")
    ] = "info",
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Serve the HTTP API. With no broker set, this process does the work too."""
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "prometheus_client", "uvicorn"))):
        raise missing_extra("server")

    from sqlchord.core.settings import load_settings
    from sqlchord.server.running import run_server

    loaded = load_settings(settings, dataset=dataset, database_url=database)
    run_server(loaded, host, port, log_level)
