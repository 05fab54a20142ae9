from playwright.sync_api import expect


def test_the_demonstration_from_report_to_projector_and_the_planner(app, new_page, check_page, tmp_path):
    page = new_page(phone=True, color_scheme="dark")
    page.goto(f"{app.url.rstrip('/')}/organiser")
    page.fill("#password", app.password)
    page.click("#sign-in")
    page.click("form[action*='demo'] button")
    expect(page.locator("#simulated")).to_be_visible(timeout=30_000)
    page.click("#reading-official")
    expect(page.locator("#methods")).to_contain_text("Official reading")
    check_page(page)
    score = page.inner_text("#score")
    with page.expect_download() as download:
        page.click("#download-html")
    download.value.save_as(tmp_path / "report.html")

    page.click("#tab-export")
    check_page(page)
    page.click("#tab-projector")
    expect(page.locator("#gold")).to_have_count(0)
    page.click("#reveal")
    expect(page.locator("#gold")).to_be_visible()
    check_page(page)

    page.click("a[href*='organiser/plan']")
    page.check("input[value='1-2']")
    page.select_option("#split", "starter")
    page.fill("#width", "70")
    page.click("#plan")
    expect(page.locator("#designs")).to_be_visible()
    check_page(page)
    page.click("#use-10")
    expect(page.locator("[name=people_per_item]")).to_have_value("10")

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#score")).to_have_text(score)
    check_page(page)
