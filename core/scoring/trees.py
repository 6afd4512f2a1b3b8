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
    """Edits over the larger tree's nodes, from 0 to 1. None where too much differs."""
    if one == other:
        return 0.0
    parts = _differing_parts(one, other)
    if max(map(_size, parts)) > MAX_DISTANCE_NODES:
        return None
    edits: int = APTED(*map(_Node, parts), Config()).compute_edit_distance()
    return round(min(edits / max(_size(one), _size(other)), 1), 3)


def least_distance(one: Tree, other: Tree) -> float:
    """A quick floor under `distance`: a label that one tree lacks takes an edit."""
    ours, theirs = Counter(one.labels()), Counter(other.labels())
    return 1 - (ours & theirs).total() / max(ours.total(), theirs.total())


def _size(whole: Tree) -> int:
    return sum(1 for _ in whole.labels())


def _differing_parts(one: Tree, other: Tree) -> tuple[Tree, Tree]:
    """Smaller trees, as far apart: without the root and the outer children that they share."""
    ours, theirs = [one], [other]
    while len(ours) == len(theirs) == 1 and ours[0].label == theirs[0].label:
        ours, theirs = list(ours[0].children), list(theirs[0].children)
        for end in (0, -1):
            while ours and theirs and ours[end] == theirs[end]:
                del ours[end], theirs[end]
    return tree("", *ours), tree("", *theirs)


class _Node:
    """A tree under the attribute names that apted reads."""

    def __init__(self, source: Tree) -> None:
        self.name = source.label
        self.children = [_Node(child) for child in source.children]
