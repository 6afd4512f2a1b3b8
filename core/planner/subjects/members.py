"""Which subjects a question is about, and which of their attributes."""

from sqlchord.core.language.english import Sense
from sqlchord.core.language.periods import Unit
from sqlchord.core.language.terms import Cue, Head, Names, Topic, Word
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.paths import fans_out, path_to
from sqlchord.core.planner.filters import Where
from sqlchord.core.planner.phrases import UNITS, Grouping
from sqlchord.core.planner.plan import Attribute, Named
from sqlchord.core.planner.qualifiers import (
    Qualifier,
    filters_of,
    require_no_unions,
    take_qualifiers,
)
from sqlchord.core.planner.subjects.request import Request
from sqlchord.core.planner.unread import UnreadError, says


def read_focus(request: Request) -> None:
    """What the question counts or lists: subjects, an attribute's values, or periods."""
    terms = request.terms
    counts = terms.take_words(Sense.COUNT, Sense.TALLY)
    if counts:
        terms.take_words(Sense.DISTINCT, Sense.TOTAL)
    request.counts = bool(counts)
    times = [*UNITS, Sense.WHEN] if request.asks else list(UNITS)
    nouns = [
        at
        for at, term in terms.unread.items()
        if isinstance(term, Head | Topic) or says(term, *times)
    ]
    if not nouns:
        return
    first = nouns[0]
    counted = next((at for at in nouns if counts and at > min(counts)), first)
    request.plural = terms.all[first].plural
    if isinstance(unit := terms[first], Word) or isinstance(unit := terms[counted], Word):
        request.time_focus = UNITS.get(unit.sense) or _natural_grain(request, unit)
        terms.take_at(terms.all.index(unit))
    elif isinstance(topic := terms[first], Topic) and _lists_values(request, first, topic):
        request.focus = _attribute(request, topic)
        request.counts_focus = bool(counts) and min(counts) < first
        terms.take_at(first)
    elif counts and isinstance(terms[counted], Topic):
        raise UnreadError(terms[counted])


def _natural_grain(request: Request, word: Word) -> Unit:
    series = series_of(request.asks[0].measure, request.subject)
    if len(series) != 1:
        raise UnreadError(word)
    return "year" if series[0].fiscal else series[0].every


def _lists_values(request: Request, at: int, topic: Topic) -> bool:
    """ "Which sectors…" does; "tickers of the banks" and "which sector is Acme in" do not."""
    terms, dimension = request.terms, topic.dimensions[0]
    is_of_one = any(not names.negated for names in terms.of(Names)) or any(
        not h.plural for h in terms.of(Head)
    )
    is_column = (dimension.column and not dimension.cues) or says(
        terms[at + 1], Sense.OF, Sense.FOR, Sense.AND, Sense.COMMA
    )
    return not (is_of_one or is_column) and all(at < ask.at for ask in request.asks)


def read_members(request: Request) -> None:
    terms, table = request.terms, request.subject.table
    names, heads, qualifiers = terms.take(Names), terms.take(Head), take_qualifiers(terms)
    chosen = [each for each in names.values() if not each.negated]
    if len(chosen) > 1:
        raise UnreadError(*chosen, reason="Put 'and' or a comma between names.")
    if chosen:
        if chosen[0].link is Sense.PLUS and not terms.has(Sense.SUM):
            raise UnreadError(chosen[0], reason="Say 'combined', or 'vs'.")
        request.named = len(chosen[0].mentions)
        request.compares_names = chosen[0].link is Sense.VERSUS
        _require_only_named(request, chosen[0], heads, qualifiers)
        if request.named > 1:
            terms.take_words(Sense.PER)
    require_no_unions(terms)
    for at, qualifier in qualifiers.items():
        if isinstance(terms[at - 2], Head | Where):
            terms.take_if(at - 1, Sense.FROM)
        if isinstance(qualifier, Where):
            _read_rows(request, qualifier)
    is_plural = any(qualifier.plural for qualifier in qualifiers.values())
    is_of_one = bool(request.order) and terms.has(Sense.NAME)
    request.has_members = bool(heads) or says(terms[0], Sense.WHO) or is_plural or is_of_one
    request.filters += [Named(each.mentions, None, each.negated) for each in names.values()]
    request.filters += filters_of(list(qualifiers.values()), table, None, request.schema)


def _require_only_named(
    request: Request, names: Names, heads: dict[int, Head], qualifiers: dict[int, Qualifier]
) -> None:
    """ "Acme revenue in China" and "Acme companies" are not about Acme whole."""
    terms = request.terms
    for at, qualifier in qualifiers.items():
        lead = terms[at - 1]
        is_cued = isinstance(lead, Cue) or (isinstance(qualifier, Where) and qualifier.cued)
        if request.asks or not (is_cued or says(lead, Sense.IN, Sense.BE)):
            raise UnreadError(qualifier)
    for at, head in heads.items():
        lead = terms[at - 1]
        is_itself = isinstance(lead, Names) or says(lead, Sense.WHAT, Sense.POSSESSIVE, Sense.IN)
        if not is_itself or (head.plural and request.named == 1):
            raise UnreadError(names, head)
    # "Who founded Acme" is not answered by when, nor "how much" by a sector.
    is_misasked = (request.named == 1 and terms.has(Sense.WHO)) or (
        not request.asks and terms.has(Sense.HOW, Sense.HOW_MUCH, Sense.HOW_BIG)
    )
    if is_misasked or (request.counts and not request.time_focus):
        raise UnreadError(names, reason="It does not say what to show.")


def _read_rows(request: Request, where: Where) -> None:
    path = path_to(where.dimension, request.schema)
    if not path and not where.dimension.column:
        # Rows of the subject's own table name it, as a currency does.
        request.named = len(where.rows)
    elif where.link and not where.negated and (where.link is Sense.VERSUS or not fans_out(path)):
        request.compared.append(where)


def read_groupings(request: Request) -> None:
    for grouping in request.terms.take(Grouping).values():
        match grouping.key:
            case Topic() as topic if not grouping.owner:
                request.groups.append(_attribute(request, topic))
            case Word(sense) if request.by_time is None:
                request.by_time = UNITS[sense]
            case Head():
                request.has_members = request.each = True
            case _:
                raise UnreadError(grouping)


def read_attributes(request: Request) -> None:
    terms = request.terms
    for at, topic in terms.take(Topic).items():
        # "Best performing sector" and "Acme industries revenue" ask for no further column.
        if any(abs(ask.at - at) == 1 for ask in request.asks):
            raise UnreadError(topic)
        request.attributes.append(_attribute(request, topic))
    shown = {
        each.dimension for each in [*request.attributes, *request.groups, request.focus] if each
    }
    for cue in terms.take(Cue).values():
        if shown.isdisjoint(cue.dimensions):
            # "Where is Acme based" asks for every dimension that the cue points to.
            if not request.named or request.asks:
                raise UnreadError(cue)
            request.attributes += map(Attribute, cue.dimensions)
        terms.take_words(Sense.WHERE)
    if any(attribute.dimension.type != "text" for attribute in request.attributes):
        terms.take_words(Sense.WHEN)
        request.time_focus = request.time_focus if request.asks else None
    # "Companies where revenue fell" asks for no place.
    for at in range(1, len(terms.all)):
        terms.take_if(at, Sense.WHERE)


def _attribute(request: Request, topic: Topic) -> Attribute:
    """The topic's dimension, which a cue may choose: "what state is it incorporated in"."""
    dimensions = [each for each in topic.dimensions if each.table == request.subject.table]
    cued = [each for cue in request.terms.of(Cue) for each in cue.dimensions if each in dimensions]
    if not dimensions:
        raise UnreadError(topic)
    return Attribute((cued or dimensions)[0])
