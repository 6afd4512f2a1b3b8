"""The thresholds that `eval` and `compare` share."""

import math
from typing import Annotated

import typer

from sqlchord.cli import exits
from sqlchord.cli.printing import tell


def parse_rate(text: str) -> float:
    """`0.9` or `90%`. A bare 90 is refused, since a bare 1 could then mean either."""
    try:
        rate = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        rate = math.nan
    if not 0 <= rate <= 1:
        raise typer.BadParameter("write a share such as 0.9, or a percentage such as 90%.")
    return round(rate, 9)


def rate_option(name: str, about: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        name, metavar="RATE", parser=parse_rate, help=about
    )
    return option


MinAccuracyOption = Annotated[
    float | None, rate_option("--min-accuracy", "Exit with 7 below this, such as 0.9 or 90%.")
]
MinPrecisionOption = Annotated[
    float | None, rate_option("--min-precision", "Exit with 7 if fewer of the answers are right.")
]


def exit_if_missed(thresholds: list[str]) -> None:
    for message in thresholds:
        tell(message, "Below the threshold", "red")
    if thresholds:
        raise typer.Exit(exits.BELOW_THRESHOLD)
