"""The web app's start-up against an empty Gradio app's, and a class that arrives at once.

python -m tests.benchmarks.web_app [VISITORS]
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import httpx
import psutil

from tests.support import ROOT, free_port

EMPTY = "import gradio as gr\nwith gr.Blocks() as app: gr.Textbox()\napp.launch(ssr_mode=False)"


@contextmanager
def first_page(*arguments):
    """The process, its address, and the seconds until it served its first page."""
    port = free_port()
    with tempfile.TemporaryDirectory() as home:
        env = {"LAWBENCH_HOME": home, "LAWBENCH_OFFLINE": "1", "GRADIO_ANALYTICS_ENABLED": "False"}
        env = {**os.environ, **env, "GRADIO_SERVER_PORT": str(port)}
        url, start = f"http://127.0.0.1:{port}", time.perf_counter()
        process = psutil.Popen([sys.executable, *arguments], env=env, cwd=ROOT, stdout=subprocess.DEVNULL)
        try:
            with httpx.Client(timeout=60) as client:
                while not answers(client, url):
                    assert process.poll() is None
                    time.sleep(0.05)
            yield process, url, time.perf_counter() - start
        finally:
            process.terminate()
            process.wait()


def answers(client, url):
    try:
        return client.get(url).is_success
    except httpx.TransportError:
        return False


async def visit(client, number):
    """The seconds from Submit to its reply."""

    async def event(name, *answer):
        fields = json.dumps({"id": f"starter/{('1-2', '3-4', '3-8', '2-3')[number % 4]}/{number % 10}"})
        body = {"data": [fields, *answer], "session_hash": str(number)}
        return (await client.post(f"/gradio_api/run/playground_{name}", json=body)).raise_for_status().text

    (await client.get("/")).raise_for_status()
    await event("open_item")
    start = time.perf_counter()
    assert "headline" in await event("submit", "应当依法承担赔偿责任，B，十八个月")
    waited = time.perf_counter() - start
    await event("compare")
    return waited


async def crowd(url, visitors):
    async with httpx.AsyncClient(
        base_url=url, timeout=300, limits=httpx.Limits(max_connections=None)
    ) as client:
        return await asyncio.gather(*(visit(client, number) for number in range(visitors)))


def cpu(process):
    return sum(process.cpu_times()[:2])


def main(visitors=200):
    with first_page("-c", EMPTY) as (process, _, empty):
        empty_cpu = cpu(process)
    with first_page("app.py") as (process, url, ours):
        print(f"start-up: {ours / empty:.2f} of the empty {empty:.1f} s; CPU {cpu(process) / empty_cpu:.2f}")
        asyncio.run(crowd(url, 4))
        for _ in range(3):
            before = cpu(process)
            waits = asyncio.run(crowd(url, visitors))
            print(
                f"{visitors} at once: submit p50 {statistics.median(waits):.2f} s, max {max(waits):.2f} s; "
                f"{1000 * (cpu(process) - before) / visitors:.0f} ms of CPU a visitor; "
                f"{process.memory_info().rss / 1e6:.0f} MB"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
