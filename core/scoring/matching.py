"""Tier 2: whether some choice of a result's columns gives the gold rows."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from sqlchord.core.answers import Cell
from sqlchord.core.scoring.cells import GoldColumn
from sqlchord.core.text import counted, short

# Many columns of the same few values can be paired in very many ways.
MAX_PAIRINGS = 20_000

Codes = Sequence[Hashable]


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[list[Cell]]
    # What computes each column, in a form that aliases do not change.
    expressions: Sequence[object] = ()
    # A number for each row, shared by the rows that tie in the ORDER BY. Empty: none ties.
    ranks: Sequence[int] = ()
    # Whether it is a SELECT DISTINCT, whose rows would otherwise repeat.
    is_distinct: bool = False

    def column(self, at: int) -> list[Cell]:
        return [row[at] for row in self.rows]


def difference(gold: Result, predicted: Result, *, ordered: bool, strict: bool) -> str | None:
    """How `predicted` differs from `gold`, or None if it is right."""
    wanted, given = len(gold.columns), len(predicted.columns)
    if given < wanted or (strict and given > wanted):
        return f"It has {counted(given, 'column')}, and gold has {wanted}."
    sizes = f"It has {counted(len(predicted.rows))}, and gold has {len(gold.rows):,}."
    same_size = len(gold.rows) == len(predicted.rows)
    if not same_size and (strict or not gold.rows or not predicted.rows):
        return sizes
    pairing = _Pairing(gold, predicted, strict)
    for at, candidates in enumerate(pairing.candidates):
        if not candidates:
            name = short(gold.columns[at])
            return f"No column has the values of gold's {name}." if same_size else sizes
    if pairing.exists(ordered=ordered):
        return _fan_out(gold, predicted)
    if ordered and pairing.exists(ordered=False):
        return "The rows are in another order."
    return "The values are combined into other rows." if same_size else sizes


def _fan_out(gold: Result, predicted: Result) -> str | None:
    """Repeats are forgiven, short of those that only a join gone wrong would make."""
    repeats = max(Counter(map(tuple, predicted.rows)).values(), default=0)
    if gold.is_distinct or repeats <= len(gold.rows):
        return None
    return f"It repeats a row {repeats:,} times, and gold has {counted(len(gold.rows))}."


class _Pairing:
    """Pairs gold's columns one by one, and drops a choice as soon as the rows so far differ."""

    def __init__(self, gold: Result, predicted: Result, strict: bool) -> None:
        self._gold = gold
        self._predicted = predicted
        self._strict = strict
        self._columns = [GoldColumn(gold.column(at), strict=strict) for at in _places(gold)]
        self.candidates = [self._candidates(at) for at in _places(gold)]
        self._tries = 0

    def exists(self, *, ordered: bool) -> bool:
        self._tries = 0
        return self._extend(
            [0] * len(self._gold.rows), [0] * len(self._predicted.rows), (), ordered
        )

    def _candidates(self, at: int) -> list[tuple[int, Codes]]:
        """The columns with the right values: by expression first, then by name, then the rest."""
        gold, predicted, column = self._gold, self._predicted, self._columns[at]

        def likeness(other: int) -> tuple[bool, bool]:
            ours, theirs = gold.expressions[at : at + 1], predicted.expressions[other : other + 1]
            is_namesake = gold.columns[at].casefold() == predicted.columns[other].casefold()
            return ours != theirs, not is_namesake

        encoded = (
            (other, column.encode(predicted.column(other)))
            for other in sorted(_places(predicted), key=likeness)
        )
        return [
            (other, codes)
            for other, codes in encoded
            if codes is not None and self._are_same(column.codes, codes)
        ]

    def _extend(self, ours: Codes, theirs: Codes, used: tuple[int, ...], ordered: bool) -> bool:
        """`ours` and `theirs` code each row of the two results, over the columns paired so far."""
        at = len(used)
        if at == len(self._columns):
            return not ordered or self._are_in_order(ours, theirs)
        known: dict[Hashable, int] = {}
        pairs = zip(ours, self._columns[at].codes, strict=True)
        longer = [known.setdefault(pair, len(known)) for pair in pairs]
        tried: list[Codes] = []
        for other, codes in self.candidates[at]:
            if other in used or codes in tried or self._tries > MAX_PAIRINGS:
                continue
            tried.append(codes)
            self._tries += 1
            rows = [known.get(pair) for pair in zip(theirs, codes, strict=True)]
            if self._are_same(longer, rows) and self._extend(longer, rows, (*used, other), ordered):
                return True
        return False

    def _are_same(self, ours: Codes, theirs: Codes) -> bool:
        return Counter(ours) == Counter(theirs) if self._strict else set(ours) == set(theirs)

    def _are_in_order(self, ours: Codes, theirs: Codes) -> bool:
        ranked = list(zip(self._gold.ranks or range(len(ours)), ours, strict=True))
        if not self._strict:
            first = {row: rank for rank, row in reversed(ranked)}
            ranked, theirs = [(rank, row) for row, rank in first.items()], [*dict.fromkeys(theirs)]
        ranks = sorted(rank for rank, _ in ranked)
        return Counter(ranked) == Counter(zip(ranks, theirs, strict=True))


def _places(result: Result) -> range:
    return range(len(result.columns))
