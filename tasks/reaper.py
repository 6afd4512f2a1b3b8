"""Ending what is overdue, and starting again what was lost.

Celery's settings alone do not finish every question: a worker can die between two messages, and
Redis can come back empty. Every worker runs the reaper, and so does a submitter while it waits.
"""

from datetime import timedelta

from sqlchord.core.audit.records import Job, now
from sqlchord.core.audit.trace import STAGES
from sqlchord.tasks.canvas import Canvas
from sqlchord.tasks.runtime import Runtime


def reap(runtime: Runtime) -> None:
    fail_overdue(runtime)
    # An embedded worker's messages die only with the process, and the reaper with them.
    if runtime.settings.broker_url:
        quiet_since = now() - timedelta(seconds=runtime.settings.stall_seconds)
        for job in runtime.store.claim_stalled(runtime.fleet, quiet_since):
            # Stages that have their artifact are skipped, so nothing is paid for twice.
            Canvas(runtime.app, job).start()


def fail_overdue(runtime: Runtime) -> None:
    for job in runtime.store.overdue():
        runtime.store.finish(runtime.failure(job, _why_overdue(runtime, job)))


def _why_overdue(runtime: Runtime, job: Job) -> str:
    entry = runtime.store.entry(job.question.id)
    done = {step.stage for step in entry.steps} if entry else set()
    waiting = next((f", waiting for {stage}" for stage in STAGES if stage not in done), "")
    if entry and entry.last_error:
        return f"The question passed its deadline{waiting}. The last error: {entry.last_error}"
    return (
        f"The question passed its deadline{waiting}. Check that a worker serves every stage, "
        "or raise SQLCHORD_DEADLINE_SECONDS, and ask again."
    )
