"""`sqlchord eval`."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from sqlchord.cli.options import (
    AsOfOption,
    DatabaseOption,
    DatasetOption,
    JsonOption,
    RouteOption,
    SettingsOption,
)
from sqlchord.cli.printing import tell, warn
from sqlchord.cli.progress import PROGRESS_LINE_SECONDS
from sqlchord.cli.thresholds import MinAccuracyOption, MinPrecisionOption, exit_if_missed
from sqlchord.core.errors import InputError
from sqlchord.core.files import replacing

if TYPE_CHECKING:
    from sqlchord.evaluation.report import Report


def evaluate(
    questions: Annotated[
        Path, typer.Argument(metavar="QUESTIONS", help="Records with a question and its gold sql.")
    ],
    predictions: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Score this SQL, or a batch's answers. Nothing is asked."
        ),
    ] = None,
    databases: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR", help="Holds DB.sqlite for each db. Repeat it for a test suite."
        ),
    ] = None,
    packs: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Holds a pack for each db. One that lacks is drafted."),
    ] = None,
    copies: Annotated[
        list[str] | None,
        typer.Option("--copy", metavar="URL", help="A copy with other rows, for a test suite."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Allow no extra columns, and count repeated rows.")
    ] = False,
    schema_only: Annotated[
        bool, typer.Option("--schema-only", help="The rows are missing: pass equivalent SQL only.")
    ] = False,
    only_predicted: Annotated[
        bool, typer.Option("--only-predicted", help="Leave out questions that have no prediction.")
    ] = False,
    no_judge: Annotated[
        bool, typer.Option("--no-judge", help="Ask no model about results that differ.")
    ] = False,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Ask each question with its evidence as a hint.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The limit for each gold or predicted query.")
    ] = 30,
    out: Annotated[
        Path | None, typer.Option(metavar="VERDICTS.jsonl", help="Write a verdict a prediction.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a self-contained report.")
    ] = None,
    as_json: JsonOption = False,
    min_accuracy: MinAccuracyOption = None,
    min_precision: MinPrecisionOption = None,
    route: RouteOption = "auto",
    as_of: AsOfOption = None,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Score the answers to test questions, or a file of predictions, against gold SQL."""
    from sqlchord.core.models.chat import chat_model
    from sqlchord.core.scoring.comparison import Thresholds
    from sqlchord.core.scoring.judge import Judge
    from sqlchord.core.scoring.scorer import Rules
    from sqlchord.core.settings import load_settings
    from sqlchord.evaluation.run import Evaluation, Job
    from sqlchord.evaluation.targets import Targets

    if not 0 < timeout <= 86_400:
        raise InputError("--timeout is a number of seconds above 0, and at most a day. Change it.")
    if databases and database:
        raise InputError("--databases and --database each name the warehouse. Leave one out.")
    _check_output("--out", out, (questions, predictions, html), _is_verdict)
    _check_output("--html", html, (questions, predictions), _is_page)
    chosen = load_settings(settings, dataset=dataset, database_url=database)
    model = None if no_judge else chat_model()
    job = Job(
        questions,
        Targets(chosen, timeout, databases or (), copies or (), packs, dataset is not None),
        Rules(strict, schema_only, Judge(model, warn) if model else None),
        predictions,
        only_predicted,
        route,
        as_of and as_of.date(),
        evidence,
    )
    with _progress() as on_progress:
        report = Evaluation(job, on_progress, warn).run()
    report = report.held_to(Thresholds(min_accuracy, min_precision))
    try:
        _show(report, as_json)
    finally:
        # The run may have been paid for, and a closed pipe must not lose it.
        _save(report, out, html)
    exit_if_missed(report.missed_thresholds)


def _show(report: "Report", as_json: bool) -> None:
    from sqlchord.cli.scores import print_report

    if as_json:
        sys.stdout.buffer.write(f"{report.model_dump_json()}\n".encode())
    else:
        print_report(report)
    for warning in report.warnings:
        warn(warning)


def _save(report: "Report", out: Path | None, html: Path | None) -> None:
    if out:
        _write(out, "".join(f"{verdict.to_line()}\n" for verdict in report.of_predictions()))
    if html:
        from sqlchord.evaluation.page import report_page

        _write(html, report_page(report))


def _is_verdict(start: bytes) -> bool:
    return start.startswith(b'{"id":') and b'"tier":' in start


def _is_page(start: bytes) -> bool:
    return start.lstrip().lower().startswith(b"<!doctype html")


def _check_output(
    flag: str, file: Path | None, others: tuple[Path | None, ...], is_ours: Callable[[bytes], bool]
) -> None:
    """Before the run, which may be long and paid for."""
    if file is None:
        return
    if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
        raise InputError(f"{flag} {file} cannot be written. Name a file in a folder that exists.")
    is_taken = file.resolve() in [other.resolve() for other in others if other]
    if file.is_file() and not is_taken:
        with file.open("rb") as content:
            is_taken = bool(start := content.read(1000)) and not is_ours(start)
    if is_taken:
        raise InputError(f"{flag} {file} holds something else. Name another file.")


def _write(file: Path, text: str) -> None:
    with replacing(file) as written:
        written.write(text.encode())
    tell(file, "Wrote", "green")


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    terminal, reported_at = Console(file=sys.stderr), time.monotonic()

    def log(done: int, total: int) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at > PROGRESS_LINE_SECONDS:
            reported_at = time.monotonic()
            tell(f"{done / total:.0%} done")

    if not terminal.is_terminal:
        yield log
        return
    columns = (BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=terminal, transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
