"""How long a class waits for feedback while one visitor sends a costly request.

    python -m tests.benchmarks.neighbours [STUDENTS]

Each student answers every two seconds. The client is plain http.client, and its CPU is reported.
The real answers come from the mirror that LAWBENCH_MIRROR names.
"""

import json
import os
import re
import sys
import tempfile
import threading
import time
from contextlib import closing
from random import Random

import httpx
import psutil

from tests.benchmarks.classroom import Browser, answer_of, open_class, p95_ms, server
from tests.support import ROOT

PAUSE_SECONDS = 2
AT_LEAST_SECONDS = 4  # for each request, so that every student is measured twice
ITEMS = 150


def student(port, study, number, waits, stop):
    with closing(Browser(port)) as browser:
        entrance = f"/s/{study.id}"
        nonce = re.search(r'name="nonce" value="(\w+)"', browser.send(entrance))[1]
        home = browser.post(f"{entrance}/join", who=f"学生{number}", nonce=nonce)
        browser.post(f"{home}/start")
        stop.wait(Random(number).uniform(0, PAUSE_SECONDS))
        for position in range(ITEMS):
            browser.send(home)
            answer, began = answer_of(study, number, position), time.perf_counter()
            feedback = browser.post(f"{home}/items/{position}", attempt=1, kind="answer", answer=answer)
            assert 'id="score"' in browser.send(feedback)
            waits.append(time.perf_counter() - began)
            if stop.wait(PAUSE_SECONDS):
                return


def upload(client, files):
    client.cookies.clear()
    sent = client.post("/leaderboard/upload", files=[("files", file) for file in files])
    address = sent.headers["location"].removeprefix("..")
    while "data-poll" in (page := client.get(address).text):
        time.sleep(1)
    assert "notice error" not in page, re.findall("notice error.*", page)


def costly_requests(client):
    from lawbench_core.data import download
    from lawbench_core.suites.lawbench import files

    def han(length, seed):
        return "".join(chr(0x4E00 + code) for code in Random(seed).choices(range(3000), k=length))

    def pad(**fields):
        client.post("/scoring/pad", data=fields).raise_for_status()

    def api(*data):
        client.post("/gradio_api/run/score", json={"data": [*data, "", "en"]}).raise_for_status()

    real = [
        (f"{task}.json", download.read(file))
        for task, file in files.answer_files("GPT4", "zero_shot").items()
    ]
    records = json.loads(dict(real)["3-8.json"])
    long = json.dumps({str(n): records[str(n)] | {"prediction": "的" * 99_000} for n in range(5)})
    answer, gold, sentence = (han(1000, seed) for seed in range(3))
    return {
        "at rest": lambda: None,
        "scratch pad, 2-1, 1,000 characters": lambda: pad(
            task="2-1", answer=answer, gold=gold, question=sentence
        ),
        "score API, the same": lambda: api("2-1", answer, gold, sentence),
        "scratch pad, 3-8, 100,000 characters": lambda: pad(task="3-8", answer="的" * 100_000, gold=gold),
        "upload of five 99,000-character answers": lambda: upload(client, [("3-8.json", long)]),
        "upload of GPT4's answers": lambda: upload(client, real),
    }


def main(students=50):
    study, waits, stop = open_class(ITEMS), [], threading.Event()
    with (
        server(str(ROOT / "app.py")) as (port, pid),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client,
    ):
        requests, web = costly_requests(client), psutil.Process(pid)
        threads = [
            threading.Thread(target=student, args=(port, study, n, waits, stop)) for n in range(students)
        ]
        for thread in threads:
            thread.start()
        try:
            time.sleep(5 * PAUSE_SECONDS)  # the dictionaries load
            for name, send in requests.items():
                waits.clear()
                began, own, served = time.perf_counter(), time.process_time(), sum(web.cpu_times()[:2])
                send()
                took = time.perf_counter() - began
                time.sleep(max(0, AT_LEAST_SECONDS - took))
                assert all(thread.is_alive() for thread in threads)
                print(
                    f"{name}: took {took:.1f} s; class p95 {p95_ms(waits)} ms, "
                    f"most {1000 * max(waits):.0f} ms, of {len(waits)}; "
                    f"CPU s: web {sum(web.cpu_times()[:2]) - served:.1f}, "
                    f"client {time.process_time() - own:.1f}",
                    flush=True,
                )
        finally:
            stop.set()
            for thread in threads:
                thread.join()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LAWBENCH_HOME"] = folder
        main(*map(int, sys.argv[1:]))
