"""Where a follow-up's names and filters go: in place of their like, or beside the subject."""

import networkx as nx

from sqlchord.core.dataset import Dataset
from sqlchord.core.follow_ups.edits import FIGURE, Edit, Meaning, Wish
from sqlchord.core.follow_ups.facts import Facet
from sqlchord.core.follow_ups.lists import holds_all, joined, swap_or_join, without
from sqlchord.core.follow_ups.parts import Cut, Kind, Part
from sqlchord.core.follow_ups.phrasing import Mode
from sqlchord.core.grounding.catalog import Row
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Head, Names, Noun, Party, Rows, Word
from sqlchord.core.language.vocabulary import dimensions_of
from sqlchord.core.packs.paths import fans_out, path_to
from sqlchord.core.packs.semantics import Dimension
from sqlchord.core.planner.filters import dimensions_holding
from sqlchord.core.planner.unread import says

# These say which part a name or a filter plays.
_DIRECTIONS = (Sense.BY, Sense.FROM, Sense.TO, Sense.OF)


def place_name(wish: Wish) -> list[Meaning]:
    olds = [old for old in wish.earlier.of(Kind.NAME) if _table(old) == _table(wish.part)]
    if _excludes(wish):
        return _excluded(wish, olds)
    # "In March" is about no company of that name.
    if wish.part.is_led_by(Sense.IN):
        olds = [old for old in olds if old.is_led_by(Sense.IN)]
    if _is_about_events(wish) and _direction(wish.part):
        olds = [old for old in olds if _direction(old) == _direction(wish.part)]
    if olds:
        return [meaning for old in olds for meaning in _in_place_of(wish, old)]
    # With no like in the question, a bare name does not say what it has to do with it.
    gains = {Facet.NAME, Facet.ROLE, Facet.IDENTITY}
    is_placed = wish.part.lead and not (wish.adds or wish.part.is_led_by(Sense.IN))
    if is_placed and (_is_about_events(wish) or not wish.earlier_has(Facet.ORDER)):
        return [[Edit(wish.appended(wish.phrase), gains=gains, needs=Facet.NAME)]]
    return []


def place_filter(wish: Wish) -> list[Meaning]:
    olds = [old for old in wish.earlier.of(Kind.FILTER) if _are_rivals(old, wish)]
    if _excludes(wish):
        return _excluded(wish, olds)
    if wish.mode is Mode.ONLY:
        olds = [old for old in olds if _narrows(wish, old)]
    if not olds:
        return [] if wish.adds else _added(wish)
    meanings = [meaning for old in olds for meaning in _in_place_of(wish, old)]
    # After "flights from Paris", "to Rome" is one more filter if the planner reads it so.
    if len(meanings) == 1 and _direction(wish.part) not in (None, _direction(olds[0])):
        return [[_narrowed(wish.appended(wish.phrase)), *meanings[0]]]
    return meanings


def _in_place_of(wish: Wish, old: Part) -> list[Meaning]:
    replacing = [Edit(text, wish.changes) for text in _replacements(wish, old)]
    is_held = holds_all(old, wish.part)
    may_hold_too = not is_held and _holds_several(old, wish.earlier)
    if not old.is_led_by(Sense.NOT):
        meanings = swap_or_join(wish, old, replacing)
        return _with_both(wish, old, meanings) if may_hold_too else meanings
    if wish.adds and is_held:
        return [without(wish, old)]
    if wish.mode is Mode.ONLY and may_hold_too:
        return [[_narrowed(wish.appended(f"in {wish.words}"))]]
    if wish.adds or wish.mode is Mode.AND:
        return [joined(wish, old), replacing]
    # After "outside Texas", "what about Ohio" may mean in Ohio.
    inside = wish.earlier.spliced(
        old.opening, old.end, wish.phrase if wish.part.lead else f"in {wish.words}"
    )
    turned = [Edit(inside, {*wish.changes, Facet.ROLE})]
    return [turned] if wish.mode is Mode.ONLY else [replacing, turned]


def _holds_several(part: Part, earlier: Cut) -> bool:
    """Whether one row may have several such: a company its indexes, or a round its investors."""
    roles = [named.role for named in earlier.plans[0].named if named.role]
    meant = dimensions_meant(part, earlier.dataset) if part.kind is Kind.FILTER else roles
    return any(fans_out(path_to(each, earlier.dataset.pack.schema)) for each in meant)


def _with_both(wish: Wish, old: Part, meanings: list[Meaning]) -> list[Meaning]:
    """After "in index A", "only in B" asks for those in both, and "also in B" may."""
    start = old.lead[-1].start if old.lead and says(old.lead[-1].term, Sense.ARTICLE) else old.start
    words = f"both {wish.earlier.text[start : old.end]} and {wish.words}"
    text = wish.earlier.spliced(start, old.end, words)
    is_one_each = len(old.items) == len(wish.part.items) == 1
    both = [Edit(text, gains={Facet.FILTER})] if is_one_each else []
    if wish.mode is Mode.ONLY:
        return [both]
    may_mean_both = wish.mode in (Mode.AND, Mode.ADD) and wish.part.is_led_by(Sense.IN)
    return [both, *meanings] if may_mean_both else meanings


def _replacements(wish: Wish, old: Part) -> list[str]:
    texts = []
    if old.kind is Kind.FILTER:
        is_noun, was_noun = wish.part.is_noun, old.is_noun
        if is_noun and old.noun and isinstance(old.noun.term, Head):
            texts.append(wish.earlier.spliced(old.start, old.noun.end, wish.words))
        if was_noun and not is_noun and not old.noun:
            members = wish.part.noun.term.words if wish.part.noun else wish.earlier.members
            texts.append(wish.in_place_of(old, f"{wish.words} {members}"))
        if wish.part.cue or (wish.part.is_led_by(Sense.IN) and old.noun):
            emptied = wish.earlier.spliced(old.start if old.noun else old.opening, old.end, "")
            texts.append(wish.appended(wish.phrase, emptied))
    return [*texts, wish.in_place_of(old)]


def _added(wish: Wish) -> list[Meaning]:
    part, earlier = wish.part, wish.earlier
    nouns = [noun for noun in earlier.nouns if not noun.is_led_by(Sense.NOT)]
    own = part.noun and part.noun.term
    alike = [noun for noun in nouns if noun.term == own]
    if isinstance(own, Party) and not alike:
        whose = f"{wish.words} {own.words}"
        return [[_narrowed(wish.appended(f"{link} {whose}")) for link in ("by", "with")]]
    # After "top 5 banks", "what about US companies" may be done with banks.
    is_new_noun = isinstance(own, Head) and not alike and wish.mode is not Mode.ONLY
    if is_new_noun and any(noun.kind is Kind.FILTER for noun in nouns):
        return []
    last = [_narrowed(wish.appended(f"in {wish.words}"))]
    if part.cue or part.is_led_by(Sense.IN, Sense.FROM, Sense.TO):
        return [[_narrowed(wish.appended(wish.phrase))]]
    return [[*_beside(wish, noun), *last] for noun in alike or nouns] or [last]


def _beside(wish: Wish, noun: Part) -> Meaning:
    texts = [wish.before(noun)]
    if wish.part.is_noun and isinstance(noun.term, Head):
        texts.insert(0, wish.in_place_of(noun))
    return [_narrowed(text) for text in texts]


def _narrowed(text: str) -> Edit:
    # A second filter on one dimension would leave no rows, so the dimension must be new.
    gains = {Facet.FILTER, Facet.DIMENSION, Facet.ROLE, Facet.KIND}
    return Edit(text, gains=gains, needs=Facet.DIMENSION)


def place_condition(wish: Wish) -> list[Meaning]:
    """Such as "profitable" or "undisclosed"."""
    words = wish.phrase if wish.part.is_led_by(Sense.NOT) else wish.words
    texts = [
        wish.earlier.spliced(noun.start, noun.start, f"{words} ") for noun in wish.earlier.nouns[:1]
    ]
    texts += [wish.appended(f"{link} {words}") for link in ("that", "that are", "with")]
    adding = [Edit(text, gains={*wish.changes, *FIGURE}) for text in texts]
    olds = [
        old for old in wish.earlier.of(Kind.CONDITION) if type(old.term) is type(wish.part.term)
    ]
    replacing = [[Edit(wish.in_place_of(old, words), {*wish.changes, *FIGURE})] for old in olds]
    if wish.adds or any(old.is_led_by(Sense.NOT) for old in olds):
        return []
    # Two conditions may be opposites, which together would leave nothing.
    return [*replacing, adding] if wish.mode is Mode.ONLY or not olds else replacing


def _excludes(wish: Wish) -> bool:
    return wish.mode is Mode.DROP or wish.part.is_led_by(Sense.NOT)


def _excluded(wish: Wish, olds: list[Part]) -> list[Meaning]:
    phrase = wish.phrase if wish.part.is_led_by(Sense.NOT) else f"excluding {wish.words}"
    for old in olds:
        is_held = holds_all(old, wish.part)
        if old.is_led_by(Sense.NOT):
            # After "excluding tech", "drop tech" may lift the exclusion, or repeat it.
            if is_held and wish.mode is Mode.DROP:
                return [without(wish, old), [Edit(wish.earlier.text)]]
            replacing = wish.replacing(old)
            if wish.mode is Mode.INSTEAD:
                return [replacing]
            is_more = wish.adds or wish.mode is Mode.AND
            return [joined(wish, old)] if is_more else [replacing, joined(wish, old)]
        if is_held:
            if len(old.items) > len(wish.part.items) or wish.mode is Mode.DROP:
                return [without(wish, old)]
            negated = wish.appended(phrase, wish.earlier.without(old))
            return [[Edit(negated, {*wish.changes, Facet.ROLE})]]
    # The question may have that very entity under another of its names.
    if wish.part.kind is Kind.NAME and olds and not _is_about_events(wish):
        return []
    return [[Edit(wish.appended(phrase), gains={*wish.changes, Facet.ROLE}, needs=Facet.ROLE)]]


def _are_rivals(old: Part, wish: Wish) -> bool:
    """Whether the two filters say the same sort of thing, as a state and a country do."""
    new, dataset = wish.part, wish.earlier.dataset
    was, now = (part.noun.term if part.noun else None for part in (old, new))
    is_of_a_party = isinstance(was, Party) or isinstance(now, Party)
    if is_of_a_party and now and now != was and not isinstance(now, Noun):
        return False
    families = dataset.derived(_families)
    ours = {families[each] for each in dimensions_meant(old, dataset)}
    theirs = dimensions_meant(new, dataset, uncued=bool(new.cue or not old.cue))
    return any(families[each] in ours for each in theirs)


def _narrows(wish: Wish, old: Part) -> bool:
    """Whether "only" may drop the old filter: the new one has the same table, or leads to it."""
    dataset = wish.earlier.dataset
    # After "outside Japan", "only Asia" leaves Japan out still.
    if _rows(old) & _rows(wish.part) and not _rows(wish.part) <= _rows(old):
        return False
    return _table(old) == _table(wish.part) or any(
        new.path and new.path == wide.path[: len(new.path)]
        for new in dimensions_meant(wish.part, dataset)
        for wide in dimensions_meant(old, dataset)
    )


def dimensions_meant(part: Part, dataset: Dataset, uncued: bool = True) -> list[Dimension]:
    assert isinstance(part.term, Rows)
    fitting = dimensions_holding(part.term, part.cue, dataset.pack)
    plain = [dimension for dimension in fitting if not dimension.cued]
    return plain if uncued and plain and not part.cue else fitting


def _families(dataset: Dataset) -> dict[Dimension, int]:
    """Dimensions are of a family if a cue, or the first step to a reference table, ties them."""
    graph: nx.Graph[object] = nx.Graph()
    for dimension in dimensions_of(dataset.pack):
        steps = [] if dimension.column else dimension.path[:1]
        graph.add_node(dimension)
        graph.add_edges_from((dimension, tie) for tie in (*dimension.cues, *steps))
    return {
        node: number
        for number, family in enumerate(nx.connected_components(graph))
        for node in family
        if isinstance(node, Dimension)
    }


def _table(part: Part) -> object:
    match part.term:
        case Names(table):
            return table
        case Rows((row, *_)):
            return row.table, row.column
    return None


def _rows(part: Part) -> set[Row]:
    return {row for item in part.items if isinstance(item.term, Rows) for row in item.term.rows}


def _direction(part: Part) -> Sense | None:
    senses = (piece.term.sense for piece in part.lead if isinstance(piece.term, Word))
    return next((sense for sense in senses if sense in _DIRECTIONS), None)


def _is_about_events(wish: Wish) -> bool:
    return wish.earlier.plans[0].table in wish.earlier.dataset.pack.semantics.events
