"""A plan's filters as conditions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from sqlchord.core.packs.paths import Path, path_to
from sqlchord.core.planner.compiler import calendar
from sqlchord.core.planner.compiler.scope import Scope, column
from sqlchord.core.planner.compiler.values import Values
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Attribute,
    Change,
    Compare,
    During,
    Either,
    Equals,
    Figure,
    Filter,
    Has,
    Holds,
    Known,
    Lacks,
    Matches,
    Named,
    OfKind,
    Plan,
    Related,
    Size,
    Sized,
    Value,
    Versus,
)

# A filter on what lies at the end of a path from the plan's table.
Remote = Named | Among | Holds | Has | During
# A filter on values that each of the plan's rows has at most one of.
Plain = Compare | Equals | Matches | Known | Versus | Related | Either
_WILDCARDS = {"contains": "%{}%", "starts with": "{}%", "ends with": "%{}"}
_ESCAPE = "!"
_OPERATORS = {">": exp.GT, ">=": exp.GTE, "<": exp.LT, "<=": exp.LTE}


class Conditions:
    def __init__(self, values: Values, keys_of: Callable[[Plan], exp.Select]) -> None:
        self._values, self._scope, self._keys_of = values, values.scope, keys_of
        self._statement = values.scope.statement

    def of(self, filters: Sequence[Filter], optional: bool = False) -> list[exp.Expr]:
        """With `optional`, the joins that the conditions need drop no rows."""
        conditions: list[exp.Expr] = []
        # Filters behind a join that would repeat rows go into subqueries.
        branches: list[tuple[Path, list[Remote]]] = []
        for each in filters:
            if isinstance(each, Plain):
                conditions.append(self._plain(each, optional))
            elif not isinstance(each, Remote) or (isinstance(each, During) and not each.attribute):
                conditions.append(self._of_event(each))
            elif not (branch := self._branch(each)):
                conditions.append(self._remote(each, self._scope, self._path(each), optional))
            elif shared := next(
                (f for path, f in branches if path == branch and _may_share(each, f)), None
            ):
                shared.append(each)
            else:
                branches.append((branch, [each]))
        return conditions + [
            self._subquery(branch, remotes, optional) for branch, remotes in branches
        ]

    def _path(self, remote: Remote) -> Path:
        if isinstance(remote, Among | During):
            assert remote.attribute is not None
            return self._values.attribute_path(remote.attribute)
        return self._values.role_path(remote.role)

    def _branch(self, remote: Remote) -> Path:
        """The path up to the filter's first step that gives many rows, if that is not joined."""
        path = self._path(remote)
        starts = (path[: at + 1] for at, step in enumerate(path) if step.many)
        return next((start for start in starts if not self._scope.has(start)), ())

    def _subquery(self, branch: Path, remotes: list[Remote], optional: bool) -> exp.Expr:
        is_negated = getattr(remotes[0], "negated", False)
        inner = Scope(self._statement, branch[-1].table)
        conditions = [self._statement.condition(sql, inner.root) for sql in branch[-1].where]
        for remote in remotes:
            plain = remote if isinstance(remote, During) else replace(remote, negated=False)
            conditions.append(self._remote(plain, inner, self._path(remote)[len(branch) :], False))
        query = inner.select(column(inner.root, branch[-1].to_column)).where(
            *conditions, copy=False
        )
        return _in(self._scope.link(branch, optional), query, is_negated)

    def _remote(self, remote: Remote, scope: Scope, path: Path, optional: bool) -> exp.Expr:
        table = path[-1].table if path else scope.table

        def field(name: str | None = None) -> exp.Expr:
            return scope.field(path, name or self._values.key_column(table), optional)

        match remote:
            case Named(mentions, _, negated):
                keys = dict.fromkeys(self._statement.entities[mention] for mention in mentions)
                return _among(field(), [exp.convert(key) for key in keys], negated)
            case Has(plan, _, negated):
                return _in(field(), self._keys_of(plan), negated)
            case Holds(condition, _, negated):
                holds = self._statement.condition(condition.sql, scope.reach(path, optional))
                return _opposite(holds) if negated else holds
            case Among():
                return self._among_rows(remote, scope, path, optional)
        assert remote.attribute is not None
        dimension = remote.attribute.dimension
        within = calendar.years_within if dimension.type == "year" else calendar.dates_within
        return within(self._values.typed(field(dimension.column), dimension), remote.periods)

    def _among_rows(self, among: Among, scope: Scope, path: Path, optional: bool) -> exp.Expr:
        dimension = among.attribute.dimension
        if dimension.column:
            keys = [exp.convert(row.id) for row in among.rows]
        else:
            keys = [self._statement.key(row) for row in among.rows]
        is_widened = among.negated and dimension.elsewhere
        cell = scope.field(path, among.rows[0].column, optional or bool(is_widened))
        condition = _among(cell, keys, among.negated)
        if not is_widened or dimension.elsewhere is None:
            return condition
        own_steps = len(path_to(dimension, self._values.pack.schema))
        owner = scope.reach(path[: len(path) - own_steps], optional)
        elsewhere = exp.and_(
            cell.is_(exp.null()), self._statement.condition(dimension.elsewhere, owner)
        )
        return exp.paren(exp.or_(condition, elsewhere))

    def _plain(self, plain: Plain, optional: bool) -> exp.Expr:
        def cell(value: Value) -> exp.Expr:
            return self._values.key(value, optional)

        match plain:
            case Compare(value, operator, number):
                bound = calendar.number(number / self._scale(value))
                return _OPERATORS[operator](this=cell(value), expression=bound)
            case Equals(value, numbers, negated):
                return _among(cell(value), list(map(calendar.number, numbers)), negated)
            case Matches(attribute):
                return _matching(cell(attribute), plain)
            case Known(attribute, negated):
                is_unknown = self._values.filled(attribute).is_(exp.null())
                return is_unknown if negated else is_unknown.not_()
            case Versus(value, operator, plan):
                number_of = self._keys_of(plan).subquery(copy=False)
                return _OPERATORS[operator](this=cell(value), expression=number_of)
            case Related(attribute, plan, negated):
                link = self._values.key(attribute, optional or negated)
                listed = _in(link, self._keys_of(plan), negated)
                is_plain = not negated or self._is_own_key(attribute)
                return listed if is_plain else exp.paren(exp.or_(link.is_(exp.null()), listed))
        options = [exp.and_(*self.of(option, optional=True)) for option in plain.options]
        return calendar.any_of(options)

    def _is_own_key(self, attribute: Attribute) -> bool:
        table = self._values.pack.schema.tables[self._scope.table]
        return attribute.role is None and attribute.dimension.column in table.primary_key

    def _of_event(self, local: Filter) -> exp.Expr:
        event, root = self._values.event, self._scope.root
        assert event is not None
        match local:
            case OfKind(kind) if event.kind:
                key = self._values.pack.schema.foreign_key(event.table, event.kind)
                return column(root, event.kind).eq(
                    self._statement.labelled(key.target if key else "", kind.row)
                )
            case Sized(known) if event.size:
                is_unknown = column(root, event.size.column).is_(exp.null())
                return is_unknown.not_() if known else is_unknown
            case Lacks(role):
                step = self._values.role_path(role)[0]
                inner = Scope(self._statement, step.table)
                conditions = [self._statement.condition(sql, inner.root) for sql in step.where]
                query = inner.select(column(inner.root, step.to_column)).where(*conditions)
                return _in(column(root, step.column), query, negated=True)
        assert isinstance(local, During)
        if event.date.column:
            return calendar.dates_within(self._values.event_date(), local.periods)
        return calendar.parts_within(*self._values.date_parts(), local.periods)

    def _scale(self, value: Value | None) -> Decimal:
        match value:
            case Figure(measure) | Change(Figure(measure), _, "difference"):
                return Decimal(measure.scale)
            case Attribute(_, _, measure) if measure:
                return Decimal(measure.scale)
            case Size() if self._values.event and self._values.event.size:
                return Decimal(self._values.event.size.scale)
            case Aggregate(function, of) if function != "count":
                return self._scale(of)
        return Decimal(1)


def _may_share(new: Remote, others: list[Remote]) -> bool:
    """Whether they speak of the same row: "added to this index in 2024", but not "in both"."""
    if any(getattr(each, "negated", False) for each in [new, *others]):
        return False
    return not any(
        isinstance(o, Among) and isinstance(new, Among) and o.attribute == new.attribute
        for o in others
    )


def _opposite(condition: exp.Expr) -> exp.Expr:
    is_a_denial = isinstance(condition, exp.Not) and isinstance(condition.this, exp.Is)
    return condition.this if is_a_denial else exp.not_(condition)


def _among(cell: exp.Expr, keys: list[exp.Expr], negated: bool) -> exp.Expr:
    if len(keys) == 1:
        return cell.neq(keys[0]) if negated else cell.eq(keys[0])
    return cell.isin(*keys).not_() if negated else cell.isin(*keys)


def _matching(cell: exp.Expr, matches: Matches) -> exp.Expr:
    # SQLite lowers ASCII alone, so the engine lowers both sides.
    def lowered(text: str) -> exp.Expr:
        is_safe = text.isascii()
        literal = exp.Literal.string(text.lower() if is_safe else text)
        return literal if is_safe else exp.Lower(this=literal)

    cell = exp.Lower(this=cell)
    if matches.how == "is":
        return _among(cell, [lowered(matches.text)], matches.negated)
    text = "".join(_ESCAPE * (sign in f"%_{_ESCAPE}") + sign for sign in matches.text)
    like: exp.Expr = exp.Like(this=cell, expression=lowered(_WILDCARDS[matches.how].format(text)))
    if text != matches.text or "\\" in text:
        like = exp.Escape(this=like, expression=exp.Literal.string(_ESCAPE))
    return exp.not_(like) if matches.negated else like


def _in(cell: exp.Expr, query: exp.Select, negated: bool) -> exp.Expr:
    if not negated:
        return exp.In(this=cell, query=query.subquery(copy=False))
    # One null among its rows would make NOT IN true for nothing.
    query = query.where(query.expressions[0].is_(exp.null()).not_(), copy=False)
    return exp.In(this=cell, query=query.subquery(copy=False)).not_(copy=False)
