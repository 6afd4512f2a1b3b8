"""A worker's signs of life. While they come, nobody takes its tasks, however long they run."""

from celery.worker import WorkController

from sqlchord.core.audit.records import now
from sqlchord.tasks.runtime import Runtime


def hold_on(runtime: Runtime, worker: WorkController) -> None:
    """Keep Redis from handing this worker's messages and stages to another."""
    if runtime.leases:
        runtime.leases.renew()
    # There is none between a lost connection and the next.
    if consumer := worker.consumer.task_consumer:
        # Kombu has no public list of a channel's messages, which includes those that wait.
        runtime.app.backend.keep_holding(list(consumer.channel.qos._delivered))


def vouch_for_slow_stages(runtime: Runtime) -> None:
    """Keep the reaper from taking their questions for lost."""
    if runtime.leases and (slow := runtime.leases.held(runtime.settings.lease_seconds)):
        runtime.store.note_alive({slot.question_id for slot in slow}, now())
