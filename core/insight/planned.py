"""The outline of the planner's result: each column's part, title, unit, scale and currency.

A value that this file does not know gets no entry, and so no unit.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlchord.core.artifacts import Outline, Output
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import Row
from sqlchord.core.insight.units import currency_codes
from sqlchord.core.language.tokens import plural, singular
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.semantics import Measure
from sqlchord.core.planner.compiler.titles import Titles
from sqlchord.core.planner.plan import (
    Aggregate,
    Attribute,
    Change,
    Compare,
    Days,
    Figure,
    Fiscal,
    Identity,
    Money,
    OfKind,
    Plan,
    Share,
    Size,
    TimeKey,
    Value,
    parts_of,
)
from sqlchord.core.text import words

Fields = dict[str, Any]

_FUNCTIONS = {"sum": "total", "avg": "average", "max": "highest", "min": "lowest"}


def planned_outline(plan: Plan, titles: Mapping[Value, Titles], dataset: Dataset) -> Outline:
    describer = _Describer(plan, dataset)
    outputs: dict[str, Output] = {}
    for value, own in titles.items():
        described = describer.outputs(value, own) if own.shown else ()
        outputs |= {output.column: output for output in described}
    for own in titles.values():
        for column in own.context.values():
            outputs.setdefault(column, Output(column=column, kind="detail"))
    ranked = titles.get(plan.ranking.value) if plan.ranking else None
    return Outline(
        outputs=list(outputs.values()),
        ranked_by=next(iter(ranked.shown.values()), None) if ranked else None,
        ascending=bool(plan.ranking and not plan.ranking.descending),
    )


class _Describer:
    def __init__(self, plan: Plan, dataset: Dataset) -> None:
        self._dataset = dataset
        self._semantics = semantics = dataset.pack.semantics
        self._event = semantics.events.get(plan.table)
        owner = self._event or semantics.subjects.get(plan.table)
        self._noun = singular(owner.words[0] if owner else words(plan.table))
        self._plan = plan

    def outputs(self, value: Value, titles: Titles) -> Iterator[Output]:
        column, *others = titles.shown.values()
        if isinstance(value, TimeKey):
            for part, name in titles.shown.items():
                yield Output(column=name, kind="period", context={part: name})
        elif isinstance(value, Attribute) and self._is_timeline(value):
            yield Output(column=column, kind="period", context={value.dimension.type: column})
        elif isinstance(value, Identity) or (isinstance(value, Attribute) and not value.measure):
            is_own = (value == Identity() or words(column) == "name") and not self._event
            title = self._noun if is_own and value.role is None else words(column)
            kind: Any = "name" if isinstance(value, Identity) else "trait"
            yield Output(column=column, kind=kind, title=title)
            yield from (Output(column=code, kind="detail") for code in others)
        elif fields := self._figure(value, words(column)):
            yield self._with_context(column, fields, titles.context)
            if isinstance(value, Change):
                yield from self._ends(value, titles.context)

    def _is_timeline(self, attribute: Attribute) -> bool:
        """A year or a date says when a total is only if nothing else groups it."""
        keys = [each for each in self._plan.outputs if not isinstance(each, Aggregate | Share)]
        is_alone = self._plan.is_grouped and keys == [attribute]
        return is_alone and attribute.dimension.type in ("year", "date")

    def _ends(self, change: Change, context: dict[str, str]) -> Iterator[Output]:
        for end, column in _ends_in(context).items():
            fields = self._measure(change.start if end == "start" else change.end)
            yield self._with_context(column, fields | {"kind": "detail"}, context, dated=False)

    def _with_context(
        self, column: str, fields: Fields, context: dict[str, str], dated: bool = True
    ) -> Output:
        may_vary = fields.get("mixed") or fields.get("unit") is None
        shown = [context[part] for part in ("currency", "unit") if part in context and may_vary]
        fields |= {"unit_columns": shown, "mixed": bool(shown or fields.get("mixed"))}
        return Output(column=column, context=context | _ends_in(context) if dated else {}, **fields)

    def _figure(self, value: Value | None, name: str) -> Fields | None:
        match value:
            case Figure():
                return self._measure(value)
            case Attribute(measure=Measure() as measure):
                return self._measure(Figure(measure))
            case Change():
                return self._change(value)
            case Size(money) if self._event and (size := self._event.size):
                currency = self._currency(money, varies=size.currency is not None)
                return {
                    "kind": "size",
                    "title": "size",
                    "unit": "money",
                    "scale": size.scale,
                } | currency
            case Share():
                return {"kind": "total", "title": "share", "unit": "percent"}
            case Aggregate("count", of):
                things = plural(name.removesuffix(" ids")) if name.endswith(" ids") else name
                counted = self._rows_counted() if of is None else things
                title = f"number of {counted}" if counted else "count"
                return {"kind": "total", "title": title, "unit": "count"}
            case Aggregate(function, of) if function in _FUNCTIONS and (
                inner := self._figure(of, name)
            ):
                title = f"{_FUNCTIONS[function]} {inner['title'].removeprefix('total ')}"
                # The highest of the daily highs is the high.
                if isinstance(of, Figure) and of.measure.over_time == function != "sum":
                    title = inner["title"]
                return inner | {"kind": "total", "title": title}
        return None

    def _rows_counted(self) -> str | None:
        """A figure that runs over time gives each subject a row for each of its periods."""
        plan = self._plan
        if self._event:
            kinds = [each.kind for each in plan.filters if isinstance(each, OfKind)]
            return plural(kinds[0].words[0] if len(kinds) == 1 else self._noun)
        own = (plan.outputs, tuple(each for each in plan.filters if isinstance(each, Compare)))
        runs = {f.timing for f in parts_of(own, Figure) if f.timing and not f.timing.is_single}
        if not runs:
            return plural(self._noun)
        if len(runs) > 1 or Identity() not in plan.outputs:
            return None
        match runs.pop():
            case Fiscal(quarterly=quarterly):
                return "quarters" if quarterly else "fiscal years"
            case Days(ends=ends):
                return f"{ends or 'day'}s"
        return None

    def _measure(self, figure: Figure) -> Fields:
        measure = figure.measure
        fields: Fields = {"kind": "measure", "title": _title(measure), "unit": measure.unit}
        subject = self._semantics.subjects[measure.table]
        varies = any(series.currency for series in series_of(measure, subject))
        if measure.unit is None:
            return fields
        if measure.unit in ("money", "price"):
            fields |= self._currency(figure.money, varies)
        return fields | {"scale": measure.scale}

    def _change(self, change: Change) -> Fields:
        end = self._measure(change.end)
        title = f"{'yearly ' * bool(change.years)}change in {end['title']}"
        if change.style == "percent":
            return {"kind": "change", "title": title, "unit": "percent"}
        unit = "points" if end["unit"] == "percent" else end["unit"]
        return end | {"kind": "change", "title": title, "unit": unit}

    def _currency(self, money: Money, varies: bool) -> Fields:
        """`varies`: each row is stored in a currency of its own."""
        currencies = self._semantics.currencies
        if currencies is None or (money == "original" and varies):
            return {"mixed": varies}
        label = money.label if isinstance(money, Row) else currencies.default
        return {"currency": self._dataset.derived(currency_codes).get(label, label)}


def _title(measure: Measure) -> str:
    """With an abbreviation in capitals, if the pack writes it so."""
    written = " ".join([measure.item or "", *measure.words]).split()
    return " ".join(w.upper() if w.upper() in written else w for w in measure.title.split())


def _ends_in(context: Mapping[str, str]) -> dict[str, str]:
    """The columns of a change's first and last values, which are the last two of its context."""
    last_two = list(context.items())[-2:]
    ends = {part.partition("_")[0]: column for part, column in last_two}
    return ends if list(ends) == ["start", "end"] else {}
