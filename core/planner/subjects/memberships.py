"""Attributes that a subject may have several of, such as the indexes that it is in."""

from sqlchord.core.packs.paths import fans_out, path_to
from sqlchord.core.packs.schema import Schema
from sqlchord.core.planner.plan import Aggregate, Among, Attribute, During, Identity, Plan
from sqlchord.core.planner.unread import UnreadError


def memberships(plan: Plan, attribute: Attribute, schema: Schema) -> list[Among]:
    """The filters that speak of the same several rows as `attribute` does."""
    path = path_to(attribute.dimension, schema)
    return [
        each
        for each in plan.filters
        if isinstance(each, Among) and fans_out(path)
        if path_to(each.attribute.dimension, schema)[:1] == path[:1]
    ]


def require_plain_memberships(plan: Plan, schema: Schema) -> None:
    """Declines where a filter may pick the subjects, or which of their rows are shown."""
    for during in plan.filters:
        if isinstance(during, During) and during.attribute:
            held = [m for m in memberships(plan, during.attribute, schema) if not m.negated]
            if len(held) > 1:
                title = held[0].attribute.dimension.title
                raise UnreadError(reason=f"It does not say which {title} the date is of.")
    for value in plan.outputs:
        shown = value.of if isinstance(value, Aggregate) else value
        if isinstance(shown, Attribute) and fans_out(path_to(shown.dimension, schema)):
            _require_showable(plan, shown, memberships(plan, shown, schema))


def _require_showable(plan: Plan, shown: Attribute, filters: list[Among]) -> None:
    title = shown.dimension.title
    is_pinned = any(len(each.rows) == 1 for each in filters)
    # "Which indexes are Dow companies in" would give the Dow alone.
    shows_itself = is_pinned and filters[0].attribute == shown and not plan.named
    if len(filters) > 1 or any(each.negated for each in filters) or shows_itself:
        raise UnreadError(reason=f"It cannot both show the {title} and pick by it in that way.")
    ranking = plan.ranking
    repeats_rows = Identity() in plan.outputs and not is_pinned
    if repeats_rows and ranking and ranking.limit and shown not in (ranking.value, *ranking.per):
        raise UnreadError(reason=f"It cannot rank those that have a row for each {title}.")
