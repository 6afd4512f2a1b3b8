"""One run of the batch command: a new batch, or the rest of the one that its output belongs to."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sqlchord.cli.answer_file import AnswerFile, Written, is_file, opened
from sqlchord.cli.printing import tell, warn
from sqlchord.cli.progress import write_answers
from sqlchord.client import Client
from sqlchord.core.answers import Budget, RouteChoice, Status
from sqlchord.core.audit.batches import Header
from sqlchord.core.errors import InputError, UnavailableError
from sqlchord.core.models.settings import model_settings
from sqlchord.core.question_files import read_questions
from sqlchord.tasks.dispatch import Dispatcher
from sqlchord.tasks.intake import Intake, digest, new_id
from sqlchord.tasks.steering import cancel_batch


@dataclass(frozen=True)
class Order:
    """What the command line asks for."""

    questions: Path
    out: Path | None
    as_of: date | None
    role: str | None
    route: RouteChoice
    budget: Budget | None
    trace: bool
    detach: bool
    fresh: bool


def digest_of_questions(file: Path) -> str | None:
    """None for a file with none. This also finds a wrong file before anything is queued."""
    contents, is_empty = hashlib.sha256(), True
    for record in read_questions(file):
        contents.update(record.model_dump_json().encode())
        is_empty = False
    return None if is_empty else contents.hexdigest()


class BatchRun:
    def __init__(self, client: Client, order: Order, contents: str) -> None:
        self._client = client
        self._order = order
        self._runtime = runtime = client.runtime
        self._patiently = Dispatcher(runtime, warn).patiently
        self._intake = Intake(runtime, order.role, order.route, order.as_of, budget=order.budget)
        self._file = AnswerFile(order.out, runtime) if order.out and is_file(order.out) else None
        # A fleet's model is the workers' to choose.
        model = None if runtime.settings.broker_url else model_settings().model
        self._terms = digest(self._intake.terms, contents, model, order.trace)

    def detach(self) -> str:
        if self._order.out and not self._file:
            raise InputError(f"--detach writes nothing to {self._order.out}. Name a file, or none.")
        with self._started() as (batch, _):
            return batch.id

    def collect(self) -> Counter[Status]:
        with self._started() as (batch, written):
            answers = self._client.watch(batch.id, trace=self._order.trace, skip=written)
            with opened(self._order.out, "ab") as out:
                counts = write_answers(answers, out, batch.size or 0, written.counts)
            self._patiently(lambda: self._runtime.batches.change(batch.id, collected=True))
            return counts

    @contextmanager
    def _started(self) -> Iterator[tuple[Header, Written]]:
        if self._file is None:
            with self._if_cut_short(batch_id := new_id()):
                yield self._begin(batch_id), Written()
            return
        with self._file.locked():
            batch, written = self._begin_or_resume(self._file)
            with self._if_cut_short(batch.id):
                yield batch, written

    def _begin_or_resume(self, file: AnswerFile) -> tuple[Header, Written]:
        order, earlier = self._order, self._runtime.batches.written_to(file.key)
        if earlier and not self._is_past(earlier) and file.belongs_to(earlier, self._terms):
            return self._resume(earlier, file)
        file.empty()
        if earlier and cancel_batch(self._runtime, earlier.id):
            tell(f"the rest of the batch {earlier.id}, which wrote {order.out}", "Cancelled")
        return self._begin(None), Written()

    def _is_past(self, batch: Header) -> bool:
        """On another day, "last week" means other days, so a nightly command must ask again."""
        order = self._order
        if order.fresh or order.as_of or batch.as_of == date.today():
            return order.fresh
        return batch.collected or (order.detach and not self._client.progress(batch.id).unfinished)

    def _begin(self, batch_id: str | None) -> Header:
        marks = {"output": self._file.key, "terms": self._terms} if self._file else {}
        records = read_questions(self._order.questions)
        batch = self._intake.stored(records, batch_id, self._patiently, **marks)
        self._patiently(lambda: self._client.resume(batch.id))
        return batch

    def _resume(self, batch: Header, file: AnswerFile) -> tuple[Header, Written]:
        if batch.size is None:
            batch = self._begin(batch.id)
        # Whoever has seen the failures, or changes the budget, is asking for another try.
        if batch.collected or self._order.budget not in (None, batch.budget):
            self._client.retry(batch.id, budget=self._order.budget)
        else:
            self._client.resume(batch.id)
        written = file.keep_only(batch)
        tell(
            f"the batch {batch.id}, as of {batch.as_of}: {self._order.out} has "
            f"{written.counts.total():,} of its {batch.size:,} answers. --fresh asks all again.",
            "Resuming",
            "green",
        )
        return batch, written

    @contextmanager
    def _if_cut_short(self, batch_id: str) -> Iterator[None]:
        try:
            yield
        except BaseException:
            if self._file is None:
                # Its answers have nowhere to go.
                with suppress(UnavailableError):
                    cancel_batch(self._runtime, batch_id)
            elif self._runtime.settings.broker_url:
                tell(f"The batch goes on. Run this command again, or: sqlchord cancel {batch_id}")
            else:
                tell("The batch has stopped. Run this command again to go on.")
            raise
