"""What each part of a follow-up may mean for the earlier question."""

from collections.abc import Callable

from sqlchord.core.follow_ups.bounds import place_bound
from sqlchord.core.follow_ups.edits import CHANGES, FIGURE, Edit, Meaning, Wish
from sqlchord.core.follow_ups.facts import Facet
from sqlchord.core.follow_ups.filters import place_condition, place_filter, place_name
from sqlchord.core.follow_ups.lists import find_item, joined, swap_or_join, without
from sqlchord.core.follow_ups.parts import Kind, Part
from sqlchord.core.follow_ups.phrasing import PRONOUN, Mode
from sqlchord.core.follow_ups.rankings import place_number, place_order
from sqlchord.core.follow_ups.times import place_time
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Measured
from sqlchord.core.planner.unread import says


def meanings_of(wish: Wish) -> list[Meaning]:
    """Each is a way to change the question. Where there are several, the caller must choose."""
    kind = wish.part.kind
    takes_away = wish.mode is Mode.DROP or wish.part.is_led_by(Sense.NOT)
    if takes_away and kind not in (Kind.NAME, Kind.FILTER):
        olds = [old for old in wish.earlier.of(kind) if find_item(wish.part.items[0], old)]
        # "Not 2023" does not ask for the newest year.
        olds = [old for old in olds if wish.mode is Mode.DROP or len(old.items) > 1]
        if olds or kind is not Kind.CONDITION or wish.mode is Mode.DROP:
            return [without(wish, old) for old in olds]
    return _PLACERS.get(kind, _place_single)(wish)


def swaps_for(wish: Wish, named: Part) -> list[Meaning]:
    """For "AMD instead of Intel", where `named` is Intel."""
    changes = wish.changes | CHANGES[named.kind]
    meanings = []
    for old in wish.earlier.of(named.kind):
        items = [found for item in named.items if (found := find_item(item, old))]
        if len(items) == len(named.items) and len(items) in (1, len(old.items)):
            is_one_of_a_list = len(items) < len(old.items) and old.kind is wish.part.kind
            meanings.append(wish.replacing(items[0] if is_one_of_a_list else old, changes))
    return meanings


def _remeasured(wish: Wish, old: Part) -> Meaning:
    """A label like "total revenue" may have stood for a sum too. A margin is in no currency."""
    edits = wish.replacing(old)
    edits.append(Edit(wish.in_place_of(old, f"total {wish.words}"), wish.changes))
    is_unitless = all(
        isinstance(item.term, Measured) and item.term.measure.unit not in ("money", "price")
        for item in wish.part.items
    )
    for money in wish.earlier.of(Kind.CURRENCY) if is_unitless else []:
        text = wish.in_place_of(old).replace(wish.earlier.phrase(money), "")
        edits.append(Edit(text, {*wish.changes, Facet.CURRENCY}))
    return edits


def _place_single(wish: Wish) -> list[Meaning]:
    """A currency, a change, an aggregate or a subject, of which a question has one."""
    kind, olds = wish.part.kind, wish.earlier.of(wish.part.kind)
    if olds or kind is Kind.NOUN:
        # "Banks" can imply a kind of event, and still is no word for one.
        olds = [
            old for old in olds if kind is not Kind.NOUN or type(old.term) is type(wish.part.term)
        ]
        return [] if wish.adds else [wish.replacing(old) for old in olds]
    if kind is Kind.CURRENCY:
        return [[Edit(wish.appended(f"in {wish.words}"), wish.changes)]]
    figures = wish.earlier.of(Kind.MEASURE)
    if kind is Kind.CHANGE:
        texts = [wish.after(old) for old in figures]
        return [[Edit(text, wish.changes, needs=Facet.CHANGE)] for text in texts]
    # The average of a top five is not the top five averages.
    if wish.earlier_has(Facet.ORDER) or wish.earlier.of(Kind.COUNT):
        return []
    texts = [wish.before(old) for old in figures]
    changes = {Facet.AGGREGATE, Facet.IDENTITY, Facet.INTERVAL}
    return [[Edit(text, changes, needs=Facet.AGGREGATE)] for text in texts]


def _place_count(wish: Wish) -> list[Meaning]:
    if wish.earlier.of(Kind.COUNT):
        return [[Edit(wish.earlier.text)]]
    if wish.earlier_has(Facet.ORDER) or wish.earlier_has(Facet.AGGREGATE):
        return []
    opening = (Sense.WHAT, Sense.FILLER, Sense.ARTICLE, Sense.BE)
    first = next(piece for piece in wish.earlier.pieces if not says(piece.term, *opening))
    text = wish.earlier.spliced(0, first.start, "how many ")
    if says(first.term, Sense.WHO):
        text = wish.earlier.spliced(0, first.end, f"how many {wish.earlier.members}")
    changes = {*wish.changes, Facet.MEASURE, Facet.INTERVAL}
    return [[Edit(text, changes, needs=Facet.AGGREGATE)]]


def _place_output(wish: Wish) -> list[Meaning]:
    """A measure or an attribute: in place of the earlier one, as a column, or to rank by."""
    earlier, kind = wish.earlier, wish.part.kind
    olds = earlier.of(kind)
    column = [
        Edit(wish.appended(f"{link} {wish.words}"), gains={*FIGURE, Facet.ATTRIBUTE})
        for link in (", with their", "and")
    ]
    # "With net income" and "their net income" ask for one more column, whatever else is there.
    is_a_column = wish.adds or wish.part.is_led_by(Sense.WITH) or PRONOUN.search(wish.said.text)
    if wish.earlier_has(Facet.ORDER) and kind is Kind.MEASURE:
        ranking = [wish.replacing(old) for old in olds] or [
            [Edit(wish.appended(f"by {wish.words}"), wish.changes)]
        ]
        if wish.part.is_led_by(Sense.BY) and not wish.adds:
            return ranking
        if is_a_column:
            return [column]
        return [*ranking, column] if wish.mode is Mode.AND or not olds else ranking
    if olds and wish.part.is_led_by(Sense.WITH):
        return [joined(wish, old) for old in olds]
    if olds:
        return [each for old in olds for each in swap_or_join(wish, old, _remeasured(wish, old))]
    if earlier.of(Kind.NAME) and (others := earlier.of(Kind.MEASURE, Kind.ATTRIBUTE)):
        swaps = [wish.replacing(old, {*FIGURE, Facet.ATTRIBUTE}) for old in others]
        return [column] if wish.adds else [[*swap, *column] for swap in swaps]
    return [column] if is_a_column or kind is not Kind.MEASURE else [*_rescreened(wish), column]


def _rescreened(wish: Wish) -> list[Meaning]:
    """After "revenue over $5bn", "what about net income" may be that screen on another measure."""
    return [
        wish.replacing(piece, {Facet.BOUND, *FIGURE})
        for old in wish.earlier.of(Kind.BOUND)
        for piece in old.pieces
        if isinstance(piece.term, Measured)
    ]


def _place_grouping(wish: Wish) -> list[Meaning]:
    changes = CHANGES[Kind.GROUPING] | CHANGES[Kind.INTERVAL]
    groupings = wish.earlier.of(Kind.GROUPING, Kind.INTERVAL)
    alike = [old for old in groupings if old.kind is wish.part.kind]
    texts = [wish.appended(f"{link}{wish.words}") for link in ("", "and ")]
    adding = [Edit(text, {Facet.TIME}, changes) for text in texts]
    if not groupings or wish.adds:
        return [adding]
    replacing = [wish.replacing(old, changes) for old in alike or groupings]
    is_sure = alike or wish.mode in (Mode.INSTEAD, Mode.ABOUT)
    return replacing if is_sure else [*replacing, adding]


_PLACERS: dict[Kind, Callable[[Wish], list[Meaning]]] = {
    Kind.NAME: place_name,
    Kind.FILTER: place_filter,
    Kind.CONDITION: place_condition,
    Kind.NUMBER: place_number,
    Kind.ORDER: place_order,
    Kind.MEASURE: _place_output,
    Kind.ATTRIBUTE: _place_output,
    Kind.TIME: place_time,
    Kind.BOUND: place_bound,
    Kind.GROUPING: _place_grouping,
    Kind.INTERVAL: _place_grouping,
    Kind.COUNT: _place_count,
}
