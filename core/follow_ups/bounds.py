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
    meanings = []
    for old in olds:
        own = [p for p in old.pieces if not isinstance(p.term, Measured | Topic)]
        own = [*old.pieces] if measure else [p for p in own if not says(p.term, Sense.IN, Sense.OF)]
        meanings.append(
            [Edit(wish.earlier.spliced(own[0].start, own[-1].end, wish.words), wish.changes)]
        )
        # After "over 5", "and under 10" may be the other end of a range.
        if old.has(*ABOVE) != wish.part.has(*ABOVE) and wish.mode not in (Mode.ABOUT, Mode.INSTEAD):
            text = wish.after(old, " and ")
            meanings.append([Edit(text, gains=wish.changes)])
    return meanings


def _bounded(part: Part) -> Term | None:
    """What a bound names as its measure, if it does."""
    return next((p.term for p in part.pieces if isinstance(p.term, Measured | Topic)), None)
