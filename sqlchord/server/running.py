"""Listening, until a signal says to stop."""

import logging
import os
import signal
import socket
import sys
from contextlib import closing

import uvicorn

from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import named_datasets
from sqlchord.core.errors import SettingsError
from sqlchord.server.app import make_app
from sqlchord.server.middleware import is_loopback
from sqlchord.server.service import Service
from sqlchord.workers.chores import pruning
from sqlchord.workers.logs import log_to_stderr

# A call that is still waiting then is cut off. On a fleet its question goes on.
GRACE_SECONDS = 10

logger = logging.getLogger("sqlchord")


def run_server(settings: Settings, host: str, port: int, log_level: str) -> None:
    if not (settings.api_keys or is_loopback(host)):
        raise SettingsError(
            f"Serving on '{host}' would let other machines ask under any role, so it needs API "
            "keys. Set SQLCHORD_API_KEYS__<NAME>__SECRET and SQLCHORD_API_KEYS__<NAME>__DATASETS, "
            "or leave --host out."
        )
    with _listener(host, port) as listener, closing(Service(settings)) as service:
        log_to_stderr(settings, log_level)
        if log_level == "info":
            # Embedded, each question's tasks would bury the requests.
            logging.getLogger("celery").setLevel(logging.WARNING)
        config = uvicorn.Config(
            make_app(service),
            log_config=None,
            log_level="warning",
            access_log=False,
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        service.resume_batches()
        pruning(service.runtime).start()
        # Uvicorn raises the signal again once it has stopped, and the clients must still close.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        logger.info("Ready: %s/docs, %s", url, _serving(settings))
        uvicorn.Server(config).run([listener])


def _serving(settings: Settings) -> str:
    keys = [
        f"{name} ({f'role {key.role}' if key.role else 'no role'})"
        for name, key in settings.api_keys.items()
    ]
    callers = f"the keys {', '.join(keys)}" if keys else "this machine, with no key"
    work = "on the fleet" if settings.broker_url else "embedded"
    return f"{', '.join(named_datasets(settings))} for {callers}, {work}"


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise SettingsError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port."
        ) from None
