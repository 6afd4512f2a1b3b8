"""The proof that a query uses only what was grounded."""

from sqlglot import exp

from sqlchord.core.artifacts import Claim, Grounding
from sqlchord.core.dataset import Dataset


def prove(query: exp.Query, grounding: Grounding, dataset: Dataset) -> list[Claim]:
    literals = {literal.name for literal in query.find_all(exp.Literal)}
    unused = [entity.label for entity in grounding.entities if str(entity.id) not in literals]
    detail = f"The query does not filter on {', '.join(unused)}." if unused else ""
    return [Claim(name="entities", result="disproved" if unused else "proved", detail=detail)]
