"""Printing for a person or a program. Results go to stdout, and all else to stderr."""

import sys
from typing import BinaryIO

from rich.console import Console
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from sqlchord.cli.tables import rows_table
from sqlchord.cli.text import plain as plain
from sqlchord.core.answers import Answer, Reading, Status
from sqlchord.pages.sql_layout import laid_out
from sqlchord.pages.wording import interpretations, spent, status_words, warnings_in

SHOWN_ROWS = 40
STATUS_STYLES = {
    Status.ANSWERED: "green",
    Status.NEEDS_CLARIFICATION: "yellow",
    Status.UNANSWERABLE: "yellow",
    Status.NEEDS_MODEL: "yellow",
    Status.REFUSED: "red",
    Status.FAILED: "red",
}


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def tell(message: object, label: str = "", style: str = "yellow") -> None:
    """One unwrapped line on stderr."""
    line = Text.assemble(plain(label and f"{label}: ", f"bold {style}"), plain(message))
    console(stderr=True).print(line, soft_wrap=True)


def warn(message: str) -> None:
    tell(message, "Warning")


def print_json(answer: Answer, file: BinaryIO | None = None) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    file = file or sys.stdout.buffer
    file.write(f"{answer.to_json()}\n".encode())
    file.flush()


def print_answer(answer: Answer, *, with_sql: bool = True) -> None:
    out = console()
    if readings := interpretations(answer):
        out.print(Padding(_readings(readings), (0, 0, 1, 0), expand=False))
    if answer.sql and with_sql:
        out.print(highlighted(answer.sql), "", sep="", soft_wrap=True)
    if answer.status is Status.ANSWERED:
        _print_rows(out, answer)
    else:
        _print_verdict(out, answer)
    for warning in warnings_in(answer):
        out.print(Text.assemble(("Warning: ", "bold yellow"), plain(warning, "yellow")))
    facts = [answer.route and f"{answer.route} route", spent(answer.usage), f"id {answer.id}"]
    out.print(plain(" · ".join(filter(None, facts)), "dim"), soft_wrap=True)


def highlighted(sql: str) -> Text:
    syntax = Syntax("", "sql", theme="ansi_dark", background_color="default")
    return syntax.highlight(plain(laid_out(sql).text).plain)


def _readings(readings: list[Reading]) -> Table:
    table = Table.grid(padding=(0, 2))
    for reading in readings:
        words = Text.assemble(plain(reading.words, "cyan"), " → ") if reading.words else Text()
        table.add_row(plain(reading.kind, "dim"), words + plain(reading.meaning))
    return table


def _print_rows(out: Console, answer: Answer) -> None:
    shown = answer.rows[:SHOWN_ROWS]
    out.print(rows_table(answer.columns, shown, out.width))
    if len(answer.rows) > len(shown):
        out.print(f"The first {len(shown)} of {len(answer.rows):,} rows; --json gives all.")
    if answer.summary:
        out.print(plain(answer.summary, "bold"))
    if answer.narrative:
        out.print(Text.assemble(("By the model: ", "dim"), plain(answer.narrative)))
    if answer.message:
        out.print(plain(answer.message, "yellow"))


def _print_verdict(out: Console, answer: Answer) -> None:
    label = status_words(answer.status)
    style = f"bold {STATUS_STYLES[answer.status]}"
    message = answer.message or ""
    rest = message.removeprefix(label) if message.startswith(label) else f": {message}"
    out.print(Text.assemble((label, style), plain(rest)), soft_wrap=True)
    if answer.choices:
        out.print("\nAsk again with one of these:")
        table = Table.grid(padding=(0, 2))
        for place, choice in enumerate(answer.choices, start=1):
            pin = plain(f"  {place}. --pin {choice.id}", "cyan")
            table.add_row(pin, plain(choice.label), plain(choice.description, "dim"))
        out.print(table)
    if answer.suggestions:
        out.print("\nThese can be answered:")
        for place, suggestion in enumerate(answer.suggestions, start=1):
            out.print(plain(f"  {place}. {suggestion}", "cyan"))
    if answer.choices or answer.suggestions:
        reply = f'Or pick by place: sqlchord ask "the first" --follow-up {answer.id}'
        out.print(plain(reply, "dim"), soft_wrap=True)
    out.print()
