"""The proof that a query uses only what was grounded."""

from typing import get_args

from sqlglot import exp

from sqlchord.core.artifacts import Claim, Grounding
from sqlchord.core.dataset import Dataset
from sqlchord.core.proof.comparisons import literal_tests
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.entities import check_entities
from sqlchord.core.proof.fan_out import check_fan_out
from sqlchord.core.proof.findings import ClaimName, claim, unknown
from sqlchord.core.proof.joins import check_joins
from sqlchord.core.proof.keys import check_keys
from sqlchord.core.proof.labels import check_labels
from sqlchord.core.proof.reading import Reading, read_query
from sqlchord.core.proof.terms import TooIntricateError
from sqlchord.core.text import first_few


def read_sql(query: exp.Expr, dataset: Dataset) -> Reading | None:
    try:
        return read_query(query, dataset.derived(Declared).tables)
    except (TooIntricateError, RecursionError):
        return None


def prove(
    query: exp.Query, grounding: Grounding, dataset: Dataset, reading: Reading | None = None
) -> list[Claim]:
    """The five claims about `query`, which is left as it is. The pack's CTEs must be expanded."""
    try:
        reading = reading or read_query(query, dataset.derived(Declared).tables)
        return _claims(reading, grounding, dataset)
    except (TooIntricateError, RecursionError):
        doubt = unknown("The query is too intricate to check.")
        return [claim(name, [doubt]) for name in get_args(ClaimName)]


def _claims(reading: Reading, grounding: Grounding, dataset: Dataset) -> list[Claim]:
    tests = literal_tests(reading)
    # What a name hides could break any claim, so none is proved while one is unresolved.
    unresolved = first_few(list(dict.fromkeys(reading.unresolved)))
    doubts = [unknown(f"The pack does not describe {unresolved}.")] if unresolved else []
    return [
        claim("keys", [*check_keys(reading, tests, grounding, dataset), *doubts]),
        claim("labels", [*check_labels(tests, dataset), *doubts]),
        claim("entities", check_entities(reading, tests, grounding, dataset)),
        claim("joins", [*check_joins(reading, dataset), *doubts]),
        claim("fan_out", [*check_fan_out(reading, dataset), *doubts]),
    ]
