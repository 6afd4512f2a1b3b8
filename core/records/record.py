"""One record of a file, before anything is made of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

# A spreadsheet keeps fifteen digits of a number, and a data frame hardly more.
EXACT_BELOW = 1e15


@dataclass(frozen=True)
class RawRecord:
    # As a message would begin: "Line 3", "Record 3" of a JSON array, or "Sheet March, row 3".
    place: str
    # By name in lower case with underscores. An empty cell is "", and a date cell is YYYY-MM-DD.
    fields: dict[str, Any] = field(default_factory=dict)
    # Why the record cannot be used, with the remedy.
    problem: str | None = None


@dataclass(frozen=True)
class Wanted:
    """The fields that a reader's caller needs, and those that it can use; None is all."""

    required: tuple[str, ...]
    optional: Collection[str] | None

    def __contains__(self, name: str) -> bool:
        return self.optional is None or name in self.required or name in self.optional

    def among(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name in self}
