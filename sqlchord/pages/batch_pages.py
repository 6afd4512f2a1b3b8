"""Many answers as an index page, beside a folder with a page for each."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from jinja2 import UndefinedError

from sqlchord.core.answers import Answer, Status
from sqlchord.core.errors import InputError
from sqlchord.pages import wording
from sqlchord.pages.answer_page import TONES, answer_page
from sqlchord.pages.rendering import render_pieces

MOST_PAGES = 10_000


def folder_of(index: Path) -> Path:
    """Named as browsers name a saved page's, so that file managers move the two together."""
    return index.with_name(f"{index.stem}_files")


def write_pages(
    answers: Iterable[Answer],
    counts: Counter[Status],
    title: str,
    facts: Iterable[str],
    index: Path,
    file: BinaryIO,
) -> None:
    """`file` takes the page that will be at `index`."""
    folder = folder_of(index)
    folder.mkdir(exist_ok=True)

    def paged() -> Iterator[tuple[int, str, Answer]]:
        number = 0
        for number, answer in enumerate(answers, 1):
            (folder / f"{number}.html").write_bytes(_page(answer, index).encode())
            yield number, f"{quote(folder.name)}/{number}.html", answer
        # Those of an earlier, longer export would be handed on with the folder.
        for stale in takewhile(Path.exists, (folder / f"{n}.html" for n in count(number + 1))):
            stale.unlink()

    pieces = render_pieces(
        "batch.html",
        title=title,
        facts=facts,
        counts=counts,
        tones=TONES,
        wording=wording,
        entries=paged(),
    )
    file.writelines(piece.encode() for piece in pieces)


def _page(answer: Answer, index: Path) -> str:
    try:
        return answer_page(answer, index=f"../{quote(index.name)}")
    except (LookupError, TypeError, ValueError, UndefinedError) as error:
        # A file's trace is whatever a script has left of it.
        raise InputError(
            f"The trace of the answer {answer.id} cannot be read ({error!r:.80}). "
            "Export the file as sqlchord wrote it, or with no trace."
        ) from error
