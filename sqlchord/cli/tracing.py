"""A trace as a person reads it: what each step found, then every prompt and reply."""

from rich import box
from rich.panel import Panel
from rich.table import Table

from sqlchord.cli.printing import console, plain, print_answer, print_json
from sqlchord.core.answers import Answer
from sqlchord.pages.timeline import Fields, Moment, circumstances, timeline_of


def print_traced(answer: Answer, as_json: bool) -> None:
    if as_json:
        print_json(answer)
        return
    print_answer(answer)
    if answer.trace:
        _print_trace(answer.trace)


def _print_trace(trace: Fields) -> None:
    out = console()
    out.print(plain(" · ".join(circumstances(trace)), "dim"), soft_wrap=True)
    if moments := timeline_of(trace):
        out.print(_steps(moments))
    for step, artifact, _ in moments:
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


def _steps(moments: list[Moment]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("step", style="cyan")
    for name in ("pass", "ms", "tokens"):
        table.add_column(name, justify="right", style="dim")
    table.add_column("found", overflow="fold")
    for moment in moments:
        table.add_row(
            moment.name,
            str(moment.step["pass_number"]),
            f"{moment.step['seconds'] * 1000:,.0f}",
            f"{moment.tokens or ''}",
            plain("\n".join(moment.findings)),
        )
    return table
