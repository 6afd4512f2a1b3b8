"""What an order with no "by" sorts: the one figure or date that is shown, or else the name."""

from collections import defaultdict

from sqlchord.core.planner.plan import Value
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.placing import Placed
from sqlchord.core.planner.relational.requests import Order


def unsaid_key(order: Order, asked: dict[Placed, list[Value]], lexicon: Lexicon) -> Value | None:
    """None if nothing that is asked for fits the order's words, or several things do."""
    shown: dict[str, list[Value]] = defaultdict(list)
    for each, values in asked.items():
        shown[_kind(each)].append(values[-1 if _is_whole_row(each) else 0])
    first = next(iter(asked))
    table = lexicon.tables[first.owner.table]
    is_a_list = not any(each.item.function for each in asked)
    if is_a_list and _is_whole_row(first) and asked[first][:1] == table.keys[:1]:
        shown["date"] = shown["date"] or [date for date in [table.date] if date]
        shown["text"] = [*table.labels[-1:], *shown["text"][1:]]
    if order.kind == "text" or not (order.kind or shown["number"]):
        return next(iter(shown["text"] or ([] if order.kind else shown["date"])), None)
    # Sales per month "in ascending order" may go by either.
    rivals = shown[order.kind] if order.kind else shown["number"] + shown["date"]
    return rivals[0] if len(rivals) == 1 else None


def _is_whole_row(placed: Placed) -> bool:
    return not (placed.field or placed.item.function)


def _kind(placed: Placed) -> str:
    if placed.item.function or (placed.field and placed.field.measure):
        return "number"
    return "date" if placed.field and placed.field.dimension.type in ("date", "year") else "text"
