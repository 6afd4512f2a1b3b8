"""`references.yaml`: the tables whose rows questions name."""

from typing import Literal

from pydantic import Field, HttpUrl

from sqlchord.core.packs.files import PackModel, Sql

NameKind = Literal["everyday", "former", "code"]


class NamedSet(PackModel):
    """Words that stand for several rows at once."""

    names: list[str] = Field(min_length=1)
    rows: list[str] = Field(min_length=1)


class Reference(PackModel):
    key: str
    label: str
    description: str = ""
    # Other columns that name a row: in words, and as short codes that may look like words.
    aliases: list[str] = []
    codes: list[str] = []
    # A column of longer text, for searching and for prompts.
    notes: str | None = None
    # Conditions on a row: whether it is offered at all, and whether it wins a tie of labels.
    curation: Sql | None = None
    prefer: Sql | None = None
    # Labels of the rows that a query may use though the question does not name them.
    defaults: list[str] = []
    synonyms: dict[str, list[str]] = {}
    sets: list[NamedSet] = []
    # Adds the usual names, codes and demonyms of the rows.
    standard: Literal["countries"] | None = None


class TextValues(PackModel):
    """A plain text column whose stored values questions name."""

    description: str = ""
    synonyms: dict[str, list[str]] = {}
    # Stored values that mean something wider to whoever asks.
    ignore: list[str] = []


class NameSource(PackModel):
    """A query that gives an entity's key and one more name for it."""

    kind: NameKind
    sql: Sql


class Prominence(PackModel):
    """When one namesake is so much better known that a bare name means it."""

    # Gives an entity's key and a score.
    sql: Sql
    # How many times the runner-up's score it takes to win.
    lead: float = Field(default=5, gt=1)
    # From this score, a name may drop generic words or be an ordinary word in lower case.
    known: float = 0
    # From this score, its first word, its last or its initials are enough.
    well_known: float = 0


class Resolver(PackModel):
    """A Reconciliation API 0.2 service whose identifiers are this table's keys."""

    url: HttpUrl
    type: str | None = None
    timeout_seconds: float = Field(default=5, gt=0)


class EntityTable(PackModel):
    key: str
    label: str
    description: str = ""
    names: list[NameSource] = []
    # Gives an entity's key, then columns of text that tell namesakes apart.
    traits: Sql | None = None
    prominence: Prominence | None = None
    synonyms: dict[str, list[str]] = {}
    resolver: Resolver | None = None


class References(PackModel):
    references: dict[str, Reference] = {}
    # By `table.column`.
    values: dict[str, TextValues] = {}
    entities: dict[str, EntityTable] = {}

    def named_table(self, table: str) -> Reference | EntityTable | None:
        return self.references.get(table) or self.entities.get(table)
