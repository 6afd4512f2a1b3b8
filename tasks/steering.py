"""Resuming, cancelling and retrying what was accepted."""

from sqlchord.core.answers import Budget, Status
from sqlchord.core.audit.batches import Header
from sqlchord.core.audit.records import Entry, Job
from sqlchord.core.errors import InputError, SettingsError
from sqlchord.tasks.intake import CHUNK, new_id
from sqlchord.tasks.runtime import Runtime

CANCELLED = "Cancelled before it had an answer."


def resume(runtime: Runtime, batch: Header) -> None:
    """Run what is left of a stored batch on this fleet, whichever had it before."""
    if batch.size is None or batch.window_size is None:
        raise InputError(
            f"The batch {batch.id} is not stored whole, so it cannot go on. Submit it again."
        )
    if batch.fleet != runtime.fleet:
        _check_terms(runtime, runtime.batches.open_jobs(batch.id, 1))
        runtime.batches.move(batch.id, runtime.fleet)
    runtime.feed(batch.id, batch.window_size)


def cancel_question(runtime: Runtime, job: Job) -> int:
    """A stage that is running goes on to its end, and nothing follows it."""
    failure = runtime.failure(job, CANCELLED)
    return int(not runtime.store.answers([failure.id]) and runtime.finish(failure) == failure)


def cancel_batch(runtime: Runtime, batch_id: str, cause: str = CANCELLED) -> int:
    cancelled = 0
    # The held ones first, or each that ended would let another in.
    while jobs := runtime.batches.held(batch_id, CHUNK):
        runtime.batches.end_many([job.failure(cause) for job in jobs])
        cancelled += len(jobs)
    while jobs := runtime.batches.open_jobs(batch_id, CHUNK):
        cancelled += sum(bool(runtime.store.end(runtime.failure(job, cause))) for job in jobs)
    return cancelled


def retry_question(runtime: Runtime, entry: Entry) -> str:
    """Ask a failed question again under a new id, which is returned. The failure stays on file."""
    job = entry.job
    if entry.answer is None or entry.answer.status is not Status.FAILED:
        state = f"ended as {entry.answer.status}" if entry.answer else "is still running"
        raise InputError(f"The question {job.question.id} {state}. Only a failure is retried.")
    if not job.askable:
        raise InputError(f"The question {job.question.id} cannot be asked. {entry.answer.message}")
    _check_terms(runtime, [job])
    again = _again(runtime, job)
    if runtime.store.replace(job.question.id, again):
        runtime.send([again])
        return again.question.id
    return ((runtime.store.entry(job.question.id) or entry).retried_as) or job.question.id


def retry_batch(runtime: Runtime, batch: Header, budget: Budget | None) -> None:
    """Hold each failure again, under a new budget if one is given, and resume the batch."""
    if batch.window_size is None:
        raise InputError(
            f"The batch {batch.id} was streamed, not stored. Retry its failures one by one."
        )
    _check_terms(runtime, runtime.batches.failed(batch.id, 0, 1))
    if budget:
        runtime.batches.change(batch.id, budget=budget.model_dump_json())
    after = 0
    while jobs := runtime.batches.failed(batch.id, after, CHUNK):
        for job in jobs:
            if job.askable:
                runtime.store.replace(job.question.id, _again(runtime, job), held=True)
        after = jobs[-1].position or 0
    resume(runtime, batch)


def _check_terms(runtime: Runtime, sample: list[Job]) -> None:
    """Run with another pack or warehouse, every question would fail. A fleet has its own."""
    for job in sample if runtime.settings.broker_url is None else ():
        dataset = runtime.dataset(job.question.dataset, job.question.role)
        same_warehouse = job.warehouse in (None, dataset.warehouse.fingerprint)
        if dataset.pack.version != job.pack_version or not same_warehouse:
            raise SettingsError(
                f"The pack or the database of '{job.question.dataset}' is not the one that this "
                "was asked with. Give the same --dataset and --database, or ask afresh."
            )


def _again(runtime: Runtime, job: Job) -> Job:
    question = job.question.model_copy(update={"id": new_id()})
    changes = {"question": question, "fleet": runtime.fleet, "deadline": runtime.deadline()}
    return job.model_copy(update=changes)
