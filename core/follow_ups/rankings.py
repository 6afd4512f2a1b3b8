"""Another end of a ranking, another length for it, or another number in a bound."""

from sqlchord.core.follow_ups.edits import CHANGES, FIGURE, Edit, Meaning, Wish
from sqlchord.core.follow_ups.facts import Facet
from sqlchord.core.follow_ups.parts import Kind, Part
from sqlchord.core.follow_ups.phrasing import Mode
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Number, Superlative
from sqlchord.core.planner.phrases import BY_DATE, GREATEST_FIRST, RANKS

_OPPOSITES = {
    Sense.TOP: "bottom",
    Sense.BEST: "worst",
    Sense.WORST: "best",
    Sense.MOST: "fewest",
    Sense.LEAST: "most",
    Sense.HIGHEST: "lowest",
    Sense.LOWEST: "highest",
    Sense.LARGEST: "smallest",
    Sense.SMALLEST: "largest",
}
_RANKING = {Facet.ORDER, Facet.LIMIT, Facet.RANKED, *FIGURE}


def place_order(wish: Wish) -> list[Meaning]:
    new, olds = wish.part.term, wish.earlier.of(Kind.ORDER)
    if not olds:
        return _newly_ranked(wish)
    if wish.adds or len(olds) > 1:
        return []
    (old,) = olds
    if wish.mode is Mode.ONLY and not (wish.said.of(Kind.NUMBER) or wish.said.is_plural):
        return _cut_to_one(wish) if old.term == new else []
    # "Top 10" and "first 10" are ten of the same ranking, unless that was the bottom.
    is_a_length = wish.said.of(Kind.NUMBER) and wish.part.has(Sense.TOP, Sense.FIRST)
    unchanged = [Edit(wish.earlier.text)]
    if old.term == new:
        return [unchanged]
    if is_a_length and not _is_bottom(old):
        # After "the 5 smallest", "top 3" may also be the other end.
        is_least_first = old.has(*RANKS) and not old.has(*GREATEST_FIRST)
        may_turn = is_least_first and wish.part.has(Sense.TOP)
        return [unchanged, [Edit(_turned(wish, old), {Facet.ORDER})]] if may_turn else [unchanged]
    swapped = wish.in_place_of(old)
    if isinstance(new, Superlative) or wish.part.has(*BY_DATE) or old.has(*BY_DATE):
        return [[Edit(swapped, _RANKING - {Facet.LIMIT} | {Facet.ATTRIBUTE})]]
    # "Highest" and "lowest" are also a maximum and a minimum.
    changes = {Facet.ORDER, *([] if wish.earlier_has(Facet.ORDER) else [Facet.AGGREGATE])}
    edits = [Edit(swapped, changes)]
    if old.has(*_OPPOSITES):
        if old.has(*GREATEST_FIRST) == wish.part.has(*GREATEST_FIRST):
            return [unchanged]
        if not wish.part.has(Sense.TOP):
            edits.insert(0, Edit(_turned(wish, old), changes))
    return [edits]


def _turned(wish: Wish, old: Part) -> str:
    opposite = next(word for sense, word in _OPPOSITES.items() if old.has(sense))
    return wish.in_place_of(old, opposite)


def _cut_to_one(wish: Wish) -> list[Meaning]:
    numbers = wish.earlier.of(Kind.NUMBER)
    return [[Edit(wish.in_place_of(old, "1"), {Facet.LIMIT})] for old in numbers]


def _newly_ranked(wish: Wish) -> list[Meaning]:
    earlier, numbers = wish.earlier, wish.said.of(Kind.NUMBER)
    aggregates = earlier.of(Kind.AGGREGATE)
    if aggregates and not numbers and wish.part.has(Sense.HIGHEST, Sense.LOWEST):
        texts = [wish.in_place_of(old) for old in aggregates]
        return [[Edit(text, {Facet.AGGREGATE})] for text in texts]
    if wish.part.has(Sense.NEWEST) and earlier.of(Kind.MEASURE) and not numbers:
        return [[Edit(earlier.without(old), CHANGES[Kind.TIME])] for old in earlier.of(Kind.TIME)]
    # "The largest" may be one row or ten.
    if not (numbers or wish.said.is_plural):
        return []
    if earlier.of(Kind.MEASURE, Kind.GROUPING) or aggregates:
        # What the question shows is what it is ranked by.
        words = " ".join([",", wish.words, *map(wish.said.words, numbers)])
        return [[Edit(wish.appended(words), gains=_RANKING - FIGURE, needs=Facet.LIMIT)]]
    nouns = earlier.of(Kind.FILTER, Kind.CONDITION, Kind.NOUN)
    texts = [wish.before(noun) for noun in nouns[:1]]
    changes = {Facet.LIMIT, Facet.ORDER, Facet.IDENTITY}
    return [[Edit(text, changes, _RANKING, Facet.LIMIT)] for text in texts]


def place_number(wish: Wish) -> list[Meaning]:
    # Not "the Texas one".
    if wish.adds or (wish.words.lower() == "one" and not wish.said.of(Kind.ORDER)):
        return []
    earlier, term = wish.earlier, wish.part.term
    is_count = isinstance(term, Number) and term.amount.count is not None
    bounds = [
        wish.replacing(piece, {Facet.BOUND})
        for old in earlier.of(Kind.BOUND)
        for piece in old.pieces
        if isinstance(piece.term, Number) and not wish.said.of(Kind.ORDER)
    ]
    if not (is_count and wish.earlier_has(Facet.LIMIT)):
        return bounds
    texts = [wish.in_place_of(old) for old in earlier.of(Kind.NUMBER)] or [
        wish.after(old) if old.has(Sense.TOP) or _is_bottom(old) else wish.before(old)
        for old in earlier.of(Kind.ORDER)
    ]
    return [*bounds, [Edit(text, {Facet.LIMIT}) for text in texts]]


def _is_bottom(order: Part) -> bool:
    return order.term.words.lower() == "bottom"
