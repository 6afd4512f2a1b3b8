"""One dataset's quality: figures by period, sustained falls, and the words that go unread."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Literal

import numpy as np

from sqlchord.core.answers import Record, Status
from sqlchord.core.quality.falls import SMALLEST_WINDOW, WINDOWS, rise_in_median, rise_in_share
from sqlchord.core.quality.outcomes import Outcome
from sqlchord.core.quality.rephrasings import Rephrasings

Grain = Literal["hour", "day", "week"]
Signal = Literal["success", "anomalies", "ratings", "rephrasings", "latency"]
FEWEST_FOR_A_FALL = 2 * WINDOWS * SMALLEST_WINDOW

# Of these measures, more is better.
_GOOD_SHARES = ("success", "ratings")


class Figures(Record):
    start: datetime
    questions: int
    # The share that was answered.
    success: float
    statuses: dict[str, int]
    routes: dict[str, int]
    median_seconds: float
    p95_seconds: float
    anomalies: dict[str, int]
    ratings: dict[str, int]
    rephrasings: int


class Fall(Record):
    measure: Signal
    # Shares, or for latency the median seconds.
    before: float
    after: float
    since: datetime
    questions: int


class UnreadWords(Record):
    words: str
    questions: int
    answered_by_model: int
    example: str


class Quality(Record):
    dataset: str
    overall: Figures
    periods: list[Figures]
    falls: list[Fall]
    unread: list[UnreadWords]


class _Tally:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._seconds = array("f")
        self._rephrasings = 0

    def add(self, outcome: Outcome, is_rephrasing: bool) -> None:
        answer = outcome.answer
        route = answer.route if answer.status is Status.ANSWERED else None
        kinds = answer.status.value, route, outcome.anomaly, outcome.rating
        for name, kind in zip(("statuses", "routes", "anomalies", "ratings"), kinds, strict=True):
            self._counts[name].update([kind] if kind else [])
        self._seconds.append(outcome.seconds)
        self._rephrasings += is_rephrasing

    def figures(self, start: datetime) -> Figures:
        median, p95 = np.percentile(self._seconds, [50, 95], method="inverted_cdf")
        return Figures(
            start=start,
            questions=len(self._seconds),
            success=self._counts["statuses"][Status.ANSWERED] / len(self._seconds),
            median_seconds=round(float(median), 3),
            p95_seconds=round(float(p95), 3),
            rephrasings=self._rephrasings,
            **{name: dict(counts.most_common()) for name, counts in self._counts.items()},
        )


class _Trends:
    """For each measure, a number for every question that it applies to. Higher is worse."""

    def __init__(self) -> None:
        self._values: dict[Signal, array[float]] = defaultdict(lambda: array("f"))
        self._moments: dict[Signal, array[float]] = defaultdict(lambda: array("d"))

    def add(self, outcome: Outcome, is_rephrasing: bool) -> None:
        is_answered = outcome.answer.status is Status.ANSWERED
        values: dict[Signal, float] = {"success": not is_answered}
        if is_answered:
            values["anomalies"] = outcome.anomaly is not None
        if outcome.rating:
            values["ratings"] = outcome.rating == "bad"
        if not outcome.in_batch:
            values |= {"rephrasings": is_rephrasing, "latency": outcome.seconds}
        for measure, value in values.items():
            self._values[measure].append(value)
            self._moments[measure].append(outcome.ended.timestamp())

    def falls(self) -> Iterator[Fall]:
        for measure, values in self._values.items():
            if rise := (rise_in_median if measure == "latency" else rise_in_share)(values):
                before, after = (1 - x if measure in _GOOD_SHARES else x for x in rise[:2])
                yield Fall(
                    measure=measure,
                    before=round(before, 3),
                    after=round(after, 3),
                    since=datetime.fromtimestamp(self._moments[measure][-rise.length], UTC),
                    questions=rise.length,
                )


class _Unread:
    def __init__(self) -> None:
        self._questions: Counter[str] = Counter()
        self._by_model: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, outcome: Outcome) -> None:
        answer = outcome.answer
        for words in {" ".join(words.casefold().split()) for words in answer.unread}:
            self._questions[words] += 1
            self._by_model[words] += answer.status is Status.ANSWERED
            self._examples[words] = answer.standalone or answer.question

    def ranked(self, most: int) -> list[UnreadWords]:
        return [
            UnreadWords(
                words=words,
                questions=count,
                answered_by_model=self._by_model[words],
                example=self._examples[words],
            )
            for words, count in sorted(self._questions.items(), key=lambda x: (-x[1], x[0]))[:most]
        ]


class _Watch:
    def __init__(self, period: Grain) -> None:
        self._period = period
        self._overall, self._trends, self._unread = _Tally(), _Trends(), _Unread()
        self._periods: dict[datetime, _Tally] = defaultdict(_Tally)
        self._rephrasings = Rephrasings()

    def add(self, outcome: Outcome) -> None:
        is_rephrasing = self._rephrasings.is_one(outcome)
        current = self._periods[_start(outcome.ended, self._period)]
        for tally in (self._overall, current, self._trends):
            tally.add(outcome, is_rephrasing)
        self._unread.add(outcome)

    def quality(self, dataset: str, words: int) -> Quality:
        return Quality(
            dataset=dataset,
            overall=self._overall.figures(min(self._periods)),
            periods=[tally.figures(start) for start, tally in self._periods.items()],
            falls=list(self._trends.falls()),
            unread=self._unread.ranked(words),
        )


def assess(outcomes: Iterable[Outcome], period: Grain, words: int) -> list[Quality]:
    """A report for each dataset. `outcomes` come oldest first, and are read once."""
    watches: dict[str, _Watch] = defaultdict(lambda: _Watch(period))
    for outcome in outcomes:
        watches[outcome.dataset].add(outcome)
    return [watches[dataset].quality(dataset, words) for dataset in sorted(watches)]


def _start(moment: datetime, period: Grain) -> datetime:
    hour = moment.replace(minute=0, second=0, microsecond=0)
    if period == "hour":
        return hour
    return hour.replace(hour=0) - timedelta(days=moment.weekday() if period == "week" else 0)
