from functools import cache

import pytest

from tests.guard import library


@pytest.fixture(scope="session")
def library_pack(tmp_path_factory):
    return library.write_pack(tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="session")
def library_url(new_database):
    """`library_url(engine)` is the whole library on that engine."""
    return cache(
        lambda engine: new_database(engine, *library.statements(library.TABLES, library.ROWS))
    )


@pytest.fixture(scope="session")
def clerk(library_pack, library_url):
    """`clerk(engine)` is the library as the role clerk sees it."""
    return cache(lambda engine: library.open_pack(library_pack, library_url(engine), "clerk"))
