"""Turning questions into jobs, once all that can be checked beforehand has been."""

import secrets
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import get_args

from sqlchord.broker.queues import BATCH_PRIORITY, INTERACTIVE_PRIORITY
from sqlchord.core.answers import Answer, Question, Request, RouteChoice
from sqlchord.core.audit.records import Job, now
from sqlchord.core.datasets import dataset_name, find_dataset, open_pack
from sqlchord.core.errors import InputError
from sqlchord.core.models.chat import chat_model
from sqlchord.core.question_files import BadRecord, bad_record, check_question
from sqlchord.tasks.runtime import Runtime

# Someone is waiting for a single question, so it reports an outage sooner than a batch does.
INTERACTIVE_OUTAGE_SECONDS = 15


class Intake:
    """The terms that one call's questions share. A wrong one raises before any is queued."""

    def __init__(
        self, runtime: Runtime, role: str | None, route: RouteChoice, as_of: date | None
    ) -> None:
        if route not in get_args(RouteChoice):
            raise InputError(f"There is no route '{route}'. Choose auto, planner or model.")
        self._runtime = runtime
        self._role = role
        self._route = route
        self._as_of = as_of or date.today()
        self._dataset = dataset_name(runtime.settings)
        check = self._check_for_fleet if runtime.settings.broker_url else self._check_for_embedded
        self._pack_version, self._warehouse = check()

    def single(self, request: Request) -> Job:
        return self._job(request)

    def batch(self, records: Iterable[str | Request | BadRecord]) -> Iterator[Job | Answer]:
        """A job for each record, or at once the `failed` answer of one that cannot be asked."""
        batch_id = _new_id()
        for position, record in enumerate(map(_checked, records), start=1):
            if isinstance(record, Request):
                yield self._job(record, batch_id, position)
                continue
            job = self._job(Request(question=record.question, ref=record.ref), batch_id, position)
            self._runtime.store.accept(job)
            yield self._runtime.store.finish(self._runtime.failure(job, record.problem))

    def _check_for_embedded(self) -> tuple[str, str | None]:
        dataset = self._runtime.dataset(self._dataset, self._role)
        chat_model()
        with dataset.warehouse.connect():
            return dataset.pack.version, dataset.warehouse.fingerprint

    def _check_for_fleet(self) -> tuple[str, str | None]:
        """Only the workers connect to the warehouse. With no database set here, they choose it."""
        self._runtime.results.unserved_stages()
        source = find_dataset(self._runtime.settings, self._dataset)
        if source.database_url:
            dataset = self._runtime.dataset(self._dataset, self._role)
            return dataset.pack.version, dataset.warehouse.fingerprint
        pack = open_pack(source)
        pack.policy.role(self._role)
        return pack.version, None

    def _job(
        self, request: Request, batch_id: str | None = None, position: int | None = None
    ) -> Job:
        settings = self._runtime.settings
        patience = settings.outage_seconds
        return Job(
            question=Question(
                id=_new_id(),
                text=request.question,
                ref=request.ref,
                as_of=request.as_of or self._as_of,
                pins=request.pins,
                dataset=self._dataset,
                role=self._role,
                route=self._route,
            ),
            fleet=self._runtime.fleet,
            pack_version=self._pack_version,
            warehouse=self._warehouse,
            batch_id=batch_id,
            position=position,
            priority=BATCH_PRIORITY if batch_id else INTERACTIVE_PRIORITY,
            deadline=now() + timedelta(seconds=settings.deadline_seconds),
            outage_seconds=patience if batch_id else min(patience, INTERACTIVE_OUTAGE_SECONDS),
        )


def _checked(record: str | Request | BadRecord) -> Request | BadRecord:
    if isinstance(record, BadRecord):
        return record
    text, ref = (record, None) if isinstance(record, str) else (record.question, record.ref)
    try:
        check_question(text)
    except InputError as error:
        return bad_record(str(error), text, ref)
    return Request(question=text) if isinstance(record, str) else record


def _new_id() -> str:
    return secrets.token_hex(8)
