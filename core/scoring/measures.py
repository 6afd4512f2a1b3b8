"""The figures of a set of verdicts."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from sqlchord.core.answers import Record, Usage
from sqlchord.core.scoring.verdicts import Cause, Difficulty, Outcome, Verdict
from sqlchord.core.usage import total_usage

GROUPINGS = ("route", "difficulty", "labelled_difficulty", "category", "db")

_Z = statistics.NormalDist().inv_cdf(0.975)
_LEVELS: tuple[str, ...] = get_args(Difficulty)


class Share(Record):
    """`count` of `total`, with Wilson's 95% interval."""

    count: int
    total: int
    rate: float
    low: float
    high: float


class Latency(Record):
    median: float
    p95: float


class Measures(Record):
    """A measure is None where no verdict bears on it."""

    questions: int
    accuracy: Share | None
    accuracy_with_judge: Share | None
    test_suite_accuracy: Share | None
    precision: Share | None
    coverage: Share | None
    valid_sql: Share | None
    unanswerable_declined: Share | None
    unanswerable_detection: Share | None
    key_accuracy: Share | None
    table_accuracy: Share | None
    column_accuracy: Share | None
    mean_distance: float | None
    seconds: Latency | None
    usage: Usage | None
    judge_usage: Usage | None
    tokens_per_question: float | None
    # The answerable questions that each tier passed.
    tiers: dict[int, int]
    outcomes: dict[Outcome, int]
    causes: dict[Cause, int]
    # Those that tier 2 passed with no rows on either side.
    empty_gold: int


class Scores(Record):
    system: str | None
    overall: Measures
    # By one of `GROUPINGS`, then by its value.
    by: dict[str, dict[str, Measures]]


def scores_of(verdicts: Iterable[Verdict]) -> list[Scores]:
    systems: dict[str | None, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.counted:
            systems[verdict.system].append(verdict)
    return [
        Scores(
            system=system,
            overall=measure(own),
            by={name: groups for name in GROUPINGS if (groups := _grouped(own, name))},
        )
        for system, own in systems.items()
    ]


def measure(verdicts: Sequence[Verdict]) -> Measures:
    answerable = [each for each in verdicts if each.answerable]
    unanswerable = [each for each in verdicts if not each.answerable]
    was_judged = any(each.tier == 3 for each in verdicts)
    distances = [each.distance for each in verdicts if each.distance is not None]
    usages = [each.usage for each in verdicts if each.usage]
    usage = _total(usages)
    return Measures(
        questions=len(verdicts),
        accuracy=share(each.is_right for each in answerable),
        accuracy_with_judge=share(each.correct for each in answerable) if was_judged else None,
        test_suite_accuracy=share(each.right_on_all_copies for each in answerable),
        precision=share(each.is_right for each in verdicts if each.answered),
        coverage=share(each.answered for each in answerable),
        valid_sql=share(each.valid for each in verdicts),
        unanswerable_declined=share(each.correct for each in unanswerable),
        unanswerable_detection=share(
            each.correct and not each.needs_model for each in unanswerable
        ),
        key_accuracy=share(each.keys_right for each in verdicts),
        table_accuracy=share(each.tables_right for each in verdicts),
        column_accuracy=share(each.columns_right for each in verdicts),
        mean_distance=round(statistics.fmean(distances), 3) if distances else None,
        seconds=_latency([each.seconds for each in verdicts if each.seconds is not None]),
        usage=usage,
        judge_usage=_total([each.judge_usage for each in verdicts if each.judge_usage]),
        tokens_per_question=usage and (usage.input_tokens + usage.output_tokens) / len(usages),
        tiers=dict(sorted(Counter(each.tier for each in answerable if each.correct).items())),
        outcomes=dict(Counter(each.outcome for each in verdicts).most_common()),
        causes=dict(Counter(each.cause for each in verdicts if each.cause).most_common()),
        empty_gold=sum(each.empty_gold for each in verdicts),
    )


def share(results: Iterable[bool | None]) -> Share | None:
    """The share of True among those that are not None."""
    known = [result for result in results if result is not None]
    if not known:
        return None
    count, total = sum(known), len(known)
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    low, high = (abs(round(end, 4)) for end in (middle - reach, middle + reach))
    return Share(count=count, total=total, rate=count / total, low=low, high=high)


def _grouped(verdicts: Sequence[Verdict], field: str) -> dict[str, Measures]:
    groups: dict[str, list[Verdict]] = defaultdict(list)
    if any(getattr(verdict, field) for verdict in verdicts):
        for verdict in verdicts:
            groups[getattr(verdict, field) or "none"].append(verdict)

    def place(name: str) -> tuple[bool, int, str]:
        return name == "none", (*_LEVELS, name).index(name), name

    return {name: measure(groups[name]) for name in sorted(groups, key=place)}


def _latency(seconds: list[float]) -> Latency | None:
    if not seconds:
        return None
    slow = sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1]
    return Latency(median=round(statistics.median(seconds), 3), p95=round(slow, 3))


def _total(usages: list[Usage]) -> Usage | None:
    return total_usage(usages) if usages else None
