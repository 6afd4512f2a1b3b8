"""Editing a list of names, measures, periods or rows: one more, one fewer, or others."""

from sqlchord.core.follow_ups.edits import FIGURE, Edit, Meaning, Wish
from sqlchord.core.follow_ups.facts import Facet
from sqlchord.core.follow_ups.parts import Kind, Part, Piece
from sqlchord.core.follow_ups.phrasing import Mode
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Names

# Things that are compared each get a row, and so a column that says which is which.
_ROW_EACH = {Facet.IDENTITY, Facet.ATTRIBUTE, Facet.INTERVAL}


def swap_or_join(wish: Wish, old: Part, replacing: Meaning) -> list[Meaning]:
    """After "A vs B", "and C" adds to the list, and "what about C" may do either."""
    is_shorter = len(wish.part.items) < len(old.items)
    is_held = holds_all(old, wish.part)
    if wish.adds or (is_shorter and not is_held and wish.mode is Mode.AND):
        return [joined(wish, old)]
    if is_shorter and not is_held and wish.mode is not Mode.ONLY and old.kind is Kind.NAME:
        return [replacing, joined(wish, old)]
    return [replacing]


def joined(wish: Wish, old: Part) -> Meaning:
    new = [wish.said.words(item) for item in wish.part.items if not find_item(item, old)]
    words = [*map(wish.earlier.words, old.items), *new]
    # Not DIMENSION: rows of another table would narrow the list, where they were to widen it.
    gains = {*wish.changes, *_ROW_EACH, *FIGURE} - {Facet.DIMENSION, Facet.RANKED}
    changes = {Facet.IDENTITY, *([Facet.TIME] if old.kind is Kind.TIME else [])}
    return [Edit(_relisted(wish, old, words, link), changes, gains) for link in _links(wish, old)]


def _links(wish: Wish, old: Part) -> list[str]:
    """The words to try between the items of a longer list."""
    # Where a list is summed up, any other word would add in what is to be compared.
    is_summed = wish.earlier.plans[0].is_grouped
    if wish.mode is Mode.COMPARE and (is_summed or not old.has(Sense.AND, Sense.OR)):
        return ["vs"]
    if old.has(Sense.OR):
        return ["or"]
    return ["vs"] if old.has(Sense.VERSUS) else ["and", "vs"]


def without(wish: Wish, old: Part) -> Meaning:
    """`old` without the follow-up's items, or the question without `old` if none is left."""
    kept = [wish.earlier.words(item) for item in old.items if not find_item(item, wish.part)]
    changes = {*wish.changes, *_ROW_EACH} - {Facet.RANKED}
    if not kept:
        return [Edit(wish.earlier.without(old), {*changes, Facet.ROLE})]
    link = "vs" if old.has(Sense.VERSUS) else "or" if old.has(Sense.OR) else "and"
    return [Edit(_relisted(wish, old, kept, link), changes)]


def find_item(item: Piece, part: Part) -> Piece | None:
    return next((each for each in part.items if _identity(each) == _identity(item)), None)


def holds_all(part: Part, other: Part) -> bool:
    return all(find_item(item, part) for item in other.items)


def _identity(item: Piece) -> object:
    return item.term.words.casefold() if isinstance(item.term, Names) else item.term


def _relisted(wish: Wish, old: Part, words: list[str], link: str) -> str:
    if link == "and" and len(words) > 2:
        words = [", ".join(words[:-1]), words[-1]]
    return wish.earlier.spliced(old.start, old.items[-1].end, f" {link} ".join(words))
