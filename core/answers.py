"""What goes in and what comes out, the same on every interface."""

from datetime import date
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

Key = int | str
# A value as strict JSON holds it.
Cell = bool | int | float | str | None
Route = Literal["verified", "planner", "model"]
RouteChoice = Literal["auto", "planner", "model"]

MAX_QUESTION_CHARACTERS = 2_000


class Record(BaseModel):
    """A value that travels as JSON. Unknown fields are ignored, so older readers keep working."""

    model_config = ConfigDict(frozen=True)


class Status(StrEnum):
    ANSWERED = "answered"
    NEEDS_CLARIFICATION = "needs_clarification"
    UNANSWERABLE = "unanswerable"
    NEEDS_MODEL = "needs_model"
    REFUSED = "refused"
    FAILED = "failed"


class Request(Record):
    """One question of a batch. `ref` comes back in its answer."""

    question: str
    ref: Key | None = None
    as_of: date | None = None
    pins: tuple[Key, ...] = ()


class Choice(Record):
    """An entity that a mention may mean. Pin its `id` to choose it."""

    mention: str
    table: str
    id: Key
    label: str
    description: str = ""


class Earlier(Record):
    """What a follow-up builds on. It travels with the question, so a worker looks nothing up."""

    id: str
    # A question that stands alone, however long the chain that led to it.
    text: str
    pins: tuple[Key, ...] = ()
    # What its answer asked the caller to choose from: entities, or whole questions.
    choices: tuple[Choice, ...] = ()
    offered: tuple[str, ...] = ()


class Question(Record):
    """An accepted question. `as_of` is fixed on acceptance, so a rerun reads dates alike."""

    id: str
    text: str
    as_of: date
    dataset: str
    ref: Key | None = None
    role: str | None = None
    route: RouteChoice = "auto"
    # Keys of entities that settle a clarification, taken from an earlier answer's `choices`.
    pins: tuple[Key, ...] = ()
    # Left out when unset, so that the digests of other questions stay as they were.
    follows: Earlier | None = Field(default=None, exclude_if=lambda earlier: earlier is None)


class Reading(Record):
    """How some words were read, or a default that was applied when `words` is empty."""

    kind: str
    words: str = ""
    meaning: str


class Usage(Record):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    # None when calls were made and no price is set.
    cost: float | None = 0.0


class Budget(Record):
    """What a batch may spend on the model. `cost` is in the currency of the price settings."""

    tokens: NonNegativeInt | None = None
    cost: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


class Answer(Record):
    id: str
    ref: Key | None = None
    question: str
    # For a follow-up: the earlier answer's id, and the whole question that it was taken to ask.
    follows: str | None = None
    standalone: str | None = None
    route: Route | None = None
    status: Status
    sql: str | None = None
    columns: list[str] = []
    rows: list[list[Cell]] = []
    truncated: bool = False
    readings: list[Reading] = []
    message: str | None = None
    summary: str | None = None
    # A model's account of the rows, where one is asked for. Each of its numbers is in them.
    narrative: str | None = None
    # A Vega-Lite specification, where the rows' shape suits a chart.
    chart: dict[str, Any] | None = None
    choices: list[Choice] = []
    suggestions: list[str] = []
    # Words that the planner could not place, even if a model then answered.
    unread: list[str] = []
    usage: Usage = Usage()
    trace: dict[str, Any] | None = None

    def to_json(self) -> str:
        """One line of strict JSON, with `trace` only where it was asked for."""
        line = self.model_dump_json(exclude={"trace"} if self.trace is None else None)
        # JSON allows these as they are, but readers of JSON lines may split on them.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        return line
