"""`sqlchord rate`, `feedback` and `promote`."""

import json
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sqlchord.cli.options import DatabaseOption, DatasetOption, JsonOption, SettingsOption
from sqlchord.cli.printing import console, highlighted, plain, warn
from sqlchord.cli.tables import rows_table

if TYPE_CHECKING:
    from sqlchord.core.feedback.promotion import Promotion
    from sqlchord.core.feedback.store import Rated

IdArgument = Annotated[str, typer.Argument(metavar="ID", help="The id of an answer.")]
SqlOption = Annotated[
    str | None,
    typer.Option("--sql", metavar="SQL", help="The right query, in the warehouse's dialect."),
]
_SHOWN_ROWS = 10
_STAYS: dict[str | None, str] = {
    "verified": "It stays the answer until its example in bank.yaml is changed. --sql offers one.",
    "planner": "The planner will answer alike until the pack changes. --sql offers a correction.",
}


def rate(
    question_id: IdArgument,
    rating: Annotated[
        Literal["good", "bad"], typer.Argument(metavar="good|bad", case_sensitive=False)
    ],
    sql: SqlOption = None,
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="For the owner.")] = None,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Rate an answer, and give the right SQL for a bad one."""
    from sqlchord.client import Client

    with Client(dataset, database_url=database, settings=settings) as client:
        given = client.rate(question_id, rating, sql=sql, comment=comment)
        route = client.result(question_id).route
    print(f"Rated {given.rating}{', with a correction' if given.sql else ''}.")
    if given.sql or given.rating == "good":
        print(f"The pack's owner can make it the verified answer: sqlchord promote {question_id}")
    elif route in _STAYS:
        print(_STAYS[route])


def feedback(
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="How many.")] = 20,
    as_json: JsonOption = False,
    dataset: DatasetOption = None,
    settings: SettingsOption = None,
) -> None:
    """List the ratings and corrections that have not been promoted, newest first."""
    from sqlchord.core.audit.store import AuditStore
    from sqlchord.core.datasets import recorded_name
    from sqlchord.core.feedback.store import Ratings
    from sqlchord.core.settings import load_settings

    loaded = load_settings(settings)
    with closing(AuditStore(loaded)) as store:
        waiting = Ratings(store.database).waiting(dataset and recorded_name(dataset), limit)
    for rated in waiting:
        (_print_json if as_json else _print_rated)(rated)
    if not (waiting or as_json):
        print("No rating waits. Give one: sqlchord rate ID good|bad")


def promote(
    question_id: IdArgument,
    sql: SqlOption = None,
    question: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Other words for the question.")
    ] = None,
    reasoning: Annotated[
        str, typer.Option(metavar="TEXT", help="Why this is the query; shown with its answers.")
    ] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show it, and write nothing.")] = False,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Add an answer, or its correction, to the pack's bank. Its question is then verified."""
    from sqlchord.client import Client
    from sqlchord.core.datasets import open_dataset
    from sqlchord.core.feedback.bank_file import add_example, check_editable
    from sqlchord.core.feedback.promotion import prepare
    from sqlchord.core.feedback.store import Ratings
    from sqlchord.tasks.intake import find_entry

    with Client(dataset, database_url=database, settings=settings) as client:
        loaded, entry = client.runtime.settings, find_entry(client.runtime, question_id)
        source = open_dataset(loaded, None if dataset else entry.job.question.dataset)
        ratings = Ratings(client.runtime.store.database)
        given = ratings.of(question_id)
        promotion = prepare(entry, given, source, sql=sql, wording=question, reasoning=reasoning)
        if not dry_run:
            check_editable(source.pack)
        _print_promotion(promotion)
        if (role := entry.job.question.role) and (sql or (given and given.sql)):
            warn(f"This was asked as {role}. See that the SQL does not repeat that role's filters.")
        if dry_run:
            print("Nothing was written.")
            return
        replaced = add_example(source.pack, promotion.example, loaded.home)
        ratings.mark_promoted(question_id)
    done = "Replaced its example in" if replaced else "Added to"
    print(f"{done} {source.pack.folder / 'bank.yaml'}. The question is now verified.")
    print("A worker, server or Client that is running takes it up once restarted.")


def _print_promotion(promotion: "Promotion") -> None:
    out, example, result = console(), promotion.example, promotion.result
    out.print(plain(example.question, "bold"), "", sep="\n")
    out.print(highlighted(example.sql.strip()), "", sep="", soft_wrap=True)
    out.print(rows_table(result.columns, result.rows[:_SHOWN_ROWS], out.width))
    if len(result.rows) > _SHOWN_ROWS:
        out.print(f"The first {_SHOWN_ROWS} of {len(result.rows):,} rows.")
    if not result.rows:
        warn("The query finds no rows.")
    if functions := promotion.engine_functions:
        warn(
            f"The SQL uses {', '.join(functions)}, which another engine may lack. If this pack "
            "serves other engines, give standard SQL with --sql, or run `sqlchord check` on each."
        )
    if valid := example.valid:
        days = f"from {valid.first} to {valid.last}"
        warn(
            "The SQL has fixed dates that rest on the day of asking, so it is the verified answer "
            f"only {f'on {valid.first}' if valid.first == valid.last else days}. For any day, work "
            "them out from :as_of; or, if they never move, delete `valid` from the example."
        )


def _print_json(rated: "Rated") -> None:
    asked = {"dataset": rated.dataset, "question": rated.answer.standalone or rated.answer.question}
    print(json.dumps(rated.feedback.model_dump(mode="json") | asked))


def _print_rated(rated: "Rated") -> None:
    out, given, answer = console(), rated.feedback, rated.answer
    rating = plain(given.rating, "bold green" if given.rating == "good" else "bold red")
    out.print(rating, plain(answer.standalone or answer.question, "bold"), soft_wrap=True)
    if given.comment:
        out.print(plain(given.comment), soft_wrap=True)
    if given.sql:
        out.print(highlighted(given.sql), end="", soft_wrap=True)
    outcome = f"{answer.status}, {answer.route} route" if answer.route else answer.status
    facts = f"{rated.dataset} · {outcome} · rated {given.rated_at:%Y-%m-%d} · id {answer.id}"
    out.print(plain(facts, "dim"), "", sep="\n", soft_wrap=True)
