"""`sqlchord batches`, `watch`, `cancel`, `failures` and `retry`."""

import time
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from sqlchord.cli import exits
from sqlchord.cli.options import (
    BudgetCostOption,
    BudgetTokensOption,
    DatabaseOption,
    DatasetOption,
    DetachOption,
    JsonOption,
    OutOption,
    SettingsOption,
    TraceOption,
    budget_of,
    check_detach,
    check_out,
)
from sqlchord.cli.printing import console, plain, print_answer, print_json, tell, warn
from sqlchord.cli.progress import summed_up, with_progress, write_answers

if TYPE_CHECKING:
    from sqlchord.client import Client
    from sqlchord.core.audit.records import Batch

BatchArgument = Annotated[str, typer.Argument(metavar="BATCH", help="The id of a batch.")]
SomeBatchArgument = Annotated[str | None, typer.Argument(metavar="BATCH", help="Only this batch.")]
IdArgument = Annotated[str, typer.Argument(metavar="ID", help="The id of a question or a batch.")]
LimitOption = Annotated[int, typer.Option(metavar="N", min=1, max=100_000, help="At most so many.")]


def batches(
    batch_id: SomeBatchArgument = None,
    limit: LimitOption = 20,
    as_json: JsonOption = False,
    settings: SettingsOption = None,
) -> None:
    """List the latest batches, and how far each has come."""
    from sqlchord.client import Client

    with Client(settings=settings) as client:
        ids = [batch_id] if batch_id else [b.id for b in client.runtime.batches.latest(limit)]
        found = [client.progress(one) for one in ids]
    if as_json:
        for batch in found:
            print(batch.model_dump_json())
    elif found:
        console().print(_table(found))
    else:
        tell("No batch has been submitted.")


def watch(
    batch_id: BatchArgument,
    out: OutOption = None,
    trace: TraceOption = False,
    settings: SettingsOption = None,
) -> None:
    """Write a batch's answers: those that it has, then the others as they come."""
    from sqlchord.cli.answer_file import opened
    from sqlchord.client import Client

    check_out(out)
    with Client(settings=settings, on_warning=warn) as client:
        batch, started = client.progress(batch_id), time.monotonic()
        header = client.runtime.batches.header(batch_id)
        if header and batch.unfinished and header.fleet.startswith("embedded"):
            warn(
                "This batch moves only while the program that started it runs. If that has "
                f"stopped, run it again, or: sqlchord retry {batch_id}"
            )
        with opened(out, "wb") as file:
            counts = write_answers(client.watch(batch_id, trace=trace), file, batch.size, Counter())
    raise summed_up(counts, started)


def cancel(id: IdArgument, settings: SettingsOption = None) -> None:
    """End a question, or all that a batch has left. They count as failed, and can be retried."""
    from sqlchord.client import Client

    with Client(settings=settings) as client:
        count = client.cancel(id)
    tell(f"{count:,} question{'s' * (count != 1)}", "Cancelled")


def failures(
    batch_id: SomeBatchArgument = None,
    limit: LimitOption = 20,
    as_json: JsonOption = False,
    settings: SettingsOption = None,
) -> None:
    """List the latest failed questions that have not been retried."""
    from sqlchord.client import Client

    with Client(settings=settings) as client:
        found = client.failures(batch_id, limit=limit)
    if not found:
        tell("There is no failure.")
    for answer in found:
        if as_json:
            print_json(answer)
        else:
            asked = plain(f"{answer.id}  ", "cyan") + plain(answer.question, "bold")
            console().print(asked, plain(f"  {answer.message}"), sep="\n", soft_wrap=True)


def retry(
    id: IdArgument,
    budget_tokens: BudgetTokensOption = None,
    budget_cost: BudgetCostOption = None,
    detach: DetachOption = False,
    as_json: JsonOption = False,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Ask a failed question again, or a batch's failures and all that it has left."""
    from sqlchord.client import Client

    with Client(dataset, database_url=database, settings=settings, on_warning=warn) as client:
        check_detach(detach, client.runtime.settings)
        again = client.retry(id, budget=budget_of(budget_tokens, budget_cost))
        if detach:
            print(again)
        elif again == id:
            _see_through(client, id, as_json)
        else:
            answer = client.result(again)
            (print_json if as_json else print_answer)(answer)
            raise typer.Exit(exits.BY_STATUS[answer.status])


def _see_through(client: "Client", batch_id: str, as_json: bool) -> None:
    size, started = client.progress(batch_id).size, time.monotonic()
    answers = with_progress(client.watch(batch_id), 0, size, bar=True)
    counts = Counter(answer.status for answer in answers)
    if as_json:
        print(client.progress(batch_id).model_dump_json())
    tell(f"For its answers, run its batch command again, or: sqlchord watch {batch_id}")
    raise summed_up(counts, started)


def _table(found: list["Batch"]) -> Table:
    table = Table("batch", "submitted (UTC)", "dataset", "questions", "tokens", box=None)
    table.columns[0].no_wrap = True
    for batch in found:
        counts = {**{s.value: n for s, n in batch.counts.items()}, "unfinished": batch.unfinished}
        cells = (
            batch.id,
            f"{batch.created_at:%Y-%m-%d %H:%M}",
            batch.dataset,
            ", ".join(f"{count:,} {name}" for name, count in counts.items() if count),
            f"{batch.usage.input_tokens + batch.usage.output_tokens:,}",
        )
        table.add_row(*map(plain, cells))
    return table
