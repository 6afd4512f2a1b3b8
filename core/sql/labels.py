"""Packs name rows by label, as `KEY('table', 'Label')`, because keys differ between copies."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from sqlchord.core.answers import Key


def named_rows(tree: exp.Expr) -> Iterator[tuple[str, str]]:
    """The table and label of each `KEY` in `tree`."""
    return filter(None, map(_named_row, tree.walk()))


def with_keys(tree: exp.Expr, key_of: Callable[[str, str], Key]) -> exp.Expr:
    """A copy of `tree` with each `KEY` replaced by the row's key."""

    def replace(node: exp.Expr) -> exp.Expr:
        row = _named_row(node)
        return exp.convert(key_of(*row)) if row else node

    return tree.transform(replace)


def _named_row(node: exp.Expr) -> tuple[str, str] | None:
    if isinstance(node, exp.Anonymous) and node.name.upper() == "KEY":
        match node.expressions:
            case [exp.Literal() as table, exp.Literal() as label]:
                return table.name, label.name
    return None
