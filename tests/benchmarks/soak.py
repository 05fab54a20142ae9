"""The real app under a steady mixed load: its errors, and its memory over time.

    python tests/benchmarks/soak.py --minutes 30 --json

Every visit is a stranger's, with a new session and a new answer. Visits are paced so that the app and this
script together use --cores. The first third of the time is warm-up, in which caches fill. `growth_mb` is the
median memory of the last sixth less that of the sixth after warm-up. With LAWBENCH_MIRROR set, the public
data is used beside the starter pack. Exits with 1 if any visit failed or the app logged a traceback.
"""

import argparse
import html
import json
import os
import random
import re
import secrets
import statistics
import sys
import tempfile
import time
from collections import Counter, deque
from itertools import cycle
from pathlib import Path
from urllib.parse import parse_qs, urljoin

import httpx
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from lawbench_core import catalog
from tests.browser.conftest import running_app
from tests.endpoint import Say, endpoint

PASSWORD = "open sesame"
CLASS_SIZE = 12
KEPT = 3  # uploads and classes; older ones are removed, as their owners would
SAMPLE_SECONDS = 5
PAGES = ("/", "/scoring", "/scoring/pad", "/leaderboard/citation", "/leaderboard/rubric")


class Load:
    """Each public method is one kind of visit, and raises if a reply is not the expected one."""

    def __init__(self, url, model):
        self._http = httpx.Client(base_url=url, timeout=120, follow_redirects=True, trust_env=False)
        self._model, self._random = model, random.Random(0)
        self._tasks = cycle(catalog.tasks())
        self._lawbench = [task.id for task in catalog.get_suite("lawbench").tasks]
        self._public = bool(os.environ.get("LAWBENCH_MIRROR"))
        self._uploads, self._classes, self._students = deque(), deque(), 0
        home = self._post("/organiser/sign-in", data={"password": PASSWORD}).text
        self._form = {"csrf": re.search(r'name="csrf" value="(\w+)"', home)[1]}

    def page(self):
        path = self._random.choice(PAGES)
        page = self._get(path, lang=self._random.choice(["zh", "en"])).text
        for link in re.findall(r'(?:src|href)="([^"]*(?:site|assets)/[^"]+)"', page):
            self._get(urljoin(path, html.unescape(link)))

    def playground(self):
        example, session = self._example(next(self._tasks).id), secrets.token_hex(6)
        fields = json.dumps({"id": example.id, "query": example.question[5:9]})
        for name, *answer in (["open_item"], ["search"], ["submit", self._answer(example)], ["reveal"]):
            event = {"data": [fields, *answer], "session_hash": session}
            shown = self._post(f"/gradio_api/run/playground_{name}", json=event).json()["data"][0]
            _expect(
                not shown.startswith('<p class="notice error"'), f"{name} of {example.id} showed an error"
            )

    def generate(self):
        example, session = self._example(self._random.choice(self._lawbench)), secrets.token_hex(6)
        self._model.script[:] = [Say(self._answer(example), reasoning="先看题目。" * 8, piece=20)]
        self._model.calls.clear()
        fields = json.dumps({"id": example.id, "visitor": session})
        event = {"data": [fields, ""], "session_hash": session, "fn_index": self._generate_index()}
        self._post("/gradio_api/queue/join", json=event)
        stream = self._get("/gradio_api/queue/data", session_hash=session).text
        _expect(self._model.calls and "headline" in stream, "Generate gave no score")

    def api(self):
        example = self._random.choice(catalog.load(self._random.choice(self._lawbench), "starter"))
        calls = {
            "get_item": [example.task, 0, "starter"],
            "score": [example.task, self._answer(example), example.gold, example.question, "corrected", "zh"],
        }
        for name, data in calls.items():
            _expect(self._post(f"/gradio_api/run/{name}", json={"data": data}).json()["data"], name)

    def leaderboard(self):
        task, sides = self._random.choice(self._lawbench), {"a": "sample:good", "b": "sample:flawed"}
        self._get("/leaderboard", split="starter")
        self._get("/leaderboard/items", split="starter", task=task, **sides)
        self._get("/leaderboard/export", split="starter", format=self._random.choice(["csv", "xlsx"]))

    def upload(self):
        examples = catalog.load(self._random.choice(self._lawbench), "starter")
        rows = json.dumps([{"id": e.id, "prediction": self._answer(e)} for e in examples])
        fields = {"model": secrets.token_hex(4), "split": "starter"}
        page = self._post("/leaderboard/upload", data=fields, files={"files": ("answers.json", rows)})
        token = parse_qs(page.url.query.decode())["upload"][0]
        for _ in range(200):
            if (progress := self._get("/leaderboard/upload/progress", upload=token).json())["finished"]:
                break
            time.sleep(0.3)
        _expect(progress["done"] == len(examples), "an upload was not scored")
        self._uploads.append(token)
        if len(self._uploads) > KEPT:
            self._post("/leaderboard/upload/forget", params={"upload": self._uploads.popleft()})

    def student(self):
        if self._students % CLASS_SIZE == 0:
            self._open_class()
        self._students += 1
        study, examples = self._classes[-1]
        nonce = re.search(r'name="nonce" value="(\w+)"', self._get(f"/s/{study}").text)[1]
        home = self._post(f"/s/{study}/join", data={"who": f"学生{self._students}", "nonce": nonce}).url.path
        self._post(f"{home}/start")
        for position, example in enumerate(examples):
            self._get(home)
            answer = {"attempt": 1, "kind": "answer", "answer": self._answer(example)}
            _expect('id="score"' in self._post(f"{home}/items/{position}", data=answer).text, "no feedback")

    def organiser(self):
        study = f"/organiser/studies/{self._classes[-1][0]}"
        for page in ("", "/people", "/items/0", "/report", "/projector"):
            self._get(study + page)
        links = re.findall(r'href="([^"]*/export/[^"]+)"', self._get(f"{study}/export").text)
        self._get(urljoin(f"{study}/export", html.unescape(self._random.choice(links))))

    def _open_class(self):
        tasks = self._random.sample(self._lawbench, 4)
        examples = [self._random.choice(catalog.load(task, "starter")) for task in tasks]
        items = [{"task": e.task, "split": "starter", "pick": [e.id]} for e in examples]
        definition = json.dumps({"preset": "class", "title": "Soak", "shuffle": False, "items": items})
        page = self._post("/organiser/definition", data=self._form, files={"file": ("s.json", definition)})
        self._post(f"{page.url.path}/open", data=self._form)
        self._classes.append((page.url.path.rpartition("/")[2], examples))
        if len(self._classes) > KEPT:
            old = self._classes.popleft()[0]
            self._post(f"/organiser/studies/{old}/delete", data=self._form | {"sure": "yes"})

    def _example(self, task):
        public = self._public and task in self._lawbench and self._random.random() < 0.5
        return self._random.choice(catalog.load(task, "zero_shot" if public else "starter"))

    def _answer(self, example):
        """Never the same twice, so that no cache can hide a cost."""
        known = self._random.choice([*example.samples.values()] or [example.gold])
        return f"{known}{''.join(chr(self._random.randrange(0x4E00, 0x5A00)) for _ in range(4))}"

    def _generate_index(self):
        events = self._get("/config").json()["dependencies"]
        return next(event["id"] for event in events if event["api_name"] == "playground_generate")

    def _get(self, path, **query):
        return self._http.get(path, params=query or None).raise_for_status()

    def _post(self, path, **sent):
        return self._http.post(path, **sent).raise_for_status()


ROUND = (
    *("student", "playground", "page", "playground", "generate", "api", "playground", "student"),
    *("playground", "leaderboard", "playground", "upload", "generate", "api", "playground", "organiser"),
)


def _expect(holds, fault):
    if not holds:
        raise ValueError(fault)


def apply_load(load, server, seconds, cores):
    """The visits, the errors, and samples of (minute, MB, threads, open files)."""
    visits, errors, samples = Counter(), Counter(), []

    def cpu():
        return sum(server.cpu_times()[:2]) + time.process_time()

    began, cpu_before = time.monotonic(), cpu()
    for kind in cycle(ROUND):
        while (now := time.monotonic() - began) < seconds:
            if now >= SAMPLE_SECONDS * len(samples):
                size = sum(process.memory_info().rss for process in (server, *server.children(True))) / 1e6
                files = server.num_fds() if psutil.POSIX else server.num_handles()
                samples.append((now / 60, size, server.num_threads(), files))
            if cpu() - cpu_before <= cores * now:
                break
            time.sleep(0.1)
        else:
            return visits, errors, samples, (cpu() - cpu_before) / now
        visits[kind] += 1
        try:
            getattr(load, kind)()
        except Exception as error:
            errors[f"{kind}: {error!r:.200}"] += 1


def measure(minutes, cores, folder):
    caps = {"LAWBENCH_VISITOR_CAP": 10**6, "LAWBENCH_DAILY_CAP": 10**6}
    with (
        endpoint("") as model,
        running_app(folder, LAWBENCH_ADMIN_PASSWORD=PASSWORD, **caps, **model.env) as app,
    ):
        load, server = Load(app.url, model), psutil.Process(app.process.pid)
        visits, errors, samples, used = apply_load(load, server, minutes * 60, cores)
    log = app.log.read_text(encoding="utf-8", errors="replace")
    if "Traceback" in log:
        print(log[-5000:], file=sys.stderr)

    def median(start, end, column=1):
        inside = [sample[column] for sample in samples if start <= sample[0] / minutes <= end]
        return round(statistics.median(inside or [samples[-1][column]]), 1)

    return {
        "minutes": minutes,
        "cores": round(used, 2),
        "visits": dict(visits),
        "errors": errors.total(),
        "error_kinds": dict(errors.most_common(10)),
        "tracebacks": log.count("Traceback"),
        "mb_by_tenth": [median(tenth / 10, (tenth + 1) / 10) for tenth in range(10)],
        "warm_mb": median(1 / 3, 1 / 2),
        "growth_mb": round(median(5 / 6, 1) - median(1 / 3, 1 / 2), 1),
        "peak_mb": round(max(sample[1] for sample in samples), 1),
        "threads": [median(1 / 3, 1 / 2, 2), median(5 / 6, 1, 2)],
        "open_files": [median(1 / 3, 1 / 2, 3), median(5 / 6, 1, 3)],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--cores", type=float, default=0.25)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.minutes, options.cores) <= 0:
        parser.error("the numbers must be above 0")
    for name in list(os.environ):  # never the user's own studies or key
        if name.startswith(("LAWBENCH_", "OPENAI_", "SPACE_", "GRADIO_")) and name != "LAWBENCH_MIRROR":
            del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(LAWBENCH_HOME=folder, LAWBENCH_OFFLINE="1", GRADIO_ANALYTICS_ENABLED="False")
        figures = measure(options.minutes, options.cores, Path(folder))
    print(json.dumps(figures) if options.json else "\n".join(f"{k}: {v}" for k, v in figures.items()))
    sys.exit(1 if figures["errors"] or figures["tracebacks"] else 0)


if __name__ == "__main__":
    main()
