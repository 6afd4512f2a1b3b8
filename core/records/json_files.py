"""Records as JSON: an object a line, an array, or an object around an array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlchord.core.records.record import RawRecord, Wanted
from sqlchord.core.tabular import TableError, field_name, numbered_lines

# A document is parsed whole, at several times its size in memory. JSON lines have no limit.
MAX_DOCUMENT_BYTES = 32_000_000

# Comments, and the fence around text that was copied from a chat or a page.
_COMMENT = re.compile(r"^[ \t]*(#|//|```).*", re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"[\s,]*")


def read_json(file: Path, start: str, wanted: Wanted) -> Iterator[RawRecord]:
    """`start` is how the file's text begins."""
    if _is_document(file, start, wanted):
        entries = (entry for value in _values(file) for entry in _entries(file, value, wanted))
        return (_record(f"Record {at}", entry, wanted) for at, entry in enumerate(entries, 1))
    return (
        _record(f"Line {number}", _parsed(line), wanted)
        for number, line in numbered_lines(file, "surrogateescape")
        if without_comments(line).strip()
    )


def without_comments(text: str) -> str:
    """The same lines. No string of JSON holds a line's start, so none is touched."""
    return _COMMENT.sub("", text)


def _is_document(file: Path, start: str, wanted: Wanted) -> bool:
    first, *rest = re.split(r"[\r\n]", start, maxsplit=1)
    is_alone = not "".join(rest).strip()
    if isinstance(value := _parsed(first), dict):
        return is_alone and not _is_record(value, wanted)
    if first.startswith("[") or first.rstrip().endswith(("{", "[", ",", ":")):
        return True
    # What is left may be JSON lines of which the first is torn.
    return file.suffix.lower() == ".json" or (is_alone and first.startswith("{"))


def _parsed(line: str) -> object:
    """The line's value, or why it has none."""
    try:
        # Where files were joined, each one's byte-order mark begins a line.
        return json.loads(line.lstrip("\ufeff").rstrip().removesuffix(","))
    except (ValueError, RecursionError) as error:
        return error


def _values(file: Path) -> Iterator[object]:
    """The document, or each of several in a row, as `jq '.[]'` prints them."""
    if (size := file.stat().st_size) > MAX_DOCUMENT_BYTES:
        problem = (
            f"this JSON document has {size:,} bytes, and the limit is {MAX_DOCUMENT_BYTES:,}. "
            "Write one object a line, as jq -c '.[]' does: such a file may have any size."
        )
        raise TableError(file, None, problem)
    text = without_comments(file.read_text(encoding="utf-8-sig", errors="surrogateescape"))
    decoder, at = json.JSONDecoder(), 0
    while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            problem = f"this is not JSON: {_cause(error)}. Mend it there."
            raise TableError(file, error.lineno, problem) from None
        except (ValueError, RecursionError):
            problem = "this JSON nests too deep, or has a number too long. Simplify it."
            raise TableError(file, None, problem) from None
        yield value


def _cause(error: json.JSONDecodeError) -> str:
    found, before = error.doc[error.pos : error.pos + 1], error.doc[: error.pos].rstrip()
    if found in ("]", "}") and before.endswith(","):
        return f"there is a comma before the {found} in column {error.colno}"
    if found and found in "'\u2018\u2019\u201c\u201d":
        return f"column {error.colno} has {found} in place of a straight double quote"
    return f"{error.msg.removesuffix(' at')}, column {error.colno}"


def _entries(file: Path, value: object, wanted: Wanted) -> Iterator[object]:
    shared: dict[str, Any] = {}
    if isinstance(value, dict) and not _is_record(value, wanted):
        # What stands beside the array, such as an as_of, holds for each record that has none.
        beside = _named(value).items()
        shared = {name: each for name, each in beside if not isinstance(each, list | dict | None)}
        shared.pop("id", None)
        value = _array_in(file, value, wanted)
    for entry in value if isinstance(value, list) else [value]:
        if isinstance(entry, str):
            yield shared | {wanted.required[0]: entry}
        elif isinstance(entry, dict):
            own = _named(entry)
            yield own | {name: each for name, each in shared.items() if own.get(name) in (None, "")}
        else:
            yield entry


def _array_in(file: Path, wrapper: dict[str, Any], wanted: Wanted) -> list[Any]:
    main = wanted.required[0]
    arrays = {
        name: value
        for name, value in _named(wrapper).items()
        if isinstance(value, list)
        and (name == f"{main}s" or any(_is_record(entry, wanted) for entry in value))
    }
    if len(arrays) > 1:
        problem = f"both {' and '.join(list(arrays)[:2])} hold records. Keep one array in a file."
        raise TableError(file, None, problem)
    if not arrays:
        problem = f'no array of this object holds a record. Write [{{"{main}": "..."}}, ...].'
        raise TableError(file, None, problem)
    return arrays.popitem()[1]


def _is_record(value: object, wanted: Wanted) -> bool:
    return isinstance(value, dict) and wanted.required[0] in _named(value)


def _named(fields: dict[str, Any]) -> dict[str, Any]:
    named = {field_name(name): value for name, value in fields.items()}
    # A field that is spelt exactly wins over one that is only read as it.
    return named | {name: value for name, value in fields.items() if name in named}


def _record(place: str, value: object, wanted: Wanted) -> RawRecord:
    if isinstance(value, dict):
        return RawRecord(place, wanted.among(_named(value)))
    # The text is not echoed: it may hold fields that must not reach an answer.
    example = f'{{"{wanted.required[0]}": "..."}}'
    cause = f": {_cause(value)}" if isinstance(value, json.JSONDecodeError) else ""
    problem = f"This is not a JSON object{cause}. Write it as {example} on one line."
    return RawRecord(place, problem=problem)
