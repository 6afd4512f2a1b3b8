"""The draft of `references.yaml`."""

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from sqlchord.core.drafting.documents import Guess, filled
from sqlchord.core.drafting.outline import Outline
from sqlchord.core.drafting.sampling import ColumnSample
from sqlchord.core.drafting.states import STATES
from sqlchord.core.grounding.countries import country_names
from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.sql.names import table_node

_SEXES = {
    ("f", "female"): ["female", "woman", "women"],
    ("m", "male"): ["male", "man", "men"],
}
_MOST_TRAITS = 2
_COUNTRY_WORDS = ("country", "nation", "nationality", "citizenship")


def draft_references(outlines: Sequence[Outline]) -> dict[str, Any]:
    return filled(
        references={each.name: _reference(each) for each in outlines if each.sort == "reference"},
        entities={each.name: _entity(each) for each in outlines if each.sort == "entity"},
        values={
            f"{each.name}.{name}": _values(each.sample.columns[name])
            for each in outlines
            for name in each.listed
        },
    )


def _reference(outline: Outline) -> Guess:
    sample = outline.sample
    entry = filled(
        key=outline.key,
        label=outline.label,
        aliases=outline.aliases,
        codes=outline.codes,
        standard=sample.words[-1] in _COUNTRY_WORDS and "countries",
    )
    return Guess(entry, f"a short list ({sample.rows:,} rows), in which no two share a label.")


def _entity(outline: Outline) -> Guess:
    sample, label = outline.sample, outline.label or ""

    def by_key(*values: exp.Expr) -> str:
        query = exp.select(exp.column(outline.key or "", quoted=True), *values)
        table = table_node(outline.name)
        for part in table.parts:
            part.set("quoted", True)
        return query.from_(table).sql(PACK_DIALECT)

    def source(kind: str, name: exp.Expr) -> dict[str, str]:
        return {"kind": kind, "sql": by_key(name)}

    cells = {name: exp.column(name, quoted=True) for name in sample.columns}
    names = [source("everyday", cells[name]) for name in outline.aliases]
    names += [source("code", cells[name]) for name in outline.codes]
    if outline.given_name:
        spaced = exp.DPipe(this=cells[outline.given_name], expression=exp.Literal.string(" "))
        names.append(source("everyday", exp.DPipe(this=spaced, expression=cells[label])))
    different = len(sample.columns[label].values)
    telling = [cells[name] for name in _traits(outline)]
    return Guess(
        filled(key=outline.key, label=label, names=names, traits=telling and by_key(*telling)),
        f"named things; {label} has {different:,} different values in {sample.rows:,} rows read.",
    )


def _traits(outline: Outline) -> list[str]:
    """The columns that tell namesakes apart, the most varied first."""
    columns = outline.sample.columns
    if outline.sample.is_whole and outline.sample.has_no_repeats(columns[outline.label or ""]):
        return []
    others = [name for name in outline.listed if name not in {*outline.joins, *outline.naming}]
    others.sort(key=lambda name: -len(columns[name].values))
    return [*filter(None, [outline.given_name]), *others[:_MOST_TRAITS]]


def _values(column: ColumnSample) -> Guess | dict[str, Any]:
    synonyms = {
        str(value): _synonyms(str(value), column) for value in sorted(column.values, key=str)
    }
    if found := filled(**synonyms):
        return Guess({"synonyms": found}, "the usual words for these values.")
    return {}


def _synonyms(value: str, column: ColumnSample) -> list[str]:
    names: list[str] = []
    if column.words[-1] in ("sex", "gender"):
        names = next((words for codes, words in _SEXES.items() if value.lower() in codes), [])
    elif column.words[-1] in _COUNTRY_WORDS:
        names = [name for name in country_names([value]) if name.isascii() and "," not in name]
    elif "state" in column.words and column.values.keys() <= STATES.keys():
        names = [STATES[value]]
    stored = {str(other).lower() for other in column.values}
    return [name for name in dict.fromkeys(names) if name.lower() not in stored]
