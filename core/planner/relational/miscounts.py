"""Doubts about a count: the words may be for a number that is stored."""

from collections.abc import Iterator

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.language.tokens import plural
from sqlchord.core.packs.semantics import Role
from sqlchord.core.planner.plan import Aggregate, Attribute, During, Plan, Related, Versus, parts_of
from sqlchord.core.planner.relational.figures import counts_of
from sqlchord.core.planner.relational.lattice import Lattice
from sqlchord.core.planner.relational.lexicon import Lexicon, Table
from sqlchord.core.planner.relational.meanings import Noun

_COUNT = Aggregate("count")


def miscounts(plan: Plan, lattice: Lattice) -> Iterator[str]:
    yield from _of_numbered_things(plan, lattice)
    yield from _of_stored_counts(plan, lattice.lexicon)


def _of_numbered_things(plan: Plan, lattice: Lattice) -> Iterator[str]:
    """Where each bus has a number, "the numbers of the buses" may be those, or a count."""
    tables = lattice.lexicon.tables
    if _COUNT in plan.outputs:
        if tables[plan.table].called("number") and _may_be_no_count(plan, lattice):
            yield _which_number(tables[plan.table])
    elif lattice.says("number of") and any(noun.plural for noun in lattice.meanings(Noun)):
        for place in (each.dimension for each in parts_of(plan, Attribute)):
            if "number" in place.words:
                yield _which_number(tables[place.table])


def _may_be_no_count(plan: Plan, lattice: Lattice) -> bool:
    """As in "the name and number of buses", and "the number of the oldest bus"."""
    has_groups = lattice.holds(Plain.EACH, Plain.EVERY, Plain.PER, Plain.BY) or plan.ranking
    labels = lattice.lexicon.tables[plan.table].labels
    is_a_list = not has_groups and any(label in plan.outputs for label in labels)
    is_of_one = any(each.is_single for each in plan.filters if isinstance(each, Versus))
    return lattice.says("numbers of") or (lattice.says("number of") and (is_a_list or is_of_one))


def _which_number(table: Table) -> str:
    return (
        f'Each {table.noun} has a number of its own. Ask for the "{table.noun} numbers", '
        f'or "how many {plural(table.noun)}".'
    )


def _of_stored_counts(whole: Plan, lexicon: Lexicon) -> Iterator[str]:
    """A post's `comment_count` need not agree with the comments that are kept."""
    for plan in (each for each in parts_of(whole, Plan) if each.table in lexicon.tables):
        own = (*plan.outputs, *(each for each in plan.filters if not isinstance(each, Related)))
        # A stored count is of all that a row has, whenever they came.
        if _COUNT not in parts_of(own, Aggregate) or any(isinstance(f, During) for f in own):
            continue
        counted = lexicon.tables[plan.table]
        for holder in filter(None, map(lexicon.tables.get, _tables_met(plan, lexicon))):
            for field in counts_of(counted, holder):
                yield (
                    f"It may be the {holder.noun}'s {field.dimension.title}, or a count of "
                    f"{plural(counted.noun)}. Name that column, or list the {plural(counted.noun)}."
                )


def _tables_met(plan: Plan, lexicon: Lexicon) -> list[str]:
    """Those to which a plan follows a key, or whose key it reads."""
    schema = lexicon.pack.schema
    places = [each.dimension for each in parts_of(plan, Attribute)]
    steps = [step.rsplit(".", 1) for role in parts_of(plan, Role) for step in role.path]
    steps += ([place.table, place.column or ""] for place in places)
    keys = filter(None, (schema.foreign_key(*step) for step in steps))
    return sorted({key.target for key in keys} - {plan.table})
