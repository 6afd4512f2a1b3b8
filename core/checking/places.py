"""The line of a pack's file on which something is declared."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

import yaml

from sqlchord.core.checking.findings import Place
from sqlchord.core.errors import SqlchordError
from sqlchord.core.packs.files import Fault, read_text
from sqlchord.core.packs.pack import SalvagedPack
from sqlchord.core.packs.schema_file import HEADER
from sqlchord.core.tabular import read_table


class Places:
    def __init__(self, read: SalvagedPack) -> None:
        self._read = read
        self._folder = read.pack.folder
        self._lines = cache(self._lines_of)

    def of_fault(self, fault: Fault) -> Place:
        if fault.place.startswith("line "):
            return Place(str(fault.file), int(fault.place.removeprefix("line ")))
        if fault.file.suffix == ".yaml":
            return self._in_yaml(fault.file.name, fault.place)
        return Place(str(fault.file), path=fault.place)

    def in_yaml(self, file: str, path: str) -> Place:
        """`path` leads through the pack as it was read, without its faulty entries."""
        return self._in_yaml(file, self._read.files[file].place_in_file(path))

    def in_schema(self, table: str, column: str = "", **cells: str) -> Place:
        """The first row of `table` for `column` that has `cells`, or else the table's first."""
        rows = self._rows[table.lower()]
        matching = (
            line
            for line, row in rows
            if all(_squeezed(row.get(n, "")).startswith(_squeezed(c)) for n, c in cells.items())
            and _squeezed(row["column"]) == _squeezed(column)
        )
        line = next(matching, rows[0][0] if rows else None)
        return Place(str(self._folder / "schema.csv"), line, f"{table}.{column}".rstrip("."))

    def _in_yaml(self, file: str, path: str) -> Place:
        lines, nearest = self._lines(file), path
        while nearest and nearest not in lines:
            nearest = nearest.rpartition(".")[0]
        return Place(str(self._folder / file), lines.get(nearest), path)

    def _lines_of(self, file: str) -> dict[str, int]:
        try:
            top = yaml.compose(read_text(self._folder / file), yaml.SafeLoader)
        except (yaml.YAMLError, SqlchordError):
            return {}
        return dict(_paths(top, "", set()))

    @cached_property
    def _rows(self) -> dict[str, list[tuple[int, dict[str, str]]]]:
        rows = defaultdict(list)
        # The file's faults have been reported already.
        with suppress(SqlchordError):
            for line, row in read_table(self._folder / "schema.csv", HEADER[:3], lambda _: None):
                rows[row["table"].lower()].append((line, row))
        return rows


def _paths(node: yaml.Node | None, above: str, seen: set[int]) -> Iterator[tuple[str, int]]:
    # An alias can lead back to its own anchor.
    if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
        return
    seen.add(id(node))
    for at, entry in enumerate(node.value):
        start, value = entry if isinstance(node, yaml.MappingNode) else (entry, entry)
        path = f"{above}{start.value if isinstance(node, yaml.MappingNode) else at}"
        yield path, start.start_mark.line + 1
        yield from _paths(value, f"{path}.", seen)


def _squeezed(cell: str) -> str:
    return "".join(cell.lower().split())
