"""The text of a draft's files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlchord.core.drafting.describing import Described
from sqlchord.core.drafting.documents import REVIEW, Guess, format_yaml
from sqlchord.core.drafting.keys import Place
from sqlchord.core.drafting.outline import Outline
from sqlchord.core.drafting.references import draft_references
from sqlchord.core.drafting.semantics import draft_semantics
from sqlchord.core.packs.policy import Policy
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.schema_file import format_schema

RESTRICTED_ROLE = "restricted"
_DRAFTED = f"Drafted by sqlchord init. Check each line under {REVIEW}, then delete the mark."
_BANK = """\
Worked examples for the model. A question that is listed here runs its SQL as `verified`.
Each has a question, its reasoning, and SQL written for PostgreSQL."""
_RULES = """\
<!-- House conventions, a line each. A model is given this file as it stands. -->
"""


def format_files(
    schema: Schema,
    outlines: Sequence[Outline],
    evidence: dict[Place, list[str]],
    described: Described,
) -> dict[str, str]:
    return {
        "schema.csv": format_schema(_annotated(schema, outlines, evidence, described)),
        "references.yaml": format_yaml(_DRAFTED, draft_references(outlines)),
        "semantics.yaml": format_yaml(_DRAFTED, draft_semantics(outlines, schema, described)),
        "policy.yaml": format_yaml(_DRAFTED, _policy(outlines)),
        "bank.yaml": format_yaml(_BANK, {"examples": []}),
        "rules.md": _RULES,
    }


def sensitive_columns(outlines: Sequence[Outline]) -> dict[str, str]:
    """Each as `table.column`, with why it looks sensitive."""
    return {
        f"{outline.name}.{name}": column.sensitive
        for outline in outlines
        for name, column in outline.sample.columns.items()
        if column.sensitive
    }


def _annotated(
    schema: Schema,
    outlines: Sequence[Outline],
    evidence: dict[Place, list[str]],
    described: Described,
) -> Schema:
    # In a column of text, the compiler takes an empty date for none.
    texts = {
        (outline.name, name)
        for outline in outlines
        for name, part in outline.parts.items()
        if part == "date" and outline.sample.columns[name].has_stray_blanks
    }

    def about(comment: str, table: str, column: str = "") -> str:
        offered = "" if comment else described.description(table, column)
        marks = [*evidence.get((table, column), []), *(["described by a model"] if offered else [])]
        review = f"{REVIEW}: {'; '.join(marks)}." if marks else ""
        return f"{comment or offered} {review}".strip()

    tables = {
        name: replace(
            table,
            description=about(table.description, name),
            columns={
                title: replace(
                    column,
                    type="TEXT" if (name, title) in texts else column.type,
                    description=about(column.description, name, title),
                )
                for title, column in table.columns.items()
            },
        )
        for name, table in schema.tables.items()
    }
    return replace(schema, tables=tables)


def _policy(outlines: Sequence[Outline]) -> dict[str, Any]:
    usual = Policy()
    policy: dict[str, Any] = {"max_rows": usual.max_rows, "timeout_seconds": usual.timeout_seconds}
    if sensitive := sensitive_columns(outlines):
        policy["roles"] = {
            RESTRICTED_ROLE: Guess(
                {"deny_columns": list(sensitive)},
                "these look sensitive. Only a question asked with this role is kept from them.",
            )
        }
    return policy
