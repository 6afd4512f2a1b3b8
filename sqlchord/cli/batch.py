"""`sqlchord batch`."""

import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from sqlchord.cli import exits
from sqlchord.cli.options import (
    AsOfOption,
    DatabaseOption,
    DatasetOption,
    RoleOption,
    RouteOption,
    SettingsOption,
    TraceOption,
)
from sqlchord.cli.printing import STATUS_STYLES, console, print_json, tell, warn
from sqlchord.core.answers import Answer, Status
from sqlchord.core.errors import InputError

# Where stderr is a log and not a terminal, progress is a line this often.
PROGRESS_LINE_SECONDS = 10


def batch(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="JSON lines, CSV or one question a line; - is standard input."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="OUT.jsonl", help="Where answers go; standard output without it."),
    ] = None,
    as_of: AsOfOption = None,
    role: RoleOption = None,
    route: RouteOption = "auto",
    trace: TraceOption = False,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Answer a file of questions, writing one line of JSON for each as it finishes."""
    from sqlchord.client import Client
    from sqlchord.core.question_files import read_questions

    with ExitStack() as stack:
        source = stack.enter_context(_rereadable(file))
        if out and out.exists() and out.samefile(source):
            raise InputError(f"--out would overwrite the questions in {file}. Name another file.")
        # Reading it through first finds a wrong file before anything is queued or overwritten.
        total = sum(1 for _ in read_questions(source))
        if not total:
            raise InputError(f"{file} holds no question. Check the path.")
        client = Client(dataset, database_url=database, settings=settings, on_warning=warn)
        answers = stack.enter_context(client).batch(
            read_questions(source),
            as_of=as_of and as_of.date(),
            role=role,
            route=route,
            trace=trace,
        )
        started = time.monotonic()
        counts = _write(answers, total, stack.enter_context(_output(out)))
    console(stderr=True).print(tally(counts, time.monotonic() - started), soft_wrap=True)
    raise typer.Exit(exits.BY_STATUS[Status.FAILED] if counts[Status.FAILED] else 0)


def tally(counts: Counter[Status], seconds: float) -> Text:
    parts = (Text(f"{counts[s]:,} {s}", STATUS_STYLES[s]) for s in Status if counts[s])
    total = f"{counts.total():,} question{'s' * (counts.total() != 1)}"
    return Text(f"{total} in {seconds:.1f} s: ") + Text(", ").join(parts)


def _write(answers: Iterable[Answer], total: int, out: BinaryIO) -> Counter[Status]:
    counts: Counter[Status] = Counter()
    for answer in _with_progress(answers, total, bar=not out.isatty()):
        print_json(answer, out)
        counts[answer.status] += 1
        if answer.status is Status.FAILED:
            tell(answer.message, "Failed" if answer.ref is None else f"Failed {answer.ref}", "red")
    return counts


def _with_progress(answers: Iterable[Answer], total: int, *, bar: bool) -> Iterator[Answer]:
    # Bound to the real stream, since the bar redirects `sys.stderr` to print above itself.
    terminal = Console(file=sys.stderr)
    if bar and terminal.is_terminal:
        columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=terminal, transient=True) as progress:
            yield from progress.track(answers, total)
        return
    reported_at = time.monotonic()
    for done, answer in enumerate(answers, start=1):
        yield answer
        if time.monotonic() - reported_at > PROGRESS_LINE_SECONDS:
            reported_at = time.monotonic()
            tell(f"{done:,} of {total:,} done")


@contextmanager
def _rereadable(file: Path) -> Iterator[Path]:
    """`file`, or a copy of it where it is a pipe."""
    if str(file) != "-" and not file.is_fifo():
        yield file
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        pipe = sys.stdin.buffer if str(file) == "-" else file.open("rb")
        with pipe, copy.open("wb") as target:
            shutil.copyfileobj(pipe, target)
        yield copy


@contextmanager
def _output(out: Path | None) -> Iterator[BinaryIO]:
    if out is None or str(out) == "-":
        yield sys.stdout.buffer
        return
    try:
        with out.open("wb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}. Check --out.") from None
