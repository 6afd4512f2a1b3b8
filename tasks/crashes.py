"""Running a stage once at a time, and stopping a question that kills its workers.

A dying worker takes every question on its threads with it, and they come back together. So before
its last two tries a question is a suspect, and a worker runs only one suspect at a time.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlchord.broker.leases import SlotTaken
from sqlchord.core.audit.records import Slot
from sqlchord.core.errors import SqlchordError
from sqlchord.tasks.runtime import Runtime

_running_a_suspect = threading.Lock()


@contextmanager
def sole_runner(runtime: Runtime, slot: Slot) -> Iterator[None]:
    if runtime.leases is None:
        yield
        return
    limit = runtime.settings.max_crashes
    with runtime.leases.holding(slot) as deaths:
        if deaths >= limit:
            raise SqlchordError(
                f"A worker died in its {slot.stage} stage {deaths} times, so the question was "
                "stopped. Look in the workers' logs for the cause, such as a lack of memory. "
                f"Then run: sqlchord retry {slot.question_id}"
            )
        is_suspect = deaths >= max(1, limit - 2)
        if is_suspect and not _running_a_suspect.acquire(blocking=False):
            raise SlotTaken
        try:
            yield
        finally:
            if is_suspect:
                _running_a_suspect.release()
