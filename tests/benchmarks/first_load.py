"""A first visit to the playground over a weak phone link, and what it downloads.

python -m tests.benchmarks.first_load [VISITS]

It needs `chromium` on the PATH: the whole browser, as a visitor has it. `.ci/run` installs only the shell.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.conftest import PHONE, running_app

LINK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 93_750}
MOMENTS = """() => ({
  "question painted": performance.getEntriesByName("first-contentful-paint")[0].startTime,
  "Submit works": performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd,
  "Gradio has the box": performance.now(),
})"""


def visit(browser, url):
    """Seconds until each moment, and the kB received, headers included."""
    with browser.new_context(viewport=PHONE) as context:
        page, sizes = context.new_page(), []
        network = context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", LINK)
        network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        assert 'id="question"' in page.goto(url).text()
        page.wait_for_selector("#sheet .gradio-sheet", timeout=120_000)
        moments = {f"{name}, s": time / 1000 for name, time in page.evaluate(MOMENTS).items()}
        page.wait_for_timeout(1500)
        return {**moments, "received, kB": sum(sizes) / 1000}


def main(visits=5):
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(Path(folder)) as app,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for task in ("1-2", "3-3"):  # the first page, and the one with most markup
            url = f"{app.url}/?task={task}&split=starter"
            visit(browser, url)  # the server compresses its files once
            runs = [visit(browser, url) for _ in range(visits)]
            medians = (f"{name}: {statistics.median(run[name] for run in runs):.2f}" for name in runs[0])
            print(task, *medians, sep="; ")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
