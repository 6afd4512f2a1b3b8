"""`sqlchord demo`."""

import time
from collections import Counter
from typing import Annotated

import typer

from sqlchord.cli import exits
from sqlchord.cli.printing import console, plain, print_answer, print_json
from sqlchord.cli.progress import tally
from sqlchord.core.answers import Answer, Request, Status
from sqlchord.core.demo.questions import DEMO_AS_OF, demo_questions
from sqlchord.core.errors import SettingsError


def demo(
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="One shipped pack; all of them without it.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON each.")] = False,
) -> None:
    """Run a batch of questions on an invented warehouse. Needs no key and no server."""
    from sqlchord.core.packs.pack import shipped_packs

    started = time.monotonic()
    names = [dataset] if dataset else shipped_packs()
    with console(stderr=True).status("Building the demo warehouses, and asking"):
        answers = {name: _ask_all(name) for name in names}
    seconds = time.monotonic() - started
    counts = Counter(answer.status for batch in answers.values() for answer in batch)
    if as_json:
        for batch in answers.values():
            for answer in batch:
                print_json(answer)
    else:
        _print_tour(answers)
        out = console()
        out.print(tally(counts, seconds))
        out.print("Every company and figure here is invented. Ask your own, or see each step:\n")
        first = answers[names[0]][0]
        ask = f'sqlchord ask "{first.question}" --dataset {names[0]} --as-of {DEMO_AS_OF}'
        out.print(plain(f"  {ask}\n  sqlchord show {first.id}", "cyan"), soft_wrap=True)
    raise typer.Exit(exits.BY_STATUS[Status.FAILED] if counts[Status.FAILED] else 0)


def _ask_all(name: str) -> list[Answer]:
    from sqlchord.client import Client
    from sqlchord.core.packs.pack import shipped_packs
    from sqlchord.core.settings import load_settings

    if name not in shipped_packs():
        raise SettingsError(f"There is no demo of '{name}'. Choose {' or '.join(shipped_packs())}.")
    # Whatever else is set, the demo touches no real warehouse and no fleet, and calls no model.
    alone: dict[str, object] = {"database_url": None, "broker_url": None, "datasets": {}}
    requests = [Request(question=text, ref=n) for n, text in enumerate(demo_questions(name), 1)]
    with Client(name, settings=load_settings().model_copy(update=alone)) as client:
        answers = {a.ref: a for a in client.batch(requests, as_of=DEMO_AS_OF, route="planner")}
    return [answers[request.ref] for request in requests]


def _print_tour(answers: dict[str, list[Answer]]) -> None:
    out = console()
    for name, batch in answers.items():
        for answer in batch:
            out.rule(plain(f"{name}: ", "dim") + plain(answer.question, "bold"), align="left")
            # One query a warehouse shows the idea; `show` has the others.
            print_answer(answer, with_sql=answer is batch[0])
            out.print()
