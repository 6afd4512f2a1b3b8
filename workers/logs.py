"""The log of a worker or server process: a line a record, with its question's id and no secret."""

import json
import logging
import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, unquote

from celery import current_task, signals

from sqlchord.configs.settings import Settings

HIDDEN = "***"
# Hiding a shorter one wherever it occurs would blank out common words. In a URL, any is hidden.
SHORTEST_SECRET = 8

_PASSWORD_IN_URL = re.compile(r"(://[^/\s:]*:)([^\s/]+)(?=@)")
_PASSWORD_IN_QUERY = re.compile(
    r"([?&]\w*(?:password|pwd|token|secret|key)=)([^&\s]+)", re.IGNORECASE
)
_SECRET_VARIABLE = re.compile(r"(SQLCHORD|OPENAI)_\w*(KEY|TOKEN|SECRET)|PGPASSWORD")
# At their own info and debug levels these log URLs, prompts and rows.
_TALKATIVE = ("httpx", "httpx2", "httpcore", "httpcore2", "openai", "snowflake", "alembic")
_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def log_to_stderr(settings: Settings, level: str) -> None:
    """Take over this process's logging. Never called in someone else's program."""
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(settings))
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.getLogger().level))
    # Celery sets up no logging of its own once this signal has a receiver.
    signals.setup_logging.connect(lambda **_: None, weak=False)


class Lines(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._as_json = settings.log_format == "json"
        known = {secret for secret in _secrets(settings) if len(secret) >= SHORTEST_SECRET}
        self._secrets = sorted(known, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {
            name: self._hide(value) if isinstance(value, str) else value
            for name, value in (_task_fields(record) | _own_fields(record)).items()
            if value is not None
        }
        # With any traceback.
        message = self._hide(super().format(record))
        if self._as_json:
            head = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            return json.dumps(head | {"message": message} | fields)
        tail = "".join(f" {name}={json.dumps(value)}" for name, value in fields.items())
        # Text from a caller must not pass for a record of its own.
        return f"{time} {record.levelname} {message}{tail}".replace("\n", "\n    ")

    def _hide(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        for pattern in (_PASSWORD_IN_URL, _PASSWORD_IN_QUERY):
            text = pattern.sub(rf"\g<1>{HIDDEN}", text)
        return text


def _own_fields(record: logging.LogRecord) -> dict[str, Any]:
    """What our own calls passed as `extra`. A library's may hold anything."""
    given = vars(record).items() if record.name == "sqlchord" else ()
    return {name: value for name, value in given if name not in _BUILT_IN}


def _task_fields(record: logging.LogRecord) -> dict[str, Any]:
    """The task that is running on this thread, or that Celery's own record is about."""
    about = getattr(record, "data", None)
    if current_task:
        name, arguments = current_task.name, current_task.request.argsrepr
    elif isinstance(about, dict):
        name, arguments = about.get("name"), about.get("args")
    else:
        return {}
    # The canvas shows a task's arguments as the question's id in brackets.
    shown = re.fullmatch(r"\(([\w-]+)\)", str(arguments))
    return {"question_id": shown and shown[1], "task": name}


def _secrets(settings: Settings) -> Iterator[str]:
    yield from (key.secret.get_secret_value() for key in settings.api_keys.values())
    yield from (value for name, value in os.environ.items() if _SECRET_VARIABLE.fullmatch(name))
    urls = [settings.broker_url, settings.audit_url, settings.database_url]
    urls += [dataset.database_url for dataset in settings.datasets.values()]
    for url in filter(None, urls):
        yield from _passwords(url.get_secret_value())


def _passwords(url: str) -> Iterator[str]:
    for _, password in _PASSWORD_IN_URL.findall(url) + _PASSWORD_IN_QUERY.findall(url):
        yield from (password, unquote(password), quote(unquote(password), safe=""))
