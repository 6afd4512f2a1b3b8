"""Where a follow-up's bound goes: in place of the earlier one, or as one more."""

from sqlchord.core.follow_ups.edits import FIGURE, Edit, Meaning, Wish
from sqlchord.core.follow_ups.facts import Facet
from sqlchord.core.follow_ups.parts import ABOVE, Kind, Part
from sqlchord.core.follow_ups.phrasing import Mode
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Measured, Term, Topic
from sqlchord.core.planner.unread import says


def place_bound(wish: Wish) -> list[Meaning]:
    measure = _bounded(wish.part)
    olds = [old for old in wish.earlier.of(Kind.BOUND) if measure in (None, _bounded(old))]
    links = ("with", "and") if measure else ("", "with")
    adding = [
        Edit(wish.appended(f"{link} {wish.words}"), gains={Facet.BOUND, *FIGURE}, needs=Facet.BOUND)
        for link in links[:: -1 if wish.earlier.of(Kind.BOUND) else 1]
    ]
    if not olds:
        others = wish.earlier.of(Kind.BOUND) if wish.mode in (Mode.ABOUT, Mode.INSTEAD) else []
        changes = {Facet.BOUND, *FIGURE}
        meanings = [wish.replacing(old, changes) for old in others]
        return meanings if meanings and wish.mode is Mode.INSTEAD else [*meanings, adding]
    return [meaning for old in olds for meaning in _rebounded(wish, old)]


def _rebounded(wish: Wish, old: Part) -> list[Meaning]:
    # A bound that names no measure leaves the old one's words for it where they are.
    own = old.pieces if _bounded(wish.part) else [p for p in old.pieces if _is_of_amount(p.term)]
    replacing = [Edit(wish.earlier.spliced(own[0].start, own[-1].end, wish.words), wish.changes)]
    if wish.mode is Mode.INSTEAD or wish.part.has(Sense.BETWEEN):
        return [replacing]
    if old.has(Sense.BETWEEN):
        return [_one_end_moved(wish, old), replacing]
    # After "over 5", "and under 10" may be the other end of a range.
    if old.has(*ABOVE) != wish.part.has(*ABOVE) and wish.mode is not Mode.ABOUT:
        return [replacing, [Edit(wish.after(old, " and "), gains=wish.changes)]]
    return [replacing]


def _one_end_moved(wish: Wish, old: Part) -> Meaning:
    """After "between 5 and 10", "under 8" may keep the 5."""
    opening, low, _, high = (p for p in old.pieces if _is_of_amount(p.term))
    new = " ".join(p.term.words for p in wish.part.pieces if _is_of_amount(p.term))
    words = (
        f"at most {wish.earlier.words(high)} and {new}"
        if wish.part.has(*ABOVE)
        else f"at least {wish.earlier.words(low)} and {new}"
    )
    return [Edit(wish.earlier.spliced(opening.start, high.end, words), wish.changes)]


def _is_of_amount(term: Term) -> bool:
    return not (isinstance(term, Measured | Topic) or says(term, Sense.IN, Sense.OF, Sense.BE))


def _bounded(part: Part) -> Term | None:
    """What a bound names as its measure, if it does."""
    return next((p.term for p in part.pieces if isinstance(p.term, Measured | Topic)), None)
