"""docker-compose.yml's services as plain processes, with its commands, settings and checks.

Only addresses change: each service gets a free port on loopback. PostgreSQL is the test run's own
server, with the file's user, password and database, and Weaviate is a stand-in.
"""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from tests.pipeline.weaviate_stand_in import weaviate_stand_in
from tests.queue.fleet import eventually
from tests.servers import execute, missing
from tests.service.forked import Forked

ROOT = Path(__file__).parents[2]
COMPOSE_FILE = ROOT / "docker-compose.yml"


class Compose:
    def __init__(self, folder, ports, dotenv):
        self.ports = ports
        self.secrets = defaultdict(lambda: secrets.token_hex(16))
        self.processes = {}
        self._folder = folder
        self._dotenv = dotenv
        text = re.sub(r"\$\{(\w+):([-?])([^}]*)\}", self._interpolate, COMPOSE_FILE.read_text())
        self.services = yaml.safe_load(text)["services"]

    def environment(self, name):
        given = self.services[name].get("environment", {})
        # What the image sets.
        return {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "SQLCHORD_HOME": str(self._folder / "home"),
            **{variable: self._on_loopback(value or "") for variable, value in given.items()},
        }

    def start(self, name):
        command = [self._on_loopback(part) for part in self.services[name]["command"]]
        if name == "redis":
            command += ["--bind", "127.0.0.1", "--port", str(self.ports[6379])]
        place = {"env": self.environment(name), "cwd": self._folder}
        with (self._folder / f"{name}.log").open("a") as log:
            self.processes[name] = (
                Forked(command, log=Path(log.name), **place)
                if command[0] == "sqlchord"
                else subprocess.Popen(command, stdout=log, stderr=log, **place)
            )

    def stop(self, name):
        process = self.processes.pop(name)
        process.terminate()
        return process.wait(60)

    def run(self, name, *command):
        """As `docker compose exec` does."""
        command = list(map(self._on_loopback, command))
        return subprocess.run(command, env=self.environment(name), capture_output=True, text=True)

    def is_healthy(self, name):
        assert self.processes[name].poll() is None, self.log(name)
        return self.run(name, *self.services[name]["healthcheck"]["test"][1:]).returncode == 0

    def wait_for_log(self, name, words):
        eventually(lambda: words in self.log(name) or self.processes[name].poll() is not None)
        assert words in self.log(name), self.log(name)

    def log(self, name):
        return (self._folder / f"{name}.log").read_text()

    def url(self, port):
        return f"http://127.0.0.1:{self.ports[port]}"

    def kill_all(self):
        for process in self.processes.values():
            process.kill()
            process.wait()

    def _interpolate(self, match):
        name, sign, default = match.groups()
        return self.secrets[name] if sign == "?" else self._dotenv.get(name, default)

    def _on_loopback(self, text):
        text = re.sub(r"\b(redis|postgres|weaviate)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        ports = "|".join(map(str, self.ports))
        return re.sub(rf"\b({ports})\b", lambda port: str(self.ports[int(port[0])]), text)


@contextmanager
def compose_up(folder, postgres_url, **dotenv):
    if not shutil.which("redis-server"):
        missing("redis-server")
    with ExitStack() as stack:
        weaviate = stack.enter_context(weaviate_stand_in())
        given = {5432: postgres_url, 8080: weaviate.url, 50051: weaviate.grpc_url}
        ports = {port: urlsplit(url).port for port, url in given.items()}
        compose = Compose(folder, ports | _free_ports(6379, 8000, 5555), dotenv)
        compose.weaviate = weaviate
        stack.callback(compose.kill_all)
        execute(
            postgres_url,
            *(
                statement.format(**compose.services["postgres"]["environment"])
                for statement in (
                    "CREATE USER {POSTGRES_USER} PASSWORD '{POSTGRES_PASSWORD}'",
                    "CREATE DATABASE {POSTGRES_DB} OWNER {POSTGRES_USER}",
                )
            ),
        )
        compose.start("redis")
        eventually(lambda: compose.is_healthy("redis"))
        ours = [name for name, one in compose.services.items() if one["image"] == "sqlchord:local"]
        for name in ours:
            compose.start(name)
        for name in ours:
            compose.wait_for_log(name, "Visit me" if name == "flower" else "Ready")
        yield compose


def _free_ports(*wanted):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in wanted]
        return {port: free.getsockname()[1] for port, free in zip(wanted, listeners, strict=True)}
