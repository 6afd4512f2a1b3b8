"""Each piece of SQL in references.yaml, semantics.yaml and policy.yaml."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.paths import end_of, path_to, step_along
from sqlchord.core.packs.semantics import Event, Reached, Series, Subject


@dataclass(frozen=True)
class Snippet:
    file: str
    path: str
    sql: str
    kind: Literal["query", "cte", "condition", "formula"] = "condition"
    # What a condition is tested on.
    table: str = ""


def snippets(pack: Pack) -> Iterator[Snippet]:
    yield from _of_references(pack)
    for name, cte in pack.semantics.ctes.items():
        yield Snippet("semantics.yaml", f"ctes.{name}.sql", cte.sql, "cte")
    for owner in pack.semantics.owners:
        yield from _of_owner(owner, pack)
    for name, role in pack.policy.roles.items():
        for table, sql in role.row_filters.items():
            yield Snippet("policy.yaml", f"roles.{name}.row_filters.{table}", sql, table=table)


def path_of(owner: Subject | Event) -> str:
    return f"{'subjects' if isinstance(owner, Subject) else 'events'}.{owner.name}"


def _of_references(pack: Pack) -> Iterator[Snippet]:
    file = "references.yaml"
    for table, reference in pack.references.references.items():
        for field, sql in (("curation", reference.curation), ("prefer", reference.prefer)):
            if sql:
                yield Snippet(file, f"references.{table}.{field}", sql, table=table)
    for table, entity in pack.references.entities.items():
        queries = {f"names.{at}.sql": source.sql for at, source in enumerate(entity.names)}
        queries["traits"] = entity.traits or ""
        queries["prominence.sql"] = entity.prominence.sql if entity.prominence else ""
        for field, sql in queries.items():
            if sql:
                yield Snippet(file, f"entities.{table}.{field}", sql, "query")


def _of_owner(owner: Subject | Event, pack: Pack) -> Iterator[Snippet]:
    path = path_of(owner)
    for name, condition in owner.conditions.items():
        yield from _condition(f"{path}.conditions.{name}.sql", owner.table, condition.sql)
    for name, role in owner.roles.items():
        yield from _along(f"{path}.roles.{name}.where", role, pack)
    for name, dimension in owner.dimensions.items():
        yield from _along(f"{path}.dimensions.{name}.where", dimension, pack)
        yield from _condition(
            f"{path}.dimensions.{name}.elsewhere", owner.table, dimension.elsewhere
        )
    if isinstance(owner, Subject):
        for name, series in owner.series.items():
            # A broken path has been reported with the files.
            with suppress(ValueError):
                yield from _of_series(f"{path}.series.{name}", series, pack)
        for name, measure in owner.measures.items():
            for field, sql in (("formula", measure.formula), ("only_if", measure.only_if)):
                if sql:
                    at = f"{path}.measures.{name}.{field}"
                    yield Snippet("semantics.yaml", at, sql, "formula")


def _of_series(path: str, series: Series, pack: Pack) -> Iterator[Snippet]:
    table = end_of(series, pack.schema)
    yield from _along(f"{path}.where", series, pack)
    if fiscal := series.fiscal:
        for field in ("annual", "quarterly", "latest"):
            yield from _condition(f"{path}.fiscal.{field}", table, getattr(fiscal, field))
    if items := series.items:
        holder = step_along(items.path, table, pack.schema).table
        yield from _condition(f"{path}.items.is_money", holder, items.is_money)
    if variants := series.variants:
        variant = series.model_copy(update={"where": variants.where})
        yield from _along(f"{path}.variants.where", variant, pack)


def _along(path: str, reached: Reached, pack: Pack) -> Iterator[Snippet]:
    with suppress(ValueError):
        for step in path_to(reached, pack.schema):
            for sql in step.where:
                yield from _condition(path, step.table, sql)


def _condition(path: str, table: str, sql: str | None) -> Iterator[Snippet]:
    if sql:
        yield Snippet("semantics.yaml", path, sql, table=table)
