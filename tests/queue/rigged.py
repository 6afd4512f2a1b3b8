"""Runs `sqlchord worker` for each argument's stages, and starts each again when it ends.

Workers are forked, which spares every restart the imports. A question's `ref` rigs them: with
"kill lookup schema", the worker kills itself the first time that it has made each of these.
"""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import openai.resources.chat  # noqa: F401

import sqlchord.workers.fleet  # noqa: F401
from sqlchord.cli.app import app
from sqlchord.tasks.work import Work

_once = Work.once


def once(work, stage, produce):
    action, *stages = str(work.question.ref).split()
    slot = "-".join(map(str, work.job.slot(stage)))

    def rigged():
        with Path("runs").open("a") as runs:
            runs.write(f"{slot}\n")
        artifact = produce()
        if stage in stages:
            _act(action, f"{work.question.id}-{stage}")
        return artifact

    _once(work, stage, rigged)


def _act(action, name):
    if action == "slow":
        time.sleep(float(os.environ["SQLCHORD_STALL_SECONDS"]) + 2)
    elif action == "poison":
        if not Path("antidote").exists():
            os.kill(os.getpid(), signal.SIGKILL)
    else:
        with suppress(FileExistsError):
            Path(f"{name}.sprung").touch(exist_ok=False)
            os.kill(os.getpid(), {"kill": signal.SIGKILL, "stop": signal.SIGTERM}[action])


def _fork(stages):
    if pid := os.fork():
        Path(f"{stages}.pid").write_text(str(pid))
        return pid
    os.environ.update(json.loads(Path("environment.json").read_text()))
    os.dup2(os.open(f"{stages}.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    return app(["worker", "--stages", stages])


if __name__ == "__main__":
    Work.once = once
    workers = {_fork(stages): stages for stages in sys.argv[1:]}
    while True:
        ended, status = os.wait()
        with Path("exits").open("a") as exits:
            exits.write(f"{os.waitstatus_to_exitcode(status)}\n")
        stages = workers.pop(ended)
        workers[_fork(stages)] = stages
