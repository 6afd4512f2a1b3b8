"""The small words that lead to what is said of something: "that do not have", "located in"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.links import Hop, Route
from sqlchord.core.planner.relational.meanings import Deed, Part

RELATIVES = (Plain.THAT, Plain.WHO, Plain.WHICH)
VERBS = (Plain.LINK, Plain.LIES, Plain.HAPPENS)
PREPOSITIONS = (Plain.IN, Plain.OF, Plain.BY, Plain.WITH)
_LONGEST = 6


@dataclass(frozen=True)
class Lead:
    senses: tuple[Plain, ...] = ()
    role: Hop | None = None
    # The table whose rows a verb among them makes.
    deed: str | None = None

    def has(self, *senses: Plain) -> bool:
        return any(sense in senses for sense in self.senses)

    def passes(self, route: Route, start: str) -> bool:
        """Whether the route meets the table that the verb speaks of."""
        return self.deed in (None, start, *(hop.table for hop in route))

    @property
    def negated(self) -> bool:
        return self.has(Plain.NOT, Plain.NON)

    @property
    def is_empty(self) -> bool:
        return self == Lead()

    @property
    def is_predicate(self) -> bool:
        """It opens with the sentence's own verb, which is never about a noun inside a phrase."""
        return self.senses[:1] in ((Plain.BE,), (Plain.HAVE,))

    @property
    def only_equates(self) -> bool:
        """It says that one thing is another, and not that they are related."""
        is_bare = set(self.senses) <= {Plain.BE, Plain.NOT, *RELATIVES}
        return is_bare and self.senses != (Plain.NOT,) and not (self.role or self.deed)

    @property
    def needs_another_table(self) -> bool:
        """Those "who speak French" are not those whose own country is France."""
        return self.has(Plain.LINK) or bool(self.role or self.deed)


def leads(cursor: Cursor, lead: Lead = Lead()) -> Iterator[tuple[Lead, Cursor]]:
    yield lead, cursor
    if len(lead.senses) >= _LONGEST:
        return
    may_be_relative = lead.senses in ((), (Plain.IN,)) and not (lead.role or lead.deed)
    has_verb = lead.has(*VERBS) or bool(lead.deed)
    senses = [
        *(RELATIVES if may_be_relative else ()),
        *(() if has_verb else VERBS),
        *(() if lead.negated else (Plain.NOT,)),
        *(Plain.BE, Plain.HAVE, *PREPOSITIONS),
    ]
    for sense, rest in cursor.senses(*senses):
        yield from leads(rest, replace(lead, senses=(*lead.senses, sense)))
    for part, rest in () if lead.role else cursor.take(Part):
        yield from leads(rest, replace(lead, role=part.role))
    for part, rest in cursor.take(Part) if lead.role else ():
        # "Departing from" says one thing twice.
        yield from leads(rest, lead) if part.role == lead.role else ()
    for deed, rest in () if has_verb else cursor.take(Deed):
        yield from leads(rest, replace(lead, deed=deed.table))


def stranded(cursor: Cursor) -> Iterator[tuple[Lead, Cursor]]:
    """The verb that comes last in "which orders did Acme place", if there is one."""
    for lead, end in leads(cursor):
        if not lead.has(Plain.NOT, *RELATIVES):
            yield lead, end
