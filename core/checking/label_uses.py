"""Each place, outside SQL, where a pack names a row by its label."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from sqlchord.core.checking.snippets import path_of
from sqlchord.core.language.vocabulary import item_table
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.paths import end_of
from sqlchord.core.packs.semantics import Event, Subject


@dataclass(frozen=True)
class LabelUse:
    file: str
    path: str
    table: str
    label: str
    # Whether the pipeline passes over the label where no row has it.
    is_optional: bool = False
    # Whether it is looked for among the rows that are offered, rather than as a KEY.
    is_offered: bool = True


def label_uses(pack: Pack) -> Iterator[LabelUse]:
    for table, reference in pack.references.references.items():
        use = partial(LabelUse, "references.yaml", table=table)
        path = f"references.{table}"
        for label in reference.synonyms:
            yield use(f"{path}.synonyms.{label}", label=label, is_optional=True)
        for at, named in enumerate(reference.sets):
            for row, label in enumerate(named.rows):
                yield use(f"{path}.sets.{at}.rows.{row}", label=label, is_optional=True)
        for at, label in enumerate(reference.defaults):
            yield use(f"{path}.defaults.{at}", label=label, is_offered=False)
    for table, entity in pack.references.entities.items():
        for label in entity.synonyms:
            path = f"entities.{table}.synonyms.{label}"
            yield LabelUse(
                "references.yaml", path, table, label, is_optional=True, is_offered=False
            )
    if money := pack.semantics.currencies:
        yield LabelUse("semantics.yaml", "currencies.default", money.table, money.default)
    for owner in pack.semantics.owners:
        yield from _uses_of(owner, pack)


def _uses_of(owner: Subject | Event, pack: Pack) -> Iterator[LabelUse]:
    use, path = partial(LabelUse, "semantics.yaml"), path_of(owner)
    for name, dimension in owner.dimensions.items():
        # A broken path has been reported with the files.
        with suppress(ValueError):
            table = "" if dimension.column else end_of(dimension, pack.schema)
            for at, label in enumerate(dimension.rows):
                yield use(f"{path}.dimensions.{name}.rows.{at}", table, label, is_optional=True)
    if isinstance(owner, Subject):
        for name, measure in owner.measures.items():
            series = owner.series.get(measure.series or "")
            if measure.item and series and series.items and "." in series.items.item:
                yield use(f"{path}.measures.{name}.item", item_table(series, pack), measure.item)
    elif key := pack.schema.foreign_key(owner.table, owner.kind or ""):
        for name, kind in owner.kinds.items():
            yield use(f"{path}.kinds.{name}.row", key.target, kind.row)
