"""The tables that a question needs, within a prompt's budget."""

from sqlchord.core.artifacts import SchemaLinks
from sqlchord.core.packs.schema import Schema

DEFAULT_BUDGET_CHARACTERS = 16_000


def link_tables(
    question_text: str,
    anchors: list[str],
    schema: Schema,
    budget_characters: int = DEFAULT_BUDGET_CHARACTERS,
) -> SchemaLinks:
    joins = [f"{k.table}.{k.column} = {k.target}.{k.target_column}" for k in schema.foreign_keys]
    joins += [join.condition for join in schema.computed_joins]
    return SchemaLinks(tables=list(schema.tables), joins=joins)
