"""Every test gets its own home and none of the caller's settings."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from typer.testing import CliRunner

from sqlchord.configs.settings import Settings

pytest_plugins = ["tests.servers"]

SHARED_DIR = os.environ.get("SQLCHORD_SHARED_DIR")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        # The stand-in for Snowflake takes long to start, and to answer.
        if "shared_dir" in item.fixturenames or re.search(r"[\[_-]snowflake", item.name):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("SQLCHORD_", "OPENAI_", "CELERY_")):
                patch.delenv(name)
        patch.delenv("FORCE_COLOR", raising=False)
        patch.setenv("SQLCHORD_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("SQLCHORD_EMBEDDER", "lexical")
        patch.setenv("SQLCHORD_CACHE_SECONDS", "0")
        patch.setenv("COLUMNS", "120")
        yield


@pytest.fixture(autouse=True)
def home(_no_outside_settings, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SQLCHORD_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """One folder for all the processes of a test run."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def demo_home(run_folder):
    """A home that tests share, so that the demo warehouses and their indexes are built once."""
    (run_folder / "demo").mkdir(exist_ok=True)
    return run_folder / "demo"


@pytest.fixture
def on_demo(demo_home, home, monkeypatch):
    """Points this test's commands and clients at `demo_home`, with an audit store of its own."""
    monkeypatch.setenv("SQLCHORD_HOME", str(demo_home))
    monkeypatch.setenv("SQLCHORD_AUDIT_URL", f"sqlite:///{home / 'audit.sqlite'}")


@pytest.fixture(scope="session")
def financials(demo_home):
    from sqlchord.core.datasets import open_dataset

    return open_dataset(Settings(home=demo_home), "financials")


@pytest.fixture(scope="session")
def transactions(demo_home):
    from sqlchord.core.datasets import open_dataset

    return open_dataset(Settings(home=demo_home), "transactions")


@pytest.fixture(scope="session")
def shared_dir():
    if not SHARED_DIR:
        pytest.skip("SQLCHORD_SHARED_DIR does not name the folder of real warehouses")
    return Path(SHARED_DIR).resolve(strict=True)


@pytest.fixture(scope="session")
def real_database(shared_dir, run_folder):
    """`real_database(name)` is the path of that real warehouse as a SQLite file."""

    def load(name):
        path, loader = run_folder / f"{name}.sqlite", shared_dir / "tools" / "load_warehouse.py"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                subprocess.run([sys.executable, loader, name, path], check=True)
        return path

    return load


@pytest.fixture
def cli():
    """`cli("ask", ...)` runs a command here; the result has exit_code, stdout and stderr."""
    from sqlchord.cli.app import app

    def run(*arguments, stdin=None):
        return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run
