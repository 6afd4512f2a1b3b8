"""What a worker or server process does again and again, beside its tasks."""

import logging
import threading
import time
from collections.abc import Callable

from sqlchord.core.audit.pruning import prune
from sqlchord.core.errors import UnavailableError
from sqlchord.tasks.runtime import Runtime

CHORE_SECONDS = 2
PRUNE_SECONDS = 3600

logger = logging.getLogger("sqlchord")


def repeating(chore: Callable[[], None], seconds: float = CHORE_SECONDS) -> threading.Thread:
    def repeat() -> None:
        while True:
            try:
                chore()
            except UnavailableError as error:
                logger.warning("%s", error)
            except Exception:
                logger.exception("A chore failed, and will be tried again.")
            time.sleep(seconds)

    return threading.Thread(target=repeat, daemon=True)


def pruning(runtime: Runtime) -> threading.Thread:
    def apply_retention() -> None:
        days = runtime.settings.retention_days
        if days and any(gone := prune(runtime.store.database, days)):
            logger.info("Pruned %d questions and %d batches", *gone)

    return repeating(apply_retention, PRUNE_SECONDS)
