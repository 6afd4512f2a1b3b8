"""A plan's values as columns."""

from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property

from sqlglot import exp

from sqlchord.core.language.tokens import plural
from sqlchord.core.packs.paths import Path, end_of, path_to, step_along
from sqlchord.core.packs.semantics import Dimension, Event, Role
from sqlchord.core.planner.compiler import calendar
from sqlchord.core.planner.compiler.figures import Figures, Titled, scale_suffix
from sqlchord.core.planner.compiler.money import converted, currency_suffix
from sqlchord.core.planner.compiler.scope import Scope, column
from sqlchord.core.planner.plan import (
    FUNCTION_WORDS,
    Aggregate,
    Attribute,
    Change,
    Figure,
    Identity,
    Share,
    Size,
    TimeKey,
    Value,
)
from sqlchord.core.planner.unread import UnreadError

_FUNCTIONS: dict[str, type[exp.AggFunc]] = {
    "sum": exp.Sum,
    "avg": exp.Avg,
    "max": exp.Max,
    "min": exp.Min,
}
_TEXT_TYPES = ("CHAR", "TEXT", "STRING", "CLOB")


@dataclass
class Columns:
    """How a value is shown."""

    shown: list[Titled]
    # What it is ranked, compared or counted by, and with `shown`, grouped by.
    key: exp.Expr
    # Columns that go before it, to say which period or currency it is in.
    context: list[Titled] = field(default_factory=list)


class Values:
    def __init__(self, scope: Scope, aggregates: Set[Aggregate]) -> None:
        self.scope = scope
        # Beside a count, a sum must not drop the events that have no size.
        self._counts_all = any(each.function == "count" for each in aggregates)
        # Nor may a count of parties drop, from the other figures, the events that have none.
        self._has_several = len(aggregates) > 1
        self.pack = scope.statement.dataset.pack
        self.event: Event | None = self.pack.semantics.events.get(scope.table)

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.scope)

    @property
    def requirements(self) -> list[exp.Expr]:
        return self.figures.requirements if "figures" in vars(self) else []

    def role_path(self, role: Role | None) -> Path:
        return path_to(role, self.pack.schema) if role else ()

    def attribute_path(self, attribute: Attribute) -> Path:
        return self.role_path(attribute.role) + path_to(attribute.dimension, self.pack.schema)

    def end_of(self, path: Path) -> str:
        return path[-1].table if path else self.scope.table

    def key_column(self, table: str) -> str:
        if named := self.pack.references.named_table(table):
            return named.key
        # One column of a longer key would count or group several rows as one.
        if len(key := self.pack.schema.tables[table].primary_key) != 1:
            raise UnreadError(
                reason=f"It needs to tell the rows of {table} apart, and the pack's schema.csv "
                "gives that table no primary key of one column."
            )
        return key[0]

    def key(self, value: Value, optional: bool = False) -> exp.Expr:
        """The one expression that stands for `value`, with no join made only for show."""
        match value:
            case Identity(role):
                path = self.role_path(role)
                return self.scope.field(path, self.key_column(self.end_of(path)), optional)
            case Attribute(dimension):
                path = self.attribute_path(value)
                name = dimension.column or self.key_column(self.end_of(path))
                return self.typed(self.scope.field(path, name, optional), dimension)
            case Figure() | Change():
                return self.figures.value(value)
            case Size():
                return self._size(value, optional)
        return self.columns(value, optional).key

    def typed(self, cell: exp.Expr, dimension: Dimension) -> exp.Expr:
        """Numbers and dates that are stored as text, in which 9 would come after 10."""
        if dimension.type not in ("number", "year", "date") or not dimension.column:
            return cell
        if not self._is_stored_as_text(dimension):
            return cell
        filled = exp.Nullif(this=cell, expression=exp.Literal.string(""))
        if dimension.type == "date":
            return filled
        return exp.cast(filled, "INT" if dimension.type == "year" else "DOUBLE")

    def filled(self, attribute: Attribute) -> exp.Expr:
        """Null where the value is missing, as it is if it is empty text."""
        cell, dimension = self.key(attribute, optional=True), attribute.dimension
        may_be_empty = dimension.type in ("text", "opaque") and self._is_stored_as_text(dimension)
        return exp.Nullif(this=cell, expression=exp.Literal.string("")) if may_be_empty else cell

    def _is_stored_as_text(self, dimension: Dimension) -> bool:
        stored = self.pack.schema.tables[end_of(dimension, self.pack.schema)].columns
        own = stored.get(dimension.column or "")
        return own is not None and any(name in own.type.upper() for name in _TEXT_TYPES)

    def columns(self, value: Value, optional: bool) -> Columns:
        """With `optional`, rows that lack the value are kept."""
        match value:
            case Identity(role):
                return self._labelled(
                    value, self.role_path(role), role.name if role else self.scope.table, optional
                )
            case Attribute():
                return self._attribute(value, optional)
            case Figure() | Change():
                figures = Figures(self.scope, optional=True) if optional else self.figures
                cell = figures.value(value)
                return Columns([(figures.title(value), cell)], cell, figures.context(value))
            case TimeKey():
                return self._time(value)
            case Size():
                return self._size_columns(value, optional)
            case Aggregate():
                return self._aggregate(value)
        raise AssertionError(f"{Share.__name__} is compiled with its conditions.")

    def _labelled(self, value: Value, path: Path, title: str, optional: bool) -> Columns:
        table = self.end_of(path)
        hint = title if isinstance(value, Identity) and path else None
        alias = self.scope.reach(path, optional, hint)
        named = self.pack.references.named_table(table)
        label = column(alias, named.label if named else self.key_column(table))
        return Columns([(title, label)], self.key(value, optional))

    def _attribute(self, attribute: Attribute, optional: bool) -> Columns:
        dimension, role = attribute.dimension, attribute.role
        is_own = role is None or (self.event and role == self.event.own_role)
        is_plain = is_own or role is None or dimension.name.startswith(f"{role.name}_")
        title = dimension.name if is_plain or role is None else f"{role.name}_{dimension.name}"
        path = self.attribute_path(attribute)
        if dimension.column:
            cell = self.key(attribute, optional)
            return Columns([(title, cell)], cell)
        columns = self._labelled(attribute, path, title, optional)
        reference = self.pack.references.references.get(self.end_of(path))
        for code in reference.codes[:1] if reference else []:
            columns.shown.append((f"{title}_code", column(self.scope.reach(path, optional), code)))
        return columns

    def date_parts(self) -> tuple[exp.Expr, exp.Expr, exp.Expr]:
        assert self.event is not None
        if parts := self.event.date.parts:
            year, month, day = (column(self.scope.root, part) for part in parts)
            return year, month, day
        date = self.event_date()
        return (
            calendar.part_of(date, "year"),
            calendar.part_of(date, "month"),
            calendar.part_of(date, "day"),
        )

    def event_date(self) -> exp.Expr:
        assert self.event is not None
        if name := self.event.date.column:
            has_time = (
                "TIME" in self.pack.schema.tables[self.event.table].columns[name].type.upper()
            )
            moment = column(self.scope.root, name)
            return exp.cast(moment, "DATE") if has_time else moment
        year, month, day = self.date_parts()
        return exp.DateFromParts(year=year, month=month, day=day)

    def _time(self, key: TimeKey) -> Columns:
        if isinstance(key.of, Attribute):
            date = self.key(key.of, optional=True)
            year, month, day = (calendar.part_of(date, unit) for unit in ("year", "month", "day"))
            if key.unit == "day":
                parts = [("year", year), ("month", month), ("day", day)]
                return Columns(parts, calendar.sortable(year, month, day))
            shown = calendar.named_parts(year, month, key.unit)
            return Columns(shown, year if key.unit == "year" else year * 100 + shown[-1][1])
        if key.of:
            shown = self.figures.time_key(key.of, key.unit)
            return Columns(shown, shown[-1][1])
        assert self.event is not None
        year, month, day = self.date_parts()
        if key.unit != "day":
            shown = calendar.named_parts(year, month, key.unit)
            return Columns(shown, year if key.unit == "year" else year * 100 + shown[-1][1])
        if self.event.date.column:
            return Columns([("date", self.event_date())], self.event_date())
        return Columns(
            [("year", year), ("month", month), ("day", day)], calendar.sortable(year, month, day)
        )

    def _size(self, size: Size, optional: bool) -> exp.Expr:
        assert self.event and self.event.size
        spec, root = self.event.size, self.scope.root
        stored_in = column(root, spec.currency) if spec.currency else None
        return converted(
            column(root, spec.column),
            stored_in,
            self.event_date(),
            size.money,
            self.scope,
            optional,
        )

    def _size_columns(self, size: Size, optional: bool) -> Columns:
        assert self.event and self.event.size
        cell = self._size(size, optional)
        suffix = currency_suffix(size.money, self.scope) + scale_suffix(self.event.size.scale)
        columns = Columns(
            [(f"size{suffix}", cell)],
            cell,
        )
        if size.money == "original" and self.event.size.currency:
            link = f"{self.event.table}.{self.event.size.currency}"
            step = step_along(link, self.event.table, self.pack.schema)
            label = self.pack.references.references[step.table].label
            columns.context.append(("currency", self.scope.field((step,), label, optional=True)))
        return columns

    def _row(self) -> exp.Expr:
        """What to count so that each event counts once, though it has several parties."""
        if self.event and self.scope.fans_out:
            key = column(self.scope.root, self.key_column(self.scope.table))
            return exp.Distinct(expressions=[key])
        return exp.Star()

    def _aggregate(self, aggregate: Aggregate) -> Columns:
        of = aggregate.of
        if aggregate.function == "count":
            if of is None:
                rows = exp.Count(this=self._row())
                return Columns([("count", rows)], rows)
            name = (
                of.role.name
                if isinstance(of, Identity) and of.role
                else of.dimension.name
                if isinstance(of, Attribute)
                else "value"
            )
            counted = self.key(of, optional=self._has_several)
            different = exp.Count(this=exp.Distinct(expressions=[counted]))
            return Columns([(plural(name), different)], different)
        assert of is not None
        function, word = _FUNCTIONS[aggregate.function], FUNCTION_WORDS[aggregate.function]
        cell = self.key(of, self._counts_all)
        total = function(this=cell)
        if isinstance(of, Figure | Change):
            title, figure = self.figures.title(of), of.end if isinstance(of, Change) else of
            date = (
                self.figures.date(figure)
                if figure.measure.series or figure.measure.formula
                else None
            )
            span = (
                [("first_date", exp.Min(this=date)), ("last_date", exp.Max(this=date.copy()))]
                if date
                else []
            )
        else:
            title, span = self.columns(of, self._counts_all).shown[0][0], []
        # How many figures went into it, so that a gap in the data shows.
        figures = exp.Count(this=cell.copy() if self._counts_all else exp.Star())
        context: list[Titled] = (
            [] if isinstance(of, Attribute) else [*span, ("values_used", figures)]
        )
        return Columns([(f"{word}_{title.removeprefix('total_')}", total)], total, context)
