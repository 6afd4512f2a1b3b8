"""Where a follow-up's period goes: in place of the earlier one, beside it, or at the end."""

from sqlchord.core.follow_ups.edits import Edit, Meaning, Wish
from sqlchord.core.follow_ups.facts import Facet
from sqlchord.core.follow_ups.lists import joined
from sqlchord.core.follow_ups.parts import Kind, Part
from sqlchord.core.follow_ups.periods import YEAR, closed_span
from sqlchord.core.follow_ups.phrasing import Mode
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import When
from sqlchord.core.planner.unread import says

# A period that opens with one of these takes no "in" before it.
_OWN_PREPOSITION = tuple("since from between after before until last this as going".split())


def place_time(wish: Wish) -> list[Meaning]:
    part, olds = wish.part, wish.earlier.of(Kind.TIME)
    is_summed = any(map(_is_trailing, [part, *olds]))
    # A trailing year is a sum, bound to have all four quarters.
    changes = {*wish.changes, *([Facet.AGGREGATE, Facet.BOUND] if is_summed else [])}
    if alike := [old for old in olds if old.cue == part.cue]:
        return [meaning for old in alike for meaning in _retimed(wish, old, changes)]
    if wish.adds:
        return []
    adding = [Edit(wish.appended(_as_a_phrase(wish)), changes)]
    if part.cue or not olds:
        return [adding]
    # After "founded in 2009", a year may be the founding's or the figures'.
    meanings = [meaning for old in olds for meaning in _retimed(wish, old, changes)]
    has_figures = wish.earlier_has(Facet.CURRENCY) or wish.earlier_has(Facet.KIND)
    return [*meanings, adding] if has_figures else meanings


def _retimed(wish: Wish, old: Part, changes: set[Facet]) -> list[Meaning]:
    if wish.adds:
        return [joined(wish, old)]
    replacing = [Edit(_replaced(wish, old), changes)]
    if wish.mode is not Mode.INSTEAD and (both := closed_span(old.term, wish.part.term)):
        return [[Edit(wish.earlier.spliced(old.opening, old.end, both), changes)], replacing]
    if not (YEAR.fullmatch(wish.words) and isinstance(old.term, When) and len(old.items) == 1):
        return [replacing]
    # After "Q3 2024", "2023" may be Q3 2023. After "the end of 2024", it is the end of 2023.
    period, words = old.term.periods[0], wish.earlier.words(old)
    if len(YEAR.findall(words)) != 1 or not period.is_single:
        return [replacing]
    moved = [Edit(wish.in_place_of(old, YEAR.sub(wish.words, words)), changes)]
    return [moved] if period.unit == "year" else [moved, replacing]


def _replaced(wish: Wish, old: Part) -> str:
    """The earlier question with the new period, which gains or loses an "in" as it needs."""
    if _takes_in(wish):
        had_none = not old.lead and wish.earlier.words(old).lower().startswith(_OWN_PREPOSITION)
        return wish.in_place_of(old, f"in {wish.words}" if had_none else wish.words)
    kept = [piece for piece in old.lead if not says(piece.term, Sense.IN, Sense.FOR, Sense.OF)]
    start = min(kept[-1].end + 1, old.start) if kept else old.opening
    return wish.earlier.spliced(start, old.end, wish.words)


def _as_a_phrase(wish: Wish) -> str:
    if wish.part.cue or (_takes_in(wish) and wish.part.is_led_by(Sense.IN)):
        return wish.phrase
    return f"in {wish.words}" if _takes_in(wish) else wish.words


def _takes_in(wish: Wish) -> bool:
    """As "2023" does, and "since 2023" and "now" do not."""
    return isinstance(wish.part.term, When) and not wish.words.lower().startswith(_OWN_PREPOSITION)


def _is_trailing(part: Part) -> bool:
    return isinstance(part.term, When) and part.term.periods[0].trailing
