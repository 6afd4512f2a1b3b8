"""`sqlchord batch`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from sqlchord.cli.options import (
    AsOfOption,
    BudgetCostOption,
    BudgetTokensOption,
    DatabaseOption,
    DatasetOption,
    DetachOption,
    OutOption,
    RoleOption,
    RouteOption,
    SettingsOption,
    TraceOption,
    budget_of,
    check_detach,
    check_out,
)
from sqlchord.cli.printing import tell, warn
from sqlchord.cli.progress import summed_up
from sqlchord.core.errors import InputError


def batch(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="JSON lines, JSON, CSV, TSV, XLSX or one question a line; - is standard input.",
        ),
    ],
    out: OutOption = None,
    as_of: AsOfOption = None,
    role: RoleOption = None,
    route: RouteOption = "auto",
    trace: TraceOption = False,
    budget_tokens: BudgetTokensOption = None,
    budget_cost: BudgetCostOption = None,
    detach: DetachOption = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Ask all again, whatever --out holds.")
    ] = False,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Answer a file of questions, a line of JSON each. The same command again resumes."""
    from sqlchord.cli.batch_run import BatchRun, Order, digest_of_questions
    from sqlchord.client import Client
    from sqlchord.core.question_files import read_questions
    from sqlchord.core.records.files import rereadable
    from sqlchord.core.records.repeats import repeated_ids

    with rereadable(file) as source:
        if out and out.exists() and out.samefile(source):
            raise InputError(f"--out would overwrite the questions in {file}. Name another file.")
        check_out(out)
        if not (contents := digest_of_questions(source)):
            raise InputError(f"{file} holds no question. Check the path.")
        if repeats := repeated_ids(record.ref for record in read_questions(source)):
            warn(repeats)
        budget = budget_of(budget_tokens, budget_cost)
        day = as_of and as_of.date()
        order = Order(source, out, day, role, route, budget, trace, detach, fresh)
        with Client(dataset, database_url=database, settings=settings, on_warning=warn) as client:
            check_detach(detach, client.runtime.settings)
            run, started = BatchRun(client, order, contents), time.monotonic()
            if not detach:
                raise summed_up(run.collect(), started)
            print(batch_id := run.detach())
            tell(f"Follow it with: sqlchord watch {batch_id}")
