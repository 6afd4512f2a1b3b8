"""Lifting a condition without naming it: "overall", "in any industry", "all years"."""

import re
from collections.abc import Sequence

from sqlchord.core.follow_ups.edits import CHANGES, Edit, Meaning
from sqlchord.core.follow_ups.facts import Facet
from sqlchord.core.follow_ups.filters import dimensions_meant
from sqlchord.core.follow_ups.parts import Cut, Kind, Part
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Head, Topic
from sqlchord.core.packs.semantics import Dimension
from sqlchord.core.planner.unread import says

_EVERY = re.compile(r"(?:(?:in|for|across|over) )?(?:all|any)(?: the)? (?P<what>.+)", re.IGNORECASE)
_WHOLLY = re.compile(r"overall|in all", re.IGNORECASE)
_IN_TIME = re.compile(r"over time|over the years|(?:the )?(?:trend|history)", re.IGNORECASE)


def widened(earlier: Cut, words: str) -> list[Meaning]:
    """A meaning for each condition that `words` may lift. There is none if they lift nothing."""
    every = _EVERY.fullmatch(words)
    terms = [piece.term for piece in earlier.reworded(every["what"]).pieces] if every else []
    filters = earlier.of(Kind.FILTER, Kind.CONDITION)
    match terms:
        case [Topic(dimensions)]:
            lifted = [
                part
                for part in earlier.of(Kind.FILTER)
                if _shares_a_step(dimensions_meant(part, earlier.dataset), dimensions)
            ]
        case [Head(kind=None)]:
            lifted = filters
        case [unit] if says(unit, Sense.YEAR):
            return _every_year(earlier, as_series=bool(earlier.of(Kind.MEASURE)))
        case [] if _IN_TIME.fullmatch(words):
            return _every_year(earlier, as_series=True)
        case [] if _WHOLLY.fullmatch(words):
            # Without its period, a figure is the newest one and not the sum of all.
            lifted = [*filters, *([] if earlier.of(Kind.MEASURE) else earlier.of(Kind.TIME))]
        case _:
            return []
    return [_lifting(earlier, part) for part in lifted]


def _shares_a_step(ours: Sequence[Dimension], theirs: Sequence[Dimension]) -> bool:
    return any(a == b or (a.path and a.path[:1] == b.path[:1]) for a in ours for b in theirs)


def _lifting(earlier: Cut, part: Part) -> Meaning:
    noun = earlier.members if part.is_noun else ""
    start = part.start if part.is_noun or part.noun else part.opening
    text = earlier.spliced(start, part.end, noun)
    return [Edit(text, {*CHANGES[part.kind], Facet.ROLE})]


def _every_year(earlier: Cut, as_series: bool) -> list[Meaning]:
    times = [part for part in earlier.of(Kind.TIME) if not part.cue]
    if len(times) > 1 or earlier.plans[0].ranking:
        return []
    text = earlier.without(*times).rstrip("?!. ")
    is_a_series = as_series and not earlier.of(Kind.INTERVAL)
    return [[Edit(f"{text} by year" if is_a_series else text, CHANGES[Kind.TIME])]]
