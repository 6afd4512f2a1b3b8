"""The entities that a plan is about."""

from sqlchord.core.planner.plan import Named, Plan


def named_in(plan: Plan) -> list[Named]:
    return plan.named
