from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import pytest

from sqlchord.core.dataset import Dataset
from sqlchord.core.drafting.draft import draft_pack
from sqlchord.core.warehouse.warehouse import Warehouse

HERE = Path(__file__).parent


def statements(name):
    lines = (HERE / "databases" / f"{name}.sql").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("--")]


@pytest.fixture(scope="session")
def database(new_database):
    return cache(lambda name, engine="sqlite": new_database(engine, *statements(name)))


@pytest.fixture(scope="session")
def drafted(database, tmp_path_factory):
    """`drafted(name, engine)` is one of the databases here, with the pack that init drafts."""
    with ExitStack() as stack:

        @cache
        def draft(name, engine="sqlite"):
            url, home = database(name, engine), tmp_path_factory.mktemp(name)
            pack = draft_pack(url, home / "pack").pack
            return Dataset(pack, stack.enter_context(closing(Warehouse(url))), home)

        yield draft
