"""Rewriting neighbouring terms by rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlchord.core.language.terms import Term

# A rule looks at the start of some terms, and gives what replaces how many of them.
Folded = tuple[Sequence[Term], int] | None
Rule = Callable[[Sequence[Term]], Folded]


def fold(terms: Sequence[Term], *rules: Rule) -> list[Term]:
    """Apply each rule in turn, from left to right, until it no longer fits."""
    folded = list(terms)
    for rule in rules:
        at = 0
        while at < len(folded):
            if (result := rule(folded[at:])) is None:
                at += 1
                continue
            new, count = result
            if len(new) == 1:
                words = " ".join(term.words for term in folded[at : at + count])
                new = [replace(new[0], words=words)]
            folded[at : at + count] = new
    return folded
