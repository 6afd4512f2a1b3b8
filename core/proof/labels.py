"""Claim 2: a literal compared with a label column is a stored value."""

from collections.abc import Iterator
from decimal import Decimal

from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.proof.comparisons import LiteralTest
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.findings import Finding, disproved, unknown
from sqlchord.core.proof.stored import Match, StoredLabels
from sqlchord.core.proof.terms import ORDERINGS, PATTERNS, Constant, Field, written
from sqlchord.core.text import first_few


def check_labels(tests: list[LiteralTest], dataset: Dataset) -> Iterator[Finding]:
    declared, stored = dataset.derived(Declared), dataset.derived(StoredLabels)
    missing: list[Match] = []
    matched_by_pattern = set()
    for test in tests:
        matches = label_matches(test, declared)
        try:
            found = [match for match in matches if stored.holds(match)]
        except (RefusalError, QueryError):
            yield unknown(f"{written(test.value)} could not be looked up in {matches[0].column}.")
            continue
        matched_by_pattern |= {match.place for match in found if match.operator in PATTERNS}
        if not found:
            missing += matches[:1]
    for match in missing:
        if match.operator in PATTERNS and match.place in matched_by_pattern:
            # One of several guesses at a wording, of which another holds.
            yield unknown(f"No value of {match.column} is like {written(match.text)}.")
        else:
            yield disproved(_not_stored(match, stored))


def label_matches(test: LiteralTest, declared: Declared) -> list[Match]:
    """The look-ups of which one must succeed. None, if the test is not of a label."""
    operator = test.comparison.kind
    if operator in ORDERINGS or test.value == "":
        return []
    # A collation on either side governs the comparison.
    collated = {arg.kind for arg in test.comparison.args} & {"collate"}
    matches = []
    for origin, via in test.subject.origins:
        if isinstance(origin, Constant):
            continue
        if not isinstance(origin, Field) or not origin.place or origin.place not in declared.labels:
            return []
        # As a number, 100 is the stored '0100'.
        if "cast" in via and isinstance(test.value, Decimal):
            return []
        matches.append(Match(origin.place, operator, str(test.value), via | collated))
    return matches


def _not_stored(match: Match, stored: StoredLabels) -> str:
    verb = "is like" if match.operator in PATTERNS else "is"
    near = [written(label) for label in stored.nearest(match)]
    remedy = f"The nearest stored values are {first_few(near)}." if near else "None is near it."
    return f"No value of {match.column} {verb} {written(match.text)}. {remedy}"
