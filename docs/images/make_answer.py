"""Remakes answer.png: a page of the demo warehouse, cut in two and set side by side.

python docs/images/make_answer.py    (needs the dev extra, and chromium on PATH)
"""

import io
import shutil
import tempfile
from datetime import date
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from sqlchord import Client
from sqlchord.pages.answer_page import answer_page

QUESTION = "Quillfeather's revenue since 2020, in euros"
WIDTH, MARGIN = 800, 24


def page_html() -> str:
    with tempfile.TemporaryDirectory() as home, Client("financials", home=home) as client:
        # The first question builds the indexes, which would be most of its timeline.
        client.ask("Tessaly's revenue since 2020")
        return answer_page(client.ask(QUESTION, as_of=date(2026, 7, 1), trace=True))


def screenshot(html: str) -> tuple[Image.Image, int]:
    """The whole page, and how far down its SQL starts."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 600}, offline=True)
        page.set_content(html)
        # So that the two halves are about as tall.
        page.evaluate("document.querySelector('#sql').before(document.querySelector('#timeline'))")
        cut = page.evaluate("document.querySelector('#sql').offsetTop")
        return Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB"), cut


def main() -> None:
    page, cut = screenshot(page_html())
    left = page.crop((0, 0, WIDTH, cut - 1))
    right = page.crop((MARGIN, cut - 1, WIDTH, page.height - 2 * MARGIN))
    size = (left.width + right.width, max(left.height, right.height + MARGIN) + MARGIN)
    both = Image.new("RGB", size, page.getpixel((0, 0)))
    both.paste(left)
    both.paste(right, (left.width, MARGIN))
    few_colours = both.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    few_colours.save(Path(__file__).with_name("answer.png"), optimize=True)


if __name__ == "__main__":
    main()
