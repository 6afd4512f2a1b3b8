"""From a mention to an entity's key."""

from collections.abc import Sequence

from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.artifacts import Link
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.spans import Mention
from sqlchord.core.sql.names import table_node


def link_mention(mention: Mention, dataset: Dataset, pins: Sequence[Key] = ()) -> Link | None:
    """The entity that `mention` names, or None when the warehouse holds no such entity."""
    entity = dataset.pack.references.entities[mention.table]
    named = exp.Lower(this=exp.column(entity.label)).eq(exp.Literal.string(mention.text.lower()))
    query = exp.select(entity.key, entity.label).from_(table_node(mention.table)).where(named)
    for key, label in dataset.select(query):
        return Link(mention=mention.text, table=mention.table, id=key, label=label, how="name")
    return None
