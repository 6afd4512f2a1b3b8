"""A model's account of a result, which stands only if the rows bear out each of its numbers."""

import json
from collections.abc import Iterator
from importlib.resources import files

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Execution, Generation, ModelCall, Narration, Outline
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import BusyError, SqlchordError
from sqlchord.core.insight.fact_check import unfounded
from sqlchord.core.insight.result import Result
from sqlchord.core.insight.units import currency_codes, unit_of
from sqlchord.core.models.briefing import one_line, prompt, section
from sqlchord.core.models.chat import ChatModel, Messages
from sqlchord.core.models.replies import Reply
from sqlchord.core.text import listed, short, visible
from sqlchord.core.warehouse.rows import Rows

MOST_ROWS = 100
MOST_ROW_CHARACTERS = 16_000
MOST_CHARACTERS = 1_200


class NarrativeReply(Reply):
    narrative: str


def narrate(
    question: Question,
    generation: Generation,
    execution: Execution,
    dataset: Dataset,
    model: ChatModel,
    patience_seconds: float = 0,
) -> Narration:
    """Raises only `BusyError`, and only for a wait within `patience_seconds`."""
    if execution.truncated or len(execution.rows) > MOST_ROWS:
        return no_narrative(f"It is written only for a whole result of up to {MOST_ROWS} rows.")
    lines = [json.dumps(row, ensure_ascii=False) for row in [execution.columns, *execution.rows]]
    if sum(map(len, lines)) > MOST_ROW_CHARACTERS:
        return no_narrative(f"The rows have over {MOST_ROW_CHARACTERS:,} characters.")
    outline = generation.outline or execution.outline or Outline()
    rows = Rows("", execution.columns, execution.rows)
    result = Result(rows, outline, dataset.derived(currency_codes))
    calls: list[ModelCall] = []
    try:
        messages = _prompt(question, result, lines)
        text = one_line(model.ask("narrative", messages, NarrativeReply, calls).narrative)
    except SqlchordError as error:
        if isinstance(error, BusyError) and error.seconds <= patience_seconds:
            raise
        # Its remedy is for a question that failed, which this one has not.
        return no_narrative(str(error).partition(". ")[0].removesuffix(".") + ".", calls)
    if not 0 < len(text) <= MOST_CHARACTERS:
        return no_narrative(f"The model's was empty or over {MOST_CHARACTERS:,} characters.", calls)
    if faults := unfounded(text, result, (key.label for key in execution.keys)):
        quoted = listed([f'"{short(fault, 40)}"' for fault in faults[:3]])
        return no_narrative(f"The model's was dropped: the rows do not bear out {quoted}.", calls)
    return Narration(narrative=visible(text), calls=calls)


def no_narrative(cause: str, calls: list[ModelCall] | None = None) -> Narration:
    return Narration(warning=f"There is no narrative. {cause}", calls=calls or [])


def _prompt(question: Question, result: Result, lines: list[str]) -> Messages:
    instructions = (files(__package__) / "narrative.md").read_text("utf-8").strip()
    parts = [
        section("Question", [one_line(question.text)]),
        section("Notes on columns", _notes(result)),
        section("Rows, after a line of headings", lines),
    ]
    return prompt([instructions], parts)


def _notes(result: Result) -> Iterator[str]:
    for output in result.outputs:
        notes = [output.title, unit_of(output, output.scale)]
        if output.mixed:
            stated = " and ".join(output.unit_columns) or "no column"
            notes.append(f"its currency or unit may differ by row, and is given in {stated}")
        if output.unit or output.mixed:
            yield f"{output.column}: {'; '.join(filter(None, notes))}"
