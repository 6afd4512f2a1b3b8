"""Tier 1: when two queries must give the same rows, whatever the database holds.

Many queries leave the engine a choice: which rows a LIMIT keeps among ties, which row a bare column
comes from. The choice follows the order of the joins and conditions, so such a query is equivalent
only to one that differs from it in names and spelling.
"""

import re
from dataclasses import dataclass

from sqlglot import Dialect, TokenType, exp

from sqlchord.core.scoring.canonical import Canonical, TooLargeError
from sqlchord.core.scoring.trees import Tree, tree
from sqlchord.core.sql.scopes import Block, Resolved

_SYMMETRIC_AGGREGATES = exp.Count | exp.Sum | exp.Avg | exp.Min | exp.Max
# Any other function that sqlglot does not know may be an aggregate that minds the order of rows.
_KNOWN_SCALARS = {"DATETIME", "DATE_PART", "JULIANDAY", "NOW", "STRFTIME", "TIME"}
_RANDOM = re.compile(r"(?i)\b(?:rand|random|uniform|seq\d|clock_timestamp)\s*\(")
# SQLite tells each of these from a spelling to which sqlglot gives the same tree.
_LOST_IN_PARSING = re.compile(
    r"""(?ix) \bmod\s*\( | -> | "(?:rowid|oid|_rowid_)" | \bcross\b
    | \bas\s+(?:string|str|long|short|byte|bytea|binary|varbinary)\b\s*[()]"""
)


@dataclass(frozen=True)
class Form:
    """What is compared of one query."""

    dialect: str
    # Its tokens, without spacing and comments. None if it draws random numbers.
    words: tuple[tuple[TokenType, str], ...] | None
    # For the edit distance. None if it is too large.
    outline: Tree | None
    # Equal only where the rows are. None where that cannot be vouched for.
    proof: Tree | None

    def is_equivalent(self, other: "Form") -> bool:
        if self.dialect != other.dialect or self.words is None:
            return False
        return self.words == other.words or (self.proof is not None and self.proof == other.proof)


def form_of(sql: str, resolved: Resolved, dialect: str, *, collated: bool = False) -> Form:
    """With `collated` columns, SQLite may find `a = b` true and `b = a` false."""
    tokens = Dialect.get_or_raise(dialect).tokenize(sql)
    words = tuple((t.token_type, t.text) for t in tokens if t.token_type != TokenType.SEMICOLON)
    try:
        builder = Canonical(resolved, dialect, reorder=True)
        outline = proof = builder.of(resolved.query)
        if collated or _leaves_a_choice(resolved):
            builder = Canonical(resolved, dialect, reorder=False)
            proof = tree("as written", builder.of(resolved.query))
    except (TooLargeError, RecursionError):
        return Form(dialect, None if _RANDOM.search(sql) else words, None, None)
    if _RANDOM.search(sql):
        return Form(dialect, None, outline, None)
    is_lossy = dialect == "sqlite" and (_LOST_IN_PARSING.search(sql) or _has_unary_plus(words))
    return Form(dialect, words, outline, None if builder.is_rough or is_lossy else proof)


def _has_unary_plus(words: tuple[tuple[TokenType, str], ...]) -> bool:
    """sqlglot drops it. In SQLite, it stops a column from converting what it is compared with."""
    ends_a_value = (TokenType.VAR, TokenType.IDENTIFIER, TokenType.NUMBER, TokenType.R_PAREN)
    kinds = [kind for kind, _ in words]
    return any(
        kind == TokenType.PLUS and kinds[at - 1] not in ends_a_value
        for at, kind in enumerate(kinds)
    )


def _leaves_a_choice(resolved: Resolved) -> bool:
    return any(_minds_row_order(node, resolved) for node in resolved.query.walk())


def _minds_row_order(node: exp.Expr, resolved: Resolved) -> bool:
    if isinstance(node, exp.Anonymous):
        return node.name.upper() not in _KNOWN_SCALARS
    if isinstance(node, exp.AggFunc):
        return not isinstance(node, _SYMMETRIC_AGGREGATES)
    if isinstance(node, exp.Select):
        block = resolved.blocks[id(node)]
        return _has_bare_column(block, resolved) or not _has_settled_order(block, resolved)
    if isinstance(node, exp.Query) and any(map(node.args.get, ("order", "limit", "offset"))):
        return True
    if isinstance(node, exp.Subquery) and _is_scalar(node):
        # Given several rows, SQLite takes the first.
        return not _gives_one_row(node.unnest())
    return isinstance(node, exp.Window | exp.Collate)


def _has_settled_order(block: Block, resolved: Resolved) -> bool:
    """Whether rows that tie in the ORDER BY are alike, so that any of them may come first."""
    select = block.select
    if not any(map(select.args.get, ("order", "limit", "offset"))):
        return True
    terms = select.args["order"].expressions if select.args.get("order") else []
    keys = {_identity(_selected(term.this, block, resolved), resolved) for term in terms}
    shown = {_identity(field.value, resolved) for field in block.fields if field.value}
    # Under DISTINCT, a key that is not shown comes from any one of the repeated rows.
    return shown <= keys and (keys <= shown or not select.args.get("distinct"))


def _has_bare_column(block: Block, resolved: Resolved) -> bool:
    """Whether a group shows a column that is neither its key nor aggregated, as SQLite allows."""
    select = block.select
    group, order = select.args.get("group"), select.args.get("order")
    values = [
        *(field.value for field in block.fields if field.value),
        *(_selected(term.this, block, resolved) for term in (order.expressions if order else ())),
        *filter(None, [select.args.get("having")]),
    ]
    if not group and not any(value.find(exp.AggFunc) for value in values):
        return False
    keys = {
        _identity(_selected(key, block, resolved), resolved)
        for key in (group.expressions if group else ())
    }

    def is_settled(node: exp.Expr) -> bool:
        return _is_aggregate(node) or _identity(node, resolved) in keys

    return any(
        isinstance(node, exp.Column | exp.Query) and not is_settled(node)
        for value in values
        for node in value.walk(prune=is_settled)
    )


def _selected(key: exp.Expr, block: Block, resolved: Resolved) -> exp.Expr:
    """What a position or a name of the result stands for."""
    is_name = isinstance(key, exp.Column) and id(key) not in resolved.bindings
    for at, field in enumerate(block.fields, 1):
        is_meant = field.name == key.name if is_name else key.is_int and key.to_py() == at
        if is_meant and field.value:
            return field.value
    return key


def _identity(node: exp.Expr, resolved: Resolved) -> object:
    """Equal for two expressions of one SELECT only if their values are."""
    if binding := resolved.bindings.get(id(node)):
        return binding
    return node.sql(), tuple(resolved.bindings.get(id(c)) for c in node.find_all(exp.Column))


def _is_aggregate(node: exp.Expr) -> bool:
    # With several arguments, SQLite's MIN and MAX compare them within one row.
    return isinstance(node, _SYMMETRIC_AGGREGATES) and not node.expressions


def _is_scalar(subquery: exp.Subquery) -> bool:
    is_listed = isinstance(subquery.parent, exp.In) and subquery.arg_key == "query"
    is_table = subquery.arg_key == "this" and isinstance(subquery.parent, exp.From | exp.Join)
    return not (is_listed or is_table or isinstance(subquery.parent, exp.SetOperation | None))


def _gives_one_row(query: exp.Expr) -> bool:
    if not isinstance(query, exp.Select) or query.args.get("group"):
        return False
    return all(_is_aggregate(node.unalias()) for node in query.expressions)
