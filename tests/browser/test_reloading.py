"""A page that reloads itself when its work is done must not cancel what the visitor does meanwhile."""

import pytest
from playwright.sync_api import expect

WAITING = """<div data-poll="/held/poll"><progress></progress></div>
<a id="away" href="/held/link">away</a></main>"""


@pytest.fixture
def held(app, page):
    """Opens a page that waits for its work, and gives the requests that are kept from it, by name."""
    routes = {}

    def add_notice(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace("</main>", WAITING))

    def arrived(name):
        while name not in routes:
            page.wait_for_timeout(20)
        return routes[name]

    page.clock.install()
    page.route("**/held/*", lambda route: routes.update({route.request.url.rpartition("/")[2]: route}))
    page.route("**/leaderboard/upload", add_notice, times=1)
    page.goto(f"{app.url}/leaderboard/upload")
    expect(page.locator("[data-poll]")).to_have_count(1)
    return arrived


def finish_the_work(page, held):
    held("poll").fulfill(json={"finished": True})
    page.wait_for_timeout(500)  # time for a reload to begin


def test_a_followed_link_arrives_though_the_work_ends_on_the_way(app, page, held):
    page.click("#away", no_wait_after=True)
    link = held("link")
    finish_the_work(page, held)
    link.fulfill(content_type="text/html", body="<h1>Arrived</h1>")
    expect(page).to_have_url(f"{app.url}/held/link")


def test_a_download_only_puts_the_reload_off(page, held):
    with page.expect_download():
        page.click("#away", no_wait_after=True)
        held("link").fulfill(headers={"Content-Disposition": "attachment"}, body="a file")
    finish_the_work(page, held)
    page.clock.fast_forward(10_000)
    expect(page.locator("[data-poll]")).to_have_count(0)
