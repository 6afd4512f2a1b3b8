"""Which of a table's dates is a row's own: when it came to be, and not when it ends or is due."""

from sqlchord.core.drafting.names import Words, without
from sqlchord.core.drafting.outline import Outline
from sqlchord.core.drafting.phrases import cues_of
from sqlchord.core.language.plain_english import verb_forms

_OF_TIME = frozenset("date time datetime timestamp year day at on of".split())
# The stems of words for each sort of date.
_BEGINNINGS = tuple(
    "sign join regist open found buil establish releas publi hire start issue plac sent submit "
    "occur file launch".split()
)
# A row may be entered long before what it tells of, as a booking is before its stay.
_ENTRIES = ("creat", "record", "book", "post", "added")
_SEQUELS = tuple(
    "updat modif edit delet archiv last next due expir end until valid clos resolv complet finish "
    "fix ship deliver receiv paid pay refund return cancel void approv verif confirm discharg "
    "terminat left renew requir expect promis birth born death".split()
)


def own_date(outline: Outline) -> str | None:
    table = outline.sample.words
    events = {
        name: [w for w in without(outline.sample.columns[name].words, table) if w not in _OF_TIME]
        for name in outline.dates
    }

    def of_sort(stems: Words) -> list[str]:
        return [n for n, words in events.items() if len(words) == 1 and words[0].startswith(stems)]

    sequels = [n for n, words in events.items() if any(w.startswith(_SEQUELS) for w in words)]
    firsts = [name for name in events if name not in sequels]
    begun, entered = of_sort(_BEGINNINGS), of_sort(_ENTRIES)
    # A thing with a name has dates that say nothing of its age. A happening has just its own.
    rivals = [*begun, *entered] if outline.label or not entered else firsts
    found = (
        [name for name, words in events.items() if all(_is_of(word, table) for word in words)]
        or rivals
        or ([] if outline.label else firsts)
        or [name for name in events if "born" in cues_of(outline.sample.columns[name].words)]
    )
    return found[0] if len(found) == 1 else None


def _is_of(word: str, table: Words) -> bool:
    """As "ordered" is of an order, and "paid" of a payment."""
    return word in verb_forms(table[-1]) or any(word[:4] == own[:4] for own in table)
