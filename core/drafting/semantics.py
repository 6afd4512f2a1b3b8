"""The draft of `semantics.yaml`: a subject for each table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from sqlchord.core.drafting.conditions import draft_conditions
from sqlchord.core.drafting.dates import own_date
from sqlchord.core.drafting.describing import Described
from sqlchord.core.drafting.documents import Guess, filled
from sqlchord.core.drafting.keys import KEY_WORDS
from sqlchord.core.drafting.names import Words, without
from sqlchord.core.drafting.outline import Outline, is_unread_date
from sqlchord.core.drafting.phrases import (
    RANKS,
    SCALES,
    agents_of,
    bare,
    column_phrases,
    cues_of,
    direction_of,
    role_phrases,
    table_phrases,
)
from sqlchord.core.drafting.sampling import ColumnSample
from sqlchord.core.language.plain_english import PEOPLE
from sqlchord.core.language.tokens import singular
from sqlchord.core.packs.schema import ForeignKey, Schema
from sqlchord.core.sql.names import fresh_name

_SIZES = ("size", "area", "amount", "capacity", "total", "population")
_JOINERS = ("customer", "client", "user", "member", "subscriber")
_ROLE_VERBS = {
    "manager": ["managed by", "report to", "reports to", "reporting to", "boss"],
    "supervisor": ["supervised by", "report to", "reports to", "reporting to", "boss"],
}
# Columns that it makes sense to add up, by their last word.
_FLOWS = frozenset(
    "amount total sale revenue quantity profit spend count unit bonus fee cost fine tip".split()
)
_RATES = frozenset("unit per average max maximum min minimum".split())


def draft_semantics(
    outlines: Sequence[Outline], schema: Schema, described: Described
) -> dict[str, Any]:
    nouns = table_phrases(outlines)
    things = {phrase for phrases in nouns.values() for phrase in phrases}
    phrases = {each.name: column_phrases(each, things) for each in outlines}
    taken = things | {p for table in phrases.values() for own in table.values() for p in own}
    offered = described.new_synonyms(taken)
    tables = {each.name: each.sample.words for each in outlines}
    subjects = {}
    for outline in outlines:
        words = {
            name: [*own, *offered.get((outline.name, name), [])]
            for name, own in phrases[outline.name].items()
        }
        subject = _Subject(outline, words)
        entry = {
            "words": [*nouns[outline.name], *offered.get((outline.name, ""), [])],
            **subject.entry(),
            **filled(roles=_roles(outline, schema, tables)),
        }
        said = [word for at, own in offered.items() if at[0] == outline.name for word in own]
        doubts = [f"a model offered these words: {', '.join(said)}."] if said else []
        doubts += subject.doubts()
        subjects[outline.name] = Guess(entry, " ".join(doubts)) if doubts else entry
    return {"relational": True, "subjects": subjects}


class _Subject:
    def __init__(self, outline: Outline, phrases: dict[str, list[str]]) -> None:
        self._outline, self._phrases = outline, phrases
        sample, taken = outline.sample, set[str]()
        self._columns = {name: sample.columns[name] for name in outline.parts}
        self._date = own_date(outline)
        self._titles = {
            name: fresh_name("_".join(column.words), taken)
            for name, column in self._columns.items()
        }

    def entry(self) -> dict[str, Any]:
        outline, titles = self._outline, self._titles
        measures = [name for name, part in outline.parts.items() if part == "measure"]
        sizes = [name for name in measures if bare(self._columns[name].words)[-1] in _SIZES]
        return filled(
            shown=[titles[name] for name in self._shown()],
            size=len(sizes) == 1 and titles[sizes[0]],
            age=self._date and titles[self._date],
            dimensions={titles[n]: self._dimension(n) for n in titles if n not in measures},
            measures={titles[name]: self._measure(name, measures) for name in measures},
            conditions=draft_conditions(outline),
        )

    def doubts(self) -> Iterator[str]:
        if len(self._outline.dates) > 1 and not self._date:
            dates = " or ".join(self._titles[name] for name in self._outline.dates)
            yield f'to read "in 2025" with no word for a date, add `age:` with {dates}.'

    def _shown(self) -> list[str]:
        """A row's name and what tells namesakes apart. With no name, all that is not sensitive."""
        outline, parts = self._outline, self._outline.parts
        if outline.label and outline.key in parts:
            sample = outline.sample
            is_unique = sample.is_whole and sample.has_no_repeats(sample.columns[outline.label])
            return list(dict.fromkeys([*outline.naming, *([] if is_unique else [outline.key])]))
        return outline.naming or [
            name
            for name, column in self._columns.items()
            if not column.sensitive and parts[name] != "measure"
        ]

    def _dimension(self, name: str) -> Guess | dict[str, Any]:
        column, part = self._columns[name], self._outline.parts[name]
        fault = self._fault(name)
        entry = filled(
            words=self._phrases[name],
            column=name,
            type="opaque" if fault else part != "text" and part,
            cues=self._cues(name),
        )
        if fault:
            return Guess(entry, f"{fault}, so they are shown but never sorted or compared.")
        return _marked_if_text(entry, column, f"{part}s") if part in ("date", "year") else entry

    def _fault(self, name: str) -> str | None:
        column, outline = self._columns[name], self._outline
        if is_unread_date(column) and outline.parts[name] != "year":
            return "not ISO dates"
        is_a_key = name == outline.key or name in outline.joins
        if column.has_stray_blanks and column.holds == "number" and not is_a_key:
            return "some of these numbers are empty text and should be NULL"
        if column.has_placeholders and not is_a_key:
            return "some of these numbers are words for no value and should be NULL"
        return None

    def _cues(self, name: str) -> list[str]:
        words, outline = self._columns[name].words, self._outline
        own = words if len(words) == 2 else without(words, outline.sample.words)
        if name not in outline.dates:
            return [] if name in outline.joins else direction_of(own) or agents_of(own)
        # The row of a customer is made when they join.
        is_joining = outline.sample.words[-1] in _JOINERS and name == self._date
        joined = ["signed up", "joined", "registered"] if is_joining and "created" in own else []
        is_a_work = outline.label and outline.sample.words[-1] not in PEOPLE
        made = ["published", "released", "built"] if is_a_work and words == ("year",) else []
        return [*cues_of(own), *joined, *made]

    def _measure(self, name: str, measures: list[str]) -> Guess | dict[str, Any]:
        column = self._columns[name]
        ranked = Counter(w for each in measures for side in self._ranks(each) for w in side)
        most, least = ([w for w in side if ranked[w] == 1] for side in self._ranks(name))
        scale = SCALES.get(singular(column.words[-1])) if len(column.words) > 1 else None
        entry = filled(
            words=self._phrases[name],
            column=name,
            unit="percent" if "percent" in column.words else "quantity",
            scale=scale,
            flow=_adds_up(column.words),
            verbs=cues_of(bare(column.words)[-1:]),
            most=most,
            least=least,
        )
        if scale:
            return Guess(entry, "its name gives the scale.")
        return _marked_if_text(entry, column, "numbers")

    def _ranks(self, name: str) -> tuple[list[str], list[str]]:
        lasts = (phrase.split()[-1] for phrase in self._phrases[name])
        found = (RANKS.get(last.replace("ranking", "rank")) for last in lasts)
        return next(filter(None, found), ([], []))


def _adds_up(words: Words) -> bool:
    """`total_cents` does, as `total` does."""
    is_a_rate = "percent" in words or not _RATES.isdisjoint(words[:-1])
    return singular(bare(words)[-1]) in _FLOWS and not is_a_rate


def _marked_if_text(
    entry: dict[str, Any], column: ColumnSample, what: str
) -> Guess | dict[str, Any]:
    if not column.is_stored_as_text:
        return entry
    return Guess(entry, f"stored as text; all {column.values.total():,} values read are {what}.")


def _roles(outline: Outline, schema: Schema, tables: dict[str, Words]) -> dict[str, Guess]:
    keys = [
        key
        for key in schema.foreign_keys
        if key.table == outline.name and key.column in outline.parts
    ]
    roles, taken = {}, set[str]()
    for key in keys:
        rivals = [other for other in keys if other.target == key.target]
        column = outline.sample.columns[key.column].words
        words = role_phrases(column, tables[key.target])
        verbs = [_ROLE_VERBS.get(word) or agents_of(tuple(word.split())) for word in words[:1]]
        words += [verb for each in verbs for verb in each]
        is_composite = any(
            (join.table, join.target) == (key.table, key.target) for join in schema.computed_joins
        )
        # The pack's words for a lone key's role must not be those of a table.
        is_told = words and words[0] not in map(" ".join, tables.values())
        is_told = is_told and key.column != key.target_column
        is_lone = len(rivals) == 1 and key.target != key.table
        if is_composite or (is_lone and not (is_told and _is_a_role(column, tables[key.target]))):
            continue
        is_owner = _owners(rivals, outline, tables[key.target]) == [key] and len(rivals) > 1
        entry = filled(words=words, path=[f"{key.table}.{key.column}"], owner=is_owner)
        name = "_".join(word for word in column if word not in KEY_WORDS) or key.column
        evidence = f"{len(rivals)} keys lead" if len(rivals) > 1 else "a key of another name leads"
        roles[fresh_name(name, taken)] = Guess(entry, f"{evidence} to {key.target}.")
    return roles


def _is_a_role(column: Words, target: Words) -> bool:
    """`manager_id` is, for an employee. `cat_id` for a category is only a short form."""
    is_short_form = any(own.startswith(column[0][:3]) for own in target)
    return not is_short_form and not (len(column) == 1 and column[0].endswith("id"))


def _owners(keys: list[ForeignKey], outline: Outline, target: Words) -> list[ForeignKey]:
    """In `follower(user_id, follower_id)`, it is the user who has followers."""
    columns = {key: outline.sample.columns[key.column].words for key in keys}
    plain = [key for key in keys if not role_phrases(columns[key], target)]
    stem = outline.sample.words[-1][:4]
    return plain or [key for key in keys if not columns[key][0].startswith(stem)]
