import shutil

import pytest

from tests.pipeline.conftest import model as model
from tests.pipeline.conftest import orchard_url as orchard_url
from tests.pipeline.world import PACK
from tests.servers import missing


@pytest.fixture
def on_orchard(orchard_url, monkeypatch):
    monkeypatch.setenv("SQLCHORD_DATASET", str(PACK))
    monkeypatch.setenv("SQLCHORD_DATABASE_URL", orchard_url)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("Chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """`visit(file)` is that page. It fails the test if it loads anything, or logs or runs any."""
    context, trouble = browser.new_context(offline=True), []

    def note(request):
        if not (request.is_navigation_request() and request.url.startswith("file:")):
            trouble.append(request.url)

    context.on("request", note)
    context.on("console", lambda message: trouble.append(message.text))
    context.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page = context.new_page()

    def open_(file, width=1100):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield open_
    context.close()
    assert trouble == []
