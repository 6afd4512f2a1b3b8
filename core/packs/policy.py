"""`policy.yaml`: limits for every query, and roles."""

from pydantic import PositiveFloat, PositiveInt

from sqlchord.core.packs.files import PackModel, Sql


class Role(PackModel):
    deny_tables: list[str] = []
    deny_columns: list[str] = []
    row_filters: dict[str, Sql] = {}
    cascade: bool = False


class Policy(PackModel):
    max_rows: PositiveInt = 10_000
    max_bytes: PositiveInt = 10_000_000
    timeout_seconds: PositiveFloat = 30
    max_joins: PositiveInt | None = None
    require_filter: list[str] = []
    roles: dict[str, Role] = {}
