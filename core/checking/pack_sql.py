"""Whether the pack's own SQL runs, and the bank's examples give answers."""

from contextlib import suppress

from sqlglot import exp

from sqlchord.core.artifacts import Grounding
from sqlchord.core.checking.findings import Place
from sqlchord.core.checking.inspection import Findings, Inspection, source, without_schemas
from sqlchord.core.checking.labels import check_keys_named
from sqlchord.core.checking.snippets import Snippet, snippets
from sqlchord.core.dataset import UnknownLabelError
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.guard.parse import parse_query
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.packs.bank import ENTITY_SLOT, BankExample
from sqlchord.core.packs.files import parse_sql
from sqlchord.core.packs.measures import operands
from sqlchord.core.packs.references import EntityTable, Reference
from sqlchord.core.proof.prove import prove
from sqlchord.core.sql.ctes import bind_as_of, expand_ctes
from sqlchord.core.stages.retrieval import canonical_label
from sqlchord.core.text import first_few


def check_sql(inspection: Inspection) -> Findings:
    for snippet in snippets(inspection.pack):
        place = inspection.places.in_yaml(snippet.file, snippet.path)
        tree = parse_sql(snippet.sql)
        is_reported = place in inspection.faulty or not inspection.can_run(tree)
        if is_reported or (snippet.table and not inspection.can_read(snippet.table)):
            continue
        yield from (faults := list(check_keys_named(inspection, place, tree)))
        try:
            # A label that another CTE names is reported there.
            with suppress(UnknownLabelError):
                yield from () if faults else _snippet(inspection, place, snippet)
        except (QueryError, RefusalError) as error:
            yield inspection.failure(place, "sql", error)


def _snippet(inspection: Inspection, place: Place, snippet: Snippet) -> Findings:
    if not inspection.rows(trial := _trial(inspection, snippet)):
        problem = f"This holds for no row of {snippet.table}."
        problem = problem if snippet.table else "This gives no row."
        yield place.warning("no-rows", problem, "Check the values that it names.")
    elif snippet.kind != "formula":
        yield from _disproved(inspection, place, trial, "labels")


def _disproved(inspection: Inspection, place: Place, query: exp.Query, *names: str) -> Findings:
    """SQL that runs and gives rows can still name a value that no row has, or count rows twice."""
    for claim in prove(query, Grounding(), inspection.dataset):
        if claim.name in names and claim.result == "disproved":
            remedy = "Mend the SQL, or declare in schema.csv what makes it right."
            if claim.name == "labels":
                yield place.warning("label", claim.detail or "", "Write it as it is stored.")
            else:
                yield place.warning("disproved", claim.detail or "", remedy)


def _trial(inspection: Inspection, snippet: Snippet) -> exp.Query:
    """A query for the snippet's first row."""
    dataset = inspection.dataset
    tree = dataset.parse(snippet.sql)
    if snippet.kind == "condition":
        return exp.select("1").from_(source(snippet.table)).where(without_schemas(tree)).limit(1)
    if snippet.kind == "formula":
        # Unlike one another, so that a difference is not zero.
        values = {name: 7.3 ** (at % 9) + at for at, name in enumerate(operands(snippet.sql), 1)}
        return exp.select(
            tree.transform(lambda n: exp.convert(values[n.name]) if type(n) is exp.Column else n)
        )
    query = exp.select("*").from_(
        exp.Subquery(this=tree, alias=exp.TableAlias(this=exp.to_identifier("tried")))
    )
    if snippet.kind == "query":
        return query.limit(1)
    whole = expand_ctes(query.limit(1), dataset, inspection.as_of)
    # The guard will hold it to schema.csv whenever a question uses it.
    dataset.require_permitted(whole)
    return whole


def check_bank(inspection: Inspection) -> Findings:
    bank, entity = inspection.pack.bank, _canonical_label(inspection)
    if bank.entity and entity is None and inspection.can_look_up(bank.entity.table):
        yield inspection.places.in_yaml("bank.yaml", "entity.labels").error(
            "label",
            f"None of {first_few(bank.entity.labels)} is the label of exactly one row of "
            f"{bank.entity.table}, so no example with {ENTITY_SLOT} is used.",
            "Add a label that this warehouse holds.",
        )
    for at, example in enumerate(bank.examples):
        place = inspection.places.in_yaml("bank.yaml", f"examples.{at}.sql")
        if place not in inspection.faulty and (entity or ENTITY_SLOT not in example.sql):
            yield from _example(inspection, place, example.filled(entity or "").sql)
            yield from _bare_keys(inspection, place, example)


def _canonical_label(inspection: Inspection) -> str | None:
    entity = inspection.pack.bank.entity
    with suppress(QueryError):
        if entity and inspection.can_look_up(entity.table):
            return canonical_label(inspection.dataset)
    return None


def _example(inspection: Inspection, place: Place, sql: str) -> Findings:
    if not inspection.can_run(tree := parse_sql(sql)):
        return
    yield from (faults := list(check_keys_named(inspection, place, tree)))
    try:
        with suppress(UnknownLabelError):
            yield from () if faults else _answer(inspection, place, sql)
    except (QueryError, RefusalError) as error:
        yield inspection.failure(place, "example", error)


def _answer(inspection: Inspection, place: Place, sql: str) -> Findings:
    """The example is run by the way that a verified answer takes."""
    dataset, warehouse = inspection.dataset, inspection.dataset.warehouse
    bind_as_of(tree := dataset.parse(sql), inspection.as_of)
    query = parse_query(warehouse.render(tree), warehouse.dialect)
    whole = expand_ctes(query, dataset, inspection.as_of)
    rows = run_guarded(whole.copy(), dataset, tag="check").rows
    yield from (faults := list(_disproved(inspection, place, whole, "labels", "joins", "fan_out")))
    if not faults and all(cell is None for row in rows for cell in row):
        problem = f"The example returns nothing, as of {inspection.as_of}."
        remedy = "Give it an entity and a period that have data, or set --as-of."
        yield place.warning("no-rows", problem, remedy)


def _bare_keys(inspection: Inspection, place: Place, example: BankExample) -> Findings:
    references = inspection.pack.references
    named: dict[str, Reference | EntityTable] = {**references.references, **references.entities}
    # A bare `id` could be any table's.
    tables = {
        each.key: table for table, each in named.items() if each.key not in ("id", each.label)
    }
    for test in parse_sql(example.sql).find_all(exp.EQ, exp.In):
        value = test.expressions[0] if test.expressions else test.expression
        is_key = isinstance(test.this, exp.Column) and test.this.name in tables
        if is_key and value and value.is_number and value.name not in example.question:
            yield place.warning(
                "bare-key",
                f"{test.this.name} is compared with {value.name}, which may mean another row in "
                "another copy of the warehouse.",
                f"Name the row: KEY('{tables[test.this.name]}', 'its label').",
            )
