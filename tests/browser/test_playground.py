"""A visitor without a key, on the shared app."""

import re

import pytest
from playwright.sync_api import expect

from lawbench_core import catalog
from lawbench_core.catalog import content
from lawbench_core.suites.lawbench.ideal import ideal_answer
from tests.playground import BOX, choose, pick_task, shown, tally


@pytest.fixture
def visit(app, new_page):
    def open_link(query, **options):
        page = new_page(reduced_motion="reduce", **options)
        page.goto(f"{app.url}/?{query}")
        expect(page.locator("#question")).to_be_visible()
        return page

    return open_link


def test_an_item_of_every_task_is_shown_exactly_and_answered(visit):
    page = visit("split=starter&lang=en")
    for task in catalog.get_suite("lawbench").tasks:
        example = catalog.load(task.id, "starter")[0]
        pick_task(page, task.id)
        shown(page, example.id)
        assert page.text_content("#question") == example.question
        page.fill(BOX, ideal_answer(example))
        page.click("#submit")
        expect(page.locator("#score .dial strong")).to_have_text("100")
    assert [round(item["value"], 3) for item in tally(page).values()] == [1] * 20


def test_the_score_holds_no_text_until_it_holds_the_score(visit):
    example = catalog.load("2-1", "starter")[1]
    page, held = visit("task=2-1&item=1&split=starter&lang=en"), []
    page.fill(BOX, example.samples["good"])
    page.route("**/gradio_api/run/*", lambda route: held.append(route))
    page.click("#submit")
    page.wait_for_timeout(400)  # Gradio's timer is ticking by now
    assert page.text_content("#score") == ""
    assert held[0].request.post_data_json["data"][1] == example.samples["good"]
    held[0].continue_()
    expect(page.locator("#score .headline")).to_be_visible()


def test_a_sexual_offence_is_folded_until_asked_for(visit, mirror, check_page):
    first, second, *_ = (e for e in catalog.load("3-3", "zero_shot") if content.is_sensitive(e))
    page = visit(f"id={first.id}", phone=True)
    question = page.locator("#question")
    expect(question).to_have_css("filter", "blur(7px)")
    check_page(page)
    page.get_by_label("Show the question").check()
    expect(question).to_have_css("filter", "none")
    page.fill("#item-number input", str(int(second.id.rpartition("/")[2]) + 1))
    page.keyboard.press("Enter")
    shown(page, second.id)
    expect(question).to_have_css("filter", "blur(7px)")


def test_a_phone_visitor_taps_an_option_and_keeps_the_tally(visit, check_page):
    first, second = catalog.load("1-2", "starter")[:2]
    page = visit("split=starter", phone=True, locale="zh-CN", color_scheme="dark")
    assert first.explanation.zh not in page.content()
    page.check(f"#question input[value={re.search('[A-D]', first.gold)[0]}]")
    expect(page.locator(BOX)).to_have_value(ideal_answer(first))
    page.get_by_role("button", name="提交").click()
    expect(page.locator("#score")).to_contain_text(first.explanation.zh)
    expect(page.locator("#peers .tally strong")).to_have_text(["100", "100", "0"])
    check_page(page)

    page.fill(BOX, "E")
    page.click("#submit")
    expect(page.locator("#score .dial strong")).to_have_text("0")
    page.click("[data-next]")
    shown(page, second.id)
    expect(page.locator("#question input:checked")).to_have_count(0)
    expect(page.locator(BOX)).to_have_value("")
    page.click("#reveal")
    expect(page.locator("#score")).to_contain_text(second.gold)
    page.fill(BOX, "E")
    page.click("#submit")
    expect(page.locator("#score .dial strong")).to_have_text("0")

    page.reload()
    shown(page, second.id)
    assert [item.get("value") for item in tally(page).values()] == [1, None]


def test_both_readings_the_published_models_and_stored_answers(visit, mirror, check_page):
    page = visit("task=3-4&item=3&lang=en")  # the gold is 12 months
    page.fill(BOX, "一年零一个月")
    page.press(BOX, "Control+Enter")
    expect(page.locator("#score .readings dt").first).to_have_text("Corrected reading")
    expect(page.locator("#score .dial strong")).to_have_text("98.6")
    expect(page.locator("#score .readings")).to_contain_text("Official reading")
    expect(page.locator("#score .readings")).to_contain_text("[刑期]13月<eoa>")
    usual = catalog.get_suite("lawbench").usual_models
    expect(page.locator("#peers .who")).to_have_text(["Your answer", *usual[:3]])
    check_page(page)

    stored = page.locator(".contestant").nth(1).locator(".verbatim").first.text_content()
    page.click("#generate")
    expect(page.locator("#generation")).to_contain_text(f"A stored answer, not generated now: {usual[0]}")
    expect(page.locator(BOX)).to_have_value(stored)
    page.get_by_role("button", name="Put back what I typed").click()
    expect(page.locator(BOX)).to_have_value("一年零一个月")


def test_getting_about(visit, mirror):
    examples = catalog.load("2-7")
    page = visit("task=2-7&item=5&lang=en")
    page.fill(BOX, "草稿")
    page.click("#next")
    shown(page, examples[6].id)
    page.go_back()
    shown(page, examples[5].id)
    expect(page.locator(BOX)).to_have_value("草稿")

    page.fill("#item-number input", "500")
    page.press("#item-number input", "Enter")
    shown(page, examples[499].id)
    page.fill("#search input", examples[77].question[20:34])
    page.keyboard.press("Enter")
    page.click("#hits a[href*='item=77&']")
    shown(page, examples[77].id)

    page.fill(BOX, "另一份草稿")
    page.click("#language")
    expect(page.locator(BOX)).to_have_value("另一份草稿")
    expect(page.locator("#submit")).to_have_text("提交")
    shown(page, examples[77].id)
    choose(page, "#split", "入门题包")
    shown(page, "starter/2-7/0")
    page.set_viewport_size({"width": 375, "height": 740})
    choose(page, "#task-menu", "3-8")
    shown(page, "starter/3-8/0")
    page.locator("header").get_by_role("link", name="排行榜").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
