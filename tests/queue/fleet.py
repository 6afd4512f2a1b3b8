"""A real redis-server and real worker processes, on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress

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

    def stop(self):
        """Everything in it is lost."""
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
