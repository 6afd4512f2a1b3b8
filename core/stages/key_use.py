"""Where a query uses a row's key, and whether it finds data with another key in its place."""

from sqlglot import exp

from sqlchord.core.answers import Key, Question
from sqlchord.core.artifacts import GroundedRow
from sqlchord.core.dataset import Dataset
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.stages.results import holds_nothing


def uses_row(query: exp.Expr, row: GroundedRow, dataset: Dataset) -> bool:
    """Whether `query` names the row, by its key or by its label."""
    texts = (node.name.casefold() for node in query.find_all(exp.Literal) if node.is_string)
    return row.label.casefold() in texts or bool(key_literals(query, row.table, row.id, dataset))


def key_literals(query: exp.Expr, table: str, key: Key, dataset: Dataset) -> list[exp.Literal]:
    """The literals that stand for `key`. The same digits as a year or a limit do not."""
    others = dataset.derived(_columns_that_are_not_keys).get(table, set())
    return [
        literal
        for literal in query.find_all(exp.Literal)
        if literal.name == str(key)
        and isinstance(compared := _compared_with(literal), exp.Column)
        and compared.name.lower() not in others
    ]


def with_key(query: exp.Query, table: str, old: Key, new: Key, dataset: Dataset) -> exp.Query:
    query = query.copy()
    for literal in key_literals(query, table, old, dataset):
        literal.replace(exp.convert(new))
    return query


def finds_data(query: exp.Query, question: Question, dataset: Dataset) -> bool:
    whole = expand_ctes(query, dataset, question.as_of)
    return not holds_nothing(run_guarded(whole, dataset, tag=question.id).rows)


def _compared_with(literal: exp.Literal) -> exp.Expr | None:
    parent = literal.parent
    other: exp.Expr | None = None
    if isinstance(parent, exp.EQ | exp.NEQ):
        other = parent.left if parent.right is literal else parent.right
    elif isinstance(parent, exp.In):
        other = parent.this
    elif isinstance(parent, exp.If) and literal.arg_key == "this" and parent.parent:
        other = parent.parent.this
    return other


def _columns_that_are_not_keys(dataset: Dataset) -> dict[str, set[str]]:
    """By named table. Stated in the negative, since a CTE can give a key column any name."""
    schema, references = dataset.schema, dataset.pack.references
    columns = {name.lower() for table in schema.tables.values() for name in table.columns}
    named = {name: table.key for name, table in references.references.items()}
    named |= {name: table.key for name, table in references.entities.items()}
    return {
        name: columns
        - {key.lower(), *(fk.column.lower() for fk in schema.foreign_keys if fk.target == name)}
        for name, key in named.items()
    }
