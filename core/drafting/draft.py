"""From a database to a pack's folder. A file that exists is never touched."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import ModelCall
from sqlchord.core.dataset import Dataset
from sqlchord.core.drafting.describing import Described, describe
from sqlchord.core.drafting.differences import additions
from sqlchord.core.drafting.documents import REVIEW
from sqlchord.core.drafting.files import format_files, sensitive_columns
from sqlchord.core.drafting.keys import Keys
from sqlchord.core.drafting.names import table_words
from sqlchord.core.drafting.outline import Outline, outline_of
from sqlchord.core.drafting.sampling import Sampler, TableSample
from sqlchord.core.errors import QueryError, SettingsError
from sqlchord.core.models.chat import ChatModel
from sqlchord.core.packs.json_schemas import add_schemas
from sqlchord.core.packs.pack import FILES, Pack, load_pack
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.schema_file import read_schema
from sqlchord.core.planner.relational.examples import example_questions
from sqlchord.core.reflect import reflect
from sqlchord.core.warehouse.warehouse import Warehouse

_QUESTIONS = 5


@dataclass(frozen=True)
class Draft:
    # The folder as it now stands.
    pack: Pack
    # The files that were written, each with how many guesses it marks.
    written: dict[str, int]
    # For each file that was there already, what a fresh draft would add to it.
    kept: dict[str, list[str]]
    # As `table.column`, with why each looks so.
    sensitive: dict[str, str]
    # What was left out or could not be done, and why.
    notes: list[str]
    # Questions that the pack answers with no model. Each has been run.
    questions: list[str]
    calls: list[ModelCall] = field(default_factory=list)


def draft_pack(
    url: str, folder: Path, schemas: Sequence[str] = (), model: ChatModel | None = None
) -> Draft:
    """Write whichever of a pack's files `folder` lacks. With `model`, it describes the tables."""
    missing = [name for name in FILES if not os.path.lexists(folder / name)]
    owners = None if "schema.csv" in missing else read_schema(folder / "schema.csv")
    with closing(Warehouse(url)) as warehouse:
        reflection, sampler = reflect(warehouse, schemas), Sampler(warehouse)
        tables = reflection.schema.tables
        named = table_words(tables)
        nouns = {word for words in named.values() for word in words}
        samples = {name: sampler.sample(tables[name], named[name], nouns) for name in tables}
        keys = Keys(reflection.schema, samples, sampler, warehouse.dialect == "sqlite")
        keys.guess()
    outlines = [outline_of(sample, keys.schema) for sample in samples.values()]
    # Files that are written beside the owner's schema must keep to it.
    schema, usable = (owners, _within(owners, samples)) if owners else (keys.schema, outlines)
    wants_words = model is not None and {"schema.csv", "semantics.yaml"} & set(missing)
    described = describe(usable, schema, model) if model and wants_words else Described()
    texts = format_files(schema, usable, keys.evidence, described)
    _publish({name: texts[name] for name in missing}, folder)

    pack, kept = load_pack(folder), [name for name in FILES if name not in missing]
    new = additions(pack, _fresh(keys, outlines)) if kept else {}
    notes = [*reflection.notes, *keys.doubts]
    notes += [f"Read no rows of {s.name}. {s.failure}" for s in samples.values() if s.failure]
    if described.failure:
        notes.append(f"The model did not describe every table. {described.failure}")
    return Draft(
        pack=pack,
        written={name: texts[name].count(f"{REVIEW}:") for name in missing},
        kept={name: new.get(name, []) for name in kept},
        sensitive=sensitive_columns(usable),
        notes=notes,
        questions=_questions(pack, url),
        calls=described.calls,
    )


def _questions(pack: Pack, url: str) -> list[str]:
    if not pack.semantics.relational:
        return []
    question = Question(id="init", text="", as_of=date.today(), dataset=pack.name)
    with closing(Warehouse(url)) as warehouse, TemporaryDirectory() as home, suppress(QueryError):
        # They name nothing, so no index of names need be built.
        unnamed = replace(pack, references=pack.references.model_copy(update={"entities": {}}))
        return example_questions(question, Dataset(unnamed, warehouse, Path(home)), _QUESTIONS)
    return []


def _within(schema: Schema, samples: dict[str, TableSample]) -> list[Outline]:
    outlines = []
    for name in (name for name in schema.tables if name in samples):
        sample = samples[name]
        columns = {c: each for c, each in sample.columns.items() if schema.has_column(name, c)}
        outlines.append(outline_of(replace(sample, columns=columns), schema))
    return outlines


def _publish(texts: dict[str, str], folder: Path) -> None:
    """The line for editors is added elsewhere, so that the owner's files do not get it too."""
    if not texts:
        return
    with _staged(texts) as staged:
        add_schemas(staged)
        for file in (each for each in staged.rglob("*") if each.is_file()):
            if not os.path.lexists(new := folder / file.relative_to(staged)):
                _write_new(new, file.read_bytes())


def _fresh(keys: Keys, outlines: Sequence[Outline]) -> Pack:
    with _staged(format_files(keys.schema, outlines, {}, Described())) as staged:
        return load_pack(staged)


@contextmanager
def _staged(texts: dict[str, str]) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        for name, text in texts.items():
            # With the byte-order mark, Excel reads the file as UTF-8.
            Path(folder, name).write_text(text, "utf-8-sig" if name.endswith(".csv") else "utf-8")
        yield Path(folder)


def _write_new(file: Path, content: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as new:
            new.write(content)
    except OSError as error:
        raise SettingsError(
            f"Cannot write {file}: {error.strerror}. Choose another --out folder."
        ) from None
