"""What each stage hands on. Every artifact is kept for audit."""

from decimal import Decimal
from typing import Any, Literal

from sqlchord.core.answers import Cell, Choice, Key, Question, Reading, Record, Route, Status
from sqlchord.core.language.spans import Mention, Spans


class ModelCall(Record):
    purpose: str
    model: str
    messages: list[dict[str, str]]
    reply: str
    seconds: float
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    # The endpoint reported no usage, so the tokens are worked out from the length of the text.
    estimated: bool = False
    cost: float | None = None
    error: str | None = None
    # Nothing was sent: this is the reply to that earlier question, whose record has the prompt.
    reused_from: str | None = None


class Artifact(Record):
    calls: list[ModelCall] = []
    # Why the stage's model half gave up. The question then fails with no further call.
    failure: str | None = None
    # What the stage had to do without, and the remedy.
    warning: str | None = None


class Verdict(Record):
    """Why a question ends without rows."""

    status: Status
    message: str
    choices: list[Choice] = []
    suggestions: list[str] = []
    # Words that the planner could not place.
    unread: list[str] = []


class Candidate(Record):
    """A row of a reference table. For a plain text column, `id` is the stored value."""

    table: str
    column: str
    id: Key
    label: str


class Lookup(Artifact):
    spans: Spans
    # At most 100 a table, best first.
    candidates: list[Candidate] = []
    # The rows that the question means: named outright, or chosen by the model.
    picked: list[Candidate] = []
    # The rows nearest to the formal names that the model gave, which it may not have seen.
    searched: list[Candidate] = []
    mentions: list[Mention] = []
    # The model's full form of a mention's words, where it differs from them.
    full_names: dict[str, str] = {}
    # The holding company that the model says reports for a mention.
    reported_as: dict[str, str] = {}


class Example(Record):
    """A bank example, with this warehouse's keys and in its dialect."""

    question: str
    reasoning: str
    sql: str
    similarity: float


class Retrieval(Artifact):
    examples: list[Example] = []
    # Set when the question is itself in the bank.
    verified: Example | None = None


class Link(Record):
    """The entity that a mention most likely means."""

    mention: str
    table: str
    id: Key
    label: str
    how: str
    # Every entity that fits as well as this one, itself first; empty when the link is settled.
    namesakes: list[Choice] = []

    def settled_on(self, choice: Choice, how: str = "the only namesake with such data") -> "Link":
        return Link(
            mention=self.mention, table=choice.table, id=choice.id, label=choice.label, how=how
        )


class Entities(Artifact):
    links: list[Link] = []
    absent: list[Mention] = []


class SchemaLinks(Artifact):
    tables: list[str] = []
    # Join conditions that connect the tables, as SQL.
    joins: list[str] = []
    # The model half: `table.column` names, and the filters that the question implies.
    columns: list[str] = []
    filters: list[str] = []
    # What the model named that the schema does not hold.
    dropped: list[str] = []


class Linked(Record):
    """All that generation works from."""

    question: Question
    lookup: Lookup
    retrieval: Retrieval
    entities: Entities
    schema_links: SchemaLinks


class GroundedRow(Record):
    table: str
    id: Key
    label: str


class Grounding(Record):
    """What a query may use, and what it must: the premises of the proof."""

    rows: list[GroundedRow] = []
    entities: list[GroundedRow] = []
    numbers: list[Decimal] = []


class Probe(Record):
    """A query that returns no row when `cause` is why an answer is empty."""

    sql: str
    cause: str


Unit = Literal["money", "price", "percent", "points", "ratio", "count", "quantity"]


class Output(Record):
    """What is known for certain of one column of a result. Other columns are given by name."""

    column: str
    # A `name` says whose row it is, and a `trait` something of it. A `measure` is followed over
    # time and a `size` is one event's. A `number` is a figure of which no more is known.
    kind: Literal[
        "name", "trait", "period", "detail", "measure", "change", "total", "size", "number"
    ]
    title: str = ""
    unit: Unit | None = None
    # What one unit of the column is worth: 1000000 for a figure in millions.
    scale: int = 1
    currency: str | None = None
    # Its currency or unit may differ by row. `unit_columns` say how, if any do.
    mixed: bool = False
    unit_columns: list[str] = []
    # The columns that go with it, by the part that each plays, such as `fiscal_year` or `start`.
    context: dict[str, str] = {}


class Outline(Record):
    """What is known of a result before its rows are."""

    outputs: list[Output] = []
    ranked_by: str | None = None
    ascending: bool = False


class Generation(Artifact):
    """Either `sql`, in the warehouse's dialect, or a `verdict`."""

    route: Route
    sql: str | None = None
    verdict: Verdict | None = None
    grounding: Grounding = Grounding()
    outline: Outline | None = None
    readings: list[Reading] = []
    # What is missing if no value comes back, and no probe says why.
    empty_cause: str | None = None
    # Picked rows that the SQL leaves out, which make an empty result worth a reflection.
    unused: list[GroundedRow] = []
    # The parts of the model route that settings switched off.
    left_out: list[str] = []
    # Set beside a verdict when `sql` failed on a trial run, and a reflection may mend it.
    fault: str | None = None


class Claim(Record):
    name: Literal["keys", "labels", "entities", "joins", "fan_out"]
    result: Literal["proved", "disproved", "unknown"]
    detail: str = ""


class KeyUse(GroundedRow):
    """A key in a query, and the column that it is compared with, as `table.column`."""

    column: str


class Execution(Artifact):
    """Either rows or a `verdict`. `fault` says what a reflection should mend."""

    sql: str | None = None
    claims: list[Claim] = []
    columns: list[str] = []
    rows: list[list[Cell]] = []
    truncated: bool = False
    # Those that ran because the planner's query gave no rows, or only NULL or zero.
    probes: list[Probe] = []
    readings: list[Reading] = []
    summary: str | None = None
    chart: dict[str, Any] | None = None
    # Only where generation gave none: what the pack says of the columns that the query reads.
    outline: Outline | None = None
    keys: list[KeyUse] = []
    verdict: Verdict | None = None
    fault: str | None = None


class Narration(Artifact):
    """A model's account of the rows, or in `warning` the reason why there is none."""

    narrative: str | None = None
