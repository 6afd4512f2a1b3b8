"""A plain question's plan in words. Its conditions are adjectives, or things that rows have."""

from sqlchord.core.planner.plan import Filter, Holds
from sqlchord.core.planner.wording import Wording


class PlainWording(Wording):
    def _filter(self, said: Filter) -> str:
        if not isinstance(said, Holds):
            return super()._filter(said)
        whose, title = said.role.title if said.role else "it", said.condition.title
        if title.startswith("has "):
            return f"{whose} has {'no ' * said.negated}{title.removeprefix('has ')}"
        return f"{whose} is {'not ' * said.negated}{title.removeprefix('is ')}"
