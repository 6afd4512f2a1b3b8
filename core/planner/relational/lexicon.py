"""A pack's tables and columns, and every phrase for them and for their stored values."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import Catalog, Row, read_catalog
from sqlchord.core.grounding.names import name_of
from sqlchord.core.language.plain_english import PEOPLE, Plain, comparative, split_unit, verb_forms
from sqlchord.core.language.tokens import Token, commonness, plural, singular, spelling, tokenize
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.semantics import Dimension, Subject
from sqlchord.core.planner.plan import Attribute
from sqlchord.core.planner.relational.links import Hop, Links, stored
from sqlchord.core.planner.relational.meanings import (
    Column,
    Comparative,
    Cue,
    Deed,
    Flag,
    InUnit,
    Noun,
    Part,
    Stored,
    Superlative,
)

# Words for a column that any table might have, though just one does.
_GENERIC = frozenset(
    form(word)
    for word in "name id code type kind title description date status".split()
    for form in (str, plural)
)
# How the names of dates begin from which a row lasts, as a shop does from its opening.
_LASTING = (
    "hire",
    "join",
    "sign",
    "regist",
    "open",
    "founde",
    "foundi",
    "founda",
    "buil",
    "establish",
    "employ",
)
# These too, for a person or a thing with a name.
_BEGUN = ("creat", "start", "add", "enrol", "since", "first")


class Table:
    """A subject, with its own columns as attributes."""

    def __init__(self, subject: Subject, pack: Pack) -> None:
        self.subject, self.name, self.noun = subject, subject.table, subject.words[0]
        self.fields = dict(_fields(subject))
        self.shown = [self.fields[name] for name in subject.shown if name in self.fields]
        self.figures = [field for field in self.fields.values() if field.measure]
        self.size = self.fields.get(subject.size or "")
        self.date = self.fields.get(subject.age or "")
        self.dates = [f for f in self.fields.values() if f.dimension.type in ("date", "year")]
        by_column = {field.dimension.column: field for field in self.fields.values()}
        named = pack.references.named_table(self.name)
        keys = [named.key] if named else pack.schema.tables[self.name].primary_key
        self.keys = [by_column.get(key) or stored(self.name, key) for key in keys]
        # The columns that hold a row's name.
        self.labels = [field for field in self.shown if "name" in field.dimension.words]
        if named and not self.labels:
            self.labels = [by_column.get(named.label) or stored(self.name, named.label)]
        self.shown = self.shown or self.labels or list(self.fields.values())

    def called(self, *words: str) -> list[Attribute]:
        return [f for f in self.fields.values() if not set(words).isdisjoint(f.dimension.words)]

    def is_named_by(self, field: Attribute) -> bool:
        """Whether a value of it stands for one row. Part of a key is shared by many."""
        return field in (*self.labels, *self.keys) and (
            self.keys == [field] or field not in self.keys
        )

    @property
    def happened(self) -> Attribute | None:
        """The date on which a row came to be. That is never a birth."""
        return self.date if self.date and "born" not in self.date.dimension.cues else None

    @property
    def birth(self) -> Attribute | None:
        return next((each for each in self.dates if "born" in each.dimension.cues), None)

    @property
    def occasion(self) -> Attribute | None:
        """That date, unless the row outlasts it: the vets of 2025 were not all hired then."""
        if self.happened is None:
            return None
        is_a_thing = self.labels or self.noun in PEOPLE
        stems = (*_LASTING, *(_BEGUN if is_a_thing else ()))
        own = verb_forms(self.noun.split()[-1])
        stems = tuple(stem for stem in stems if not any(verb.startswith(stem) for verb in own))
        words = self.happened.dimension.title.lower().split()
        return None if any(word.startswith(stems) for word in words) else self.happened

    @property
    def unsaid_date(self) -> Attribute | None:
        """What a period with no word for its date is about."""
        return self.occasion or (self.unclear_date if self.dates else None)

    @property
    def unclear_date(self) -> Attribute:
        """A date with no column. A plan that has it is declined, with the dates to choose from."""
        return Attribute(Dimension(name="date", table=self.name, type="date"))


class Lexicon:
    def __init__(self, dataset: Dataset) -> None:
        self.pack = pack = dataset.pack
        self.links = Links(pack)
        self.tables = {name: Table(each, pack) for name, each in pack.semantics.subjects.items()}
        # Both by spelling.
        self.phrases: dict[str, list[object]] = defaultdict(list)
        self.values: dict[str, list[Stored]] = defaultdict(list)
        self._add_columns()
        catalog = dataset.derived(read_catalog)
        for table in self.tables.values():
            self._add_nouns(table.subject.words, Noun(table.name))
            # Of a table of pairs, a verb would not say who did it to whom.
            if not self.links.has_rivals(table.name):
                verbs = (verb for word in table.subject.words for verb in verb_forms(word))
                self._add(verbs, Deed(table.name))
            for condition in table.subject.conditions.values():
                self._add(condition.words, Flag(condition))
                self._add(_opposites(condition.words), Flag(condition, negated=True))
            for field in table.fields.values():
                self._add_ranks(field)
                self._add_values(field, catalog)
            self._add_rows(table, catalog)
        for key, role in self.links.roles.items():
            if key.target in self.tables:
                self._add_role(role.words, Hop(key, True))

    def refers(self, field: Attribute) -> bool:
        """Whether the column holds another table's key."""
        place = field.dimension
        return self.pack.schema.foreign_key(place.table, place.column or "") is not None

    def _add(self, phrases: Iterable[str], meaning: object) -> None:
        for key in map(key_of, phrases):
            if meaning not in self.phrases[key]:
                self.phrases[key].append(meaning)

    def _add_nouns(self, words: list[str], noun: Noun) -> None:
        self._add(words, noun)
        self._add(map(plural, words), replace(noun, plural=True))

    def _add_role(self, words: list[str], role: Hop) -> None:
        for word in words:
            senses = general_english().get(word.split()[-1], [])
            is_verb = Plain.IN in senses or Plain.BY in senses
            self._add([word], Part(role, is_verb))
            if not is_verb and key_of(word) not in general_english():
                self._add_nouns([word], Noun(role.table, role))

    def _add_columns(self) -> None:
        options: dict[tuple[str, bool], dict[Attribute, None]] = defaultdict(dict)
        for field in (field for table in self.tables.values() for field in table.fields.values()):
            self._add(field.dimension.cues, Cue(field))
            for word in field.dimension.words:
                one = singular(word)
                options[key_of(word), False][field] = options[key_of(one), False][field] = None
                if one == word:
                    options[key_of(plural(word)), True][field] = None
        for (key, is_plural), fields in options.items():
            is_generic = key in _GENERIC
            column = Column(
                tuple(fields),
                is_plural,
                qualified=len(fields) == 1 and not is_generic,
                says_total=key.startswith("total") and not is_plural,
                says_number=key.startswith("numberof"),
                is_generic=is_generic,
                loose=() if is_generic else tuple(f for f in fields if _only_ends_in(f, key)),
            )
            self.phrases[key].append(column)

    def _add_ranks(self, field: Attribute) -> None:
        if measure := field.measure:
            for words, descending in ((measure.most, True), (measure.least, False)):
                self._add(words, Superlative(field, descending))
                self._add(map(comparative, words), Comparative(field, descending))
            if unit := split_unit(measure.title.split())[1]:
                self._add(unit, InUnit(unit[0]))

    def _add_values(self, field: Attribute, catalog: Catalog) -> None:
        column = f"{field.dimension.table}.{field.dimension.column}"
        if column not in catalog.values:
            return
        by_key: dict[str, list[Row]] = defaultdict(list)
        for row in catalog.values[column]:
            by_key[key_of(row.label)].append(row)
        declared = self.pack.references.values[column]
        for label, synonyms in declared.synonyms.items():
            for word in synonyms:
                by_key[key_of(word)] += by_key[key_of(label)]
        for key in by_key.keys() - set(map(key_of, declared.ignore)):
            self._add_value(key, Stored(field, tuple(dict.fromkeys(by_key[key]))))

    def _add_rows(self, table: Table, catalog: Catalog) -> None:
        if table.name not in catalog.rows:
            return
        field = Attribute(Dimension(name=table.noun.replace(" ", "_"), table=table.name))
        names = {row: name_of(tokenize(row.label)).words for row in catalog.rows[table.name]}
        uses = Counter(word for words in names.values() for word in set(words))
        for row, words in names.items():
            keys = {"".join(words), *map(key_of, (row.label, *row.names, *row.codes))}
            for key in keys:
                self._add_value(key, Stored(field, (row,)))
            if words and uses[words[0]] == 1 and words[0] not in keys and len(words[0]) > 3:
                self.values[words[0]].append(Stored(field, (row,), partial=True))
        for named in self.pack.references.references[table.name].sets:
            rows = tuple(filter(None, (catalog.labelled(table.name, each) for each in named.rows)))
            for key in map(key_of, named.names):
                self._add_value(key, Stored(field, rows))

    def _add_value(self, key: str, value: Stored) -> None:
        if key and value.rows:
            self.values[key].append(value)
            if len(key) > 2 and key.isalpha() and singular(key) == key:
                self.values[plural(key)].append(replace(value, plural=True))


def key_of(phrase: str) -> str:
    return spelt(tokenize(phrase))


def spelt(tokens: Sequence[Token]) -> str:
    """People say "past due" for `past_due`."""
    return spelling(tokens).replace("_", "")


def _only_ends_in(field: Attribute, key: str) -> bool:
    *qualifier, last = field.dimension.words[0].split()
    return bool(qualifier) and field.dimension.type == "text" and key in (last, plural(last))


def _opposites(adjectives: list[str]) -> Iterator[str]:
    words = (prefix + word for word in adjectives for prefix in ("un", "in"))
    return (word for word in words if word.isalpha() and commonness(word) > 0)


@cache
def general_english() -> dict[str, list[Plain]]:
    """By their words with spaces between, as "a long" is not "along"."""
    senses = defaultdict(list)
    for sense in Plain:
        for phrase in sense.phrases:
            senses[" ".join(token.word for token in tokenize(phrase))].append(sense)
    return dict(senses)


def _fields(subject: Subject) -> Iterator[tuple[str, Attribute]]:
    for name, dimension in subject.dimensions.items():
        if dimension.column and not dimension.path:
            yield name, Attribute(dimension)
    for name, measure in subject.measures.items():
        if measure.column and not measure.series:
            own = Dimension(
                name=name,
                table=subject.table,
                words=measure.words,
                column=measure.column,
                type="number",
                cues=measure.verbs,
            )
            yield name, Attribute(own, measure=measure)
