"""Numbers. Sums and products stay exact; a quotient is a double, and NULL for a zero divisor."""

from sqlglot import exp

from sqlchord.core.sql.portable.dates import as_timestamp
from sqlchord.core.sql.portable.kinds import EXACT, NUMBERS, WHOLE, Kind


def divide(node: exp.Div, kinds: list[Kind | None], dialect: str) -> exp.Expr:
    """A `typed` division, as PostgreSQL and SQLite write it, truncates between integers."""
    typed = bool(node.args.get("typed"))
    if typed and node.args.get("safe") and dialect == "sqlite":
        return node
    whole = all(kind in WHOLE for kind in kinds)
    fractional = not typed or any(kind in (Kind.DECIMAL, Kind.FLOAT) for kind in kinds)
    # Snowflake would round an exact quotient to about six decimals.
    needs_double = dialect == "snowflake" or (fractional and (not typed or kinds[0] in NUMBERS))
    left, right = node.left, _nonzero(node.right, dialect)
    is_double = Kind.FLOAT in kinds or (dialect == "sqlite" and any(map(_has_point, (left, right))))
    if needs_double and not is_double:
        left = exp.cast(left, exp.DType.DOUBLE)
    if dialect == "duckdb" and not fractional:
        # DuckDB's // truncates between integers only.
        return exp.IntDiv(this=left, expression=right)
    # With these flags sqlglot adds nothing of its own.
    quotient = exp.Div(this=left, expression=right, typed=dialect in ("postgres", "sqlite"))
    if dialect == "snowflake" and typed and whole:
        return exp.cast(exp.Anonymous(this="TRUNC", expressions=[quotient]), exp.DType.BIGINT)
    return quotient


def null_for_zero(node: exp.Binary, _: list[Kind | None], dialect: str) -> exp.Expr:
    node.set("expression", _nonzero(node.right, dialect))
    return node


def average(node: exp.Avg, kinds: list[Kind | None], dialect: str) -> exp.Expr:
    # These two would give a decimal, each to its own number of places.
    if (dialect == "postgres" and kinds[0] in EXACT) or (
        dialect == "snowflake" and kinds[0] != Kind.FLOAT
    ):
        value = node.this.expressions[0] if isinstance(node.this, exp.Distinct) else node.this
        value.replace(exp.cast(value, exp.DType.DOUBLE))
    return node


def round_off(node: exp.Func, kinds: list[Kind | None], dialect: str) -> exp.Expr:
    # PostgreSQL rounds a double's halves to even, and takes no number of places for it.
    if dialect == "postgres" and kinds[0] not in WHOLE:
        node.set("this", exp.cast(node.this, exp.DType.DECIMAL))
    return node


def cast(node: exp.Cast, kinds: list[Kind | None], dialect: str) -> exp.Expr:
    if dialect == "sqlite" and node.to.is_type("timestamp", "timestampntz", "datetime"):
        return as_timestamp(node.this, kinds[0])
    # A NUMERIC of no stated size keeps three decimals in DuckDB, and none in Snowflake.
    unsized = node.to.this == exp.DType.DECIMAL and not node.to.expressions
    # SQLite's REAL has eight bytes, and the others' has four.
    if node.to.this == exp.DType.FLOAT or (unsized and dialect in ("duckdb", "snowflake")):
        node.set("to", exp.DataType.build(exp.DType.DOUBLE))
    return node


def logarithm(node: exp.Log, _: list[Kind | None], dialect: str) -> exp.Expr:
    # sqlglot would write this base-10 logarithm as a natural one.
    if dialect == "snowflake" and not node.expression:
        return exp.Log(this=exp.Literal.number(10), expression=node.this)
    return node


def _has_point(factor: exp.Expr) -> bool:
    """Whether this is a number such as 100.0, or a multiple of one. To SQLite it is a double."""
    if isinstance(factor, exp.Mul):
        return _has_point(factor.left) or _has_point(factor.right)
    return factor.is_number and not factor.is_int


def _nonzero(divisor: exp.Expr, dialect: str) -> exp.Expr:
    guarded = isinstance(divisor, exp.Nullif) and divisor.expression == exp.Literal.number(0)
    if dialect == "sqlite" or guarded or (divisor.is_number and divisor.to_py() != 0):
        return divisor
    value = divisor.this if isinstance(divisor, exp.Paren) else divisor
    return exp.Nullif(this=value, expression=exp.Literal.number(0))
