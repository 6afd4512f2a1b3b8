"""What each table is, and what part each of its columns plays."""

from dataclasses import dataclass, field
from typing import Literal

from sqlchord.core.drafting.keys import KEY_WORDS
from sqlchord.core.drafting.names import without
from sqlchord.core.drafting.sampling import ColumnSample, TableSample
from sqlchord.core.drafting.sensitive import is_secret
from sqlchord.core.packs.schema import Schema, UniqueKey

Part = Literal["measure", "number", "year", "date", "text"]

# A text column is small, and questions may name its values, up to these limits.
MOST_VALUES = 1_000
_LONGEST_VALUE = 40
_LONGEST_CODE = 8
_MOST_REFERENCE_ROWS = 1_000
_MOST_REFERENCE_DETAILS = 1
_KINDS_OF_THING = frozenset("type kind status category class country currency unit reason".split())
_NAMING_NUMBERS = frozenset(
    {*KEY_WORDS, "zip", "zipcode", "postcode", "month", "day", "quarter", "week"}
)
_DATE_WORDS = frozenset("date datetime timestamp birthday birthdate".split())
_LABELS = (("name",), ("full", "name"), ("title",), ("label",), ("display", "name"))
_OTHER_LABELS = ("company name", "business name", "organization name", "username", "headline")
_GIVEN_NAMES = (("first", "name"), ("given", "name"), ("firstname",), ("forename",), ("first",))
_FAMILY_NAMES = (("last", "name"), ("family", "name"), ("lastname",), ("surname",), ("last",))
_ALIASES = frozenset("alias nickname short local legal official alternate trading former".split())
_CODES = frozenset("code abbreviation symbol ticker sku iso acronym".split())
_YEARS = range(1000, 2200)


@dataclass
class Outline:
    sample: TableSample
    parts: dict[str, Part]
    key: str | None
    # Its foreign keys.
    joins: set[str]
    label: str | None = None
    # With a family name for its label, the column of given names.
    given_name: str | None = None
    # Columns that could as well have been the label, and ids by which other tables know a row.
    other_labels: list[str] = field(default_factory=list)
    other_ids: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    sort: Literal["reference", "entity"] | None = None
    # The text columns whose values questions may name.
    listed: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.sample.name

    @property
    def dates(self) -> list[str]:
        return [name for name, part in self.parts.items() if part in ("date", "year")]

    @property
    def naming(self) -> list[str]:
        return list(filter(None, [self.given_name, self.label]))


def outline_of(sample: TableSample, schema: Schema) -> Outline:
    table = schema.tables[sample.name]
    joins = {key.column for key in schema.foreign_keys if key.table == table.name}
    targets = {key.target_column for key in schema.foreign_keys if key.target == table.name}
    key = table.primary_key[0] if len(table.primary_key) == 1 else None
    keys = {*joins, *targets, *filter(None, [key])}
    parts = {
        name: _part(column, name in keys)
        for name, column in sample.columns.items()
        if column.declared != "other" and not is_secret(column.words)
    }
    outline = Outline(sample, parts, key, joins)
    outline.other_ids = sorted(n for n in targets - {key} if sample.columns[n].words[-1] == "id")
    texts = [
        column
        for name, column in sample.columns.items()
        if parts.get(name) == "text" and column.holds != "truth" and not column.sensitive
    ]
    _find_names(outline, [column for column in texts if column.name not in joins], schema)
    if key and outline.label and not sample.columns[key].sensitive:
        naming = {key, *joins, *outline.naming, *outline.aliases, *outline.codes}
        outline.sort = _sort(outline, naming, is_referred_to=bool(targets))
    outline.listed = [
        column.name
        for column in texts
        if _is_small(column, sample) and not (outline.sort and column.name == outline.label)
    ]
    return outline


def is_unread_date(column: ColumnSample) -> bool:
    """Dates in some spelling other than ISO's, which neither sort nor compare."""
    is_dated = column.declared == "date" or not _DATE_WORDS.isdisjoint(column.words)
    return is_dated and bool(column.values) and column.holds != "date"


def _part(column: ColumnSample, is_key: bool) -> Part:
    holds, words = column.holds, column.words
    if holds != "number":
        return "date" if holds == "date" else "text"
    is_naming = is_key or words[-1] in _NAMING_NUMBERS or words[-1] == "name"
    numbers = (float(value) for value in column.values if value)
    is_of_years = not {"year", "founded", "built", "established"}.isdisjoint(words)
    if not is_key and is_of_years and all(number in _YEARS for number in numbers):
        return "year"
    # No ticket is number 0, but a paper may have 0 citations.
    is_a_count = not is_key and words[-1] == "number" and len(words) > 1 and 0 in column.values
    if (is_naming and not is_a_count) or is_unread_date(column) or column.has_stray_blanks:
        return "text" if column.is_stored_as_text else "number"
    return "measure"


def _find_names(outline: Outline, texts: list[ColumnSample], schema: Schema) -> None:
    sample = outline.sample
    own = {without(column.words, sample.words): column.name for column in reversed(texts)}

    def first(wanted: tuple[tuple[str, ...], ...]) -> str | None:
        return next((own[words] for words in wanted if words in own), None)

    noun = [] if sample.words[-1] in KEY_WORDS else [sample.words[-1:]]
    outline.label = first((*_LABELS, *noun))
    outline.other_labels = [
        own[each] for each in noun if own.get(each) not in (None, outline.label)
    ]
    if not outline.label and first(_GIVEN_NAMES) and first(_FAMILY_NAMES):
        outline.given_name, outline.label = first(_GIVEN_NAMES), first(_FAMILY_NAMES)
    outline.label = outline.label or _likeliest_label(sample, texts)
    others = [column for column in texts if column.name not in outline.naming]
    outline.aliases = [
        column.name
        for column in others
        if column.words[0] in _ALIASES and column.words[-1] in ("name", "alias", "nickname")
    ]
    unique = schema.tables[sample.name].unique_keys
    outline.codes = [
        column.name
        for column in others
        if (set(without(column.words, sample.words)) <= _CODES or _is_a_spoken_key(column, outline))
        and (sample.has_no_repeats(column) or UniqueKey((column.name,)) in unique)
    ]


def _is_a_spoken_key(column: ColumnSample, outline: Outline) -> bool:
    """Such as JFK. People do not say a long one."""
    return column.name == outline.key and column.length <= _LONGEST_CODE and column.holds == "text"


def _likeliest_label(sample: TableSample, texts: list[ColumnSample]) -> str | None:
    """A name that is the row's own, or else a short description of a kind of thing."""
    for column in texts:
        if column.words[-1] == "name" and column.words[0] in sample.words:
            return column.name
    for column in texts:
        if " ".join(column.words) in _OTHER_LABELS and sample.has_no_repeats(column):
            return column.name
    for column in texts:
        is_short = column.length <= _LONGEST_VALUE and sample.has_no_repeats(column)
        if column.words[-1] == "description" and is_short and len(sample.columns) <= 3:
            return column.name
    return None


def _sort(
    outline: Outline, naming: set[str], is_referred_to: bool
) -> Literal["reference", "entity"]:
    """A reference table is a short list of labels that other tables point to."""
    sample = outline.sample
    details = [name for name in outline.parts if name not in naming]
    is_bare = len(details) <= _MOST_REFERENCE_DETAILS and all(
        outline.parts[name] == "text" for name in details
    )
    is_short = sample.is_whole and sample.rows <= _MOST_REFERENCE_ROWS
    is_a_list = sample.words[-1] in _KINDS_OF_THING or (is_bare and is_referred_to)
    labels = sample.columns[outline.label or ""]
    has_namesakes = bool(sample.rows) and not sample.has_no_repeats(labels)
    is_reference = is_short and is_a_list and not (has_namesakes or outline.given_name)
    return "reference" if is_reference else "entity"


def _is_small(column: ColumnSample, sample: TableSample) -> bool:
    # In part of a table, only values that keep recurring show that there are few of them.
    most = MOST_VALUES if sample.is_whole else min(MOST_VALUES, sample.rows // 20)
    is_short = column.length <= _LONGEST_VALUE
    return 0 < len(column.values) <= most and is_short and not is_unread_date(column)
