"""Keys and joins that a database does not declare: found by name, and confirmed on values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from sqlchord.core.answers import Cell
from sqlchord.core.drafting.names import Words, without
from sqlchord.core.drafting.sampling import JOIN_VALUES, ColumnSample, Sampler, TableSample
from sqlchord.core.packs.schema import ForeignKey, Schema, UniqueKey

KEY_WORDS = ("id", "key", "code", "number", "uuid")
# Orphans do not disprove a join that the names suggest. With no such name, there must be few.
_CONFIRMING = 0.6
_CONVINCING = 0.9
_CODE = re.compile(r"(?=.*[A-Z])[A-Z0-9-]{2,10}")
_ANY_TABLES = frozenset("id key code name title type status description uuid number".split())
# Words for another row of the same table.
_ONE_OF_ITS_OWN = ("manager", "parent", "supervisor", "boss", "reports", "mentor")

Place = tuple[str, str]


@dataclass
class Keys:
    """`schema` with the guesses made so far, and the evidence for each."""

    schema: Schema
    samples: dict[str, TableSample]
    sampler: Sampler
    may_mix_types: bool
    evidence: dict[Place, list[str]] = field(default_factory=dict)
    # Joins that the names suggest, and that were left out.
    doubts: list[str] = field(default_factory=list)
    _dropped: set[Place] = field(default_factory=set)
    _unique: dict[Place, str | None] = field(default_factory=dict)

    def guess(self) -> None:
        for table in self.samples.values():
            if not self.schema.tables[table.name].primary_key:
                self._guess_primary_key(table)
        # A part of a composite key is unique only by chance.
        composite = {(join.table, join.target) for join in self.schema.computed_joins}
        for key in self.schema.foreign_keys:
            if (key.table, key.target) not in composite:
                self._check_declared(key)
        for guess in (self._guess_join, self._guess_join_by_codes):
            for table in self.samples.values():
                for column in table.columns.values():
                    place = (table.name, column.name)
                    if not (self.schema.foreign_key(*place) or place in self._dropped):
                        guess(table, column)

    def _check_declared(self, key: ForeignKey) -> None:
        """A key whose target repeats would multiply rows, and one that never matches loses them."""
        target = self.samples[key.target]
        theirs = target.columns[key.target_column]
        values = _sampled(self.samples[key.table].columns[key.column])
        if max(theirs.values.values(), default=1) > 1:
            fault = "whose values repeat"
        elif values and theirs.values and not self.sampler.held(values, target, theirs):
            fault = "which holds none of its values"
        else:
            self._mark_unique(target, key.target_column)
            return
        kept = tuple(other for other in self.schema.foreign_keys if other != key)
        self.schema = replace(self.schema, foreign_keys=kept)
        self._dropped.add((key.table, key.column))
        ends = f"from {key.table}.{key.column} to {key.target}.{key.target_column}"
        self.doubts.append(f"Left out the join {ends}, {fault}.")

    def _guess_join_by_codes(self, table: TableSample, column: ColumnSample) -> None:
        """`origin` holds airports' codes, though its name says nothing of them."""
        codes = {value for value in column.values if isinstance(value, str) and value}
        # A few codes of two letters are in any long list of such by chance.
        is_telling = len(codes) >= (10 if column.length < 3 else 3)
        if not (is_telling and all(map(_CODE.fullmatch, codes))) or table.has_no_repeats(column):
            return
        held = {
            (target.name, key.name): len(codes & key.values.keys())
            for target in self.samples.values()
            for key in target.columns.values()
            if target is not table and target.is_whole and self._is_a_key(target, key)
        }
        found = [place for place, count in held.items() if count >= _CONVINCING * len(codes)]
        if len(found) == 1:
            self._add_join(
                table, column, found[0], f"values alone; {held[found[0]]} of {len(codes)}"
            )

    def _is_a_key(self, table: TableSample, column: ColumnSample) -> bool:
        is_first = column is next(iter(table.columns.values()))
        is_own = not self.schema.foreign_key(table.name, column.name)
        is_declared = self._is_declared_unique(table, column.name)
        return is_own and (is_declared or (is_first and table.has_no_repeats(column)))

    def _guess_primary_key(self, table: TableSample) -> None:
        named = [each for each in table.columns.values() if _is_own_key(each, table)]
        # `unit_id` heads the table `storage_unit`, unless there is a table of units.
        first = next(iter(table.columns.values()))
        stem, is_a_key = first.words[:-1], first.words[-1] in KEY_WORDS
        others = (each.words for each in self.samples.values() if each is not table)
        is_anothers = any(_ends_with(words, stem) for words in others)
        if is_a_key and stem and set(stem) <= set(table.words) and not is_anothers:
            named.append(first)
        for column in sorted(named, key=lambda each: each.words[-1] != "id"):
            if self.schema.foreign_key(table.name, column.name):
                continue
            if rows := self._unique_among(table, column):
                self._add_key(table.name, column.name, primary_key=(column.name,))
                self._note(table, column.name, f"primary key guessed by name; unique in {rows}")
                return

    def _mark_unique(self, table: TableSample, column: str) -> None:
        if self._is_declared_unique(table, column):
            return
        if rows := self._unique_among(table, table.columns[column]):
            self._add_key(
                table.name, column, self.schema.tables[table.name].primary_key or (column,)
            )
            self._note(table, column, f"key guessed, as a join leads here; unique in {rows}")

    def _guess_join(self, table: TableSample, column: ColumnSample) -> None:
        if column.sensitive or column.holds not in ("number", "text"):
            return
        values = _sampled(column)
        for tier in self._targets(table, column):
            held = {
                (target.name, key.name): self.sampler.held(values, target, key)
                for target, key in tier
                if values
            }
            confirmed = [at for at, count in held.items() if count >= _CONFIRMING * len(values)]
            if len({target for target, _ in confirmed}) == 1:
                self._add_join(
                    table, column, confirmed[0], f"name; {held[confirmed[0]]} of {len(values)}"
                )
                return
            if tier and (confirmed or column.words[-1] in KEY_WORDS):
                self._doubt(table, column, tier, bool(confirmed))
                return

    def _targets(
        self, table: TableSample, column: ColumnSample
    ) -> Iterator[list[tuple[TableSample, ColumnSample]]]:
        """The keys that a column's name may point to, from the surest kind of name."""
        others = [each for each in self.samples.values() if each is not table]
        is_its_own = _is_own_key(column, table) or _is_named_for(column, table)
        tiers = (_names_it, self._is_its_key, _names_a_role, _has_its_name)
        for points_to in () if is_its_own else tiers:
            yield [
                (target, key)
                for target in others
                for key in target.columns.values()
                if points_to(column, target, key)
                and not self._refers_to(target, key, table)
                and self._may_join(column, target, key)
            ]
        if column.words[0] in _ONE_OF_ITS_OWN or _names_its_table(column, table):
            own = [table.columns[name] for name in self.schema.tables[table.name].primary_key]
            yield [(table, key) for key in own if key is not column and len(own) == 1]

    def _is_its_key(self, column: ColumnSample, target: TableSample, key: ColumnSample) -> bool:
        """The same name as a table's own key, where that name is particular."""
        is_primary = self.schema.tables[target.name].primary_key == (key.name,)
        is_own = is_primary and not self.schema.foreign_key(target.name, key.name)
        return is_own and column.words == key.words and " ".join(key.words) not in _ANY_TABLES

    def _refers_to(self, table: TableSample, column: ColumnSample, target: TableSample) -> bool:
        key = self.schema.foreign_key(table.name, column.name)
        return key is not None and key.target == target.name

    def _may_join(self, column: ColumnSample, target: TableSample, key: ColumnSample) -> bool:
        if column.declared != key.declared and not self.may_mix_types:
            return False
        return self._is_declared_unique(target, key.name) or bool(self._unique_among(target, key))

    def _add_join(self, table: TableSample, column: ColumnSample, to: Place, held: str) -> None:
        self._mark_unique(self.samples[to[0]], to[1])
        key = ForeignKey(table.name, column.name, *to)
        self.schema = replace(self.schema, foreign_keys=(*self.schema.foreign_keys, key))
        said = f"join guessed by {held} sampled values are in {'.'.join(to)}"
        self._note(table, column.name, said)

    def _doubt(
        self,
        table: TableSample,
        column: ColumnSample,
        targets: list[tuple[TableSample, ColumnSample]],
        all_fit: bool,
    ) -> None:
        names = " or ".join(f"{target.name}.{key.name}" for target, key in targets[:3])
        cause = "its values do not confirm it" if column.values else "it has no values to check"
        cause = "its values fit more than one" if all_fit else cause
        self.doubts.append(f"{table.name}.{column.name} may refer to {names}, but {cause}.")

    def _is_declared_unique(self, table: TableSample, column: str) -> bool:
        return UniqueKey((column,)) in self.schema.tables[table.name].unique_keys

    def _unique_among(self, table: TableSample, column: ColumnSample) -> str | None:
        if (place := (table.name, column.name)) not in self._unique:
            self._unique[place] = self.sampler.unique_among(table, column)
        return self._unique[place]

    def _add_key(self, name: str, column: str, primary_key: tuple[str, ...]) -> None:
        table = self.schema.tables[name]
        keys = tuple(dict.fromkeys([*table.unique_keys, UniqueKey((column,))]))
        keyed = replace(table, primary_key=primary_key, unique_keys=keys)
        self.schema = replace(self.schema, tables=self.schema.tables | {name: keyed})

    def _note(self, table: TableSample, column: str, evidence: str) -> None:
        self.evidence.setdefault((table.name, column), []).append(evidence)


def _sampled(column: ColumnSample) -> list[Cell]:
    return list(islice((value for value in column.values if value != ""), JOIN_VALUES))


def _is_own_key(column: ColumnSample, table: TableSample) -> bool:
    """`id`, `ship_id` or `sid`, in the table `ship`."""
    *stem, last = column.words
    initials = "".join(word[0] for word in table.words)
    if not stem:
        return last in ("id", "key", "code", "uuid", f"{initials}id")
    return last in KEY_WORDS and tuple(stem) == table.words


def _is_named_for(column: ColumnSample, table: TableSample) -> bool:
    return column.words[:-1] == table.words or column.words == table.words


def _names_its_table(column: ColumnSample, table: TableSample) -> bool:
    """`previous_order_id`, in the table `order`."""
    stem = column.words[:-1]
    return column.words[-1] == "id" and stem != table.words and _ends_with(stem, table.words)


def _names_it(column: ColumnSample, target: TableSample, key: ColumnSample) -> bool:
    """`port_id`, `port_name` or `port`, for a key of the table `port`."""
    own = without(key.words, target.words)
    if column.words == target.words:
        return _is_own_key(key, target) or (own == ("name",) and column.holds == "text")
    if column.words[:-1] == target.words and column.words[-1] in KEY_WORDS:
        namesake = any(each.words == column.words for each in target.columns.values())
        return key.words == column.words if namesake else _is_own_key(key, target)
    return own == ("name",) and column.words == (*target.words, "name")


def _names_a_role(column: ColumnSample, target: TableSample, key: ColumnSample) -> bool:
    """`home_port_id` or `home_port` for the table `port`, and `type_id` for `port_type`."""
    if not _is_own_key(key, target) or {"number", "count", "total"} & set(column.words):
        return False
    if column.words[-1] not in KEY_WORDS:
        return _ends_with(column.words, target.words)
    stem = column.words[:-1]
    return bool(stem) and (_ends_with(stem, target.words) or _ends_with(target.words, stem))


def _has_its_name(column: ColumnSample, target: TableSample, key: ColumnSample) -> bool:
    """The same name as the first column of a table, where that name is particular."""
    if column.words != key.words or key is not next(iter(target.columns.values())):
        return False
    is_particular = len(key.words) > 1 and key.words[-1] in (*KEY_WORDS, "name")
    is_run_together = len(key.words) == 1 and key.words[0].endswith("id") and key.words != ("id",)
    # A word of text that recurs here, and that heads a list there: `carrier`.
    recurs = column.holds == "text" and max(column.values.values(), default=0) > 1
    is_listed = recurs and " ".join(key.words) not in _ANY_TABLES
    return is_particular or is_run_together or is_listed


def _ends_with(words: Words, end: Words) -> bool:
    return words[-len(end) :] == end
