"""Entity linking: from each mention to a key."""

from collections.abc import Iterator, Sequence

from sqlchord.core.answers import Choice, Key, Question
from sqlchord.core.artifacts import Entities, Link, Lookup
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.linking import link_mention
from sqlchord.core.grounding.name_index import NameIndex
from sqlchord.core.grounding.names import read_name
from sqlchord.core.grounding.resolver import resolve_mentions
from sqlchord.core.grounding.typed_keys import row_with_key
from sqlchord.core.language.spans import Mention

_STALE_NAMES = (
    "The index of names is out of date, so a new or renamed entity may be missed, or taken for "
    "another. Run `sqlchord refresh`."
)


def link_entities(question: Question, lookup: Lookup, dataset: Dataset) -> Entities:
    in_full = {
        mention: mention.model_copy(update={"text": lookup.full_names[mention.text]})
        for mention in lookup.mentions
        if mention.text in lookup.full_names
    }
    found = _link_all([*lookup.mentions, *in_full.values()], dataset, question.pins)
    links, absent = [], []
    for mention in dict.fromkeys(lookup.mentions):
        full = found[in_full[mention]] if mention in in_full else None
        by_name = _reconciled(found[mention], _said_as(full, mention.text), question.pins)
        link = (
            by_name or _by_key(mention, dataset) or _candidate(mention, lookup, question, dataset)
        )
        if link:
            links.append(link)
        else:
            absent.append(mention)
    is_stale = dataset.derived(NameIndex).is_stale()
    return Entities(links=links, absent=absent, warning=_STALE_NAMES if is_stale else None)


def _link_all(
    mentions: list[Mention], dataset: Dataset, pins: Sequence[Key]
) -> dict[Mention, Link | None]:
    entities = dataset.pack.references.entities
    outside = [mention for mention in mentions if entities[mention.table].resolver]
    inside = {m: link_mention(m, dataset, pins) for m in mentions if m not in outside}
    return inside | resolve_mentions(outside, dataset, pins)


def _by_key(mention: Mention, dataset: Dataset) -> Link | None:
    row = row_with_key(mention.table, mention.text, dataset)
    return Link(mention=mention.text, how="its key", **dict(row)) if row else None


def _candidate(
    mention: Mention, lookup: Lookup, question: Question, dataset: Dataset
) -> Link | None:
    """For a name that is not held, an entity that may stand for it. Generation must confirm it."""
    for name, how in _other_names(mention, lookup):
        other = mention.model_copy(update={"text": name})
        if link := _said_as(_link_all([other], dataset, question.pins)[other], mention.text):
            doubted = link.model_copy(update={"how": how, "namesakes": _choices(link)})
            return link if link.id in question.pins else doubted
    return None


def _other_names(mention: Mention, lookup: Lookup) -> Iterator[tuple[str, str]]:
    """Names to try, each with how a match by it is to be described."""
    full_name = lookup.full_names.get(mention.text, "")
    # With a legal form only a whole name matches. But this one is the model's, and may be of
    # another time than the warehouse's: "Acme, Inc." was once "Acme Motors".
    if (name := read_name(full_name)).form:
        yield " ".join(name.words), f'only a part of "{full_name}"'
    if holder := lookup.reported_as.get(mention.text):
        yield holder, f'none, but "{holder}" is said to report for it'


def _said_as(link: Link | None, words: str) -> Link | None:
    if link is None:
        return None
    namesakes = [choice.model_copy(update={"mention": words}) for choice in link.namesakes]
    how = f'taken for "{link.mention}"'
    return link.model_copy(update={"mention": words, "how": how, "namesakes": namesakes})


def _reconciled(typed: Link | None, full: Link | None, pins: Sequence[Key]) -> Link | None:
    """One link from those of the words as typed and of the model's full form of them."""
    if typed is None or full is None:
        return typed or full
    if _settled_among(typed, full) or (typed.id in pins and not typed.namesakes):
        return typed
    if _settled_among(full, typed) or (full.id in pins and not full.namesakes):
        return full
    # They disagree, and neither is sure to be right: generation sees all of them.
    choices = {choice.id: choice for choice in (*_choices(full), *_choices(typed))}
    return full.model_copy(update={"namesakes": list(choices.values())})


def _settled_among(link: Link, other: Link) -> bool:
    return not link.namesakes and any(choice.id == link.id for choice in _choices(other))


def _choices(link: Link) -> list[Choice]:
    itself = Choice(mention=link.mention, table=link.table, id=link.id, label=link.label)
    return link.namesakes or [itself]
