"""What a join does to the columns and the rows of its two sides."""

from typing import NamedTuple

from sqlglot import exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.sql.binding import Binder
from sqlchord.core.sql.scopes import Block, Condition, Joined, Source


class Side(NamedTuple):
    sources: list[Source]
    columns: list[Joined]


def join_sides(left: Side, right: Side, join: exp.Join, block: Block, binder: Binder) -> Side:
    """The two sides as one. The join's conditions are added to `block`."""
    sources = left.sources + right.sources
    side = "LEFT" if join.kind == "ANTI" else join.side
    restricts = {"LEFT": right.sources, "RIGHT": left.sources, "FULL": []}.get(side, sources)
    for key in ("on", "match_condition"):
        if join.args.get(key):
            block.conditions.append(Condition(join.args[key], restricts))
    if join.method == "NATURAL":
        _spell_out_natural(left, right, join)

    pairs = [(_only(left, name), _only(right, name)) for name in join.args.get("using") or []]
    for ours, theirs in pairs:
        one, other = (binder.column_for(column.bindings[0]) for column in (ours, theirs))
        block.conditions.append(Condition(exp.EQ(this=one, expression=other), restricts))
        binder.doubt(sources, ours.name)
    if pairs:
        join.set("using", [ours.bindings[0].field.identifier() for ours, _ in pairs])
    if join.kind in ("SEMI", "ANTI"):
        return Side(sources, left.columns)
    return Side(sources, _merge(left, right, pairs, side, binder.dialect))


def _spell_out_natural(left: Side, right: Side, join: exp.Join) -> None:
    """As USING, since the engine would also match columns that the pack leaves out."""
    theirs = {column.name.lower() for column in right.columns if column.name}
    shared = [column.name for column in left.columns if column.name.lower() in theirs]
    if not shared:
        raise RefusalError(
            "cross_join", "the sides of a NATURAL JOIN share no column. Join them with ON."
        )
    join.set("method", None)
    join.set("using", [exp.to_identifier(name) for name in dict.fromkeys(shared)])


def _only(side: Side, name: exp.Expr) -> Joined:
    for column in side.columns:
        if column.name.lower() == name.name.lower():
            return column
    raise RefusalError(
        "unknown_column", f"USING names {name.name}, which one side lacks. Join with ON."
    )


def _merge(
    left: Side, right: Side, pairs: list[tuple[Joined, Joined]], side: str, dialect: str
) -> list[Joined]:
    merged = {}
    for ours, theirs in pairs:
        bindings = {"RIGHT": theirs.bindings, "FULL": ours.bindings + theirs.bindings}
        merged[ours] = Joined(bindings.get(side, ours.bindings), merged=True)
    matched = {theirs for _, theirs in pairs}
    rest = [column for column in right.columns if column not in matched]
    if dialect in ("sqlite", "duckdb"):
        return [merged.get(column, column) for column in left.columns] + rest
    return [*merged.values(), *(column for column in left.columns if column not in merged), *rest]
