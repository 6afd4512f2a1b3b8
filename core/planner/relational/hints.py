"""Why a question may have no reading, where that says more than the word at which it failed."""

from collections.abc import Iterator
from itertools import combinations

from sqlchord.core.language.tokens import plural
from sqlchord.core.planner.relational.lattice import Lattice
from sqlchord.core.planner.relational.meanings import Name, Noun, Part

_OF_AGE = frozenset("age ages aged old older younger".split())


def hints(lattice: Lattice) -> Iterator[str]:
    said: list[Noun | Name] = [*lattice.meanings(Noun), *lattice.meanings(Name)]
    tables = list(dict.fromkeys(each.table for each in said))
    yield from _of_ages(tables, lattice)
    roles = lattice.meanings(Part)
    if not (lattice.unknown() or roles):
        yield from _of_routes(tables, lattice)


def _of_ages(tables: list[str], lattice: Lattice) -> Iterator[str]:
    if _OF_AGE.isdisjoint(token.word for token in lattice.tokens):
        return
    for table in (lattice.lexicon.tables[name] for name in tables):
        if table.birth and not table.called("age"):
            rows = plural(table.noun)
            yield (
                f"It does not work out ages from {table.birth.dimension.title}. "
                f'Ask for "{rows} born before" or "born after" a date, or for the oldest.'
            )


def _of_routes(tables: list[str], lattice: Lattice) -> Iterator[str]:
    links = lattice.lexicon.links
    for one, other in combinations(tables, 2):
        if len(ways := links.ways(one, other)) > 1:
            routes = ", or ".join(map(links.described, ways[:3]))
            yield f"It may go {routes}. Name the role, or the rows in between."
