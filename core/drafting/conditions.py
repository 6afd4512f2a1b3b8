"""Columns that say yes or no of a row, as adjectives: "active", "returned"."""

from sqlglot import exp

from sqlchord.core.drafting.documents import Guess
from sqlchord.core.drafting.keys import KEY_WORDS
from sqlchord.core.drafting.names import Words, without
from sqlchord.core.drafting.outline import Outline
from sqlchord.core.drafting.phrases import cues_of
from sqlchord.core.drafting.sampling import ColumnSample
from sqlchord.core.language.plain_english import is_general
from sqlchord.core.language.tokens import singular
from sqlchord.core.packs.files import PACK_DIALECT

_TRUTHS = {"1": "0", "t": "f", "y": "n", "yes": "no", "true": "false"}
_FIGURES = frozenset({*KEY_WORDS, "count", "quantity", "amount", "level", "type", "sex", "gender"})
# What has happened once it has a date. An end or an expiry may yet lie ahead.
_DEEDS = frozenset(
    "returned shipped delivered paid resolved closed completed finished cancelled canceled deleted "
    "archived approved verified confirmed discharged terminated fixed repaired refunded published "
    "sold received submitted graduated adopted".split()
)


def draft_conditions(outline: Outline) -> dict[str, Guess]:
    """Where a flag and a date have the same word, the flag is taken."""
    found: dict[str, Guess] = {}
    for name in sorted(outline.parts, key=lambda name: name not in outline.dates):
        column = outline.sample.columns[name]
        words = without(column.words, outline.sample.words)
        if name in outline.dates:
            found |= _of_a_date(column, outline)
        elif name != outline.key and name not in outline.joins:
            found |= _of_a_flag(column, words)
    return found


def _of_a_flag(column: ColumnSample, words: Words) -> dict[str, Guess]:
    phrase = " ".join(word for word in words if word not in ("is", "has", "flag"))
    yes = _yes(column, words)
    if yes is None or not phrase or is_general(phrase):
        return {}
    sql = exp.column(column.name, quoted=True).eq(yes).sql(PACK_DIALECT)
    title = f"has {phrase}" if words[0] == "has" else phrase
    entry = {"words": [phrase], "sql": sql}
    return {title.replace(" ", "_"): Guess(entry, f"{column.name} holds only yes and no.")}


def _yes(column: ColumnSample, words: Words) -> exp.Expr | None:
    spellings = {str(value).lower(): value for value in column.values}
    if column.declared == "truth" and not any(isinstance(v, str) for v in column.values):
        return exp.true()
    is_a_question = words[0] in ("is", "has") or words[-1] == "flag"
    # Ones and zeros may be a count that is never more than one.
    is_an_adjective = all(singular(word) == word and word not in _FIGURES for word in words)
    for yes, no in _TRUTHS.items():
        is_plain = is_a_question or (len(spellings) == 2 and (yes != "1" or is_an_adjective))
        is_spelt_one_way = len(spellings) == len(column.values)
        if yes in spellings and spellings.keys() <= {yes, no} and is_plain and is_spelt_one_way:
            return exp.convert(spellings[yes])
    return None


def _of_a_date(column: ColumnSample, outline: Outline) -> dict[str, Guess]:
    """A loan is returned once it has a `return_date`, unless a status says which are."""
    sample = outline.sample
    words = [word for word in cues_of(without(column.words, sample.words)) if word in _DEEDS]
    stated = " ".join(str(v) for name in outline.listed for v in sample.columns[name].values)
    is_optional = 0 < column.values.total() < sample.rows and "" not in column.values
    if not (words and is_optional) or any(word[:-2] in stated.lower() for word in words):
        return {}
    sql = exp.column(column.name, quoted=True).is_(exp.null()).not_().sql(PACK_DIALECT)
    return {words[0]: Guess({"words": words, "sql": sql}, f"some rows have no {column.name}.")}
