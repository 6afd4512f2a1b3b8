"""Reads the titled queries in this folder's .sql files.

A case starts with `-- RESULT CLAIM: title`, or `-- proved: title` when all five claims hold.
Further comment lines give its `dialect`, the rows `picked`, and words that the detail `says`. Rows
go by SHORT_NAMES. Unless `picked` says otherwise, each row that a query names is picked.
"""

import re
from pathlib import Path

import pytest
import sqlglot

from sqlchord.core.artifacts import GroundedRow, Grounding
from sqlchord.core.demo.questions import DEMO_AS_OF
from sqlchord.core.proof.prove import prove
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.sql.labels import named_rows, with_keys

SHORT_NAMES = {
    "$quill": ("company", "Quillfeather Semiconductor Corp"),
    "$brindle": ("company", "Brindlewick Computer Inc."),
    "$revenue": ("data_item", "Total Revenue"),
    "$income": ("data_item", "Net Income"),
    "$annual": ("period_type", "Annual"),
    "$quarterly": ("period_type", "Quarterly"),
    "$euro": ("currency", "Euro"),
    "$dollar": ("currency", "US Dollar"),
    "$japan": ("country", "Japan"),
    "$semis": ("industry", "Semiconductors"),
    "$index": ("market_index", "S&P 500"),
    "$nimbrel": ("company", "Nimbrel"),
    "$foxglade": ("company", "Foxglade Ventures"),
    "$tallowmere": ("company", "Tallowmere Capital"),
    "$merger": ("transaction_type", "Merger/Acquisition"),
    "$round": ("transaction_type", "Private Placement (Funding Round)"),
    "$ipo": ("transaction_type", "Initial Public Offering"),
    "$buyer": ("transaction_rel_type", "Buyer"),
    "$investor": ("transaction_rel_type", "Investor"),
}


def read_cases():
    for file in sorted(Path(__file__).parent.glob("*.sql")):
        for text in file.read_text().strip().split("\n\n"):
            (heading, title), *options = re.findall(r"^-- ([\w ]+):(.*)$", text, re.MULTILINE)
            result, _, claim = heading.partition(" ")
            sql = re.sub(r"^--.*\n", "", text, flags=re.MULTILINE)
            options = {name: value.strip() for name, value in options}
            yield pytest.param(file.stem, sql, result, claim, options, id=title.strip())


def build(sql, dataset, dialect="sqlite", picked=None, numbers=()):
    """The query with this warehouse's keys and the pack's CTEs, and its grounding."""
    spelt = re.sub(r"\$[a-z]+", lambda name: f"KEY{SHORT_NAMES[name[0]]}", sql)
    tree = sqlglot.parse_one(spelt, read=dialect)
    named = named_rows(tree) if picked is None else [SHORT_NAMES[name] for name in picked.split()]
    rows = [
        GroundedRow(table=table, id=dataset.key_of(table, label), label=label)
        for table, label in dict.fromkeys(named)
    ]
    entities = [row for row in rows if row.table in dataset.pack.references.entities]
    grounding = Grounding(
        rows=[row for row in rows if row not in entities], entities=entities, numbers=list(numbers)
    )
    return expand_ctes(with_keys(tree, dataset.key_of), dataset, DEMO_AS_OF), grounding


def claims_of(sql, dataset, **how):
    return {claim.name: claim for claim in prove(*build(sql, dataset, **how), dataset)}
