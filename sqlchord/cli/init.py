"""`sqlchord init`: a whole pack, drafted from a database."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlchord.cli.printing import tell, warn
from sqlchord.core.text import first_few

if TYPE_CHECKING:
    from sqlchord.core.drafting.draft import Draft

_MOST_LISTED = 12


def init(
    database_url: Annotated[str, typer.Argument(help="The warehouse, as a SQLAlchemy URL.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The pack's folder.")],
    schemas: Annotated[
        list[str] | None,
        typer.Option("--schema", metavar="NAME", help="Read only this schema. May be repeated."),
    ] = None,
) -> None:
    """Draft a pack from a database. Files that are already in the folder are kept."""
    from sqlchord.core.drafting.draft import draft_pack
    from sqlchord.core.models.chat import chat_model

    draft = draft_pack(database_url, out.expanduser(), schemas or (), chat_model())
    for note in draft.notes:
        warn(note)
    _report_files(draft)
    if draft.written:
        _report_review(draft)
    _report_next(draft, database_url)


def _report_next(draft: "Draft", database_url: str) -> None:
    from sqlchord.core.warehouse.urls import parse_url, redact

    parsed = parse_url(database_url)
    url = redact(database_url if parsed.password is None else parsed.render_as_string(), parsed)
    asking = ", then ask. It answers these questions" if draft.questions else ""
    tell(f"check the pack against its database{asking}:", "Next", "green")
    commands = [
        f"export SQLCHORD_DATASET={shlex.quote(str(draft.pack.folder))}",
        f"export SQLCHORD_DATABASE_URL={shlex.quote(url)}",
        "sqlchord check",
        *(f"sqlchord ask {shlex.quote(question)}" for question in draft.questions),
    ]
    for command in commands:
        tell(f"  {command}")


def _report_files(draft: "Draft") -> None:
    pack = draft.pack
    if draft.written:
        tell(f"{', '.join(draft.written)} in {pack.folder}", "Wrote", "green")
        counts = {
            "tables and views": len(pack.schema.tables),
            "joins": len(pack.schema.foreign_keys),
            "entity tables": len(pack.references.entities),
            "reference tables": len(pack.references.references),
            "measures": sum(len(each.measures) for each in pack.semantics.subjects.values()),
        }
        tell(", ".join(f"{what}: {count}" for what, count in counts.items()), "Found", "green")
    if draft.kept:
        remark = "" if any(draft.kept.values()) else " A fresh draft would add nothing."
        tell(f"{', '.join(draft.kept)}, left as they are.{remark}", "Kept", "green")
    for file, entries in draft.kept.items():
        if entries:
            tell(f"to {file}, {first_few(entries, _MOST_LISTED)}.", "Would add")
    if any(draft.kept.values()):
        tell("To take any of these, draft into an empty folder and copy them from there.")
    if draft.calls:
        tokens = sum(call.input_tokens + call.output_tokens for call in draft.calls)
        tell(f"calls: {len(draft.calls)}, tokens: {tokens:,}", "Model", "green")


def _report_review(draft: "Draft") -> None:
    from sqlchord.core.drafting.documents import REVIEW
    from sqlchord.core.drafting.files import RESTRICTED_ROLE

    if guesses := [f"{count} in {file}" for file, count in draft.written.items() if count]:
        tell(f"the guesses marked {REVIEW}: {', '.join(guesses)}.", "Review")
    if draft.sensitive and "policy.yaml" in draft.written:
        columns = first_few(list(draft.sensitive), _MOST_LISTED)
        tell(
            f"{columns}. Their values are in no file, index or prompt. "
            f"They can still be queried, except with --role {RESTRICTED_ROLE}: to bar them for "
            "everyone, remove them from the pack.",
            "Sensitive",
        )
