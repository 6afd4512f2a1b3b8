"""Which of a table's candidate rows are worth a place in a prompt."""

from collections.abc import Iterable, Mapping

from rapidfuzz import fuzz, process

from sqlchord.core.grounding.funnel import Funnel
from sqlchord.core.language.spans import Spans
from sqlchord.core.vectors.terms import terms

# Of a large table that nothing points to: enough to show what it holds, and how it words it.
_TASTE = 15
# A shorter word is one letter away from too many others.
_SHORTEST_TYPO = 5
_TYPO_SIMILARITY = 80


def spelt_in(text: str, funnel: Funnel, places: Iterable[int]) -> list[int]:
    """Those of `places` with a name that `text` holds half of, or all of but for typos."""
    asked = set(terms(text))
    long = [term for term in asked if len(term) >= _SHORTEST_TYPO]

    def is_asked(term: str) -> bool:
        if term in asked or len(term) < _SHORTEST_TYPO:
            return term in asked
        return bool(
            process.extractOne(term, long, scorer=fuzz.ratio, score_cutoff=_TYPO_SIMILARITY)
        )

    def is_spelt(name: str) -> bool:
        words = terms(name)
        held = sum(word in asked and not word.isdigit() for word in words)
        return bool(words) and (2 * held >= len(words) or all(map(is_asked, words)))

    rows = funnel.rows
    return [at for at in places if any(map(is_spelt, (rows[at].label, *rows[at].names)))]


def narrowed(
    shortlists: Mapping[str, list[int]], funnels: Mapping[str, Funnel], text: str, spans: Spans
) -> dict[str, list[int]]:
    """The shortlists of large tables, without rows that are there only to fill them.

    Stored values must be spelt. A reference table may be meant in other words altogether, so it
    is cut only where nothing points to it and something points to another.
    """
    asked = set(terms(text))
    named = {name: funnels[name].places_of(spans.rows) for name in shortlists}
    in_question = {
        name
        for name in shortlists
        if not funnels[name].holds_values
        and (named[name] or funnels[name].preferred or not asked.isdisjoint(terms(name)))
    }
    result = {}
    for name, places in shortlists.items():
        funnel = funnels[name]
        if funnel.holds_values or (in_question and name not in in_question):
            kept = {*named[name], *funnel.defaults, *spelt_in(text, funnel, places)}
            kept.update([] if funnel.holds_values else places[:_TASTE])
            places = [at for at in places if at in kept]
        result[name] = places
    return result
