"""A trace as a person reads it: what each step found, then every prompt and reply."""

from collections.abc import Iterator
from typing import Any

from rich import box
from rich.panel import Panel
from rich.table import Table

from sqlchord.cli.printing import console, plain, print_answer, print_json
from sqlchord.core.answers import Answer

Fields = dict[str, Any]


def print_traced(answer: Answer, as_json: bool) -> None:
    if as_json:
        print_json(answer)
        return
    print_answer(answer)
    if answer.trace:
        _print_trace(answer.trace)


def _print_trace(trace: Fields) -> None:
    out = console()
    facts = [
        f"{trace['dataset']}, pack {trace['pack_version']}",
        trace["role"] and f"role {trace['role']}",
        f"as of {trace['as_of']}",
        f"asked {trace['accepted_at'][:19].replace('T', ' ')} UTC",
        trace["submissions"] > 1 and f"submitted {trace['submissions']} times",
    ]
    out.print(plain(" · ".join(filter(None, facts)), "dim"), soft_wrap=True)
    steps = [(step, step.get("artifact") or trace[step["stage"]]) for step in trace["steps"]]
    if steps:
        out.print(_steps(steps))
    for step, artifact in steps:
        for call in artifact.get("calls", []):
            title = f"{step['stage']}: {call['purpose']} by {call['model']}, {call['seconds']} s"
            if earlier := call.get("reused_from"):
                title = f"{step['stage']}: {call['purpose']}, reused from question {earlier}"
            out.rule(plain(title, "bold"), align="left", style="dim")
            reply = {"role": "reply", "content": call["reply"]}
            for message in [*call["messages"], reply]:
                out.print(plain(message["role"], "bold cyan"))
                out.print(plain(message["content"] + "\n"), soft_wrap=True)
    if trace["last_error"]:
        out.print(Panel(plain(trace["last_error"]), title="last error", title_align="left"))


def _steps(steps: list[tuple[Fields, Fields]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("step", style="cyan")
    for name in ("pass", "ms", "tokens"):
        table.add_column(name, justify="right", style="dim")
    table.add_column("found", overflow="fold")
    for step, artifact in steps:
        table.add_row(
            step["stage"] + (f" #{step['attempt']}" if step["attempt"] > 1 else ""),
            str(step["pass_number"]),
            f"{step['seconds'] * 1000:,.0f}",
            f"{step['input_tokens'] + step['output_tokens'] or ''}",
            plain("\n".join(_findings(step["stage"], artifact))),
        )
    return table


def _findings(stage: str, artifact: Fields) -> Iterator[str]:
    match stage:
        case "spans":
            yield from (f"{name['text']} → a {name['table']}" for name in artifact["mentions"])
            yield from (f"{time['words']} → {time['meaning']}" for time in artifact["dates"])
        case "lookup":
            yield from (f"{row['table']} {row['id']}: {row['label']}" for row in artifact["picked"])
            yield f"{len(artifact['candidates'])} candidates"
        case "retrieval":
            for example in artifact["examples"]:
                yield f"{example['similarity']:.2f} {example['question']}"
        case "entities":
            for link in artifact["links"]:
                yield f"{link['mention']} → {link['table']} {link['id']}: {link['label']}"
            yield from (f"{mention['text']} → not found" for mention in artifact["absent"])
        case "schema":
            yield ", ".join(artifact["tables"])
        case "generation":
            verdict = artifact["verdict"]
            yield f"{artifact['route']}: {verdict['message'] if verdict else 'wrote a query'}"
        case "execution":
            yield from (f"{claim['name']}: {claim['result']}" for claim in artifact["claims"])
            verdict = artifact["verdict"]
            yield artifact["fault"] or (
                verdict["status"] if verdict else f"rows: {len(artifact['rows']):,}"
            )
