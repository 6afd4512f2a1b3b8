"""Figures as words and cells, the same in the terminal and on the page."""

from collections.abc import Callable, Mapping

from sqlchord.core.scoring.measures import Measures, Scores, Share
from sqlchord.core.scoring.verdicts import Sample
from sqlchord.core.text import counted
from sqlchord.evaluation.report import Report, Terms

GROUPING_TITLES = {
    "route": "Route",
    "difficulty": "Difficulty",
    "labelled_difficulty": "Labelled difficulty",
    "category": "Category",
    "db": "Database",
}
# By the field of `Measures`: a title, and a short one for a column.
SHARE_TITLES = {
    "accuracy": ("Accuracy", "Accuracy"),
    "accuracy_with_judge": ("Accuracy with the judge", "Judged"),
    "test_suite_accuracy": ("Test-suite accuracy", "Suite"),
    "precision": ("Precision", "Precision"),
    "coverage": ("Coverage", "Coverage"),
    "valid_sql": ("Valid SQL", "Valid"),
    "unanswerable_declined": ("Unanswerable declined", "Declined"),
    "unanswerable_detection": ("Unanswerable detected", "Detected"),
    "key_accuracy": ("Key accuracy", "Keys"),
    "table_accuracy": ("Table accuracy", "Tables"),
    "column_accuracy": ("Column accuracy", "Columns"),
}


def percent(share: Share | None, places: int = 1) -> str:
    """Only all is 100%."""
    if share is None:
        return ""
    highest = 1 if share.count == share.total else 1 - 10 ** -(places + 2)
    return f"{min(share.rate, highest):.{places}%}"


def interval(share: Share) -> str:
    return f"{100 * share.low:.1f}\N{EN DASH}{100 * share.high:.1f}"


def counts(share: Share) -> str:
    return f"{share.count:,} of {share.total:,}"


def extent(sample: Sample) -> str:
    if sample.size == len(sample.rows):
        return counted(sample.size)
    return f"{len(sample.rows)} of {counted(sample.size)}, with any that the other lacks first"


def by_system(report: Report) -> dict[str, Measures]:
    return {scores.system or "no name": scores.overall for scores in report.systems}


def breakdowns(scores: Scores) -> list[tuple[str, dict[str, Measures]]]:
    """A lone route or level says something of the run. A lone label only repeats the totals."""
    return [
        (GROUPING_TITLES[name], groups)
        for name, groups in scores.by.items()
        if len(groups) > 1 or name in ("route", "difficulty")
    ]


def accuracies(groups: Mapping[str, Measures]) -> list[tuple[str, Share | None]]:
    return [(name, measures.accuracy) for name, measures in groups.items()]


def shares(measures: Measures) -> list[tuple[str, Share]]:
    found = ((title, getattr(measures, name)) for name, (title, _) in SHARE_TITLES.items())
    return [(title, share) for title, share in found if share]


def facts(measures: Measures) -> list[tuple[str, str]]:
    """All that is not a share."""
    tiers = ", ".join(f"{count:,} by tier {tier}" for tier, count in measures.tiers.items())
    empty = f"; {measures.empty_gold:,} with no rows on either side" if measures.empty_gold else ""
    seconds, usage, judge = measures.seconds, measures.usage, measures.judge_usage
    found = {
        "Passed": tiers + empty,
        "Outcomes": ", ".join(f"{count:,} {name}" for name, count in measures.outcomes.items()),
        "Causes": ", ".join(f"{count:,} {name}" for name, count in measures.causes.items()),
        "Tree distance": measures.mean_distance is not None
        and f"{measures.mean_distance:.2f} on average",
        "Latency": seconds
        and f"median {seconds.median:.2f} s, 95th percentile {seconds.p95:.2f} s",
        "Tokens": usage
        and (usage.model_calls or measures.tokens_per_question)
        and f"{measures.tokens_per_question:,.0f} a question, {usage.model_calls:,} calls in all"
        + (f", cost {usage.cost:.4f}" if usage.cost else ""),
        "Judge": judge
        and f"{judge.model_calls:,} calls, {judge.input_tokens + judge.output_tokens:,} tokens",
    }
    return [(title, text) for title, text in found.items() if isinstance(text, str) and text]


def grid(title: str, groups: Mapping[str, Measures]) -> list[list[str]]:
    """A header, then a row for each group. A column that would be empty is left out."""
    cells: dict[str, Callable[[Measures], str]] = {
        "Questions": lambda each: f"{each.questions:,}",
        "Accuracy": lambda each: percent(each.accuracy),
        "95% interval": lambda each: interval(each.accuracy) if each.accuracy else "",
        "Missing": lambda each: f"{n:,}" if (n := each.outcomes.get("missing")) else "",
    }
    for name, (_, short) in SHARE_TITLES.items():
        cells.setdefault(short, _rounded(name))
    cells["Median s"] = lambda each: f"{each.seconds.median:.2f}" if each.seconds else ""
    cells["Tokens"] = lambda each: f"{n:,.0f}" if (n := each.tokens_per_question) else ""
    columns = [[head, *map(cell, groups.values())] for head, cell in cells.items()]
    filled = [[title, *groups], *(column for column in columns if any(column[1:]))]
    return [list(row) for row in zip(*filled, strict=True)]


def conditions(terms: Terms) -> list[str]:
    """What a reader must know to compare this run with another."""
    said = [f"pack {name} {version}" for name, version in terms.packs.items()]
    said = said if len(said) < 3 else [f"{len(said)} packs"]
    if asking := terms.asking:
        said += [f"route {asking.route}", f"model {asking.model}" if asking.model else "no model"]
        said += [f"baseline {asking.baseline}"] * bool(asking.baseline)
        said += [f"without {', '.join(asking.without)}"] * bool(asking.without)
        said += ["with evidence"] * asking.evidence
    else:
        said.insert(0, f"predictions from {terms.predictions}")
    said += ["strict"] * terms.strict + ["schema only"] * terms.schema_only
    return [*said, f"judge {terms.judge}" if terms.judge else "no judge"]


def _rounded(name: str) -> Callable[[Measures], str]:
    return lambda measures: percent(getattr(measures, name), places=0)
