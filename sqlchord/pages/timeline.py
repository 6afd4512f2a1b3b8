"""A trace's steps as a person reads them: when each ran, and what it found."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

Fields = dict[str, Any]


class Moment(NamedTuple):
    """One step. `began` is in seconds after the first step did."""

    step: Fields
    artifact: Fields
    began: float

    @property
    def name(self) -> str:
        attempt = self.step["attempt"]
        return str(self.step["stage"]) + (f" #{attempt}" if attempt > 1 else "")

    @property
    def tokens(self) -> int:
        return int(self.step["input_tokens"] + self.step["output_tokens"])

    @property
    def findings(self) -> list[str]:
        troubles = [self.artifact.get("failure"), self.artifact.get("warning")]
        return list(filter(None, [*_findings(self.step["stage"], self.artifact), *troubles]))


def timeline_of(trace: Fields) -> list[Moment]:
    """In the order that they ended, which clocks that differ a little are least likely to upset."""
    steps = sorted(trace["steps"], key=_ended)
    first = min((_ended(step) - step["seconds"] for step in steps), default=0)
    return [
        Moment(s, s.get("artifact") or trace[s["stage"]], _ended(s) - s["seconds"] - first)
        for s in steps
    ]


def _ended(step: Fields) -> float:
    return datetime.fromisoformat(step["finished_at"]).timestamp()


def _findings(stage: str, artifact: Fields) -> Iterator[str | None]:
    verdict = artifact.get("verdict")
    match stage:
        case "follow_up":
            yield verdict["message"] if verdict else artifact["text"]
        case "spans":
            yield from (f"{name['text']} → a {name['table']}" for name in artifact["mentions"])
            yield from (f"{time['words']} → {time['meaning']}" for time in artifact["dates"])
        case "lookup":
            yield from (f"{row['table']} {row['id']}: {row['label']}" for row in artifact["picked"])
            yield f"{len(artifact['candidates'])} candidates"
        case "retrieval":
            yield from (f"{e['similarity']:.2f} {e['question']}" for e in artifact["examples"])
        case "entities":
            for link in artifact["links"]:
                yield f"{link['mention']} → {link['table']} {link['id']}: {link['label']}"
            yield from (f"{mention['text']} → not found" for mention in artifact["absent"])
        case "schema":
            yield ", ".join(artifact["tables"])
        case "generation":
            yield f"{artifact['route']}: {verdict['message'] if verdict else 'wrote a query'}"
        case "execution":
            yield from (f"{claim['name']}: {claim['result']}" for claim in artifact["claims"])
            yield artifact["fault"] or (
                verdict["status"] if verdict else f"rows: {len(artifact['rows']):,}"
            )
        case "narrative":
            yield artifact["narrative"]


def circumstances(trace: Fields) -> list[str]:
    """Of what, by whom and when it was asked."""
    facts = [
        f"{trace['dataset']}, pack {trace['pack_version']}",
        trace["role"] and f"role {trace['role']}",
        f"as of {trace['as_of']}",
        f"asked {trace['accepted_at'][:19].replace('T', ' ')} UTC",
        trace["submissions"] > 1 and f"submitted {trace['submissions']} times",
    ]
    return list(filter(None, facts))
