"""Questions as plain lines, which may be a list that was pasted from a document."""

import re
from collections.abc import Iterator
from pathlib import Path

from sqlchord.core.records.record import RawRecord
from sqlchord.core.tabular import FENCE, numbered_lines

# Left in, the number of "5. Top companies" would be read as how many to list.
_MARKER = re.compile(r"[-*•◦▪]\s+|Q?\(?(?P<number>\d{1,7})([.):]\s+|、)")
# From here on, a number that does not carry a list on may be a year.
_YEARS_FROM = 1000
_NOT_QUESTIONS = {
    re.compile(r'\{"'): "This is JSON among plain lines. Remove the lines that are not JSON.",
    re.compile(r"\d{1,3}[,;\t]\s*[^\d\s]"): (
        "This looks like a row of a table. Add a header, such as id,question."
    ),
    re.compile(r"Q[1-4][.):]\s"): (
        "Its first word could be a quarter, or the question's number. "
        "Number it with digits alone, or move the quarter into the question."
    ),
}


def read_lines(file: Path) -> Iterator[RawRecord]:
    last_number = 0
    for line_number, line in numbered_lines(file, "surrogateescape"):
        # Where files were joined, each one's byte-order mark begins a line.
        text = line.lstrip("\ufeff").strip()
        if not text or FENCE.fullmatch(text):
            continue
        problem = next((said for start, said in _NOT_QUESTIONS.items() if start.match(text)), None)
        if marker := _MARKER.match(text):
            number = int(marker["number"] or last_number)
            if number < _YEARS_FROM or number == last_number + 1:
                text, last_number = text[marker.end() :], number
        # The text is not echoed: it may hold fields that must not reach an answer.
        yield RawRecord(f"Line {line_number}", {} if problem else {"question": text}, problem)
