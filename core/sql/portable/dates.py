"""Dates. SQLite holds them as ISO text; the others turn some dates into timestamps."""

import re

from sqlglot import exp

from sqlchord.core.errors import QueryError
from sqlchord.core.sql.portable.kinds import WHOLE, Kind, is_whole_days, unit_of

DATE_PARTS = ("year", "month", "day")

_STRFTIME = {
    "YEAR": "%Y",
    "MONTH": "%m",
    "QUARTER": "%m",
    "DAY": "%d",
    "DOW": "%w",
    "DOY": "%j",
    "HOUR": "%H",
    "MINUTE": "%M",
}
_START_OF = {
    "YEAR": ["start of year"],
    "MONTH": ["start of month"],
    "WEEK": ["-6 days", "weekday 1"],
    "DAY": [],
}
# Each unit as a number of a unit that SQLite knows.
_STEPS = {
    "YEAR": (12, "months"),
    "QUARTER": (3, "months"),
    "MONTH": (1, "months"),
    "WEEK": (7, "days"),
    "DAY": (1, "days"),
    "HOUR": (1, "hours"),
    "MINUTE": (1, "minutes"),
    "SECOND": (1, "seconds"),
}


def from_parts(node: exp.DateFromParts, kinds: list[Kind | None], dialect: str) -> exp.Expr:
    year, month, day = parts = [node.args.get(name) or exp.null() for name in DATE_PARTS]
    if dialect == "sqlite":
        # A missing part makes the text NULL or no date, and DATE gives NULL for both.
        year = year if isinstance(year, exp.Column | exp.Literal) else exp.cast(year, exp.DType.INT)
        rest = _call("PRINTF", "-%02d-%02d", month, day)
        return _call("DATE", exp.DPipe(this=year, expression=rest))
    if dialect == "postgres":
        # MAKE_DATE takes no wider number.
        narrowed = [
            value if kind == Kind.INTEGER else exp.cast(value, exp.DType.INT)
            for value, kind in zip(parts, kinds, strict=True)
        ]
        return _call("MAKE_DATE", *narrowed)
    return node


def as_timestamp(value: exp.Expr, kind: Kind | None) -> exp.Expr:
    """SQLite's own cast would give the year as a number. A day stays one, to equal other days."""
    is_a_day = value.is_string and re.fullmatch(r"\d{4}-\d\d-\d\d", value.name)
    return _call("DATE" if is_a_day or kind == Kind.DATE else "DATETIME", value)


def part(node: exp.Func, _: list[Kind | None], dialect: str) -> exp.Expr:
    extracts = isinstance(node, exp.Extract)
    name = node.name.upper() if extracts else node.key.upper()
    day = node.expression if extracts else node.this
    if dialect != "sqlite":
        day.replace(_as_date(day))
        return node
    if name not in _STRFTIME:
        raise QueryError(f"SQLite cannot extract {name}. Use one of {', '.join(_STRFTIME)}.")
    number = _number(name, day)
    if name == "QUARTER":
        return exp.paren(exp.Div(this=exp.paren(number + 2), expression=exp.convert(3), typed=True))
    return number


def truncate(node: exp.Func, kinds: list[Kind | None], dialect: str) -> exp.Expr:
    day, unit = node.this, unit_of(node)
    if dialect != "sqlite":
        is_date = kinds[0] == Kind.DATE or _is_iso_date(day)
        node.set("this", _as_date(day))
        return exp.cast(node, exp.DType.DATE) if is_date else node
    function = "DATETIME" if kinds[0] == Kind.TIMESTAMP else "DATE"
    if unit == "QUARTER":
        months_in = exp.paren(_number("MONTH", day.copy()) - 1) % 3
        return _call(function, day, "start of month", _call("PRINTF", "-%d months", months_in))
    if unit not in _START_OF:
        raise QueryError(f"SQLite cannot truncate a date to the {unit}. Use STRFTIME instead.")
    return _call(function, day, "start of day", *_START_OF[unit])


def add_or_subtract(node: exp.Add | exp.Sub, kinds: list[Kind | None], dialect: str) -> exp.Expr:
    if isinstance(node, exp.Add) and (isinstance(node.left, exp.Interval) or kinds[1] == Kind.DATE):
        node, kinds = exp.Add(this=node.right, expression=node.left), kinds[::-1]
    left, right = node.left, node.right
    sign = 1 if isinstance(node, exp.Add) else -1
    if isinstance(right, exp.Interval):
        if dialect == "sqlite":
            return _shift(left, kinds[0], sign, right)
        stays_date = (kinds[0] == Kind.DATE or _is_iso_date(left)) and is_whole_days(right)
        node.set("this", _as_date(left))
        return exp.cast(node, exp.DType.DATE) if stays_date else node
    # SQLite would do these sums on the years alone.
    if dialect == "sqlite" and kinds[0] == Kind.DATE and kinds[1] in WHOLE:
        return _call("DATE", left, _call("PRINTF", "%+d days", exp.paren(right) * sign))
    if Kind.DATE in kinds and _are_dates(node, kinds):
        if dialect == "sqlite":
            return exp.cast(_call("JULIANDAY", left) - _call("JULIANDAY", right), exp.DType.INT)
        return exp.Sub(this=_as_date(left), expression=_as_date(right))
    return node


def _are_dates(node: exp.Binary, kinds: list[Kind | None]) -> bool:
    operands = zip((node.left, node.right), kinds, strict=True)
    dated = all(kind == Kind.DATE or _is_iso_date(operand) for operand, kind in operands)
    return isinstance(node, exp.Sub) and dated


def _shift(day: exp.Expr, kind: Kind | None, sign: int, interval: exp.Interval) -> exp.Expr:
    amount = interval.text("this")
    if unit_of(interval) not in _STEPS or not amount.lstrip("-").isdecimal():
        raise QueryError("On SQLite an interval is a whole number of one unit, such as '3 months'.")
    size, unit = _STEPS[unit_of(interval)]
    steps = sign * size * int(amount)
    function = "DATE" if kind != Kind.TIMESTAMP and is_whole_days(interval) else "DATETIME"
    shifted = _call(function, day, f"{steps:+d} {unit}")
    if unit != "months":
        return shifted
    # SQLite runs over into the next month, where the others stop at the month's last day.
    last = _call("DATE", day.copy(), "start of month", f"{steps + 1:+d} months", "-1 day")
    if function == "DATETIME":
        last = _call("PRINTF", "%s %s", last, _call("TIME", day.copy()))
    return _call("MIN", shifted, last)


def _number(part_name: str, day: exp.Expr) -> exp.Expr:
    return exp.cast(_call("STRFTIME", _STRFTIME[part_name], day), exp.DType.INT)


def _is_iso_date(node: exp.Expr) -> bool:
    return node.is_string and bool(re.fullmatch(r"\d{4}-\d\d-\d\d", node.name))


def _as_date(node: exp.Expr) -> exp.Expr:
    return exp.cast(node, exp.DType.DATE) if _is_iso_date(node) else node


def _call(function: str, *arguments: exp.Expr | str) -> exp.Expr:
    return exp.Anonymous(this=function, expressions=[exp.convert(each) for each in arguments])
