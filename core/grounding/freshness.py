"""When an index of names was last held against the warehouse, and when that is due again."""

import time
from pathlib import Path
from typing import Self

from sqlchord.core.answers import Record

# Reading the names is a scan. Waiting this many times as long holds it to 1% of the time.
_PAUSE_PER_SECOND_READ = 100
_SHORTEST_PAUSE = 2


class Freshness(Record):
    """Kept beside the index, so that all its readers share one comparison."""

    # Of the names that the index was built from.
    digest: str
    compared_at: float
    read_seconds: float
    is_stale: bool = False

    @classmethod
    def load(cls, file: Path) -> Self | None:
        try:
            return cls.model_validate_json(file.read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def save(self, file: Path) -> None:
        draft = file.with_suffix(".part")
        draft.write_text(self.model_dump_json())
        draft.replace(file)

    @property
    def is_due(self) -> bool:
        pause = max(_SHORTEST_PAUSE, self.read_seconds * _PAUSE_PER_SECOND_READ)
        # A clock that was set back must not put the next comparison off.
        return not 0 <= time.time() - self.compared_at < pause
