"""The challenge, from the first screen to a friend's link."""

import re

from playwright.sync_api import expect

from lawbench_core import catalog
from lawbench_core.leaderboard import item_table
from lawbench_core.suites.lawbench.ideal import ideal_answer
from tests.browser.test_playground import BOX, shown
from tests.endpoint import Fault, endpoint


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


def test_offline_the_starter_pack_stands_in_and_the_visitor_s_model_sits_it(start_app, page):
    app = start_app(LAWBENCH_OFFLINE=1)
    page.goto(f"{app.url}/?id=starter/1-2/0&challenge=starter/1-2/0,starter/1-")
    expect(page.locator("#round-notice")).to_contain_text("cut short")
    page.goto(app.url)
    expect(page.locator("#invitation")).not_to_contain_text("GPT-4")
    page.click("#invitation [data-challenge]")
    examples = dealt(page)
    play(page, examples, passed=())
    expect(page.locator("#result")).to_contain_text("there is no ranking")

    answers = [ideal_answer(example) for example in examples[:4]]
    with endpoint(*answers[:2], Fault(401), *answers[2:], *["不知道"] * 6) as own:
        page.click("#sit")
        for name, value in {"base_url": own.url, "model": "mine", "key": "sk-visitor"}.items():
            page.fill(f"[name={name}]", value)
        page.keyboard.press("Enter")
        page.click("#sit")
        expect(page.locator("#sitting [role=alert]")).to_be_visible()
        page.click("#sit")
        expect(page.locator("#endpoint-total")).to_have_text("mine (API) scored 4.")
        assert len(own.calls) == 11
