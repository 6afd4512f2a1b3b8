"""A code may name one of an entity's several series, as a ticker names one share class."""

from collections.abc import Sequence

from sqlglot import exp

from sqlchord.core.artifacts import Link
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import permitted
from sqlchord.core.grounding.linking import BY_NAME
from sqlchord.core.language.tokens import spelling, tokenize
from sqlchord.core.packs.files import PACK_DIALECT, parse_sql
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.paths import path_to
from sqlchord.core.packs.semantics import Series
from sqlchord.core.planner.compiler.scope import Scope, Statement, column
from sqlchord.core.planner.plan import Figure, Identity, Named, Plan, parts_of
from sqlchord.core.planner.unread import UnreadError


def named_variants(plan: Plan, links: Sequence[Link], dataset: Dataset) -> list[Series]:
    """The plan's series narrowed to the question's codes, where one is not the main code."""
    subject = dataset.pack.semantics.subjects.get(plan.table)
    named = [
        links[at] for each in parts_of(plan, Named) if not each.negated for at in each.mentions
    ]
    if subject is None or all(link.how == BY_NAME for link in named):
        return []
    figures = list(parts_of(plan, Figure))
    narrowed = []
    for series in {each for figure in figures for each in series_of(figure.measure, subject)}:
        if not series.variants:
            continue
        every = series.model_copy(update={"where": series.variants.where})
        main = [_codes(series, link, dataset) for link in named]
        typed = [
            _typed(link, _codes(every, link, dataset)) or usual
            for link, usual in zip(named, main, strict=True)
        ]
        if typed == main:
            continue
        is_mixed = any(len(series_of(figure.measure, subject)) > 1 for figure in figures)
        if is_mixed or (plan.is_grouped and (len(named) > 1 or Identity() not in plan.outputs)):
            raise UnreadError(reason="That figure is known only under the main code.")
        narrowed.append(_narrowed(series, [code for codes in typed for code in codes]))
    return narrowed


def _typed(link: Link, codes: list[str]) -> list[str]:
    words = spelling(tokenize(link.mention))
    return [] if link.how == BY_NAME else [c for c in codes if spelling(tokenize(c)) == words]


def _codes(series: Series, link: Link, dataset: Dataset) -> list[str]:
    assert series.variants is not None
    table, _, name = series.variants.code.rpartition(".")
    path = path_to(series, dataset.pack.schema)
    scope = Scope(Statement(dataset, []), series.table)
    code = scope.field(path[: [step.table for step in path].index(table) + 1], name)
    key = column(scope.root, dataset.pack.references.entities[series.table].key)
    rows = permitted(dataset, scope.select(code).where(key.eq(link.id)))
    return [str(cell) for (cell,) in rows or []]


def _narrowed(series: Series, codes: list[str]) -> Series:
    assert series.variants is not None
    where = exp.and_(parse_sql(series.variants.where), parse_sql(series.variants.code).isin(*codes))
    return series.model_copy(update={"where": where.sql(PACK_DIALECT)})
