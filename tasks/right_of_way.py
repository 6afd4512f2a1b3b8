"""Letting a single question have the processor.

Priority puts its tasks first in the queues. But the first pass mostly computes, and a worker's
threads share one interpreter, so among a batch's tasks it would still get only one thread's share.
Therefore a batch's tasks take turns while the processor is busy, and stand back for it.
"""

import math
import os
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from sqlchord.broker.queues import INTERACTIVE_PRIORITY
from sqlchord.core.audit.records import Job

# One task computes while the other waits for Redis or the audit store.
TURNS = 2
# After a single question, more are expected for this long, and are to find only one task ahead.
EXPECTANT_SECONDS = 5
# Below this share of a core, the running tasks wait, as for a slow warehouse, and count no more.
BUSY_SHARE = 0.3
LOOK_SECONDS = 0.01
# The gap between two tasks of one question. A longer pause would keep slots from the second.
GAP_SECONDS = 0.02
# So that a stream of single questions, or a long computation, slows a batch and does not stop it.
LONGEST_PAUSE_SECONDS = 0.4


class Processor:
    def __init__(self) -> None:
        self._front_of_line = threading.Lock()
        self._task_ended = threading.Condition()
        # The tasks that are taken to be computing.
        self._turns: set[object] = set()
        self._claims: set[object] = set()
        self._claim_ended = -math.inf

    @contextmanager
    def claim(self) -> Iterator[None]:
        self._claims.add(task := object())
        try:
            yield
        finally:
            self._claim_ended = time.monotonic()
            self._claims.discard(task)

    @contextmanager
    def turn(self) -> Iterator[None]:
        give_up = time.monotonic() + LONGEST_PAUSE_SECONDS
        with self._front_of_line, self._task_ended:
            while time.monotonic() < give_up and self._is_taken():
                self._wait()
            self._turns.add(task := object())
        try:
            yield
        finally:
            with self._task_ended:
                self._turns.discard(task)
                self._task_ended.notify()

    def _is_taken(self) -> bool:
        since_claim = time.monotonic() - self._claim_ended
        if self._claims or since_claim < GAP_SECONDS:
            return True
        return len(self._turns) >= (1 if since_claim < EXPECTANT_SECONDS else TURNS)

    def _wait(self) -> None:
        began, used = time.monotonic(), time.process_time()
        if self._task_ended.wait(LOOK_SECONDS):
            return
        if time.process_time() - used < BUSY_SHARE * (time.monotonic() - began):
            self._turns.clear()
            self._claims.clear()


# By process, since a forked child has none of the threads that held its parent's turns.
_processors: dict[int, Processor] = {}


def right_of_way(job: Job) -> AbstractContextManager[None]:
    """Around one task. The second pass mostly waits for the model, and takes no part."""
    if job.pass_number != 1:
        return nullcontext()
    processor = _processors.get(os.getpid()) or _processors.setdefault(os.getpid(), Processor())
    return processor.claim() if job.priority == INTERACTIVE_PRIORITY else processor.turn()
