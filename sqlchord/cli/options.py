"""Options that several commands share."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from sqlchord.core.answers import RouteChoice

DatasetOption = Annotated[
    str | None,
    typer.Option(
        "--dataset",
        metavar="NAME",
        help="A shipped pack, a pack's folder, or a dataset in the settings file.",
    ),
]
DatabaseOption = Annotated[
    str | None,
    typer.Option("--database", metavar="URL", help="The warehouse, as a SQLAlchemy URL."),
]
SettingsOption = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="A TOML file of settings.")
]
RoleOption = Annotated[
    str | None, typer.Option("--role", metavar="ROLE", help="A role in the pack's policy.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
TraceOption = Annotated[bool, typer.Option("--trace", help="Include what every stage produced.")]
RouteOption = Annotated[
    RouteChoice, typer.Option("--route", help="auto calls a model only where the planner declines.")
]
AsOfOption = Annotated[
    datetime | None,
    typer.Option(
        "--as-of", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The day that 'today' means."
    ),
]
