"""One answer as a page that stands alone."""

import json
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from sqlchord.core.answers import Answer, Status
from sqlchord.core.artifacts import Execution
from sqlchord.pages import wording
from sqlchord.pages.cells import is_numeric, written
from sqlchord.pages.labelled_sql import labelled_sql
from sqlchord.pages.rendering import render
from sqlchord.pages.svg import chart_svg, narrowed
from sqlchord.pages.timeline import Moment, circumstances, timeline_of

MOST_ROWS = 1_000
TONES = {
    Status.ANSWERED: "good",
    Status.NEEDS_CLARIFICATION: "warn",
    Status.UNANSWERABLE: "warn",
    Status.NEEDS_MODEL: "warn",
    Status.REFUSED: "bad",
    Status.FAILED: "bad",
}
_CLAIMS = {
    "keys": "Each key was looked up for this question, or is a default of the pack.",
    "labels": "Each label is a stored value.",
    "entities": "Each entity that the question names constrains the query.",
    "joins": "Each join follows a declared key or path.",
    "fan_out": "No sum, average or count runs over repeated rows.",
}


class _Column(NamedTuple):
    name: str
    is_numeric: bool
    texts: list[str | None]


def answer_page(answer: Answer, index: str | None = None) -> str:
    """With a trace it has the keys, the proof and the timeline too. `index` is a URL to go back."""
    trace = answer.trace or {}
    execution = Execution.model_validate(trace.get("execution") or {})
    moments = timeline_of(trace) if trace else []
    # A query that was refused or disproved is the one thing that its reader wants to see.
    sql = answer.sql or (trace.get("generation") or {}).get("sql")
    return render(
        "answer.html",
        answer=answer,
        index=index,
        trace=trace,
        is_statement=_is_statement(answer, moments),
        tone=TONES[answer.status],
        wording=wording,
        circumstances=circumstances(trace) if trace else [],
        charts=_charts(answer.chart),
        rows=answer.rows[:MOST_ROWS],
        columns=_columns(answer),
        sql=labelled_sql(sql, execution.keys) if sql else None,
        execution=execution,
        claims=_CLAIMS,
        moments=moments,
        seconds=max((each.began + each.step["seconds"] for each in moments), default=0),
        artifact_text=_artifact_text,
    )


def _is_statement(answer: Answer, moments: list[Moment]) -> bool:
    """A person's own SQL takes no route, and execution is its only step."""
    stages = [moment.step["stage"] for moment in moments]
    return answer.route is None and (answer.sql is not None or stages == ["execution"])


def _columns(answer: Answer) -> list[_Column]:
    values = ([row[at] for row in answer.rows[:MOST_ROWS]] for at in range(len(answer.columns)))
    return [
        _Column(name, is_numeric(own), written(name, own))
        for name, own in zip(answer.columns, values, strict=True)
    ]


def _charts(spec: dict[str, Any] | None) -> dict[str, Markup]:
    """One for each width of screen, since text that is scaled down cannot be read."""
    # The specification may come from a file that was edited. The table says all that it would.
    with suppress(ValueError):
        if spec:
            return {"wide": chart_svg(spec), "narrow": chart_svg(narrowed(spec))}
    return {}


def _artifact_text(moment: Moment) -> str:
    """Without what the page has elsewhere, and would double its size."""
    own = {k: v for k, v in moment.artifact.items() if k not in ("calls", "rows", "chart")}
    if moment.step["stage"] == "spans":
        own["rows"] = moment.artifact["rows"]
    lines = (f"{name}: {_json(value)}" for name, value in own.items() if value not in (None, []))
    return "\n".join(lines)


def _json(value: object) -> str:
    """With a line for each item of a list, and for each field of a record."""
    dump = partial(json.dumps, ensure_ascii=False)
    if isinstance(value, dict):
        return "".join(f"\n  {name}: {dump(each)}" for name, each in value.items())
    if isinstance(value, list):
        return "".join(f"\n  {dump(each)}" for each in value)
    return dump(value)
