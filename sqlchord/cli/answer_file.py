"""The file that a batch's answers go to, and whether a command that names it again may resume."""

import itertools
import json
import shutil
import socket
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from filelock import FileLock, Timeout

from sqlchord.core.answers import Status
from sqlchord.core.audit.batches import Header
from sqlchord.core.errors import InputError, SettingsError
from sqlchord.tasks.intake import CHUNK, ID, digest
from sqlchord.tasks.runtime import Runtime


class Written:
    """The answers that a file has, at a byte for each position of its batch."""

    def __init__(self, size: int = 0) -> None:
        self._has = bytearray(size + 1)
        self.counts: Counter[Status] = Counter()

    def __contains__(self, position: object) -> bool:
        return isinstance(position, int) and position < len(self._has) and self._has[position] > 0

    def add(self, position: int, status: Status) -> None:
        self._has[position] = 1
        self.counts[status] += 1


class AnswerFile:
    def __init__(self, path: Path, runtime: Runtime) -> None:
        self._path = path
        self._runtime = runtime
        self.key = digest(socket.gethostname(), str(path.resolve()))

    @contextmanager
    def locked(self) -> Iterator[None]:
        folder = self._runtime.settings.home / "locks"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held = FileLock(folder / self.key).acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another command is writing {self._path}. Let it end, or name another file."
            ) from None
        except OSError as error:
            raise SettingsError(
                f"{folder}: {error.strerror}. Set SQLCHORD_HOME to a folder that you can write to."
            ) from None
        with held:
            yield

    def belongs_to(self, batch: Header, terms: str) -> bool:
        """Whether going on with `batch` gives what the command asks for, and nothing stale."""
        if batch.terms != terms or not self._path.exists():
            return False
        ids = [
            found[0] for line in itertools.islice(self._lines(), CHUNK) if (found := _read(line))
        ]
        if ids:
            return bool(self._runtime.batches.positions(batch.id, ids))
        return not batch.collected

    def keep_only(self, batch: Header) -> Written:
        """Drop each line that is torn, doubled, not the batch's, or a failure since retried."""
        written, lines = Written(batch.size or 0), self._lines()
        with tempfile.TemporaryFile() as kept:
            while chunk := [(line, _read(line)) for line in itertools.islice(lines, CHUNK)]:
                ids = [found[0] for _, found in chunk if found]
                positions = self._runtime.batches.positions(batch.id, ids)
                for line, found in chunk:
                    if found and (position := positions.get(found[0])) and position not in written:
                        written.add(position, found[1])
                        kept.write(line)
            if kept.tell() != self._path.stat().st_size:
                kept.seek(0)
                with opened(self._path, "wb") as file:
                    shutil.copyfileobj(kept, file)
        return written

    def empty(self) -> None:
        with opened(self._path, "wb"):
            pass

    def _lines(self) -> Iterator[bytes]:
        with opened(self._path, "rb") as file:
            yield from file


def is_file(out: Path | None) -> bool:
    """Whether what is written to `out` can be read back: not so a pipe or a device."""
    return out is not None and str(out) != "-" and (out.is_file() or not out.exists())


@contextmanager
def opened(out: Path | None, mode: str) -> Iterator[BinaryIO]:
    if out is None or str(out) == "-":
        yield sys.stdout.buffer
        return
    try:
        with out.open(mode) as file:
            yield cast(BinaryIO, file)
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}. Check --out.") from None


def _read(line: bytes) -> tuple[str, Status] | None:
    try:
        answer = json.loads(line)
        is_whole = line.endswith(b"\n") and ID.fullmatch(answer["id"])
        return (answer["id"], Status(answer["status"])) if is_whole else None
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
