"""Filters and bounds that questions about subjects and about events have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Flag, Term
from sqlchord.core.packs.paths import fans_out, path_to
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import MeasureUnit, Role
from sqlchord.core.planner.filters import Dated, Where
from sqlchord.core.planner.plan import Among, Attribute, During, Filter, Has, Holds, Money, Plan
from sqlchord.core.planner.unread import Terms, UnreadError, says

# The amounts that can bound a value in each unit. A plain 500 may be dollars or millions of them.
_FITTING_AMOUNTS: dict[MeasureUnit | None, tuple[str, ...]] = {
    "money": ("dollars", "large"),
    "price": ("dollars", "plain"),
    "quantity": ("large", "plain"),
    "percent": ("percent",),
    "ratio": ("plain", "times"),
    None: (),
}


@dataclass(frozen=True)
class EventClause(Term):
    """A clause about a subject's events, such as "that never went public"."""

    plan: Plan
    negated: bool = False


Qualifier = Where | Dated | Flag | EventClause


def take_qualifiers(terms: Terms) -> dict[int, Qualifier]:
    return {**terms.take(Where), **terms.take(Dated), **terms.take(Flag), **terms.take(EventClause)}


def owner_of(qualifier: Qualifier) -> str | None:
    """The table that it speaks of, or None for a subject's events."""
    if isinstance(qualifier, Flag):
        return qualifier.condition.table
    return None if isinstance(qualifier, EventClause) else qualifier.dimension.table


def require_no_unions(terms: Terms) -> None:
    """ "Banks and utilities" is a union across two dimensions, which no filter can say."""
    for at, first in enumerate(terms):
        link, second = terms[at + 1], terms[at + 2]
        if (
            isinstance(first, Where)
            and isinstance(second, Where)
            and says(link, Sense.AND, Sense.COMMA)
        ):
            # "Austin, Texas" and "series A, biotech" narrow; they do not list.
            is_apart = first.dimension.column or first.dimension.table != second.dimension.table
            if not (second.cued or second.negated or (says(link, Sense.COMMA) and is_apart)):
                raise UnreadError(first, second)


def filters_of(
    qualifiers: Sequence[Qualifier], table: str, role: Role | None, schema: Schema
) -> list[Filter]:
    """The filters on `table`, which is the plan's own or that of `role`."""
    if strangers := [each for each in qualifiers if owner_of(each) not in (None, table)]:
        raise UnreadError(*strangers)
    wheres = [each for each in qualifiers if isinstance(each, Where) and not each.negated]
    for first, second in combinations(wheres, 2):
        _require_compatible(first, second, schema)
    return [found for each in qualifiers for found in _filters(each, role, schema)]


def _require_compatible(first: Where, second: Where, schema: Schema) -> None:
    """ "Mobile security" and "financial software" are each one idea, not two filters."""
    start, other_start = (path_to(where.dimension, schema)[:1] for where in (first, second))
    is_one_branch = first.dimension == second.dimension or (start and start == other_start)
    if is_one_branch and not fans_out(start):
        raise UnreadError(first, second)


def _filters(qualifier: Qualifier, role: Role | None, schema: Schema) -> list[Filter]:
    match qualifier:
        case Flag(condition, negated):
            return [Holds(condition, role, negated)]
        case EventClause(plan, negated):
            return [Has(plan, role, negated)]
        case Dated(dimension, periods):
            if any(p.fiscal or (dimension.type == "year" and p.unit != "year") for p in periods):
                raise UnreadError(qualifier)
            return [During(periods, Attribute(dimension, role))]
    attribute = Attribute(qualifier.dimension, role)
    is_many = fans_out(path_to(qualifier.dimension, schema))
    if qualifier.link is Sense.BOTH and is_many and not qualifier.negated:
        return [Among(attribute, (row,)) for row in qualifier.rows]
    if qualifier.link is Sense.BOTH or (qualifier.link is Sense.AND and is_many):
        raise UnreadError(qualifier, reason="Say 'both' or 'or'.")
    return [Among(attribute, qualifier.rows, qualifier.negated)]


def threshold(
    amount: Amount, unit: MeasureUnit | None, money: Money, scale: int = 1
) -> Decimal | None:
    """`amount` as a bound on a value in `unit`, or None if it may be meant in another."""
    is_in_other_currency = unit in ("money", "price") and money is not None
    is_unscaled = amount.unit == "plain" and scale != 1
    fits = amount.unit in _FITTING_AMOUNTS[unit] and not (is_in_other_currency or is_unscaled)
    return amount.value if fits or amount.value == 0 else None
