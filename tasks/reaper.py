"""Ending what is overdue, and starting again what was lost.

Celery's settings alone do not finish every question: a worker can die between two messages, and
Redis can come back empty. Every worker runs the reaper, and so does a submitter while it waits.
"""

from datetime import datetime, timedelta

from sqlchord.core.audit.records import Job, now
from sqlchord.core.audit.trace import STAGES
from sqlchord.tasks.runtime import Runtime


def reap(runtime: Runtime) -> None:
    fail_overdue(runtime)
    # An embedded worker's messages die only with the process, and the reaper with them.
    if runtime.settings.broker_url:
        # Stages that have their artifact are skipped, so nothing is paid for twice.
        runtime.send(runtime.store.claim_stalled(runtime.fleet, _quiet_since(runtime)))
        # Questions that were let in now could only wait for their deadline.
        if runtime.results.unserved_stages():
            return
    for batch in runtime.batches.unfinished(runtime.fleet):
        runtime.feed(batch.id, batch.window_size)


def fail_overdue(runtime: Runtime) -> None:
    for job in runtime.store.overdue(runtime.fleet):
        runtime.store.finish(runtime.failure(job, _why_overdue(runtime, job)))


def _quiet_since(runtime: Runtime) -> datetime:
    """A question that has not moved since then is lost, and not merely far back in a queue."""
    settings = runtime.settings
    stalled = now() - timedelta(seconds=settings.stall_seconds)
    oldest: datetime | None = runtime.app.backend.oldest_message()
    return min(stalled, oldest - timedelta(seconds=settings.lease_seconds)) if oldest else stalled


def _why_overdue(runtime: Runtime, job: Job) -> str:
    entry = runtime.store.entry(job.question.id)
    done = {step.stage for step in entry.steps} if entry else set()
    waiting = next((f", waiting for {stage}" for stage in STAGES if stage not in done), "")
    if entry and entry.last_error:
        # It may be a traceback, which stays in the trace.
        error = entry.last_error.strip().rpartition("\n")[2]
        return f"The question passed its deadline{waiting}. The last error: {error}"
    return (
        f"The question passed its deadline{waiting}. Check that a worker serves every stage, "
        "or raise SQLCHORD_DEADLINE_SECONDS, and ask again."
    )
