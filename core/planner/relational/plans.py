"""From one reading of a question's words to a plan, if that reading makes sense."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from sqlchord.core.planner.relational.building import Builder, Candidate, Ranked
from sqlchord.core.planner.relational.lattice import TOO_MANY_WAYS
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.meanings import Column
from sqlchord.core.planner.relational.noun_phrases import flows
from sqlchord.core.planner.relational.placing import placings
from sqlchord.core.planner.relational.requests import Item, Request
from sqlchord.core.planner.relational.things import Total
from sqlchord.core.planner.unread import UnreadError

_MOST_PLACINGS = 1_000


def plans_of(request: Request, lexicon: Lexicon) -> Iterator[tuple[Candidate, int]]:
    request = _with_sums(request)
    ranked = list(_rankings(request))
    if len(ranked) > 1 or (ranked and not ranked[0].limit) or (request.limit and not request.rank):
        return
    ranking = next(iter(ranked), None)
    # In "shops in France and Spain", Spain is not a second thing to show.
    names = [i for i in request.items if i.owner and i.owner.named and not (i.column or i.share)]
    if names and len(request.items) > 1:
        return
    extra = [
        ranking and ranking.rank.by,
        request.having and request.having[0],
        request.order and request.order.by,
    ]
    hidden = {by: _item(by, request, ranking) for by in extra if by}
    ways = list(islice(placings([*request.items, *hidden.values()], lexicon), _MOST_PLACINGS + 1))
    if len(ways) > _MOST_PLACINGS:
        raise UnreadError(reason=TOO_MANY_WAYS)
    for placed, cost in ways:
        asked, others = placed[: len(request.items)], placed[len(request.items) :]
        builder = Builder(request, ranking, asked, dict(zip(hidden, others, strict=True)), lexicon)
        if candidate := builder.build():
            yield candidate, cost


def _with_sums(request: Request) -> Request:
    """In "sales by region" they are added up, if they are of a kind that adds up."""
    groups = [item for item in request.items if item.grouped]
    if not groups or any(item.function for item in request.items):
        return request

    def summed(item: Item) -> Item:
        is_own = item.column and any(
            group.owner and not group.column and group.owner.table == field.dimension.table
            for group in groups
            for field in item.column.options
        )
        if item.grouped or is_own or not (item.column and flows(item.column)):
            return item
        return replace(
            item, column=replace(item.column, options=flows(item.column)), function="sum"
        )

    return replace(request, items=tuple(map(summed, request.items)))


def _rankings(request: Request) -> Iterator[Ranked]:
    """With a limit of 0 where the question leaves it open."""
    if rank := request.rank:
        is_plural = request.limit or any(i.column and i.column.plural for i in request.items)
        yield Ranked(rank, request.limit or int(rank.is_first), None, not is_plural)
    is_grouped = any(item.function for item in request.items)
    for things in dict.fromkeys(item.owner for item in request.items if item.owner):
        # Under an aggregate, a ranking by a column is one more filter.
        if (rank := things.rank) and (isinstance(rank.by, Total) or not is_grouped):
            limit = things.limit or int(rank.is_first or not things.plural)
            yield Ranked(rank, limit, things, not (things.plural or things.limit))


def _item(by: Column | Total, request: Request, ranking: Ranked | None) -> Item:
    """What to rank, screen or sort by. Said briefly, it may be an aggregate that is shown."""
    if isinstance(by, Column):
        if ranking and ranking.rank.by == by:
            return Item(by, owner=ranking.things)
        shown = [each for each in request.items if each.function and each.column == by]
        return shown[0] if len(shown) == 1 else Item(by)
    for each in request.items:
        is_of_them = not by.of or (
            each.owner and each.owner.table == by.of.table and not by.of.filters
        )
        if (each.function, each.column) == (by.function, by.column) and is_of_them:
            return each
    return Item(by.column, by.function, by.of)
