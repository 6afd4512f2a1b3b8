"""`sqlchord compare`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sqlchord.cli.options import JsonOption
from sqlchord.cli.thresholds import (
    MinAccuracyOption,
    MinPrecisionOption,
    exit_if_missed,
    rate_option,
)
from sqlchord.core.errors import InputError


def compare(
    before: Annotated[
        Path, typer.Argument(metavar="BEFORE", help="The file of eval --out, or of eval --json.")
    ],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The same, from the later run.")],
    min_accuracy: MinAccuracyOption = None,
    min_precision: MinPrecisionOption = None,
    max_drop: Annotated[
        float | None,
        rate_option("--max-drop", "Exit with 7 if accuracy falls by more, such as 2%."),
    ] = None,
    max_regressions: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Exit with 7 if more questions stop being right."),
    ] = None,
    before_system: Annotated[
        str | None, typer.Option(metavar="NAME", help="The system, where BEFORE holds several.")
    ] = None,
    after_system: Annotated[
        str | None, typer.Option(metavar="NAME", help="The system, where AFTER holds several.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two evaluations, question by question."""
    from sqlchord.cli.scores import print_comparison
    from sqlchord.core.scoring.comparison import Thresholds, compare_runs
    from sqlchord.evaluation.report import read_verdicts

    old, new = read_verdicts(before, before_system), read_verdicts(after, after_system)
    thresholds = Thresholds(min_accuracy, min_precision, max_drop, max_regressions)
    comparison = compare_runs(old, new, thresholds)
    if len(comparison.added) == sum(verdict.counted for verdict in new):
        raise InputError(f"{before} and {after} share no id. Compare runs of the same questions.")
    if as_json:
        sys.stdout.buffer.write(f"{comparison.model_dump_json()}\n".encode())
    else:
        print_comparison(comparison)
    exit_if_missed(comparison.missed_thresholds)
