"""`sqlchord quality`."""

import json
from contextlib import closing
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich import box
from rich.table import Column, Table

from sqlchord.cli import exits
from sqlchord.cli.options import DatasetOption, JsonOption, SettingsOption
from sqlchord.cli.printing import console, plain

if TYPE_CHECKING:
    from sqlchord.core.quality.report import Fall, Figures, Quality

_FALLS = {
    "success": "questions answered went from {before:.0%} to {after:.0%}",
    "anomalies": "answers with an anomaly went from {before:.0%} to {after:.0%}",
    "ratings": "good ratings went from {before:.0%} to {after:.0%}",
    "rephrasings": "quick rephrasings went from {before:.0%} to {after:.0%}",
    "latency": "the median wait went from {before:.1f} s to {after:.1f} s",
}
_REMEDIES = {
    "success": "See the unread words below, `sqlchord failures` and `sqlchord check`.",
    "anomalies": "See whether the data changed: `sqlchord check`.",
    "ratings": "Read them: `sqlchord feedback`.",
    "rephrasings": "See the unread words below.",
    "latency": "See `sqlchord status`, and whether more questions go to the model.",
}


def quality(
    days: Annotated[int, typer.Option(metavar="N", min=1, max=3660, help="How far back.")] = 14,
    by: Annotated[Literal["hour", "day", "week"], typer.Option(help="A row for each.")] = "day",
    words: Annotated[int, typer.Option(metavar="N", min=0, help="Unread words to rank.")] = 10,
    as_json: JsonOption = False,
    dataset: DatasetOption = None,
    settings: SettingsOption = None,
) -> None:
    """Show how well questions are answered, and which words go unread. A sustained fall exits 7."""
    from sqlchord.core.audit.records import now
    from sqlchord.core.audit.store import AuditStore
    from sqlchord.core.datasets import recorded_name
    from sqlchord.core.quality.outcomes import read_outcomes
    from sqlchord.core.quality.report import assess
    from sqlchord.core.settings import load_settings

    name = dataset and recorded_name(dataset)
    with closing(AuditStore(load_settings(settings))) as store:
        reports = assess(read_outcomes(store.database, now() - timedelta(days), name), by, words)
    span = "the last day" if days == 1 else f"the last {days} days"
    if as_json:
        datasets = [report.model_dump(mode="json") for report in reports]
        print(json.dumps({"days": days, "datasets": datasets}))
    elif not reports:
        console().print(plain(f"No question{f' on {name}' if name else ''} ended in {span}."))
    for report in () if as_json else reports:
        _print(report, span, "%m-%d %H:00" if by == "hour" else "%Y-%m-%d")
    if any(report.falls for report in reports):
        raise typer.Exit(exits.BELOW_THRESHOLD)


def _print(report: "Quality", span: str, label: str) -> None:
    from sqlchord.core.quality.report import FEWEST_FOR_A_FALL

    out, overall = console(), report.overall
    out.print(plain(f"{report.dataset}, in {span}", "bold"))
    out.print(_periods(report, label))
    parts = {"Ended": overall.statuses, "Routes": overall.routes, "Anomalies": overall.anomalies}
    for title, counts in parts.items():
        if counts:
            out.print(f"{title}: {', '.join(f'{n:,} {kind}' for kind, n in counts.items())}.")
    for fall in report.falls:
        out.print(plain("Sustained fall:", "bold red"), _told(fall), soft_wrap=True)
    if overall.questions < FEWEST_FOR_A_FALL:
        out.print(f"Too few questions to tell a fall, which takes {FEWEST_FOR_A_FALL}.")
    elif not report.falls:
        out.print("No sustained fall.", style="green")
    if report.unread:
        out.print(_unread(report))
        out.print("Where these mean something in the pack, add them to its synonyms.")
    out.print()


def _told(fall: "Fall") -> str:
    change = _FALLS[fall.measure].format(before=fall.before, after=fall.after)
    since = f"over the latest {fall.questions:,}, since {fall.since:%Y-%m-%d %H:%M} UTC"
    return f"{change}, {since}. {_REMEDIES[fall.measure]}"


def _periods(report: "Quality", label: str) -> Table:
    names = "Asked", "Answered", "Median", "95%", "Anomalies", "Good", "Bad", "Rephrased"
    table = Table("UTC", *_numeric(*names), box=box.SIMPLE_HEAD, collapse_padding=True)
    for period in report.periods:
        table.add_row(f"{period.start:{label}}", *_cells(period))
    if len(report.periods) > 1:
        table.add_row("All", *_cells(report.overall), style="bold")
    return table


def _cells(figures: "Figures") -> list[str]:
    good, bad = (figures.ratings.get(rating, 0) for rating in ("good", "bad"))
    counts = sum(figures.anomalies.values()), good, bad, figures.rephrasings
    return [
        f"{figures.questions:,}",
        f"{figures.success:.1%}",
        *(f"{seconds:.2f} s" for seconds in (figures.median_seconds, figures.p95_seconds)),
        *(f"{count:,}" for count in counts),
    ]


def _unread(report: "Quality") -> Table:
    numbers = _numeric("Questions", "To a model")
    table = Table("Unread words", *numbers, "The latest", box=box.SIMPLE_HEAD)
    for each in report.unread:
        counts = f"{each.questions:,}", f"{each.answered_by_model:,}"
        table.add_row(plain(each.words, "cyan"), *counts, plain(each.example))
    return table


def _numeric(*names: str) -> list[Column]:
    return [Column(name, justify="right", no_wrap=True) for name in names]
