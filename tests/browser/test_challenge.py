"""The challenge, from the first screen to a friend's link."""

import re

from playwright.sync_api import expect

from lawbench_core import catalog
from lawbench_core.leaderboard import item_table
from lawbench_core.suites.lawbench.ideal import ideal_answer
from tests.browser.test_playground import BOX, shown


def dealt(page):
    expect(page.locator("#step")).to_have_text("1 / 10")
    return [catalog.find_example(one) for one in re.search("challenge=([^&]+)", page.url)[1].split(",")]


def play(page, examples, passed):
    """Right answers, but for the questions at the positions `passed`."""
    for n, example in enumerate(examples):
        shown(page, example.id)
        if n not in passed:
            page.fill(BOX, ideal_answer(example))
        page.click("#reveal" if n in passed else "#submit")
        page.click("#score [data-next]")


def test_a_visitor_is_placed_among_the_models_and_a_friend_gets_the_same_ten(
    app, mirror, new_page, check_page
):
    page = new_page(phone=True, reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"])
    page.goto(app.url)
    expect(page.locator("#invitation")).to_contain_text("GPT-4 and 50 other")
    page.click("#invitation [data-challenge]")
    examples = dealt(page)
    play(page, examples[:4], passed={1})
    shown(page, examples[4].id)
    page.reload()
    expect(page.locator("#step")).to_have_text("5 / 10")
    play(page, examples[4:], passed={0, 5})

    expect(page.locator("#result h1")).to_have_text("You scored 7 of 10")
    above = sum(mean > 0.705 for mean in item_table.means(examples).values())
    expect(page.locator("#result .standing")).to_contain_text(f"Place {above + 1} of 52")
    expect(page.locator(".field-of-models i")).to_have_count(50)
    expect(page.locator("#result")).to_contain_text("from 40 to 89")
    check_page(page)
    page.click("#language")
    expect(page.locator("#result h1")).to_contain_text("你得了 7 分")
    page.locator("[data-mistake]").nth(2).click()
    shown(page, examples[9].id)
    expect(page.locator("#sheet")).to_be_visible()
    page.go_back()
    page.click("#share")
    expect(page.locator("#shared")).not_to_be_empty()

    friend = new_page()
    friend.goto(page.evaluate("navigator.clipboard.readText()"))
    assert dealt(friend) == examples
    expect(friend.locator("#steps .right")).to_have_count(0)
    friend.click("#leave")
    expect(friend.locator("#tasks")).to_be_visible()
    expect(friend.locator("#invitation")).to_be_hidden()
