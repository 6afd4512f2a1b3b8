"""The sentence for a result of one row."""

from collections.abc import Sequence
from decimal import Decimal

from sqlchord.core.artifacts import Output
from sqlchord.core.insight.periods import dated
from sqlchord.core.insight.result import FIGURES, Figure, Result, is_naming, title_of
from sqlchord.core.insight.units import amount, number_in, plain
from sqlchord.core.text import agreeing, capitalized, counted, listed, short

_MOST_PARTS = 6


def of_one_row(result: Result) -> str:
    owner = next((each for each in result.labels if each.kind == "name"), None)
    name = result.cells(owner.column)[0] if owner else None
    whose = short(name) if isinstance(name, str) else ""
    told = [each for each in result.outputs if each.kind not in ("period", "detail")]
    told = [each for each in told if not (whose and each is owner)]
    told = [e for e in told if e.kind != "trait" or result.cells(e.column)[0] is not None] or told
    # Only the planner knows whose figure it is, and what to call it.
    is_planned = any(each.title and each.kind != "number" for each in result.outputs)
    if not is_planned or len(told) > _MOST_PARTS:
        return _pairs(result)
    (period,) = result.periods({})
    if period and not any(each.kind in ("measure", "change") for each in told):
        heading = ", ".join(filter(None, [whose, capitalized(str(period))]))
        facts = listed([f"the {_fact(result, each, 'was', dates=False)}" for each in told])
        return (f"{heading}: {facts}" if facts else heading) + _basis(result, told)
    if not told:
        return f"The {title_of(owner)} is {whose}" if owner and whose else _pairs(result)
    if whose and all(each.kind == "total" and each.unit == "count" for each in told):
        counts = [_fact(result, each, "is") for each in told]
        return f"For {whose}, {listed([f'the {fact}' for fact in counts])}"
    basis = _basis(result, told)
    lead, verb = "its" if whose else "the", "was" if basis else "is"
    facts = listed([f"{lead} {_fact(result, each, verb)}" for each in told])
    said = possessive(whose) + facts.removeprefix(lead) if whose else capitalized(facts)
    return said + basis


def possessive(name: str) -> str:
    name = short(name)
    if name.endswith(("'s", "'S")):
        return name
    return f"{name}'" if name.endswith(("s", "S")) else f"{name}'s"


def _fact(result: Result, output: Output, verb: str, dates: bool = True) -> str:
    """Such as "revenue in fiscal 2024 was $4.21 billion"."""
    title = title_of(output)
    figure = next((f for f in result.figures if f.output is output and f.points), None)
    if figure is None:
        return f"{title} {agreeing(verb, title)} {_cell(result, output, missing='not recorded')}"
    if change := _change(result, figure):
        return change
    (point,) = figure.points
    if when := dates and figure.when(point):
        return f"{title} {when} {agreeing('was', title)} {figure.said(point)}"
    return f"{title} {agreeing(verb, title)} {figure.said(point)}"


def _change(result: Result, figure: Figure) -> str | None:
    context, (point,) = figure.output.context, figure.points
    outputs = filter(None, (result.output(context.get(end)) for end in ("start", "end")))
    ends = [each for each in (Figure(result, output) for output in outputs) if each.points]
    if len(ends) != 2 or not (point.period and point.value):
        return None
    start, end = ends[0].told_apart(ends[0].points[0], ends[1].points[0])
    if began := figure.day("start_date", 0):
        start += f" {began.phrase}"
    elif began := figure.day("start_period_end", 0):
        start += f" in the period to {began}"
    by = amount(abs(point.value), figure.output, figure.unit_at(0))
    yearly = " a year" if figure.title.startswith("yearly") else ""
    moved = f"{'rose' if point.value > 0 else 'fell'} {by}{yearly}"
    return f"{ends[1].title} {moved}, from {start} to {end} {point.period.phrase}"


def _basis(result: Result, outputs: Sequence[Output]) -> str:
    """What totals are made of, if it is the same for all, so that a gap in the data shows."""
    parts = ("values_used", "first_date", "last_date")
    bases = {
        tuple(result.cells(output.context.get(part, ""))[0] for part in parts)
        for output in outputs
        if "values_used" in output.context
    }
    used, first, last = bases.pop() if len(bases) == 1 else (None, None, None)
    if type(used) is not int:
        return ""
    days = " to ".join(dict.fromkeys(str(day) for day in (dated(first), dated(last)) if day))
    return f", from {counted(used, 'figure')}{days and f' dated {days}'}"


def _pairs(result: Result) -> str:
    outputs = result.outputs
    if len(outputs) > _MOST_PARTS:
        # Names come first, and the figure that was asked for last.
        outputs = [*outputs[:2], outputs[-1]]
    return capitalized("; ".join(f"{title_of(each)}: {_cell(result, each)}" for each in outputs))


def _cell(result: Result, output: Output, missing: str = "none") -> str:
    cell = result.cells(output.column)[0]
    if (number := number_in(cell)) is None:
        return missing if cell is None else short(dated(cell) or cell)
    if output.kind in FIGURES:
        return amount(number, output, result.unit_at(output, 0))
    is_label = isinstance(number, int) and (output.title or is_naming(output.column))
    return short(number) if is_label else plain(Decimal(repr(number)))
