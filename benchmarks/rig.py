"""A fleet to measure: a real Redis, worker processes, and a stand-in model that takes its time.

Run as a module, this is a worker whose tasks are `real`, `empty`, `asleep` in execution, or
`recorded`: with stages that cost nothing.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from sqlchord.core.demo.questions import demo_questions
from tests.queue.fleet import Redis, eventually
from tests.queue.shop import ShopModel, write_database, write_pack

SLEEP_SECONDS = 1.0
# The demo's last two questions have no answer.
PLANNER_QUESTIONS = demo_questions("financials")[:-2]


class SlowModel(ShopModel):
    """Replies to each of the route's three calls after `seconds`."""

    request_queue_size = 128
    seconds = 1.0

    def reply(self, shape: str) -> dict[str, object]:
        time.sleep(self.seconds)
        reply = super().reply(shape)
        return {"rows": [], "mentions": []} if shape == "RowsReply" else reply


class Rig:
    def __init__(self, folder: Path, redis: Redis, model: SlowModel) -> None:
        self.folder = folder
        self.redis = redis
        self.model = model
        self.workers: list[subprocess.Popen[bytes]] = []
        self._started = 0

    def start(self, count: int, slots: int = 16, tasks: str = "real", wait: bool = True) -> None:
        logs = []
        for _ in range(count):
            self._started += 1
            logs.append(self.folder / f"worker-{self._started}.log")
            with logs[-1].open("w") as log:
                command = [sys.executable, "-m", "benchmarks.rig", tasks, str(slots)]
                self.workers.append(subprocess.Popen(command, stderr=log))
        if wait:
            eventually(lambda: all("Ready" in log.read_text() for log in logs))

    def stop(self) -> None:
        while self.workers:
            worker = self.workers.pop()
            worker.kill()
            worker.wait()

    def cpu_seconds(self) -> float:
        stats = (Path(f"/proc/{worker.pid}/stat").read_text().split() for worker in self.workers)
        return sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def batch_command(self, questions: Sequence[str], *flags: str) -> tuple[list[str], Path]:
        file, out = (self.folder / f"{name}-{len(questions)}.jsonl" for name in ("in", "out"))
        records = (json.dumps({"id": n, "question": text}) for n, text in enumerate(questions))
        file.write_text("\n".join(records))
        return [
            sys.executable,
            "-m",
            "sqlchord",
            "batch",
            str(file),
            "--out",
            str(out),
            *flags,
        ], out


@contextmanager
def rig(**settings: str) -> Iterator[Rig]:
    """Serves the demo as `financials`, and a warehouse of one table as `shop`. The cache is off."""
    with tempfile.TemporaryDirectory() as name, SlowModel() as model:
        folder = Path(name)
        pack, redis = write_pack(folder / "shop"), Redis(folder)
        (pack / "references.yaml").write_text("references:\n  fruit: {key: fruit_id, label: name}")
        environment = {
            "SQLCHORD_HOME": name,
            "SQLCHORD_BROKER_URL": redis.url,
            "SQLCHORD_CACHE_SECONDS": "0",
            "SQLCHORD_EMBEDDER": "lexical",
            "SQLCHORD_DATASETS__FINANCIALS__PACK": "financials",
            "SQLCHORD_DATASETS__SHOP__PACK": str(pack),
            "SQLCHORD_DATASETS__SHOP__DATABASE_URL": write_database(folder / "shop.sqlite"),
            **model.environment,
            **{f"SQLCHORD_{setting.upper()}": value for setting, value in settings.items()},
        }
        running = Rig(folder, redis, model)
        try:
            with mock.patch.dict(os.environ, environment):
                yield running
        finally:
            running.stop()
            redis.stop()
            model.shutdown()


def statuses(out: Path) -> Counter[str]:
    with out.open() as lines:
        return Counter(json.loads(line)["status"] for line in lines)


def peak_megabytes(pid: int) -> float:
    """Zero for a process that has just ended."""
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def _empty_the_tasks() -> None:
    """The same messages and chords, with no stage, no artifact and no audit store."""
    from sqlchord.tasks import registry
    from sqlchord.tasks.canvas import Canvas

    def emptied(name: str) -> object:
        follows = {"start": Canvas.ground, "link": Canvas.link, "generation": Canvas.execute}

        def task(work) -> None:
            if name in follows:
                follows[name](Canvas(work.runtime.app, work.job))
            elif name == "execution":
                work.runtime.app.backend.client.rpush("ended", "")

        task.__name__ = name
        return task

    registry.TASKS = [emptied(task.__name__) for task in registry.TASKS]


def _reuse_artifacts() -> None:
    """Every lease, artifact and answer is written, but a question's stages run only once."""
    from sqlchord.tasks.work import Work

    once, made = Work.once, {}

    def reusing(work, stage, produce) -> None:
        key = stage, work.question.text
        once(work, stage, lambda: made.get(key) or made.setdefault(key, produce()))

    Work.once = reusing


def _sleep_in_execution() -> None:
    from sqlchord.tasks import stages

    execute = stages.execute
    stages.execute = lambda *inputs: time.sleep(SLEEP_SECONDS) or execute(*inputs)


if __name__ == "__main__":
    from sqlchord.cli.app import app

    tasks, slots = sys.argv[1:]
    rigs = {"empty": _empty_the_tasks, "recorded": _reuse_artifacts, "asleep": _sleep_in_execution}
    rigs.get(tasks, lambda: None)()
    app(["worker", "--concurrency", slots])
