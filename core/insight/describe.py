"""All that is computed of a result, for a question or for a person's own SQL."""

from sqlglot import exp

from sqlchord.core.artifacts import Execution, Grounding, Outline
from sqlchord.core.dataset import Dataset
from sqlchord.core.guard.run import GuardedRows
from sqlchord.core.insight.chart import chart_of
from sqlchord.core.insight.keys import keys_in
from sqlchord.core.insight.result import Result
from sqlchord.core.insight.sentence import sentence_of
from sqlchord.core.insight.traced import traced_outline
from sqlchord.core.insight.units import currency_codes
from sqlchord.core.insight.warnings import warnings_of
from sqlchord.core.proof.reading import Reading


def describe(
    rows: GuardedRows,
    query: exp.Query,
    reading: Reading | None,
    dataset: Dataset,
    grounding: Grounding,
    planned: Outline | None = None,
) -> Execution:
    """The rows with their sentence, warnings and chart, and the label of each key in `query`."""
    outline = planned or traced_outline(query, reading, rows.columns, dataset)
    result = Result(rows, outline, dataset.derived(currency_codes))
    return Execution(
        sql=rows.sql,
        columns=rows.columns,
        rows=rows.rows,
        truncated=rows.truncated,
        readings=[*rows.readings, *warnings_of(result)],
        summary=sentence_of(result),
        chart=chart_of(result),
        outline=None if planned else outline,
        keys=keys_in(reading, grounding, dataset),
    )
