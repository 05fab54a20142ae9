"""A learner who comes back: review, practice, and progress in a file."""

import json
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from lawbench_core import catalog
from lawbench_core.suites.lawbench.ideal import ideal_answer
from tests.browser.test_playground import BOX, shown
from tests.browser.test_playground_record import tally


def load(page, content):
    with page.expect_file_chooser() as chooser:
        page.locator("[data-load-progress]:visible").click()
    chooser.value.set_files({"name": "saved.json", "mimeType": "application/json", "buffer": content})


def test_a_mistake_comes_back_and_progress_moves_to_another_browser(app, new_page, check_page):
    example, now = catalog.load("3-6", "starter")[2], datetime.now(UTC)
    page = new_page(phone=True, reduced_motion="reduce")
    page.goto(f"{app.url}/?id={example.id}")
    expect(page.locator("#invitation")).to_be_hidden()
    page.fill(BOX, "我不知道")
    page.click("#submit")
    expect(page.locator("#due")).to_contain_text("Next review")

    page.clock.set_fixed_time(now + timedelta(days=1))
    page.goto(app.url)
    expect(page.locator("#invitation [data-challenge]")).to_be_hidden()
    check_page(page)
    page.click("#invitation [data-review]")
    shown(page, example.id)
    expect(page.locator(BOX)).to_have_value("")
    expect(page.locator("#aside")).to_be_hidden()
    page.fill(BOX, ideal_answer(example))
    page.click("#submit")
    page.click("#score [data-next]")
    expect(page.locator("#round-notice")).to_contain_text("Nothing more is due")
    item = tally(page)[example.id]
    assert item["value"] == 0 and item["due"] >= (now + timedelta(hours=47)).timestamp() * 1000

    page.click("#practise")
    expect(page.locator("#round .if-practice")).to_be_visible()
    offered = page.get_attribute("#item [data-item]", "data-item")
    assert offered.startswith("starter/3-6/") and offered != example.id
    page.click("#leave")
    with page.expect_download() as download:
        page.click("#save-progress")
    saved = download.value.path().read_bytes()

    other = new_page()
    other.goto(app.url)
    load(other, b"\xef\xbb\xbf" + saved)
    expect(other.locator("#due")).to_contain_text("Next review")
    assert tally(other)[example.id]["due"] == item["due"]
    before, head = tally(other), {"format": "lawbench-progress", "version": 1}
    for content, cause in (
        (saved[:-9], "not a progress file"),
        (json.dumps({**head, "version": 2}).encode(), "later release"),
        (
            json.dumps({**head, "items": {"starter/1-2/0": {}, example.id: {"value": "1"}}}).encode(),
            "damaged",
        ),
        (b" " * 5_000_001, "5 MB"),
    ):
        load(other, content)
        expect(other.locator("#toast")).to_contain_text(cause)
        assert tally(other) == before

    earlier = {example.id: {"at": item["at"] - 1000, "value": 1, "official": 1}}
    load(other, json.dumps({**head, "items": earlier}).encode())
    expect(other.locator("#tally td strong")).to_have_text("100")
    assert tally(other)[example.id]["reviews"] == {str(item["at"]): 0, **item["reviews"]}

    other.once("dialog", lambda dialog: dialog.accept())
    other.click("[data-clear]")
    expect(other.locator("#tally")).to_be_hidden()
    assert not tally(other)
