"""One spelling for the date functions that give the same value."""

from sqlglot import exp

_PARTS: dict[type[exp.Expr], str] = {
    exp.Year: "YEAR",
    exp.Quarter: "QUARTER",
    exp.Month: "MONTH",
    exp.Day: "DAY",
}
_NOW = exp.Literal.string("now")
_SQLITE_FORMATS = {"%Y-%m-%d": "date", "%Y-%m-%d %H:%M:%S": "datetime"}


def date_call(node: exp.Expr, dialect: str) -> tuple[str, list[exp.Expr]] | None:
    """A standard name and arguments for `node`, if it is a call with several spellings."""
    return _sqlite_call(node) if dialect == "sqlite" else _standard_call(node)


def _standard_call(node: exp.Expr) -> tuple[str, list[exp.Expr]] | None:
    if type(node) in _PARTS:
        return f"part {_PARTS[type(node)]}", [node.this]
    if isinstance(node, exp.Extract) and isinstance(node.this, exp.Var | exp.Literal):
        return f"part {node.name.upper()}", [node.expression]
    if isinstance(node, exp.Anonymous):
        name, arguments = node.name.upper(), node.expressions
        if name == "DATE_PART" and len(arguments) == 2 and arguments[0].is_string:
            return f"part {arguments[0].name.upper()}", arguments[1:]
        if name == "NOW" and not arguments:
            return "now", []
    if isinstance(node, exp.CurrentTimestamp) and not any(node.args.values()):
        return "now", []
    return None


def _sqlite_call(node: exp.Expr) -> tuple[str, list[exp.Expr]] | None:
    """STRFTIME('%Y', d) is left alone: it gives text, which no number equals."""
    if isinstance(node, exp.CurrentDate):
        return "date", [_NOW]
    if isinstance(node, exp.CurrentTimestamp):
        return "datetime", [_NOW]
    if isinstance(node, exp.Date):
        return "date", list(node.iter_expressions())
    if isinstance(node, exp.Anonymous) and node.name.upper() == "DATETIME":
        return "datetime", node.expressions
    if isinstance(node, exp.TimeToStr) and isinstance(node.this, exp.TsOrDsToTimestamp):
        name = node.args["format"].is_string and _SQLITE_FORMATS.get(node.text("format"))
        return (name, [node.this.this]) if name else None
    return None
