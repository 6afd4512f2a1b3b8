"""What a check finds, and how its findings add up to a claim."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlchord.core.artifacts import Claim

ClaimName = Literal["keys", "labels", "entities", "joins", "fan_out"]

_MOST_DETAILS = 6


class Finding(NamedTuple):
    result: Literal["disproved", "unknown"]
    detail: str


def disproved(detail: str) -> Finding:
    """A fault. The detail goes to the model, and says how to mend the query."""
    return Finding("disproved", detail)


def unknown(detail: str) -> Finding:
    """A doubt. The detail goes to whoever reads the answer."""
    return Finding("unknown", detail)


def claim(name: ClaimName, findings: Iterable[Finding]) -> Claim:
    found = list(dict.fromkeys(findings))
    if not found:
        return Claim(name=name, result="proved")
    worst = [finding for finding in found if finding.result == "disproved"] or found
    detail = " ".join(finding.detail for finding in worst[:_MOST_DETAILS])
    return Claim(name=name, result=worst[0].result, detail=detail)
