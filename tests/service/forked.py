"""`sqlchord` commands as processes that are forked after the imports, which take seconds each."""

import multiprocessing
import os
import sys

_server = multiprocessing.get_context("forkserver")
_server.set_forkserver_preload(
    ["pytest", "sqlchord.cli.app", "sqlchord.workers.fleet", "sqlchord.server.running"]
)


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, command, env, cwd, log):
        self._process = _server.Process(target=_run, args=(command, env, cwd, log))
        self._process.start()
        self.terminate, self.kill = self._process.terminate, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self.poll()


def _run(command, env, cwd, log):
    from sqlchord.cli import main

    with log.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = command
    main()
