import shutil

import pytest

from tests.pipeline.world import PACK
from tests.spending.conftest import _usual_replies, database, model, orchard_url  # noqa: F401


@pytest.fixture
def pack(database, tmp_path, monkeypatch):  # noqa: F811
    """A copy of the orchard's pack, which is this test's dataset."""
    folder = shutil.copytree(PACK, tmp_path / PACK.name)
    monkeypatch.setenv("SQLCHORD_DATASET", str(folder))
    return folder
