"""The queue's speed, as ratios within one run, on Redis and with the cache off. Needs Linux.

python -m benchmarks.speed [planner model single fairness workers scale storing]
"""

import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable

from benchmarks.rig import PLANNER_QUESTIONS, Rig, peak_megabytes, rig, statuses
from sqlchord import Answer, Client, Request
from sqlchord.core.demo.questions import DEMO_AS_OF
from sqlchord.tasks.canvas import Canvas
from sqlchord.tasks.intake import Intake
from tests.queue.shop import CHEAPEST, FOR_THE_MODEL

PLANNER = {"as_of": DEMO_AS_OF, "route": "planner"}
MODEL = {"route": "model"}


def planner() -> None:
    """Planner questions a second, against the same canvas with empty tasks. One worker."""
    count, rates = 240, {"empty": [], "recorded": [], "real": []}
    with rig() as fleet, Client("financials") as client:
        runs = {
            "empty": lambda n: _run_empty(fleet, client, n),
            "real": lambda n: _run(client, _cycled(PLANNER_QUESTIONS, n), **PLANNER),
        }
        runs["recorded"] = runs["real"]
        for tasks, run in [*runs.items()] * 2:
            fleet.start(1, tasks=tasks)
            run(16)
            cpu = fleet.cpu_seconds()
            rates[tasks].append(count / _timed(run, count))
            cpu = (fleet.cpu_seconds() - cpu) / count * 1000
            print(f"  {tasks}: {rates[tasks][-1]:.1f} a second, {cpu:.0f} ms of the worker's CPU")
            fleet.stop()
            fleet.redis.client.flushall()
    empty, recorded, real = map(statistics.median, rates.values())
    _report("planner", real / empty)
    _report("planner, if its stages cost nothing", recorded / empty)


def model() -> None:
    """The model route at 1 s a call on two workers of 16 slots, against the ideal for 32."""
    with rig(batch_window="48") as fleet, Client("shop") as client:
        fleet.start(2)
        _run(client, [FOR_THE_MODEL] * 8, **MODEL)
        fleet.model.reset()
        seconds = _timed(_run, client, [FOR_THE_MODEL] * 320, **MODEL)
        ideal = len(fleet.model.asked) * fleet.model.seconds / 32
    print(f"  {len(fleet.model.asked)} calls in {seconds:.1f} s; the ideal is {ideal:.1f} s")
    _report("model", ideal / seconds)


def single() -> None:
    """One model-route question, against the sum of its model calls."""
    with rig() as fleet, Client("shop") as client:
        fleet.start(1)
        calls = _answered([client.ask(FOR_THE_MODEL, **MODEL)])[0].usage.model_calls
        seconds = _latency(client, [FOR_THE_MODEL] * 5, MODEL)
    print(f"  {seconds:.2f} s for {calls} calls of 1 s")
    _report("single", seconds / (calls * fleet.model.seconds))


def fairness() -> None:
    """A single question behind 1,000 of a batch, against an idle fleet. Two workers."""
    kinds = {
        "planner": ("financials", PLANNER_QUESTIONS * 2, PLANNER),
        "model": ("shop", [FOR_THE_MODEL] * 5, MODEL),
    }
    for kind, (dataset, questions, terms) in kinds.items():
        with rig() as fleet, Client(dataset) as client:
            fleet.start(2)
            _run(client, questions * 3, **terms)
            idle = _latency(client, questions, terms)
            batch = client.submit_batch(_cycled(questions, 1000), **terms)
            time.sleep(3)
            busy = _latency(client, questions, terms, pause=0.5)
            assert client.progress(batch.id).unfinished > 100, "the batch ended too soon"
        print(f"  {kind}: {idle:.2f} s idle, {busy:.2f} s behind the batch")
        _report(f"fairness, {kind}", busy / idle)


def workers() -> None:
    """A stage that sleeps, one slot a worker: four workers against one."""
    rates = {}
    for count in (1, 4):
        with rig() as fleet, Client("shop") as client:
            fleet.start(count, slots=1, tasks="asleep")
            _run(client, [CHEAPEST] * count * 2)
            rates[count] = count * 16 / _timed(_run, client, [CHEAPEST] * count * 16)
        print(f"  {count}: {rates[count]:.2f} a second")
    _report("workers", rates[4] / rates[1])


def scale() -> None:
    """The batch command on 10,000 questions against 1,000: time a question, and peak memory."""
    # A shared machine's speed drifts, so the short runs stand on both sides of the long one.
    runs = [_scale(count) for count in (1_000, 1_000, 10_000, 1_000, 1_000)]
    large = runs.pop(2)
    for measure in large:
        small = statistics.mean(run[measure] for run in runs)
        print(f"  {measure}: {small:.1f} and {large[measure]:.1f}")
        _report(f"scale, {measure}", large[measure] / small)


def storing() -> None:
    """Peak memory of storing, cancelling and collecting 100,000 questions against 1,000."""
    peaks = {}
    for count in (1_000, 100_000):
        with rig() as fleet, Client("shop") as client:
            command, out = fleet.batch_command([CHEAPEST] * count, "--dataset", "shop")
            stored = _measured([*command, "--detach"])
            queued = sum(client.runtime.results.queue_depths().values())
            cancelled = _timed(client.cancel, client.runtime.batches.latest(1)[0].id)
            collected = _measured(command)
            assert statuses(out) == {"failed": count}
        peaks[count] = max(stored[1], collected[1])
        print(
            f"  {count:,}: stored in {stored[0]:.0f} s with {queued} queued, cancelled in "
            f"{cancelled:.0f} s, collected in {collected[0]:.0f} s; {peaks[count]:.0f} MB"
        )
    _report("storing", peaks[100_000] / peaks[1_000])


def _measured(command: list[str]) -> tuple[float, float]:
    """A command's seconds and peak megabytes."""
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.1)
    return time.perf_counter() - started, peak


def _scale(count: int) -> dict[str, float]:
    with rig() as fleet, Client("shop") as client:
        fleet.start(2)
        _run(client, [CHEAPEST] * 32)
        command, out = fleet.batch_command([CHEAPEST] * count, "--dataset", "shop")
        cpu = fleet.cpu_seconds()
        seconds, submitter_peak = _measured(command)
        assert statuses(out) == {"answered": count}
        stored = sum(file.stat().st_size for file in fleet.folder.glob("audit.sqlite*"))
        print(f"  {stored / count / 1024:.0f} KB of audit store a question", flush=True)
        return {
            "ms a question": seconds / count * 1000,
            "ms of the workers' CPU": (fleet.cpu_seconds() - cpu) / count * 1000,
            "submitter's MB": submitter_peak,
            "workers' MB": max(peak_megabytes(worker.pid) for worker in fleet.workers),
            "Redis's MB": fleet.redis.client.info("memory")["used_memory_peak"] / 2**20,
        }


def _run(client: Client, questions: Iterable[str], **terms: object) -> None:
    _answered(client.watch(client.submit_batch(questions, **terms).id))


def _run_empty(fleet: Rig, client: Client, count: int) -> None:
    intake = Intake(client.runtime, None, "planner", DEMO_AS_OF)
    window = min(count, client.runtime.settings.batch_window)
    for sent in range(count + window):
        if sent >= window:
            assert fleet.redis.client.blpop("ended", 60)
        if sent < count:
            Canvas(client.runtime.app, intake.single(Request(question=CHEAPEST))).start()


def _latency(client: Client, questions: list[str], terms: dict, pause: float = 0) -> float:
    seconds = []
    for question in questions:
        time.sleep(pause)
        started = time.perf_counter()
        _answered([client.ask(question, **terms)])
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def _answered(answers: Iterable[Answer]) -> list[Answer]:
    found = list(answers)
    assert {answer.message for answer in found if answer.status != "answered"} == set()
    return found


def _cycled(questions: list[str], count: int) -> list[str]:
    return list(itertools.islice(itertools.cycle(questions), count))


def _timed(run: Callable[..., None], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    run(*arguments, **options)
    return time.perf_counter() - started


def _report(measure: str, ratio: float) -> None:
    print(f"{measure}: {ratio:.2f}", flush=True)


if __name__ == "__main__":
    MEASURES = {
        run.__name__: run for run in (planner, model, single, fairness, workers, scale, storing)
    }
    for name in sys.argv[1:] or MEASURES:
        MEASURES[name]()
