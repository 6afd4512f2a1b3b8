"""Which database a question is about, and which pack answers it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL

from sqlchord.configs.settings import Settings
from sqlchord.core.dataset import Dataset
from sqlchord.core.datasets import find_dataset, open_dataset
from sqlchord.core.demo.warehouse import demo_url
from sqlchord.core.errors import InputError
from sqlchord.core.scoring.cases import Case
from sqlchord.core.scoring.database import Database
from sqlchord.core.settings import load_settings

# In a database's URL, this stands for a question's `db`.
DB_SLOT = "{db}"


class NoDatabaseError(InputError):
    """Some questions' database is not there. The rest can still be scored."""


@dataclass(frozen=True)
class Target:
    # Copies of one database, the one that decides first.
    databases: list[Database]
    # Both None where predictions are scored with no pack.
    settings: Settings | None
    dataset: Dataset | None


@dataclass(frozen=True)
class Targets:
    settings: Settings
    timeout_seconds: float
    # Folders of `<db>.sqlite`.
    folders: Sequence[Path] = ()
    # URLs of further copies of the database.
    copies: Sequence[str] = ()
    packs: Path | None = None
    # Whether the command itself named the pack. One from the settings is not meant for `folders`.
    is_pack_chosen: bool = False

    def split(self, cases: Sequence[Case]) -> dict[str | None, list[Case]]:
        """The questions by database."""
        for folder in filter(None, (*self.folders, self.packs)):
            if not folder.is_dir():
                raise InputError(f"There is no folder {folder}. Check the path.")
        groups: dict[str | None, list[Case]] = {}
        for case in cases:
            groups.setdefault(case.db, []).append(case)
        if self.folders or DB_SLOT in self._url:
            if None in groups:
                raise InputError(
                    f'The question {groups[None][0].id} has no "db". Add it, or name one database '
                    "with --database."
                )
            return groups
        names = list(filter(None, groups))
        if len(names) > 1 or (names and not self._url and not self._names_a_pack):
            raise InputError(
                f"The questions name databases, such as {names[0]}. Give their folder with "
                f"--databases, or a --database URL with {DB_SLOT} in it."
            )
        return {next(iter(names), None): list(cases)}

    @contextmanager
    def open(self, db: str | None, scratch: Path, *, to_ask: bool) -> Iterator[Target]:
        """`scratch` takes what is made on the way. `to_ask` drafts a pack if there is none."""
        urls = self._urls(db, scratch)
        settings = self._with_pack(db, urls[0])
        dataset = open_dataset(settings) if settings else None
        if dataset and not urls[0]:
            urls[0] = demo_url(dataset.pack.name, dataset.home)
        schema = dataset.pack.schema if dataset else None
        with ExitStack() as stack:
            databases = [
                stack.enter_context(closing(Database(url, self.timeout_seconds, schema)))
                for url in urls
            ]
            if settings is None and to_ask:
                settings = self._with_draft(scratch / "packs" / _plain(db), urls[0])
                dataset = open_dataset(settings)
            yield Target(databases, settings, dataset)

    @property
    def _url(self) -> str:
        settings = self.settings
        url = find_dataset(settings).database_url if self._names_a_pack else settings.database_url
        return url.get_secret_value() if url else ""

    @property
    def _names_a_pack(self) -> bool:
        if self.folders:
            return self.is_pack_chosen
        return "dataset" in self.settings.model_fields_set

    def _urls(self, db: str | None, scratch: Path) -> list[str]:
        """An empty URL is the pack's demo."""
        name = _plain(db)
        files = [file for folder in self.folders for file in _files(folder, name, scratch)]
        if self.folders and not files:
            raise NoDatabaseError(f"{self.folders[0]} holds no {name}.sqlite or {name}.sql.")
        urls = [str(URL.create("sqlite", database=str(file.absolute()))) for file in files]
        named = [*(() if urls else [self._url]), *self.copies]
        return urls + [url.replace(DB_SLOT, name) for url in named]

    def _with_pack(self, db: str | None, url: str) -> Settings | None:
        if self.packs:
            pack = self.packs.absolute() / _plain(db)
            if not (pack / "schema.csv").is_file():
                return None
            return load_settings(self.settings, dataset=str(pack), database_url=url or None)
        if self._names_a_pack or not url:
            return load_settings(self.settings, database_url=url or None)
        return None

    def _with_draft(self, folder: Path, url: str) -> Settings:
        # Scoring a file needs none of this, and it is slow to import.
        from sqlchord.core.drafting.draft import draft_pack

        folder.mkdir(parents=True)
        draft_pack(url, folder)
        # No fleet has this pack.
        settings = load_settings(self.settings, dataset=str(folder), database_url=url)
        return settings.model_copy(update={"broker_url": None})


def _plain(db: str | None) -> str:
    """`db` as a part of a path or a URL."""
    if db and (db.startswith(".") or set(db) & set("/\\?#@:\0")):
        raise NoDatabaseError(f"The db {db!r} is not a plain name.")
    return db or "database"


def _files(folder: Path, name: str, scratch: Path) -> list[Path]:
    """`<db>.sqlite` and any copies in the folder `<db>`, or else one built from `<db>.sql`."""
    own = f"{name}.sqlite"
    listed = [folder / own, folder / name / own, *sorted((folder / name).glob("*.sqlite"))]
    files = [file for file in dict.fromkeys(listed) if file.is_file()]
    script, built = folder / f"{name}.sql", scratch / own
    if files or not script.is_file() or built.exists():
        return files
    with closing(sqlite3.connect(built)) as session:
        # The script may write this file and no other.
        session.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        try:
            session.executescript(script.read_text(encoding="utf-8-sig"))
        except (sqlite3.Error, ValueError) as error:
            raise NoDatabaseError(
                f"SQLite cannot build a database from {script}: {error}."
            ) from None
    return [built]
