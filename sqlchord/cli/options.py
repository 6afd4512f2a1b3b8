"""Options that several commands share."""

import math
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlchord.core.answers import Budget, RouteChoice
from sqlchord.core.errors import InputError, SettingsError

if TYPE_CHECKING:
    from sqlchord.configs.settings import Settings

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
OutOption = Annotated[
    Path | None,
    typer.Option(
        "--out", metavar="OUT.jsonl", help="Where answers go; standard output without it."
    ),
]
DetachOption = Annotated[
    bool, typer.Option("--detach", help="Print the id, and leave the work to the fleet.")
]
BudgetTokensOption = Annotated[
    int | None,
    typer.Option("--budget-tokens", metavar="N", min=0, help="Tokens that the batch may use."),
]
BudgetCostOption = Annotated[
    float | None,
    typer.Option("--budget-cost", metavar="X", min=0, help="Money that the batch may spend."),
]


def budget_of(tokens: int | None, cost: float | None) -> Budget | None:
    if cost is not None and not math.isfinite(cost):
        raise InputError("--budget-cost is not a number. Give one, or leave it out for no limit.")
    return None if tokens is None and cost is None else Budget(tokens=tokens, cost=cost)


def check_detach(detach: bool, settings: "Settings") -> None:
    if detach and settings.broker_url is None:
        raise SettingsError(
            "--detach needs a fleet: an embedded worker stops with this command. "
            "Set SQLCHORD_BROKER_URL, or leave --detach out."
        )


def check_out(out: Path | None) -> None:
    """Only answers may be overwritten, even if the last of them was cut short."""
    if out and out.is_dir():
        raise InputError(f"--out {out} is a folder. Name a file in it.")
    if out and out.is_file():
        opening = b'{"id":'
        with out.open("rb") as answers:
            if not opening.startswith(answers.read(len(opening))):
                raise InputError(
                    f"--out {out} holds something other than answers. Name another file."
                )
