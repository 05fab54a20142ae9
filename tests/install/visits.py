"""What people do first on any new deployment."""

from playwright.sync_api import expect

from lawbench_core import catalog

PASSWORD = "correct horse battery"


def answer_in_the_playground(page, root):
    page.goto(f"{root}/?task=3-8&split=starter&item=0")
    expect(page.locator("#question")).to_be_visible()
    page.fill("#answer textarea", catalog.load("3-8", "starter")[0].gold.removeprefix("回答:"))
    page.click("#submit")
    expect(page.locator("#score .dial strong")).to_have_text("100")


def sign_in(page, root):
    page.goto(f"{root}/organiser")
    page.fill("#password", PASSWORD)
    page.click("#sign-in", timeout=120_000)  # a new environment compiles the database code now
    expect(page.locator("#password")).to_have_count(0)


def fill_in_a_class(page, root):
    page.goto(f"{root}/organiser/new?preset=class&task=3-8&count=2")
    page.fill("#title", "第一课")
    page.select_option("#split", "starter")


def join_and_answer(page, link, answer):
    page.goto(link)
    page.fill("#who", "张三")
    page.click("#join")
    page.click("#start")
    page.fill("#answer", answer)
    page.click("#submit")
    expect(page.locator("#score .dial strong")).to_be_visible()
