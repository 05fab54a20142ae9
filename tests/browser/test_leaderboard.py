import pytest
from playwright.sync_api import expect

from tests.results.answering import records, write_json


def test_from_a_cell_to_its_items_and_their_evidence(app, page, mirror, check_page):
    page.goto(f"{app.url}/leaderboard")
    expect(page.locator("#scores tbody tr.published")).to_have_count(58)
    page.locator("#scores tbody tr", has_text="GPT4").get_by_role("link", name="55.2").click()
    expect(page.locator("h1")).to_have_text("1-2 Knowledge QA")
    page.get_by_label("Side by side with").select_option(label="qwen-7b-chat-hf")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="Worse than the other").click()
    first = page.locator("article").first
    expect(first.locator(".dial strong")).to_have_text(["0", "100"])
    first.get_by_text("Evidence").first.click()
    expect(first.locator(".evidence").first).to_be_visible()
    check_page(page)


@pytest.mark.parametrize("options", [{}, {"phone": True, "locale": "zh-CN", "color_scheme": "dark"}])
def test_an_upload_reaches_the_board_and_a_comparison(app, new_page, check_page, tmp_path, options):
    files = [
        write_json(tmp_path / f"{t}.json", records(t, "flawed", id=lambda e: e.id)) for t in ("1-2", "3-3")
    ]
    page = new_page(**options)
    page.goto(f"{app.url}/leaderboard/upload")
    page.locator("[name=files]").set_input_files(files)
    page.locator("[name=split]").select_option("starter")
    page.locator("[name=model]").fill("my model")
    page.locator("button.primary").click()
    expect(page.locator("#result-1")).to_contain_text("my model")
    check_page(page)
    page.locator("a.button.primary").click()
    expect(page.locator("tr.baseline")).to_have_count(2)
    expect(page.locator("#own")).to_contain_text("my model")
    expect(page.locator(".radar g")).to_have_count(4)
    check_page(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "my model" in download.value.path().read_text(encoding="utf-8-sig")
    page.locator(".tabs a").nth(1).click()
    expect(page.locator(".differences tbody tr")).to_have_count(3)
    check_page(page)
