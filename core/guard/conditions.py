"""What a condition really constrains, with the usual tautologies seen through.

No such reading is complete: `id > 0` may keep every row. The rules that rest on it catch
mistakes, and the time limit bounds the rest.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from sqlglot import exp

from sqlchord.core.sql.scopes import Binding, Resolved

# "unequal" keeps nearly every row.
Relation = Literal["equal", "unequal", "below", "above", "other"]

_RELATIONS: dict[type[exp.Expr], Relation] = {
    exp.EQ: "equal",
    exp.NullSafeEQ: "equal",
    exp.NEQ: "unequal",
    exp.NullSafeNEQ: "unequal",
    exp.LT: "below",
    exp.LTE: "below",
    exp.GT: "above",
    exp.GTE: "above",
}
_MIRRORED: dict[Relation, Relation] = {"below": "above", "above": "below"}
_NEGATED: dict[Relation, Relation] = {"equal": "unequal", "unequal": "equal", **_MIRRORED}


@dataclass(frozen=True)
class Comparison:
    """`side`, which reads `subject`, is compared with `value`. The test also reads `others`."""

    subject: Binding
    side: exp.Expr
    relation: Relation
    value: exp.Expr | None
    others: tuple[Binding, ...]

    @property
    def fixes_subject(self) -> bool:
        """Whether the subject, as it is stored, must equal one value."""
        is_one_value = isinstance(self.side.parent, exp.EQ) and not isinstance(self.value, exp.Any)
        is_bare = isinstance(self.side.unnest(), exp.Column)
        return self.relation == "equal" and is_one_value and is_bare


@dataclass(frozen=True)
class AnyOf:
    arms: "list[list[Constraint]]"


Constraint = Comparison | AnyOf


def constraints(node: exp.Expr, resolved: Resolved, negated: bool = False) -> list[Constraint]:
    """What holds of every row that passes `node`."""
    if isinstance(node, exp.Paren | exp.Not | exp.Escape):
        return constraints(node.this, resolved, negated != isinstance(node, exp.Not))
    if isinstance(node, exp.And | exp.Or):
        parts = [constraints(part, resolved, negated) for part in node.flatten(unnest=False)]
        if isinstance(node, exp.And) != negated:
            return [constraint for part in parts for constraint in part]
        return _any_of(parts)
    if isinstance(node, exp.Exists):
        return [] if negated else _correlations(node.this, resolved)
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Boolean):
        is_true = node.expression.this != (negated != bool(node.args.get("negate")))
        return constraints(node.this, resolved, not is_true) if _is_test(node.this) else []
    return _comparisons(node, resolved, negated != bool(node.args.get("negate")))


def columns_in(node: exp.Expr, resolved: Resolved) -> list[Binding]:
    columns = (resolved.bindings.get(id(column)) for column in node.find_all(exp.Column))
    return [binding for binding in columns if binding]


def _is_test(node: exp.Expr) -> bool:
    return isinstance(node.unnest(), exp.Predicate | exp.Connector | exp.Column)


def _any_of(arms: list[list[Constraint]]) -> list[Constraint]:
    arms = [
        [each for each in arm if isinstance(each, AnyOf) or each.relation != "unequal"]
        for arm in arms
    ]
    ranges = [
        each
        for arm in arms
        for each in arm
        if isinstance(each, Comparison) and each.relation in _MIRRORED and _stands_alone(each, arm)
    ]
    covers_all = any(_leave_no_gap(*pair) for pair in combinations(ranges, 2))
    return [] if covers_all or not all(arms) else [AnyOf(arms)]


def _stands_alone(comparison: Comparison, arm: list[Constraint]) -> bool:
    """Whether `arm` is one test, which gives one comparison for each column in it."""
    return len(arm) <= 1 + len(comparison.others)


def _leave_no_gap(one: Comparison, other: Comparison) -> bool:
    if one.subject != other.subject or one.relation == other.relation or one.side != other.side:
        return False
    below, above = (one, other) if one.relation == "below" else (other, one)
    if below.value and above.value and below.value.is_number and above.value.is_number:
        return bool(below.value.to_py() >= above.value.to_py())
    if below.value and above.value and below.value.is_string and above.value.is_string:
        return below.value.name >= above.value.name
    return below.value == above.value


def _correlations(query: exp.Expr, resolved: Resolved) -> list[Constraint]:
    block = resolved.blocks.get(id(query.unnest()))
    conditions = block.conditions if block else []
    return [each for predicate, _ in conditions for each in constraints(predicate, resolved)]


def _comparisons(node: exp.Expr, resolved: Resolved, negated: bool) -> list[Constraint]:
    relation = _relation(node)
    if relation is None or (negated and isinstance(node, exp.Is)):
        return []
    if negated:
        relation = _NEGATED.get(relation, "other" if isinstance(node, exp.Between) else "unequal")
    if type(node) in _RELATIONS and (quick := _between_columns(node, relation, resolved)):
        return quick
    everything = list(dict.fromkeys(_reads(node, resolved, deep=True)))
    uses = Counter(_reads(node, resolved, deep=False))
    found: list[Constraint] = []
    for side, value, own in _sides(node, relation):
        for subject in _reads(side, resolved, deep=False) if _can_vary(side, value, own) else ():
            if uses[subject] == 1:
                others = tuple(binding for binding in everything if binding != subject)
                found.append(Comparison(subject, side, own, value, others))
    return found


def _between_columns(node: exp.Expr, relation: Relation, resolved: Resolved) -> list[Constraint]:
    """A quicker way to the same result, for two bare columns or a column and a literal."""
    left, right = node.this, node.expression
    one, other = resolved.bindings.get(id(left)), resolved.bindings.get(id(right))
    if one and isinstance(right, exp.Literal):
        return [Comparison(one, left, relation, right, ())]
    if one and other and one != other:
        return [
            Comparison(one, left, relation, right, (other,)),
            Comparison(other, right, _MIRRORED.get(relation, relation), left, (one,)),
        ]
    return []


def _relation(node: exp.Expr) -> Relation | None:
    if isinstance(node, exp.Like | exp.ILike | exp.Glob | exp.SimilarTo | exp.RegexpLike):
        pattern = node.expression
        return None if pattern.is_string and not pattern.name.strip("%_*.^$") else "other"
    if isinstance(node, exp.In):
        return "equal"
    if isinstance(node, exp.Column | exp.Coalesce | exp.Add | exp.Sub | exp.Mul | exp.Cast):
        # SQLite takes any number but zero for true.
        return None
    return _RELATIONS.get(type(node), "other")


def _sides(
    node: exp.Expr, relation: Relation
) -> Iterator[tuple[exp.Expr, exp.Expr | None, Relation]]:
    """Each operand, with what it is compared to and how."""
    if type(node) in _RELATIONS:
        yield node.this, node.expression, relation
        yield node.expression, node.this, _MIRRORED.get(relation, relation)
    elif isinstance(node, exp.In) and node.args.get("query"):
        yield node.this, node.args["query"], relation
    else:
        yield node, None, relation


def _can_vary(side: exp.Expr, value: exp.Expr | None, relation: Relation) -> bool:
    never_negative = isinstance(side.unnest(), exp.Abs | exp.Length)
    is_floor = relation == "above" and value is not None and value.is_number and value.to_py() <= 0
    return not (never_negative and is_floor) and not isinstance(side, exp.Subquery)


def _reads(node: exp.Expr, resolved: Resolved, *, deep: bool) -> Iterator[Binding]:
    """The columns that can change the value of `node`; if `deep`, also by a subquery's WHERE."""

    def is_ignored(part: exp.Expr) -> bool:
        return _is_constant(part) or (not deep and isinstance(part, exp.Where | exp.Join))

    for part in node.walk(prune=is_ignored):
        if binding := resolved.bindings.get(id(part)):
            yield binding


def _is_constant(node: exp.Expr) -> bool:
    match node:
        case exp.Mul() | exp.BitwiseAnd():
            return any(side.is_number and side.to_py() == 0 for side in (node.left, node.right))
        case exp.Mod():
            return node.right.is_number and node.right.to_py() == 1
        case exp.Sub() | exp.Div():
            return node.left == node.right
        case exp.Case():
            results = {branch.args["true"] for branch in node.args["ifs"]}
            return results == {node.args.get("default")}
        case exp.Or():
            return any(not part.find(exp.Column) for part in node.flatten())
    return False
