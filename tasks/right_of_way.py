"""Letting a single question have the processor.

Priority puts its tasks first in the queues. But the first pass mostly computes, and a worker's
threads share one interpreter, so among a batch's tasks it would still get only one thread's share.
"""

import time

from sqlchord.broker.queues import INTERACTIVE_PRIORITY
from sqlchord.core.audit.records import Job

# Enough for a first-pass task, or for the gap to the next.
CLAIM_SECONDS = 0.1
# So that a stream of single questions slows a batch, and does not stop it.
LONGEST_PAUSE_SECONDS = 0.4

_claimed_until = 0.0


class RightOfWay:
    """One task's. The second pass mostly waits for the model, and takes no part."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._patience = LONGEST_PAUSE_SECONDS

    def observe(self) -> None:
        """A single question's task claims the next moment. A batch's waits out such a claim."""
        global _claimed_until
        if self._job.pass_number != 1:
            return
        if self._job.priority == INTERACTIVE_PRIORITY:
            _claimed_until = time.monotonic() + CLAIM_SECONDS
            return
        while (pause := min(_claimed_until - time.monotonic(), self._patience)) > 0:
            self._patience -= pause
            time.sleep(pause)
