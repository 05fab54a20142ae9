"""A class on the real app, beside an empty Gradio handler and stock Gradio's first page, in one run.

    python tests/benchmarks/classroom.py --students 200 --answers 10 --json

Students take starter items of every LawBench task, with feedback at once, and all submit at the same moment.
`p95_ms` runs from the submit until the scored feedback page has arrived; `acknowledge_p95_ms` only until the
answer is committed. More students than --at-once come in waves, and Gradio gets the load of the first wave.
It needs only requirements.txt.
"""

import argparse
import gzip
import html
import http.client
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import cycle, islice, zip_longest
from pathlib import Path
from urllib.parse import urlencode, urljoin

import psutil

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

GRADIO = """
import sys, gradio as gr
with gr.Blocks() as demo:
    box, shown = gr.Textbox(), gr.Textbox()
    gr.Button().click(lambda answer: "", box, shown)
if sys.argv[1] == "stock":
    demo.launch()
else:  # as in lawbench_core/ui/gradio_mount.py and server.py
    import fastapi, os, uvicorn
    demo.max_threads = 256
    demo.queue(default_concurrency_limit=None)
    quiet = dict(run_history=False, enable_monitoring=False, ssr_mode=False)
    app = gr.mount_gradio_app(fastapi.FastAPI(), demo, "/", **quiet)
    uvicorn.run(app, port=int(os.environ["GRADIO_SERVER_PORT"]), log_level="warning", timeout_keep_alive=600)
"""

# What Chromium fetched on a first visit to that app. The names change with Gradio's version, which is pinned.
STOCK_ASSETS = """
index-BcP14-_Z.js index-QedRdaIR.css Index-B226Tog02.js core-D7Z7AU2Y.js src-B5N9pOjJ.js runtime-DKyA1-q1.js
dist-Kll2twSG.js core-LOJ7r3X0.css HistoryStorageControl-CHPs-XT_.js HistoryStorageControl-BbgoojFO.css
logo-D4NPp-_W.js statustracker-BPKym7lq.js src-_bJecthQ.js legacy-DOTFmbcy.js src-B8NTxzPO.css
browser-DEyAkl5d.js statustracker-CouyIdTk.css Index-EfSyqQsq.css Blocks-dmMUH5z2.js api-logo-CCEtYehn.js
settings-logo-AL7zGNml.js Blocks-0aNuD791.css Index-QB64eQsK.js Index-DrCM5gzc.css Index-BosfPLos.js
Index-C1GyojFs.css Index-BReq0EFV.js Example-CIBgx3pv.js Example-B1swpn2y.css Index-Ba0kRe4M.css
Index-CW2Nr-_m.js Image-BgV8RoHh.js Image-Da_XA0w6.css shared-BzZIy9jG.js ImagePreview-DGo3vuXr.js
ImagePreview-B2sIO-1d.css Index-CcsdfK63.css
"""
STOCK_FILES = [
    "/",
    "/theme.css",
    "/static/js/iframeResizer.contentWindow.min.js",
    *(f"/static/fonts/SourceSansPro/SourceSansPro-{weight}.woff2" for weight in ("Regular", "SemiBold")),
    *(f"/assets/{name}" for name in STOCK_ASSETS.split()),
]


class Browser:
    """One kept-alive connection, opened again if the server has let it go."""

    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)

    def send(self, path, body=None, accept="text/html", kind="application/x-www-form-urlencoded", **more):
        # On a classroom's plain-HTTP address, browsers do not offer Brotli.
        headers = {"Accept": accept, "Accept-Encoding": "gzip, deflate", "Content-Type": kind, **more}
        for last in (self.connection.sock is None, True):
            try:
                self.connection.request(
                    "GET" if body is None else "POST", path, body and body.encode(), headers
                )
                reply = self.connection.getresponse()
                break
            except ConnectionError:
                self.close()
                if last:
                    raise
        content = reply.read()
        if reply.status != 200:
            raise http.client.HTTPException(f"{reply.status} for {path}")
        zipped = reply.getheader("Content-Encoding") == "gzip"
        return (gzip.decompress(content) if zipped else content).decode(errors="replace")

    def post(self, path, **fields):
        """As participant.js does it. Returns the next page's path."""
        return urljoin(path, json.loads(self.send(path, urlencode(fields), "application/json"))["next"])

    def close(self):
        self.connection.close()


@contextmanager
def server(*command):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    env = {**os.environ, "GRADIO_SERVER_PORT": str(port), "GRADIO_SERVER_NAME": "127.0.0.1"}
    process = subprocess.Popen([sys.executable, *command], env=env, stdout=subprocess.DEVNULL)
    try:
        while True:
            if process.poll() is not None:
                sys.exit("A server did not start.")
            try:
                with closing(Browser(port)) as browser:
                    browser.send("/")
                break
            except OSError:
                time.sleep(0.2)
        yield port, process.pid
    finally:
        process.kill()
        process.wait()


def peak_mb(pid):
    status = Path(f"/proc/{pid}/status")
    found = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text(encoding="utf-8"))
    return round(int(found[1]) / 1024) if found else None


def together(port, count, visit, errors):
    """`visit(browser, number, wait)` in a thread each; `wait()` returns when all have called it."""
    barrier = threading.Barrier(count)

    def run(number):
        with closing(Browser(port)) as browser:
            try:
                visit(browser, number, barrier.wait)
            except threading.BrokenBarrierError:
                pass
            except Exception as error:
                errors.append(repr(error))
                barrier.abort()

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(run, range(count)))


def files_of(port, page):
    """A page of ours and what it links. Its scripts fetch nothing more."""
    with closing(Browser(port)) as browser:
        links = re.findall(r'<(?:script|link)\b[^>]*?(?:src|href)="([^"]+)"', browser.send(page))
    return [page, *(urljoin(page, html.unescape(link)) for link in links)]


def first_visits(port, files, count, errors):
    def visit(browser, _, wait):
        wait()
        for path in files:
            browser.send(path)

    began = time.perf_counter()
    together(port, count, visit, errors)
    return round(time.perf_counter() - began, 2), len(files)


def open_class(size):
    from lawbench_core import catalog, scoring
    from lawbench_core.data import packs
    from lawbench_core.data.pack_format import Pack
    from lawbench_core.studies import definition_file, organising

    by_task = [catalog.load(task.id, "starter") for task in catalog.get_suite("lawbench").tasks]
    mixed = [e for row in zip_longest(*by_task) for e in row if e and not scoring.is_excluded(e)]
    examples = [
        replace(e, id=f"load/{e.task}/{n}", case=str(n)) for n, e in enumerate(islice(cycle(mixed), size))
    ]
    packs.install(Pack("load", "model-written", tuple(examples)))
    items = [{"task": task, "split": "load"} for task in dict.fromkeys(e.task for e in examples)]
    return organising.create(
        definition_file.parse({"preset": "class", "title": "Load", "items": items}), opened=True
    )


def store_earlier_class(study, students):
    """A simulated class on the same items, written straight to the database."""
    from lawbench_core.studies import collection, definition_file, organising
    from lawbench_core.studies.records import Participant, Response

    earlier = organising.create(definition_file.parse({**study.definition.document(), "simulated": True}))
    hand, numbers = tuple(range(len(study.items))), range(1, students + 1)
    answers = (Response(n, item, answer=answer_of(study, n, item)) for n in numbers for item in hand)
    collection.add_simulated(earlier.id, [Participant(n, f"学生{n}", hand=hand) for n in numbers], answers)


def answer_of(study, student, position):
    example = study.items[position].example
    choices = [example.gold, *example.samples.values()]
    return choices[student % len(choices)] or "无"


def take_class(port, study, students, errors):
    """Seconds until each acknowledgement and each feedback page."""
    acknowledgements, pages = [], []

    def visit(browser, number, wait):
        student, entrance = students[number], f"/s/{study.id}"
        wait()
        nonce = re.search(r'name="nonce" value="(\w+)"', browser.send(entrance))[1]
        home = browser.post(f"{entrance}/join", who=f"学生{student}", nonce=nonce)
        browser.send(home)
        browser.post(f"{home}/start")
        for position in range(len(study.items)):
            browser.send(home)
            answer = answer_of(study, student, position)
            wait()
            began = time.perf_counter()
            feedback = browser.post(f"{home}/items/{position}", attempt=1, kind="answer", answer=answer)
            acknowledgements.append(time.perf_counter() - began)
            if 'id="score"' not in browser.send(feedback):
                raise ValueError("The feedback page has no score.")
            pages.append(time.perf_counter() - began)

    together(port, len(students), visit, errors)
    return acknowledgements, pages


def call_empty_handler(port, study, count, errors):
    seconds = []

    def visit(browser, number, wait):
        session = secrets.token_hex(6)
        for position in range(len(study.items)):
            event = {"data": [answer_of(study, number, position)], "fn_index": 0, "session_hash": session}
            wait()
            began = time.perf_counter()
            browser.send("/gradio_api/queue/join", json.dumps(event), "*/*", "application/json")
            browser.connection.request("GET", f"/gradio_api/queue/data?session_hash={session}")
            stream = browser.connection.getresponse()
            result = next(line for line in stream if b"process_completed" in line)
            seconds.append(time.perf_counter() - began)
            stream.read()
            if not json.loads(result.removeprefix(b"data:"))["success"]:
                raise ValueError("The empty handler failed.")

    together(port, count, visit, errors)
    return seconds


def p95_ms(seconds):
    return round(1000 * sorted(seconds)[int(0.95 * (len(seconds) - 1))], 1) if seconds else None


def measure(students, answers, at_once, earlier):
    from lawbench_core.store import database
    from lawbench_core.studies import collection

    study, wave = open_class(answers), min(students, at_once)
    if earlier:
        store_earlier_class(study, earlier)
    errors, gradio_errors, acknowledgements, pages = [], [], [], []
    with server(str(ROOT / "app.py")) as (port, pid):
        page_load_s, page_files = first_visits(port, files_of(port, f"/s/{study.id}"), wave, errors)
        own, served = time.process_time(), sum(psutil.Process(pid).cpu_times()[:2])
        for first in range(0, students, wave):
            acknowledged, shown = take_class(port, study, range(first, min(students, first + wave)), errors)
            acknowledgements += acknowledged
            pages += shown
        server_mb, client_s = peak_mb(pid), time.process_time() - own
        server_s = sum(psutil.Process(pid).cpu_times()[:2])
    collected = collection.collect(study.id)  # after the server was killed
    database.close()
    with server("-c", GRADIO, "tuned") as (port, _):
        empty = call_empty_handler(port, study, wave, gradio_errors)
    with server("-c", GRADIO, "stock") as (port, _):
        stock_page_load_s, stock_page_files = first_visits(port, STOCK_FILES, wave, gradio_errors)
    for error in dict.fromkeys(errors + gradio_errors):
        print("error:", error, file=sys.stderr)
    return {
        "students": students,
        "answers": answers,
        "at_once": wave,
        "earlier": earlier,
        "acknowledged": len(acknowledgements),
        "stored": len(collected.responses) + len(collected.earlier_attempts),
        "errors": len(errors),
        "p95_ms": p95_ms(pages),
        "acknowledge_p95_ms": p95_ms(acknowledgements),
        "empty_p95_ms": p95_ms(empty),
        "page_load_s": page_load_s,
        "page_files": page_files,
        "stock_page_load_s": stock_page_load_s,
        "stock_page_files": stock_page_files,
        "gradio_errors": len(gradio_errors),
        "server_mb": server_mb,
        "server_cpu_s": round(server_s - served, 1),
        "client_cpu_s": round(client_s, 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--answers", type=int, default=10, help="for each student")
    parser.add_argument("--at-once", type=int, default=200)
    parser.add_argument("--earlier", type=int, default=0, help="students whose answers are already stored")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.students, options.answers, options.at_once) < 1:
        parser.error("the numbers must be at least 1")
    with tempfile.TemporaryDirectory() as home:
        for name in ("LAWBENCH_DATABASE_URL", "LAWBENCH_SNAPSHOT_DIR"):  # never the user's own studies
            os.environ.pop(name, None)
        os.environ.update(LAWBENCH_HOME=home, LAWBENCH_OFFLINE="1", GRADIO_ANALYTICS_ENABLED="False")
        figures = measure(options.students, options.answers, options.at_once, options.earlier)
    print(json.dumps(figures) if options.json else "\n".join(f"{k}: {v}" for k, v in figures.items()))
    whole = figures["acknowledged"] == figures["stored"] == options.students * options.answers
    sys.exit(0 if whole and not figures["errors"] and not figures["gradio_errors"] else 1)


if __name__ == "__main__":
    main()
