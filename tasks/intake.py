"""Turning questions into jobs, once all that can be checked beforehand has been."""

import hashlib
import itertools
import re
import secrets
import tempfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import IO, get_args

from pydantic import TypeAdapter

from sqlchord.broker.queues import BATCH_PRIORITY, INTERACTIVE_PRIORITY
from sqlchord.core.answers import Answer, Budget, Question, Request, RouteChoice
from sqlchord.core.audit.batches import Header
from sqlchord.core.audit.records import Entry, Job, now
from sqlchord.core.datasets import dataset_name, find_dataset, open_pack
from sqlchord.core.errors import ConflictError, InputError, NotFoundError
from sqlchord.core.models.chat import chat_model
from sqlchord.core.question_files import BadRecord, bad_record, check_day, check_question
from sqlchord.tasks.runtime import Runtime

# Questions in one write to the audit store.
CHUNK = 500
ID = re.compile(r"[A-Za-z0-9_-]{1,64}")

Records = Iterable[str | Request | BadRecord]
# A question, and its answer where it cannot be asked.
Asked = tuple[Job, Answer | None]

_RECORD: TypeAdapter[BadRecord | Request] = TypeAdapter(BadRecord | Request)


class Intake:
    """The terms that one call's questions share. A wrong one raises before any is queued."""

    def __init__(
        self,
        runtime: Runtime,
        role: str | None,
        route: RouteChoice,
        as_of: date | None,
        *,
        dataset: str | None = None,
        owner: str | None = None,
        budget: Budget | None = None,
    ) -> None:
        if route not in get_args(RouteChoice):
            raise InputError(f"There is no route '{route}'. Choose auto, planner or model.")
        check_day(as_of)
        self._runtime = runtime
        self._role = role
        self._route = route
        self._owner = owner
        self._budget = budget
        self._dataset = dataset or dataset_name(runtime.settings)
        self._as_of = as_of or date.today()
        self._is_dated = as_of is not None
        self._asked_for = (self._dataset, role, route, owner, as_of)
        check = self._check_for_fleet if runtime.settings.broker_url else self._check_for_embedded
        self._pack_version, self._warehouse = check()

    @property
    def terms(self) -> str:
        """A digest of all that the answers rest on, but for the questions and the day."""
        return digest(self._asked_for, self._pack_version, self._warehouse or self._runtime.fleet)

    def single(self, request: Request, question_id: str | None = None) -> Job:
        return self._job(request, _chosen(question_id), self._as_of)

    def streamed(self, records: Records) -> Iterator[Asked]:
        """A batch whose submitter sends each question, and reads `records` no further ahead."""
        header = self._runtime.batches.open(self._header(new_id()))
        return self._entries(header, map(_checked, records))

    def stored(
        self,
        records: Records,
        batch_id: str | None = None,
        patiently: Callable[[Callable[[], object]], object] = lambda write: write(),
        **marks: str,
    ) -> Header:
        """Put a whole batch on record. Called again with its id, this completes it at most."""
        batches, batch_id = self._runtime.batches, _chosen(batch_id)
        with tempfile.TemporaryFile() as spool:
            size, contents = _spool(map(_checked, records), spool)
            wanted = self._header(
                batch_id,
                window_size=self._runtime.settings.batch_window,
                digest=digest(self._asked_for, contents),
                **marks,
            )
            header = batches.open(wanted)
            if header.digest != wanted.digest:
                raise ConflictError(
                    f"The id {batch_id} was given to another batch. Choose a new one."
                )
            if header.size is None:
                entries = self._entries(header, map(_RECORD.validate_json, spool))
                while chunk := list(itertools.islice(entries, CHUNK)):
                    patiently(lambda: batches.hold(chunk))
                patiently(lambda: batches.change(batch_id, size=size))
        return header.model_copy(update={"size": size})

    def _entries(self, header: Header, records: Iterable[Request | BadRecord]) -> Iterator[Asked]:
        for position, record in enumerate(records, start=1):
            is_bad = isinstance(record, BadRecord)
            request = record if isinstance(record, Request) else Request(**dict(record))
            job = self._job(request, digest(header.id, position), header.as_of).model_copy(
                update={
                    "batch_id": header.id,
                    "position": position,
                    "window_size": header.window_size,
                    "budget": header.budget,
                    "priority": BATCH_PRIORITY,
                    "askable": not is_bad,
                }
            )
            yield job, job.failure(record.problem) if isinstance(record, BadRecord) else None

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

    def _header(self, batch_id: str, **more: object) -> Header:
        return Header.model_validate(
            {
                "id": batch_id,
                "fleet": self._runtime.fleet,
                "owner": self._owner,
                "dataset": self._dataset,
                "role": self._role,
                "as_of": self._as_of,
                "created_at": now(),
                "budget": self._budget,
                **more,
            }
        )

    def _job(self, request: Request, question_id: str, as_of: date) -> Job:
        settings = self._runtime.settings
        return Job(
            question=Question(
                id=question_id,
                text=request.question,
                ref=request.ref,
                as_of=request.as_of or as_of,
                pins=request.pins,
                dataset=self._dataset,
                role=self._role,
                route=self._route,
            ),
            fleet=self._runtime.fleet,
            owner=self._owner,
            dated=bool(request.as_of or self._is_dated),
            pack_version=self._pack_version,
            warehouse=self._warehouse,
            priority=INTERACTIVE_PRIORITY,
            deadline=self._runtime.deadline(),
            outage_seconds=settings.outage_seconds,
            cache_seconds=settings.model_dump(include={"cache_seconds"}, exclude_unset=True).get(
                "cache_seconds"
            ),
        )


def find_entry(
    runtime: Runtime, question_id: str, role: str | None = None, owner: str | None = None
) -> Entry:
    """Given a role or an owner, a question of any other is as one that does not exist."""
    entry = runtime.store.entry(question_id) if ID.fullmatch(question_id) else None
    if entry and role in (None, entry.job.question.role) and owner in (None, entry.job.owner):
        return entry
    under = "" if role is None else f" under the role {role}"
    raise not_found(f"No question {question_id} was asked{under}")


def not_found(what: str) -> NotFoundError:
    return NotFoundError(
        f"{what}. Check the id, and that SQLCHORD_HOME or SQLCHORD_AUDIT_URL is the one that it "
        "was given with."
    )


def new_id() -> str:
    return secrets.token_hex(8)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _chosen(given: str | None) -> str:
    if given is not None and not ID.fullmatch(given):
        raise InputError("An id is 1 to 64 letters, digits, hyphens and underscores. Change it.")
    return given or new_id()


def _checked(record: str | Request | BadRecord) -> Request | BadRecord:
    if isinstance(record, BadRecord):
        return record
    text, ref = (record, None) if isinstance(record, str) else (record.question, record.ref)
    try:
        check_question(text)
        check_day(None if isinstance(record, str) else record.as_of)
    except InputError as error:
        return bad_record(str(error), text, ref)
    return Request(question=text) if isinstance(record, str) else record


def _spool(records: Iterable[Request | BadRecord], file: IO[bytes]) -> tuple[int, str]:
    """Copy the records to `file`, to know their number and digest before they are used."""
    size, contents = 0, hashlib.sha256()
    for record in records:
        line = f"{record.model_dump_json()}\n".encode()
        file.write(line)
        contents.update(line)
        size += 1
    file.seek(0)
    return size, contents.hexdigest()
