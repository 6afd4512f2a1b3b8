"""The answers to export: one, a batch's, or a file's. Each can be read twice, a few at a time."""

import codecs
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from sqlchord.client import Client
from sqlchord.core.answers import Answer, Status
from sqlchord.core.audit.batches import Header
from sqlchord.core.errors import InputError, NotFoundError, UnavailableError
from sqlchord.core.records.files import rereadable
from sqlchord.pages.wording import spent
from sqlchord.tasks.intake import CHUNK, ID, not_found

# An answer may hold megabytes of rows.
_AT_ONCE = 20
_A_BATCH_FILE = "Give the --out file of sqlchord batch as it was written, or the batch's id."


@dataclass(frozen=True)
class Source:
    title: str
    counts: Counter[Status]
    read: Callable[[], Iterator[Answer]]
    facts: list[str] = field(default_factory=list)
    # A batch's questions that have no answer yet.
    unfinished: int = 0
    # Set where one answer was named, by its id.
    only: Answer | None = None

    def __iter__(self) -> Iterator[Answer]:
        return self.read()


def stored(client: Client, id: str, role: str | None) -> Source:
    """A question's or a batch's. With `role`, one of any other role is not found."""
    header = client.runtime.batches.header(id) if ID.fullmatch(id) else None
    if header and role in (None, header.role):
        return _batch(client, header)
    try:
        answer = client.show(id, role=role)
    except NotFoundError:
        under = "" if role is None else f" under the role {role}"
        raise not_found(f"No question or batch {id} was asked{under}") from None
    return Source(answer.question, Counter([answer.status]), lambda: iter([answer]), only=answer)


@contextmanager
def in_file(client: Client, path: Path) -> Iterator[Source]:
    """In the order of their questions, where the audit store knows it."""
    with tempfile.TemporaryFile() as copy:
        # A copy, since a batch may still be writing the file.
        counts: Counter[Status] = Counter()
        lines: list[tuple[str, int]] = []
        for answer in _answers_in(path):
            counts[answer.status] += 1
            lines.append((answer.id, copy.tell()))
            copy.write(f"{answer.to_json()}\n".encode())
        if not lines:
            raise InputError(f"{path} holds no answer. {_A_BATCH_FILE}")
        positions = _positions(client, [id for id, _ in lines])
        lines.sort(key=lambda line: positions.get(line[0]) or float("inf"))
        title = "Answers" if str(path) == "-" else path.name
        yield Source(title, counts, lambda: (_answer_at(copy, start) for _, start in lines))


def with_trace(client: Client, answer: Answer) -> Answer:
    """An answer from another store, or one that was pruned, keeps the trace that it came with."""
    with suppress(NotFoundError, UnavailableError):
        return answer.model_copy(update={"trace": client.show(answer.id).trace})
    return answer


def _batch(client: Client, header: Header) -> Source:
    batch = client.progress(header.id)
    # A batch that is running must give the same answers at each reading.
    ended: set[int] | None = None if not batch.unfinished else set()
    counts = Counter(batch.counts)

    def places() -> Iterator[tuple[int, Answer]]:
        after = 0
        while some := client.runtime.batches.places(header.id, after, _AT_ONCE):
            yield from ((place.position, place.answer) for place in some if place.answer)
            after = some[-1].position

    if ended is not None:
        counts.clear()
        for position, answer in places():
            ended.add(position)
            counts[answer.status] += 1
    facts = [batch.dataset, batch.role and f"role {batch.role}", f"as of {batch.as_of}"]
    facts += [f"submitted {batch.created_at:%Y-%m-%d %H:%M} UTC", spent(batch.usage)]
    return Source(
        f"Batch {batch.id}",
        counts,
        lambda: (answer for at, answer in places() if ended is None or at in ended),
        list(filter(None, facts)),
        batch.size - counts.total(),
    )


def _answers_in(path: Path) -> Iterator[Answer]:
    try:
        with rereadable(path) as source, source.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if b"\0" in line[:8]:
                    raise InputError(f"{path} is not UTF-8 text. {_A_BATCH_FILE}")
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield _answer(line, f"{path}, line {number}")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def _answer(line: bytes, place: str) -> Answer:
    try:
        answer = Answer.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        where = f"{fault['loc'][0]}: {fault['msg']}" if fault["loc"] else "not a whole JSON object"
        raise InputError(f"{place} is not an answer ({where}). {_A_BATCH_FILE}") from None
    if any(len(row) != len(answer.columns) for row in answer.rows):
        raise InputError(f"{place} has rows that do not fit its columns. {_A_BATCH_FILE}")
    return answer


def _answer_at(file: IO[bytes], start: int) -> Answer:
    file.seek(start)
    return Answer.model_validate_json(file.readline())


def _positions(client: Client, ids: list[str]) -> dict[str, int | None]:
    """Empty unless they are all one batch's."""
    runtime = client.runtime
    job = runtime.store.job(ids[0]) if all(map(ID.fullmatch, ids)) else None
    if job is None or job.batch_id is None:
        return {}
    positions: dict[str, int | None] = {}
    for at in range(0, len(ids), CHUNK):
        positions |= runtime.batches.positions(job.batch_id, ids[at : at + CHUNK])
    return positions if len(positions) == len(ids) else {}
