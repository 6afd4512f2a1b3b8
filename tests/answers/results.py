"""Results written by hand, and a person's SQL on a dataset."""

from sqlchord.core.artifacts import Grounding, Outline, Output
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.insight.describe import describe
from sqlchord.core.insight.result import Result
from sqlchord.core.proof.prove import read_sql
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.warehouse.rows import Rows
from tests.planner.asking import TODAY

COMPANY = Output(column="company", kind="name", title="company")
YEAR = Output(column="year", kind="period", context={"fiscal_year": "year"})


def money(column, currency="USD", **fields):
    terms = {"kind": "measure", "unit": "money", "scale": 10**6, "currency": currency} | fields
    return Output(column=column, title=column, **terms)


def result(columns, rows, truncated=False, **outline):
    """A column is an `Output`, as the planner gives, or only a name, as a model does."""
    names = [getattr(column, "column", column) for column in columns]
    outputs = [column for column in columns if isinstance(column, Output)]
    table = Rows("", names, [list(row) for row in rows], truncated)
    return Result(table, Outline(outputs=outputs, **outline), {"Yen": "JPY"})


def described(dataset, pack_sql):
    query = expand_ctes(dataset.parse(pack_sql), dataset, TODAY)
    rows = run_guarded(query, dataset, tag="q")
    return describe(rows, query, read_sql(query, dataset), dataset, Grounding())
