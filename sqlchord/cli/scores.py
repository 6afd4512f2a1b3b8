"""An evaluation, or a comparison of two, for the terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from sqlchord.cli.printing import console
from sqlchord.cli.text import plain
from sqlchord.core.scoring.comparison import Change, Comparison
from sqlchord.core.scoring.measures import Scores
from sqlchord.core.scoring.verdicts import Verdict
from sqlchord.evaluation import wording
from sqlchord.evaluation.report import Report

SHOWN_QUESTIONS = 10
SHOWN_CHANGES = 50
# A narrow terminal loses a table's last columns, but never these first ones.
_KEPT_COLUMNS = 3


def print_report(report: Report) -> None:
    out = console()
    out.print(plain(report.terms.questions, "bold"))
    out.print(plain(" · ".join(wording.conditions(report.terms)), "dim"))
    if len(report.systems) == 1:
        _print_system(out, report.systems[0])
        _print_failures(out, report.failures(report.systems[0].system))
    else:
        _print_grid(out, wording.grid("System", wording.by_system(report)))
        out.print("\n--html and --json give each system's breakdown and failures.", style="dim")
    if report.near_duplicates:
        lines = [
            (str(near.id), near.question, f"The bank has: {near.example}")
            for near in report.near_duplicates
        ]
        _print_questions(out, "Near duplicates", lines, SHOWN_QUESTIONS)


def print_comparison(comparison: Comparison) -> None:
    out = console()
    _print_grid(out, wording.grid("Run", {"before": comparison.before, "after": comparison.after}))
    for title, changes in (
        ("Regressions", comparison.regressions),
        ("Newly wrong", comparison.newly_wrong),
        ("Fixes", comparison.fixes),
    ):
        if changes:
            _print_questions(out, title, list(map(_change_line, changes)), SHOWN_CHANGES)
    worse, better = len(comparison.regressions), len(comparison.fixes)
    chance = f" (McNemar's exact test: p = {comparison.p_value:.2g})" if worse or better else ""
    out.print(f"\n{better:,} better, {worse:,} worse{chance}.", style="bold")
    if comparison.added:
        out.print(f"Not compared, as only the second run has them: {len(comparison.added):,}.")


def _print_system(out: Console, scores: Scores) -> None:
    rows = [
        [title, wording.percent(share), wording.interval(share), wording.counts(share)]
        for title, share in wording.shares(scores.overall)
    ]
    _print_grid(out, [[scores.system or "Measure", "Rate", "95% interval", "Count"], *rows])
    facts = Table.grid(padding=(0, 2))
    for title, text in wording.facts(scores.overall):
        facts.add_row(plain(title, "dim"), plain(text))
    out.print("", facts)
    for title, groups in wording.breakdowns(scores):
        _print_grid(out, wording.grid(title, groups))


def _print_grid(out: Console, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) + 1 for column in zip(*rows, strict=True)]
    count = len(widths)
    while count > _KEPT_COLUMNS and sum(widths[:count]) > out.width:
        count -= 1
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
    for at, title in enumerate(rows[0][:count]):
        table.add_column(plain(title), justify="right" if at else "left", overflow="fold")
    for row in rows[1:]:
        table.add_row(*map(plain, row[:count]))
    out.print("", table)
    if count < len(widths):
        out.print(f"In a wider terminal: {', '.join(rows[0][count:])}.", style="dim")


def _print_failures(out: Console, failures: Sequence[Verdict]) -> None:
    lines = [(str(each.id), each.question or "", _what_happened(each)) for each in failures]
    if lines:
        _print_questions(out, "Failures", lines, SHOWN_QUESTIONS)


def _print_questions(
    out: Console, title: str, lines: Sequence[tuple[str, str, str]], most: int
) -> None:
    """Each line is an id, a question and a remark."""
    shown = f"the first {most} of {len(lines):,}" if len(lines) > most else len(lines)
    out.print(f"\n{title} ({shown})", style="bold")
    table = Table.grid(padding=(0, 2))
    for ref, question, remark in lines[:most]:
        table.add_row(plain(ref, "cyan"), plain(question) + plain(f"\n{remark}", "dim"))
    out.print(table)


def _change_line(change: Change) -> tuple[str, str, str]:
    remark = f"{change.before.outcome} → {_what_happened(change.after)}"
    return str(change.id), change.question or "", remark


def _what_happened(verdict: Verdict) -> str:
    cause = f" ({verdict.cause})" if verdict.cause else ""
    return f"{verdict.outcome}{cause}{': ' * bool(verdict.detail)}{verdict.detail or ''}"
