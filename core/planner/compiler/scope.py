"""The tables of one SELECT, joined as its values and conditions come to need them."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from sqlglot import Tokenizer, exp

from sqlchord.core.answers import Key
from sqlchord.core.artifacts import GroundedRow
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import Row, read_catalog
from sqlchord.core.packs.files import parse_sql
from sqlchord.core.packs.paths import Path, Step, own_columns
from sqlchord.core.packs.semantics import Series
from sqlchord.core.planner.compiler.titles import Titles
from sqlchord.core.planner.plan import Value
from sqlchord.core.sql.labels import named_rows, with_keys
from sqlchord.core.sql.names import table_node


@dataclass
class Statement:
    """What all the SELECTs of one statement share."""

    dataset: Dataset
    # The entities' keys, in the order of the question's mentions.
    entities: Sequence[Key]
    # Series to use in place of the pack's own.
    variants: Sequence[Series] = ()
    # Every reference row whose key it holds, for the proof.
    rows: dict[tuple[str, Key], GroundedRow] = field(default_factory=dict)
    # Where each output of the answer stands, so that its unit can be told.
    titles: dict[Value, Titles] = field(default_factory=dict)
    _aliases: Counter[str] = field(default_factory=Counter)

    def alias(self, hint: str) -> str:
        hint = hint.rpartition(".")[2].lower()
        self._aliases[hint] += 1
        is_free = self._aliases[hint] == 1 and hint.upper() not in Tokenizer.KEYWORDS
        return hint if is_free else f"{hint}_{self._aliases[hint]}"

    def key(self, row: Row) -> exp.Expr:
        self.rows[row.table, row.id] = GroundedRow(table=row.table, id=row.id, label=row.label)
        return exp.convert(row.id)

    def labelled(self, table: str, label: str) -> exp.Expr:
        row = self.dataset.derived(read_catalog).labelled(table, label)
        return self.key(row or Row(table, "", self.dataset.key_of(table, label), label))

    def condition(self, pack_sql: str, alias: str) -> exp.Expr:
        """A pack's condition on one table, here known as `alias`."""
        tree = parse_sql(pack_sql)
        for table, label in named_rows(tree):
            self.key(Row(table, "", self.dataset.key_of(table, label), label))
        tree = with_keys(tree, self.dataset.key_of)
        for column in own_columns(tree):
            column.set("db", None)
            column.set("table", exp.to_identifier(alias))
        return tree


@dataclass
class _Join:
    table: exp.Table
    on: exp.Expr
    optional: bool


class Scope:
    def __init__(self, statement: Statement, table: str) -> None:
        self.statement = statement
        self.table = table
        self.root = statement.alias(table)
        self._joins: dict[Hashable, _Join] = {}
        # Whether some path that it has followed gives several rows for one.
        self.fans_out = False

    def join(
        self,
        identity: Hashable,
        table: str,
        on: Callable[[str], Sequence[exp.Expr]],
        optional: bool = False,
        hint: str | None = None,
    ) -> str:
        """The alias of a join, made once for each `identity`, and inner if any use needs it so."""
        if identity not in self._joins:
            alias = self.statement.alias(hint or table)
            self._joins[identity] = _Join(
                aliased(table, alias), exp.and_(*on(alias), copy=False), optional
            )
        self._joins[identity].optional &= optional
        return self._joins[identity].table.alias_or_name

    def has(self, path: Path) -> bool:
        return path in self._joins

    def reach(self, path: Path, optional: bool = False, hint: str | None = None) -> str:
        """The alias of the table at the end of `path`."""
        if not path:
            return self.root
        self.fans_out |= path[-1].many
        link = self.link(path, optional)
        return self.join(
            path, path[-1].table, lambda alias: self.on(path[-1], link, alias), optional, hint
        )

    def link(self, path: Path, optional: bool = False) -> exp.Expr:
        """The column that the last step of `path` starts from."""
        return column(self.reach(path[:-1], optional), path[-1].column)

    def on(self, step: Step, link: exp.Expr, alias: str) -> list[exp.Expr]:
        conditions = [self.statement.condition(sql, alias) for sql in step.where]
        return [column(alias, step.to_column).eq(link), *conditions]

    def field(self, path: Path, name: str, optional: bool = False) -> exp.Expr:
        """A column at the end of `path`. A key is read where it is referred to, with no join."""
        if path and path[-1].forward and path[-1].to_column == name and not path[-1].where:
            return self.link(path, optional)
        return column(self.reach(path, optional), name)

    def select(self, *columns: exp.Expr) -> exp.Select:
        joins = [
            exp.Join(this=join.table, on=join.on, side="LEFT" if join.optional else None)
            for join in self._joins.values()
        ]
        query = exp.Select(expressions=list(columns), joins=joins or None)
        return query.from_(aliased(self.table, self.root), copy=False)


def aliased(table: str, alias: str) -> exp.Table:
    return table_node(table, None if alias == table else alias)


def column(alias: str, name: str) -> exp.Column:
    return exp.column(name, table=alias)
