"""Waiting for answers.

Each wait is a generator that never sleeps: it yields an `Answer`, or the seconds to pause for. So
one piece of code serves callers that block and callers that await.
"""

import time
from collections.abc import Collection, Container, Iterable, Iterator
from functools import partial

from sqlchord.core.answers import Answer
from sqlchord.core.audit.batches import Header
from sqlchord.core.audit.records import Job
from sqlchord.core.errors import PendingError
from sqlchord.tasks.dispatch import CHECK_SECONDS, Dispatcher, no_worker
from sqlchord.tasks.intake import Asked

Wait = Iterator[Answer | float]

SHORTEST_PAUSE_SECONDS = 0.01
LONGEST_PAUSE_SECONDS = 0.1
# With the wait for the first look at the workers, this makes 30 seconds.
NO_WORKER_SECONDS = 30 - CHECK_SECONDS


class Poller:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._checked_at = time.monotonic()

    def poll(self, question_ids: Collection[str]) -> list[Answer]:
        answers = self._dispatcher.glance(question_ids)
        if time.monotonic() - self._checked_at < CHECK_SECONDS:
            return answers
        self._checked_at = time.monotonic()
        return self._dispatcher.check(question_ids) or answers


def for_result(dispatcher: Dispatcher, question_id: str, timeout: float | None) -> Wait:
    """The answer, or `PendingError` after `timeout`."""
    poller, started = Poller(dispatcher), time.monotonic()
    answers = dispatcher.glance([question_id]) or dispatcher.check([question_id])
    while not answers:
        waited = time.monotonic() - started
        if timeout is not None and waited >= timeout:
            raise PendingError(f"The question {question_id} has no answer yet. Wait for it again.")
        yield _pause(waited)
        answers = poller.poll([question_id])
    yield answers[0]


def for_answer(dispatcher: Dispatcher, job: Job, timeout: float | None) -> Wait:
    """Ask, and fail the question after `timeout`. With none, only a lack of workers fails it."""
    runtime, poller = dispatcher.runtime, Poller(dispatcher)
    runtime.submit(job)
    started = counted_from = time.monotonic()
    while not (answers := poller.poll([job.question.id])):
        if timeout is None and not dispatcher.unserved:
            counted_from = time.monotonic()
        if time.monotonic() - counted_from >= (NO_WORKER_SECONDS if timeout is None else timeout):
            unserved = dispatcher.unserved
            cause = no_worker(unserved) if unserved else "Allow more time, and ask again."
            answers = [runtime.finish(runtime.failure(job, f"Gave up waiting. {cause}"))]
            break
        yield _pause(time.monotonic() - started)
    yield answers[0]


def for_stream(dispatcher: Dispatcher, entries: Iterable[Asked]) -> Wait:
    """Ask each in turn, with at most a window of them in the queues at once."""
    runtime, poller = dispatcher.runtime, Poller(dispatcher)
    waiting: set[str] = set()
    for job, answer in entries:
        if answer:
            dispatcher.patiently(partial(runtime.batches.hold, [(job, answer)]))
            yield answer
            continue
        dispatcher.patiently(partial(runtime.submit, job))
        waiting.add(job.question.id)
        while len(waiting) >= runtime.settings.batch_window:
            yield from _take(poller, waiting, 2 * SHORTEST_PAUSE_SECONDS)
    while waiting:
        yield from _take(poller, waiting, 2 * SHORTEST_PAUSE_SECONDS)


def for_batch(dispatcher: Dispatcher, header: Header, skip: Container[int]) -> Wait:
    """A batch's answers as they come, but for the positions in `skip`.

    Questions run in the order of their positions, so only the first few open ones need watching.
    """
    batches, poller = dispatcher.runtime.batches, Poller(dispatcher)
    span = 2 * (header.window_size or dispatcher.runtime.settings.batch_window)
    waiting: set[str] = set()
    after, has_more = 0, True
    while waiting or has_more:
        if has_more and len(waiting) < span:
            places = dispatcher.patiently(partial(batches.places, header.id, after, span))
            has_more = bool(places)
            for after, question_id, answer in places:
                if answer is None:
                    waiting.add(question_id)
                elif after not in skip:
                    yield answer
        else:
            yield from _take(poller, waiting, LONGEST_PAUSE_SECONDS)


def blocking(wait: Wait) -> Iterator[Answer]:
    for event in wait:
        if isinstance(event, Answer):
            yield event
        else:
            time.sleep(event)


def _take(poller: Poller, waiting: set[str], pause: float) -> Wait:
    answers = poller.poll(waiting)
    waiting.difference_update(answer.id for answer in answers)
    yield from answers
    if not answers:
        yield pause


def _pause(waited: float) -> float:
    """A pause that adds at most a fiftieth to a long wait."""
    return min(max(waited / 50, SHORTEST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
