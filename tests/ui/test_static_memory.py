import asyncio
from concurrent.futures import ThreadPoolExecutor
from random import Random

from starlette.staticfiles import StaticFiles

from lawbench_core.ui.listening import SCOPE_KEY, Listening
from lawbench_core.ui.middleware import StaticMemory

SCOPE = {"type": "http", "method": "GET", "path": "/site/large.js", "headers": [], SCOPE_KEY: Listening()}


def test_a_visitor_who_leaves_spoils_no_file_for_the_next(tmp_path):
    content = Random(0).randbytes(500_000)
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "large.js").write_bytes(content)
    app, sent = StaticMemory(StaticFiles(directory=tmp_path)), []

    async def leave():
        return {"type": "http.disconnect"}

    async def send(event):
        sent.append(event)

    with ThreadPoolExecutor(1) as thread:  # a browser's event loop may run in this one
        for _ in range(2):
            thread.submit(asyncio.run, app(dict(SCOPE), leave, send)).result()
    assert [event["body"] == content for event in sent if "body" in event] == [True, True]
