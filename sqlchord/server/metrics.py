"""The fleet's metrics, read from the audit store and the broker when Prometheus asks.

Workers count nothing and open no port, and one that is killed takes no count with it.
"""

import itertools
import threading
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from sqlchord.core.answers import Status
from sqlchord.core.audit import activity
from sqlchord.core.audit.records import now
from sqlchord.core.audit.trace import STAGES
from sqlchord.core.datasets import named_datasets
from sqlchord.core.errors import UnavailableError
from sqlchord.tasks.runtime import Runtime

BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0)
# An answer is stamped by its worker's clock, and written a moment later. So the last minute is
# counted afresh on each scrape, and what is older is counted once.
SETTLING = timedelta(minutes=1)

COUNTERS = {
    "questions": ("Questions that have ended.", ("dataset", "status", "route")),
    "reflections": ("Second tries at SQL that had failed.", ("dataset",)),
    "model_calls": ("Calls to the chat model.", ("dataset",)),
    "tokens": ("The chat model's tokens.", ("dataset", "direction")),
    "cost": ("What those cost, in the currency of the price settings.", ("dataset",)),
}
HISTOGRAMS = {
    "stage_seconds": ("A stage's working time, without its time in the queue.", ("stage",)),
    "question_seconds": ("From acceptance to answer, for questions outside batches.", ()),
}

# By metric and labels, then by part: "sum", or a bucket's place.
Series = tuple[str, tuple[str, ...]]
Totals = defaultdict[Series, defaultdict[str | int, float]]


class Metrics(Collector):
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._lock = threading.Lock()
        self._settled = _zeros(list(named_datasets(runtime.settings)))
        self._settled_until = now()

    def exposition(self) -> bytes:
        with self._lock:
            return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        """With one source away, the other's metrics are still given."""
        up = GaugeMetricFamily("sqlchord_up", "1 if it answered this scrape.", labels=["part"])
        for part, read in {"broker": self._queues, "audit_store": self._record}.items():
            try:
                yield from list(read())
                up.add_metric([part], 1)
            except UnavailableError:
                up.add_metric([part], 0)
        yield up

    def _queues(self) -> Iterator[Metric]:
        results = self._runtime.results
        unserved = results.unserved_stages() if self._runtime.settings.broker_url else []
        yield _gauge("queue_depth", "Tasks that wait.", "queue", results.queue_depths())
        served = {stage: int(stage not in unserved) for stage in STAGES}
        yield _gauge("stage_served", "1 if some worker serves the stage.", "stage", served)

    def _record(self) -> Iterator[Metric]:
        waiting = {
            kind: activity.count_waiting(self._runtime.store.database, in_batch=kind == "batch")
            for kind in ("single", "batch")
        }
        yield _gauge("questions_waiting", "Questions with no answer yet.", "kind", waiting)
        if (until := now() - SETTLING) > self._settled_until:
            self._settled, self._settled_until = self._totals(until), until
        yield from _families(self._totals(None))

    def _totals(self, until: datetime | None) -> Totals:
        """The settled totals, with what has ended since."""
        totals = _zeros([])
        totals.update({series: parts.copy() for series, parts in self._settled.items()})
        period = self._runtime.store.database, self._settled_until, until
        for row in activity.outcomes(*period):
            totals["questions", (row.dataset, row.status, row.route or "none")]["sum"] += row.number
        for row in activity.stage_work(*period, BOUNDS):
            totals["stage_seconds", (row.stage,)][row.bucket] += row.number
            totals["stage_seconds", (row.stage,)]["sum"] += row.seconds
            for name in ("reflections", "model_calls", "cost"):
                totals[name, (row.dataset,)]["sum"] += getattr(row, name)
            totals["tokens", (row.dataset, "input")]["sum"] += row.input_tokens
            totals["tokens", (row.dataset, "output")]["sum"] += row.output_tokens
        for row in activity.waits(*period, BOUNDS):
            totals["question_seconds", ()][row.bucket] += row.number
            totals["question_seconds", ()]["sum"] += float(row.seconds)
        return totals


def _zeros(datasets: list[str]) -> Totals:
    """Prometheus sees no rise in a series that first appears at 1, so these start at 0."""
    series: list[Series] = [("stage_seconds", (stage,)) for stage in STAGES]
    series.append(("question_seconds", ()))
    for dataset in datasets:
        routes = ("verified", "planner", "model")
        series += [("questions", (dataset, s.value, r)) for s in Status for r in routes]
        series.append(("questions", (dataset, Status.FAILED.value, "none")))
        series += [(name, (dataset,)) for name in ("reflections", "model_calls", "cost")]
        series += [("tokens", (dataset, direction)) for direction in ("input", "output")]
    return defaultdict(lambda: defaultdict(float), {each: defaultdict(float) for each in series})


def _families(totals: Totals) -> Iterator[Metric]:
    for name, (meaning, labels) in COUNTERS.items():
        counter = CounterMetricFamily(f"sqlchord_{name}", meaning, labels=labels)
        for values, parts in _series(totals, name):
            counter.add_metric(values, parts["sum"])
        yield counter
    edges = [*map(str, BOUNDS), "+Inf"]
    for name, (meaning, labels) in HISTOGRAMS.items():
        histogram = HistogramMetricFamily(f"sqlchord_{name}", meaning, labels=labels)
        for values, parts in _series(totals, name):
            counts = itertools.accumulate(parts[place] for place in range(len(edges)))
            histogram.add_metric(values, list(zip(edges, counts, strict=True)), parts["sum"])
        yield histogram


def _series(totals: Totals, name: str) -> list[tuple[tuple[str, ...], dict[str | int, float]]]:
    return [(values, parts) for (metric, values), parts in totals.items() if metric == name]


def _gauge(name: str, meaning: str, label: str, values: dict[str, int]) -> Metric:
    gauge = GaugeMetricFamily(f"sqlchord_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
