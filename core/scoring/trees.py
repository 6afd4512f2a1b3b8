"""Plain labelled trees, and the edit distance between two."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from apted import APTED, Config

# The distance takes cubic time, which is seconds at this size.
MAX_DISTANCE_NODES = 250


class Tree(NamedTuple):
    label: str
    children: tuple["Tree", ...] = ()

    def labels(self) -> Iterator[str]:
        yield self.label
        for child in self.children:
            yield from child.labels()


def tree(label: str, *children: Tree) -> Tree:
    return Tree(label, children)


@lru_cache(maxsize=4096)
def distance(one: Tree, other: Tree) -> float | None:
    """Edits over the larger tree's nodes, from 0 to 1. None where a tree is too large."""
    if one == other:
        return 0.0
    size = max(sum(1 for _ in each.labels()) for each in (one, other))
    if size > MAX_DISTANCE_NODES:
        return None
    edits: int = APTED(_Node(one), _Node(other), Config()).compute_edit_distance()
    return round(min(edits / size, 1), 3)


def least_distance(one: Tree, other: Tree) -> float:
    """A quick floor under `distance`: a label that one tree lacks takes an edit."""
    ours, theirs = Counter(one.labels()), Counter(other.labels())
    return 1 - (ours & theirs).total() / max(ours.total(), theirs.total())


class _Node:
    """A tree under the attribute names that apted reads."""

    def __init__(self, source: Tree) -> None:
        self.name = source.label
        self.children = [_Node(child) for child in source.children]
