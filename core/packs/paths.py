"""Following a pack's paths of foreign keys."""

from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp

from sqlchord.core.packs.files import PACK_DIALECT, parse_sql
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import Reached


@dataclass(frozen=True)
class Step:
    """A join from `column` of the table before to `to_column` of `table`."""

    column: str
    table: str
    to_column: str
    # It follows a foreign key, so the table before already holds this one's key.
    forward: bool
    # It may give several rows for one.
    many: bool = False
    # Conditions on `table`, as pack SQL.
    where: tuple[str, ...] = ()


Path = tuple[Step, ...]


def path_to(reached: Reached, schema: Schema) -> Path:
    """The steps to `reached`. Raises ValueError, with the remedy, for a path that is not one."""
    path: list[Step] = []
    conditions = list(_conjuncts(reached.where))
    for link in reached.path:
        step = step_along(link, path[-1].table if path else reached.table, schema)
        own = [sql for sql, tables in conditions if tables == {step.table}]
        conditions = [(sql, tables) for sql, tables in conditions if sql not in own]
        many = step.many and not _is_unique(step, own, schema)
        path.append(Step(step.column, step.table, step.to_column, step.forward, many, tuple(own)))
    if conditions:
        raise ValueError(
            f"'{conditions[0][0]}' must speak of one table along the path, as table.column"
        )
    return tuple(path)


def step_along(link: str, table: str, schema: Schema) -> Step:
    """The step from `table` along the foreign key `link`, in whichever direction leaves it."""
    owner, _, column = link.rpartition(".")
    key = schema.foreign_key(owner, column)
    if key is None:
        raise ValueError(f"'{link}' is not a foreign key in schema.csv; write it as table.column")
    if key.table == table:
        return Step(key.column, key.target, key.target_column, forward=True)
    if key.target == table:
        return Step(key.target_column, key.table, key.column, forward=False, many=True)
    raise ValueError(f"'{link}' does not lead from {table}; add the steps between them")


def fans_out(path: Path) -> bool:
    return any(step.many for step in path)


def end_of(reached: Reached, schema: Schema) -> str:
    path = path_to(reached, schema)
    return path[-1].table if path else reached.table


def _is_unique(step: Step, conditions: list[str], schema: Schema) -> bool:
    held = [_unqualified(sql) for sql in conditions]
    return any(
        all(_follows(_unqualified(sql), held) for sql, _ in _conjuncts(key.condition))
        for key in schema.tables[step.table].unique_keys
        if key.columns == (step.to_column,)
    )


def _follows(condition: exp.Expr, held: list[exp.Expr]) -> bool:
    values = condition.expressions if isinstance(condition, exp.In) else []
    return any(each in held for each in [condition, *(condition.this.eq(v) for v in values)])


@lru_cache(maxsize=1024)
def _conjuncts(sql: str | None) -> tuple[tuple[str, set[str]], ...]:
    """Each part of an AND, with the tables that it speaks of."""
    if sql is None:
        return ()
    tree = parse_sql(sql)
    parts = tree.flatten() if isinstance(tree, exp.And) else [tree]
    return tuple(
        (part.sql(PACK_DIALECT), {qualifier(column) for column in own_columns(part)})
        for part in parts
    )


@lru_cache(maxsize=1024)
def _unqualified(sql: str) -> exp.Expr:
    tree = parse_sql(sql)
    for column in own_columns(tree):
        column.set("table", None)
        column.set("db", None)
    return tree


def qualifier(column: exp.Column) -> str:
    return ".".join(part.name for part in column.parts[:-1])


def own_columns(condition: exp.Expr) -> list[exp.Column]:
    """A condition's columns, but for those of its subqueries."""
    return [c for c in condition.find_all(exp.Column) if not c.find_ancestor(exp.Select)]
