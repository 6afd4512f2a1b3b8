"""A real redis-server and real worker processes, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import redis

FIRST_HALF = "lookup,retrieval,entities"
SECOND_HALF = "schema,generation,execution"
PASSWORD = "redis-secret"


def eventually(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := holds()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.05)
    return value


class Redis:
    def __init__(self, folder):
        if not shutil.which("redis-server"):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("redis-server is not installed")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._folder = folder
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self._port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._port), "--requirepass", PASSWORD]
        self._process = subprocess.Popen(
            ["redis-server", *options, "--save", ""], cwd=self._folder, stdout=subprocess.DEVNULL
        )
        eventually(self._answers)

    def stop(self, keep_data=False):
        (self._folder / "dump.rdb").unlink(missing_ok=True)
        if keep_data:
            self.client.save()
        self._process.kill()
        self._process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


class Fleet:
    """Two workers with three stages each."""

    def __init__(self, folder, **environment):
        self.redis = Redis(folder)
        self.environment = {"SQLCHORD_BROKER_URL": self.redis.url, **environment}
        self.workers = {}
        self._folder = folder

    def __enter__(self):
        try:
            self.start(FIRST_HALF, SECOND_HALF)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for worker in self.workers.values():
            worker.kill()
            worker.wait()
        self.redis.stop()

    def start(self, *halves):
        for stages in halves:
            with (self._folder / f"{stages}.log").open("w") as log:
                self.workers[stages] = subprocess.Popen(
                    [sys.executable, "-m", "sqlchord", "worker", "--stages", stages],
                    env=os.environ | self.environment,
                    cwd=self._folder,
                    stderr=log,
                )
        for stages in halves:
            eventually(lambda stages=stages: self._is_ready(stages))

    def log(self, stages):
        return (self._folder / f"{stages}.log").read_text()

    def _is_ready(self, stages):
        assert self.workers[stages].poll() is None, self.log(stages)
        return "Ready" in self.log(stages)


class RiggedFleet:
    """The same two workers, which come back when they die. See `rigged.py`."""

    def __init__(self, folder, **environment):
        self.redis = Redis(folder)
        self.environment = {"SQLCHORD_BROKER_URL": self.redis.url, **environment}
        self.folder = folder
        self.set_for_new_workers()
        self._parent = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("rigged.py"), FIRST_HALF, SECOND_HALF],
            env=os.environ | self.environment,
            cwd=folder,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.killpg(self._parent.pid, signal.SIGKILL)
        self._parent.wait()
        self.redis.stop()

    def set_for_new_workers(self, **environment):
        (self.folder / "environment.json").write_text(json.dumps(environment))

    def pid(self, stages):
        return int(eventually(lambda: self.read(f"{stages}.pid")))

    def read(self, name):
        file = self.folder / name
        return file.read_text() if file.exists() else ""

    def runs(self, question_id):
        """How often each of a question's stages was begun, by pass, stage and attempt."""
        slots = (line.partition("-") for line in self.read("runs").split())
        return Counter(slot for asked, _, slot in slots if asked == question_id)

    def exits(self):
        return list(map(int, self.read("exits").split()))

    def restart(self, stages):
        old = self.pid(stages)
        os.kill(old, signal.SIGKILL)
        eventually(lambda: self.pid(stages) != old)

    @contextmanager
    def paused(self, stages):
        os.kill(pid := self.pid(stages), signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(pid, signal.SIGCONT)
