"""The entities that a plan is about."""

from sqlchord.core.planner.plan import Named, Plan


def named_in(plan: Plan) -> list[Named]:
    """Its own filters that pick entities by name, and not those that exclude any."""
    return [each for each in plan.filters if isinstance(each, Named) and not each.negated]
