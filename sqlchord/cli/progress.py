"""Writing a batch's answers as they come, and saying how far it is."""

import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from sqlchord.cli import exits
from sqlchord.cli.printing import STATUS_STYLES, console, print_json, tell
from sqlchord.core.answers import Answer, Status

# Where stderr is a log and not a terminal, progress is a line this often.
PROGRESS_LINE_SECONDS = 10
# Each cause of failure is said once, and only so many.
CAUSES = 20


def write_answers(
    answers: Iterable[Answer], out: BinaryIO, total: int, earlier: Counter[Status]
) -> Counter[Status]:
    """The number of each status, with those that were written `earlier`."""
    counts: Counter[Status] = Counter()
    said: set[str | None] = set()
    for answer in with_progress(answers, earlier.total(), total, bar=not out.isatty()):
        print_json(answer, out)
        counts[answer.status] += 1
        if answer.status is Status.FAILED and answer.message not in said and len(said) < CAUSES:
            said.add(answer.message)
            tell(answer.message, "Failed" if answer.ref is None else f"Failed {answer.ref}", "red")
    return counts + earlier


def with_progress(
    answers: Iterable[Answer], done: int, total: int, *, bar: bool
) -> Iterator[Answer]:
    # Bound to the real stream, since the bar redirects `sys.stderr` to print above itself.
    terminal = Console(file=sys.stderr)
    if bar and terminal.is_terminal:
        columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=terminal, transient=True) as progress:
            yield from progress.track(answers, total, completed=done)
        return
    reported_at = time.monotonic()
    for count, answer in enumerate(answers, start=done + 1):
        yield answer
        if time.monotonic() - reported_at > PROGRESS_LINE_SECONDS:
            reported_at = time.monotonic()
            tell(f"{count:,} of {total:,} done")


def tally(counts: Counter[Status], seconds: float) -> Text:
    parts = (Text(f"{counts[s]:,} {s}", STATUS_STYLES[s]) for s in Status if counts[s])
    total = f"{counts.total():,} question{'s' * (counts.total() != 1)}"
    return Text(f"{total} in {seconds:.1f} s: ") + Text(", ").join(parts)


def summed_up(counts: Counter[Status], started: float) -> typer.Exit:
    console(stderr=True).print(tally(counts, time.monotonic() - started), soft_wrap=True)
    return typer.Exit(exits.BY_STATUS[Status.FAILED] if counts[Status.FAILED] else 0)
