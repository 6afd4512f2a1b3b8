"""A batch under random faults, at default settings: is any question lost, doubled or changed?

    python -m benchmarks.chaos [QUESTIONS] [SEED]

At random points a worker gets SIGKILL or SIGTERM, the submitter is killed and run again, or Redis
is killed and comes back with or without its data. One question in five takes the model route.
"""

import itertools
import json
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator

from benchmarks.rig import Rig, rig
from sqlchord import Client
from tests.queue.fleet import eventually
from tests.queue.shop import ALL_FRUIT, CHEAPEST, FOR_THE_MODEL

KINDS = [CHEAPEST, ALL_FRUIT, CHEAPEST, ALL_FRUIT, FOR_THE_MODEL]
# What an undisturbed run and this one must agree on.
COMPARED = ("question", "status", "route", "sql", "columns", "rows", "readings", "summary", "usage")


class Chaos:
    def __init__(self, fleet: Rig, questions: list[str], chance: random.Random) -> None:
        self._fleet = fleet
        self._command, self.out = fleet.batch_command(questions, "--dataset", "shop")
        self._size = len(questions)
        self._chance = chance
        self._submit()
        self.faults: Counter[str] = Counter()

    def run(self) -> int:
        """The submitter's exit code."""
        faults = self._faults()
        # By answers and not by the clock, or a fast machine would finish before most of them.
        moments = sorted(self._chance.sample(range(self._size * 4 // 5), len(faults)))
        for fault, answers in zip(faults, moments, strict=True):
            while self._submitter.poll() is None and self.out.read_bytes().count(b"\n") < answers:
                time.sleep(0.1)
            if self._submitter.poll() is None:
                self.faults[fault.__name__] += 1
                fault()
        return self._submitter.wait()

    def kill_worker(self, how: int = signal.SIGKILL) -> None:
        workers = self._fleet.workers
        worker = workers.pop(self._chance.randrange(len(workers)))
        worker.send_signal(how)
        self._fleet.start(1, wait=False)
        worker.wait()

    def stop_worker(self) -> None:
        self.kill_worker(signal.SIGTERM)

    def kill_submitter(self) -> None:
        self._submitter.kill()
        self._submitter.wait()
        self._submit()

    def _submit(self) -> None:
        """Waits until it is under way: with Redis down, the command rightly refuses to start."""
        log = self._fleet.folder / "submitter.log"
        is_first = not log.exists()
        with log.open("w") as errors:
            self._submitter = subprocess.Popen(self._command, stderr=errors)
        eventually(lambda: ("done" if is_first else "Resuming") in log.read_text())

    def restart_redis(self, keep_data: bool = True) -> None:
        self._fleet.redis.stop(keep_data)
        time.sleep(1)
        self._fleet.redis.start()

    def wipe_redis(self) -> None:
        self.restart_redis(keep_data=False)

    def _faults(self) -> list[Callable[[], None]]:
        """A fixed mix in a random order, so that every kind occurs and the run ends."""
        mix = [self.kill_worker] * 10 + [self.stop_worker] * 3 + [self.kill_submitter] * 3
        mix += [self.restart_redis] * 2 + [self.wipe_redis]
        return self._chance.sample(mix, len(mix))


def main(count: int = 2_000, seed: int = 1) -> int:
    with rig() as fleet, Client("shop") as client:
        fleet.model.seconds = 0.2
        fleet.start(2)
        calm = {text: client.ask(text).model_dump(mode="json") for text in set(KINDS)}
        fleet.model.reset()
        questions = list(itertools.islice(itertools.cycle(KINDS), count))
        chaos, started = Chaos(fleet, questions, random.Random(seed)), time.monotonic()
        exit_code = chaos.run()
        seconds = time.monotonic() - started
        print((fleet.folder / "submitter.log").read_text().splitlines()[-1])
        answers = [json.loads(line) for line in chaos.out.read_text().splitlines()]
        entries = [client.runtime.store.entry(answer["id"]) for answer in answers]
        batches = len(client.runtime.batches.latest(10))
    refs = Counter(answer["ref"] for answer in answers)
    faults = {
        "lost": count - len(refs),
        "doubled": refs.total() - len(refs),
        "changed": sum(any(a[f] != calm[a["question"]][f] for f in COMPARED) for a in answers),
        "started over": batches - 1,
    }
    needed = sum(calm[text]["usage"]["model_calls"] for text in questions)
    longest = max(max(_silences(entry), default=0) for entry in entries)
    print(f"{count:,} questions in {seconds:.0f} s, exit code {exit_code}: {dict(chaos.faults)}")
    print(faults)
    print(f"submitted again: {sum(entry.submissions > 1 for entry in entries)}")
    print(f"longest wait between two steps of a question: {longest:.0f} s")
    print(f"model calls: {len(fleet.model.asked):,}, where {needed:,} are needed")
    return int(any(faults.values()) or exit_code != 0)


def _silences(entry) -> Iterator[float]:
    moments = sorted([*(step.finished_at for step in entry.steps), entry.finished_at])
    return ((later - earlier).total_seconds() for earlier, later in itertools.pairwise(moments))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
