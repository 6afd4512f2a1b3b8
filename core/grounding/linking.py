"""From a mention to an entity's key."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import snowballstemmer

from sqlchord.core.answers import Choice, Key
from sqlchord.core.artifacts import Link
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.name_index import Entity, Extent, Match, NameIndex
from sqlchord.core.grounding.names import STRUCTURAL, Name, misspellings, name_of
from sqlchord.core.grounding.stored_names import Source
from sqlchord.core.language.spans import Mention
from sqlchord.core.language.tokens import ORDINARY, Token, commonness, tokenize
from sqlchord.core.packs.references import Prominence

# How much of its prominence an entity keeps, by how the mention matches it.
_SOURCE_WEIGHTS: dict[Source, float] = {
    "synonym": 100, "name": 1, "everyday": 1, "code": 1, "former": 0.05,
}  # fmt: skip
_EXTENT_WEIGHTS: dict[Extent, float] = {
    "whole": 1, "core": 0.5, "shortened": 0.2, "start": 0.05, "end": 0.02, "initials": 0.05,
}  # fmt: skip
_SAME_LEGAL_FORM = 20
# A word this common is spelt as meant, and may be the name of something else.
_FAMILIAR = 2.6
# A shorter name is a slip away from too many others.
_SHORTEST_TYPO = 6
_LONGEST_TYPO = 40
_CLIPPED = frozenset("auto bio chem comm fin pharma semi sys tech thera".split())
MAX_CHOICES = 10
# The `how` of a link that only the asker can confirm: having data is no proof of it.
UNSURE = "a weak match"
BY_NAME = "name"


@dataclass(frozen=True)
class Fit:
    """How well some words fit an entity."""

    words: Name
    match: Match
    rule: Prominence | None
    misspelt: bool = False

    @property
    def known(self) -> bool:
        return bool(self.rule and self.match.entity.prominence >= self.rule.known)

    @property
    def well_known(self) -> bool:
        return bool(self.rule and self.match.entity.prominence >= self.rule.well_known)

    @property
    def is_whole(self) -> bool:
        return self.match.extent in ("whole", "core")

    @property
    def is_present_name(self) -> bool:
        return self.is_whole and self.match.source not in ("former", "code")

    @property
    def is_letters(self) -> bool:
        return self.match.source == "code" or self.match.extent == "initials"

    @property
    def score(self) -> float:
        weight = _SOURCE_WEIGHTS[self.match.source] * _EXTENT_WEIGHTS[self.match.extent]
        if self.words.form and self.words.form == self.match.name.form and self.is_whole:
            weight *= _SAME_LEGAL_FORM
        # With this floor, one obscure entity does not lead another that has no score at all.
        floor = (self.rule and self.rule.known / self.rule.lead) or 1
        return (self.match.entity.prominence + floor) * weight

    @property
    def sure(self) -> bool:
        """Whether the words alone are evidence enough. If not, the asker must confirm."""
        length, is_shortened = len(self.words.words), self.match.extent == "shortened"
        if self.misspelt and length == 1 and not self.well_known:
            # Among many obscure names, one is always a slip away. This one must stand out.
            fame = commonness(self.match.name.words[0])
            is_heard_of = self.is_whole and 0 < fame < _FAMILIAR and not commonness(self.words.key)
            return is_heard_of or (self.known and fame < ORDINARY and self.match.extent != "start")
        if self.is_whole or (self.well_known and self.match.source != "former"):
            return True
        if length > 1:
            is_most_of_it = 2 * length >= len(self.match.name.words) - 1
            return is_most_of_it and (is_shortened or self.known or length > 2)
        return is_shortened and (self.known or commonness(self.words.key) < _FAMILIAR)


def link_mention(mention: Mention, dataset: Dataset, pins: Sequence[Key] = ()) -> Link | None:
    """The entity that `mention` names, or None when the warehouse holds no such entity."""
    fits = [
        fit
        for fit in find_fits(tokenize(mention.text), dataset)
        if fit.match.entity.table == mention.table
    ]
    if not fits:
        return None
    if pinned := [fit for fit in fits if str(fit.match.entity.id) in map(str, pins)]:
        return _link(mention, pinned[0], "your pin")
    if described := best_described(fits, mention.description):
        rivals = _rivals(described)
        return _link(mention, rivals[0], "description", rivals if len(rivals) > 1 else [])
    rivals = _rivals(fits)
    best = rivals[0]
    # A description that the warehouse cannot bear out may be of a company that it does not hold.
    # Of several that only begin with the words, having data does not make one the right one.
    are_parts = len(rivals) > 1 and not any(fit.is_whole for fit in rivals)
    if are_parts or mention.description or not any(fit.sure for fit in rivals):
        return _link(mention, best, UNSURE, rivals)
    return _link(mention, best, _how(best), rivals if len(rivals) > 1 else [])


def find_fits(tokens: Sequence[Token], dataset: Dataset) -> list[Fit]:
    """The entities that some words may name, best first, allowing for a slip of the hand."""
    index, name = dataset.derived(NameIndex), name_of(tokens)
    fits = fits_among(name, index.find(keys_of(name)), dataset)
    if not fits and name.key.endswith("s"):
        # A possessive typed without its apostrophe.
        owners = index.find([name.key[:-1]]).get(name.key[:-1], [])
        fits = [_fit(name, match, dataset, misspelt=True) for match in owners]
        fits = _ranked([fit for fit in fits if fit.well_known and fit.is_present_name])
    if fits or not _may_be_misspelt(name):
        return fits
    near = [match for found in index.find(misspellings(name.key)).values() for match in found]
    spelt_out = [m for m in near if m.source != "code" and m.extent not in ("initials", "end")]
    return _ranked([_fit(name, m, dataset, misspelt=True) for m in spelt_out if _slipped(name, m)])


def keys_of(name: Name) -> set[str]:
    """The keys under which the index may hold a name."""
    keys = {name.key, name.key + "".join(name.form)}
    if len(name.words) > 1:
        keys.add("".join(name.words[:-1]))
    return keys - {""}


def fits_among(name: Name, found: dict[str, list[Match]], dataset: Dataset) -> list[Fit]:
    matches = [m for m in found.get(name.key, []) if _takes_form(m, name.form)]
    if name.form:
        # What looks like a legal form may be the name's last word, or a share class.
        matches += found.get(name.key + "".join(name.form), [])
    fits = [_fit(name, match, dataset) for match in matches]
    if not fits and len(name.words) > 1:
        shorter = (_fit(name, match, dataset) for match in found.get("".join(name.words[:-1]), []))
        fits = [fit for fit in shorter if _adds_structure(fit) or _clips_last_word(fit)]
    return _ranked([f for f in fits if f.well_known or f.match.extent not in ("initials", "end")])


def _adds_structure(fit: Fit) -> bool:
    """People add "Group" or "Holdings" to a name that they know well."""
    return fit.words.words[-1] in STRUCTURAL and fit.is_present_name and fit.well_known


def _clips_last_word(fit: Fit) -> bool:
    """As "Pharma" does "Pharmaceuticals"."""
    *start, last = fit.words.words
    stored = fit.match.name.words
    return (
        list(stored[: len(start)]) == start
        and last in _CLIPPED
        and "".join(stored[len(start) :]).startswith(last)
    )


def _takes_form(match: Match, form: Sequence[str]) -> bool:
    is_name = match.source != "code" and match.extent in ("whole", "core")
    return not form or (is_name and match.name.allows_form(form))


def _fit(name: Name, match: Match, dataset: Dataset, misspelt: bool = False) -> Fit:
    rule = dataset.pack.references.entities[match.entity.table].prominence
    return Fit(name, match, rule, misspelt)


def _ranked(fits: list[Fit]) -> list[Fit]:
    """Each entity's best fit, best first."""
    best: dict[Entity, Fit] = {}
    for fit in sorted(fits, key=lambda fit: -fit.score):
        best.setdefault(fit.match.entity, fit)
    return list(best.values())


def _may_be_misspelt(name: Name) -> bool:
    is_odd = any(commonness(word) < _FAMILIAR for word in name.words)
    return is_odd and _SHORTEST_TYPO <= len(name.key) <= _LONGEST_TYPO


def _slipped(name: Name, match: Match) -> bool:
    """Whether the words that differ are long, and rarer in English than the name's own."""
    stored = match.name.words
    changed = [word for word in name.words if word not in stored and word not in match.name.key]
    meant = max(
        (commonness(word) for word in stored[: len(name.words)] if word not in name.words),
        default=0,
    )
    # With other words to go by, it is enough that the word is not a familiar one.
    meant = _FAMILIAR if len(name.words) > 1 else meant
    return all(
        len(word) > 3 and commonness(word) <= min(meant, _FAMILIAR)
        for word in changed or [word for word in name.words if word not in stored]
    )


def _rivals(fits: list[Fit]) -> list[Fit]:
    """The best fit, and those that it does not clearly lead."""
    # A famous name means its bearer, not the venture arm whose name begins with it.
    if any(fit.is_present_name and fit.well_known and fit.words == fit.match.name for fit in fits):
        fits = [fit for fit in fits if fit.is_whole]
    # Among obscure names that only begin with the words, none is likelier than another.
    if not (fits[0].is_whole or fits[0].known):
        return [fit for fit in fits if fit.match.source != "former"] or fits
    lead = fits[0].rule.lead if fits[0].rule else 1 / _EXTENT_WEIGHTS["shortened"]
    return [fit for fit in fits if fit.score * lead > fits[0].score]


def best_described(fits: list[Fit], description: str) -> list[Fit]:
    """The fits whose names and traits share most words with `description`, if any share one."""
    if not (wanted := _stems(description)):
        return []
    shared = [len(wanted & _stems(_own_words(fit))) for fit in fits]
    return [fit for fit, count in zip(fits, shared, strict=True) if count == max(shared) > 0]


def _own_words(fit: Fit) -> str:
    return " ".join([fit.match.entity.traits, *fit.match.name.words[1:]])


@lru_cache(maxsize=4096)
def _stems(text: str) -> set[str]:
    vague = "the and company companies inc corp firm service services one state other united"
    words = [t.word for t in tokenize(text) if len(t.word) > 2 and t.word not in vague.split()]
    # Five letters join what the stemmer leaves apart, such as "financial" and "finance".
    return {stem[:5] for stem in snowballstemmer.stemmer("english").stemWords(words)}


def _how(fit: Fit) -> str:
    if fit.misspelt:
        return "near spelling"
    if fit.match.extent == "initials":
        return "initials"
    names = {"name": BY_NAME, "code": "code", "former": "former name"}
    whole = names.get(fit.match.source, "other name")
    return whole if fit.is_whole else f"part of {whole}"


def _link(mention: Mention, best: Fit, how: str, namesakes: Sequence[Fit] = ()) -> Link:
    entity = best.match.entity
    choices = [
        Choice(mention=mention.text, table=e.table, id=e.id, label=e.label, description=e.traits)
        for e in (fit.match.entity for fit in namesakes[:MAX_CHOICES])
    ]
    return Link(
        mention=mention.text,
        table=entity.table,
        id=entity.id,
        label=entity.label,
        how=how,
        namesakes=choices,
    )
