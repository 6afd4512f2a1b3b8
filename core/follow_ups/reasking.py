"""Asking something else of the same rows: "list them", "when?", "which was the biggest?"."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from sqlchord.core.follow_ups.facts import Facet, conditions_of, facets_of, facts_of
from sqlchord.core.follow_ups.parts import Cut, Kind, Part
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Head, Noun, Party, Term, Word
from sqlchord.core.language.tokens import plural, singular
from sqlchord.core.planner.plan import OfKind
from sqlchord.core.planner.unread import says

_CONDITIONS = (Kind.NAME, Kind.FILTER, Kind.CONDITION, Kind.TIME, Kind.BOUND)
_IDLE = (Sense.WHAT, Sense.BE, Sense.ARTICLE, Sense.FILLER, Sense.THAT, Sense.FOR, Sense.OF)
_LISTS = re.compile(r"\b(?:which|what|who|list|show|name)\b", re.IGNORECASE)
_MOST_NAMES = 2


def reasked(earlier: Cut, said: Cut) -> Cut | None:
    """A question with the follow-up's wish and exactly the earlier plan's conditions."""
    # A ranking's or a group's rows are not all those that meet the conditions.
    if earlier.plans[0].ranking or earlier.of(Kind.GROUPING, Kind.INTERVAL, Kind.MEASURE):
        return None
    if said.of(*_CONDITIONS) or not earlier.of(*_CONDITIONS):
        return None
    wants_one = bool(said.of(Kind.ORDER)) and not (said.of(Kind.NUMBER) or said.is_plural)
    for text in _wordings(earlier, said, wants_one):
        asked = earlier.reworded(text)
        if not (asked.plans and _has_the_same_rows(asked, earlier)):
            continue
        is_new = facts_of(asked) != facts_of(earlier)
        if is_new and (not wants_one or (Facet.LIMIT, 1) in facts_of(asked)):
            return asked
    return None


def _has_the_same_rows(asked: Cut, earlier: Cut) -> bool:
    """A verb may fit two kinds of event, of which only one has a size."""
    before, after = conditions_of(earlier), conditions_of(asked)
    is_of_a_kind = Facet.KIND in facets_of(asked)
    return after <= before and all(f is Facet.KIND and is_of_a_kind for f, _ in before - after)


def _wordings(earlier: Cut, said: Cut, wants_one: bool) -> Iterator[str]:
    own = [part for part in said.of(Kind.NOUN) if isinstance(part.term, Head | Noun)]
    noun = own[0].term.words if own else None
    telling = [
        piece.term
        for piece in said.pieces
        if not says(piece.term, *_IDLE) and all(piece not in part.pieces for part in own[:1])
    ]
    if all(says(term, Sense.WHO, Sense.NAME) for term in telling):
        yield from _listings(earlier, noun) if _LISTS.search(said.text) else ()
        return
    wish = " ".join(term.words for term in telling)
    if len(telling) == 1 and says(telling[0], Sense.WHEN, Sense.HOW_MUCH) and not noun:
        yield from _of_the_event(earlier, wish)
        return
    if said.of(Kind.GROUPING, Kind.INTERVAL) == said.parts != []:
        yield from (f"number of {rows} {wish}" for rows in _described(earlier, None, many=True))
        return
    money = "".join(f" in {earlier.words(part)}" for part in earlier.of(Kind.CURRENCY))
    if said.of(Kind.ORDER) and said.of(Kind.MEASURE):
        wish = " ".join(said.words(part) for part in said.of(Kind.ORDER, Kind.NUMBER))
        money = f" by {said.words(said.of(Kind.MEASURE)[0])}{money}"
        if len(said.of(Kind.MEASURE)) + len(wish.split()) < _told(telling):
            return
    links = [" "] if said.of(Kind.ORDER, Kind.COUNT) else [" of ", " in "]
    for rows, link in product(_described(earlier, noun, many=not wants_one), links):
        yield f"{wish}{link}{rows}{money}"
    if noun and said.of(Kind.COUNT):
        yield from _reopened(earlier, f"{wish} {noun}")


def _told(telling: Sequence[Term]) -> int:
    return sum(not says(term, Sense.HAVE, Sense.BY) for term in telling)


def _listings(earlier: Cut, noun: str | None) -> Iterator[str]:
    """Of the very things that were counted."""
    for count in earlier.of(Kind.COUNT):
        counted = [part for part in earlier.of(Kind.NOUN) if part.start > count.start][:1]
        for old in counted if noun else []:
            kept = earlier.text[count.end : old.start]
            yield f"which{kept}{noun}{earlier.text[old.end :]}"
        yield earlier.spliced(count.start, count.end, "which")
        yield from (f"list {rows}" for rows in _described(earlier, None, many=True))


def _of_the_event(earlier: Cut, wish: str) -> Iterator[str]:
    """Its time or its size, with the earlier question's verb."""
    if Facet.AGGREGATE in facets_of(earlier):
        return
    yield from _reopened(earlier, wish)
    for piece in earlier.pieces:
        if isinstance(piece.term, Action) and len(earlier.of(*_CONDITIONS)) == 1:
            # "Who bought Acme" has no place for it, and "when was Acme bought" has.
            (thing,) = map(earlier.words, earlier.of(*_CONDITIONS))
            yield from (f"{wish} was {thing} {piece.term.words}{end}" for end in ("", " for"))
    yield from (f"{wish} was the {rows}" for rows in _described(earlier, None, many=False))


def _reopened(earlier: Cut, wish: str) -> Iterator[str]:
    """Another opening for a question like "how much has Acme raised"."""
    match [piece.term for piece in earlier.pieces]:
        case [Word(Sense.HOW_MUCH | Sense.WHEN), Word(Sense.DO | Sense.HAVE | Sense.BE), *_]:
            yield wish + earlier.text[earlier.pieces[0].end :]


def _described(earlier: Cut, noun: str | None, many: bool) -> Iterator[str]:
    """Wordings of the earlier rows, such as "software acquisitions by Acme in 2012"."""
    filters = earlier.of(Kind.FILTER, Kind.CONDITION)
    before = [earlier.words(part) for part in filters if not part.lead]
    is_a_noun = any(part.is_noun and not part.lead for part in filters)
    if noun or not is_a_noun:
        before.append(noun or _noun_of(earlier))
    head = " ".join(before)
    head = plural(singular(head)) if many and not (noun or is_a_noun) else head
    after = [_phrase(earlier, part) for part in filters if part.lead]
    after += [_phrase(earlier, part) for part in earlier.of(Kind.BOUND, Kind.TIME)]
    names = [earlier.words(part) for part in earlier.of(Kind.NAME)]
    for links in product(("of", "by"), repeat=len(names)) if len(names) <= _MOST_NAMES else ():
        parties = sorted(f"{link} {name}" for link, name in zip(links, names, strict=True))
        yield " ".join([head if many else singular(head), *reversed(parties), *after])


def _phrase(earlier: Cut, part: Part) -> str:
    if part.kind is Kind.BOUND and not isinstance(part.term, Word):
        return f"with {earlier.words(part)}"
    if part.noun and isinstance(part.noun.term, Party):
        return f"{earlier.phrase(part)} {part.noun.term.words}"
    return earlier.phrase(part)


def _noun_of(earlier: Cut) -> str:
    plan, semantics = earlier.plans[0], earlier.dataset.pack.semantics
    kinds = [each.kind for each in plan.filters if isinstance(each, OfKind)]
    whole = semantics.events.get(plan.table) or semantics.subjects[plan.table]
    return next(iter([*(word for kind in kinds for word in kind.words), *whole.words]), plan.table)
