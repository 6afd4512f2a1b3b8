"""`semantics.yaml`: what the planner knows of a warehouse, and reusable CTEs."""

from sqlchord.core.packs.files import PackModel, Sql


class Cte(PackModel):
    """A query that generated SQL may select from by name. `:as_of` is the question's date."""

    description: str
    sql: Sql


class Semantics(PackModel):
    ctes: dict[str, Cte] = {}
