"""Input just past each limit on requests, uploads and models' replies. `capped` runs these."""

import asyncio
import json
import os
import threading
import time
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from functools import cache
from unittest import mock

from starlette.testclient import TestClient

from lawbench_core import catalog, workers
from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.env import ors_server
from lawbench_core.env.splits import Splits
from lawbench_core.models import client, hosting
from lawbench_core.models.endpoint import Endpoint
from lawbench_core.models.quota import Allowance
from lawbench_core.results.submissions import owner_of
from lawbench_core.store import clock, database, tables
from lawbench_core.ui.playground import navigation, sent
from lawbench_core.ui.server import create_app
from tests.endpoint import Raw, Say, endpoint
from tests.hardening.capped import Cases
from tests.ui.organiser import signing
from tests.ui.test_leaderboard_routes import settled

CASES = Cases()
past = CASES.past

ONE_ANSWER = "id,prediction\nstarter/1-2/0,A"


@cache
def visitor():
    return TestClient(create_app(playground=False), headers={"accept-language": "en"})


def post(path, **sent):
    reply = visitor().post(path, **sent)
    return f"{reply.status_code} {reply.json()['error']}"


def upload(rows):
    """A new visitor's page of results, and their token."""
    visitor().cookies.clear()
    sent = visitor().post(
        "/leaderboard/upload", files={"files": ("1-2.csv", rows)}, data={"split": "starter"}
    )
    return settled(visitor(), sent.url).text, sent.url.params["upload"]


def are_kept(*tokens):
    return [visitor().get("/leaderboard/upload/progress", params={"upload": t}).is_success for t in tokens]


def last_reply(replies):
    async def listen():
        return [reply async for reply in replies][-1]

    return asyncio.run(listen())


def call(step):
    with endpoint(step) as server:
        return last_reply(client.stream(Endpoint(server.url, "model", ""), "Q"))


@past("A request", "413 That is more than the 1 MB")
def _(limit):
    return post("/s/study/join", content=bytes(limit + 1))


@past("A request to the scratch pad", "413 That is more than the 4 MB")
def _(limit):
    return post("/scoring/pad", content=bytes(limit + 1))


@past("A request to the organiser's pages", "413 That is more than the 12 MB")
def _(limit):
    return post("/organiser/packs", content=bytes(limit + 1))


@past("A backup restored from the page", "413 That is more than the 100 MB")
def _(limit):
    return post("/organiser/restore", content=bytes(limit + 1))


@past("Files in an organiser's request", "400")
def _(limit):
    with mock.patch.dict(os.environ, LAWBENCH_ADMIN_PASSWORD=signing.PASSWORD):
        organiser = signing.Client()
        organiser.sign_in()
        files = [("documents", (f"{number}.txt", b"x")) for number in range(limit + 1)]
        reply = organiser.submit("/organiser/packs", files=files)
        return f"{reply.status_code} {reply.text}"


@past("Fields in a form of the scratch pad or a participant", "400")
def _(limit):
    return post("/scoring/pad", data={"task": "1-2", **{str(number): "A" for number in range(limit)}})


@past("A request to the ORS server", "413 That is more than the 2 MB")
def _(limit):
    server = ors_server.Server(Splits(["starter"]), max_open=1)
    reply = TestClient(server.app).post("/create", content=bytes(limit + 1))
    return f"{reply.status_code} {reply.json()['detail']}"


@past("A search, or a visitor's model name or endpoint", "more than 500 characters")
def _(limit):
    sent.checked(sent.Search, {"words": "x" * (limit + 1)})


@past(
    "A visitor's key, their system prompt, or what they add to an instruction", "more than 4,000 characters"
)
def _(limit):
    sent.checked(sent.Settings, {"key": "x" * (limit + 1)})


@past("Hits of a search", "30 of 31")
def _(limit):
    item = replace(catalog.load("3-7", "starter")[0], question="needle")
    packs.install(Pack("own", "model-written", tuple(replace(item, id=str(n)) for n in range(limit + 1))))
    hits, count = navigation.search(sent.Link(task="3-7", split="own"), "needle", catalog.tasks())
    return f"{len(hits)} of {count}"


@past("An upload", "413 That is more than the 60 MB")
def _(limit):
    return post("/leaderboard/upload", content=bytes(limit + 1))


@past("Files in an upload", "at most 100 files")
def _(limit):
    return post("/leaderboard/upload", files=[("files", ("1-2.csv", b"x"))] * (limit + 1))


@past("A field beside the files, such as the model's name", "400")
def _(limit):
    files = {"files": ("1-2.csv", ONE_ANSWER)}
    return post("/leaderboard/upload", files=files, data={"split": "starter", "model": "m" * (limit + 1)})


@past("Answers in an upload", "past its limit on answers")
def _(limit):
    return upload("id,prediction\n" + "0,A\n" * (limit + 1))[0]


@past("One visitor's models", "can have 10 models")
def _(limit):
    return upload("id,prediction,model\n" + "".join(f"starter/1-2/0,A,m{n}\n" for n in range(limit + 1)))[0]


@past("Uploads being scored or waiting, one a visitor", "[303, 303, 303, 429]")
def _(limit):
    go, replies = threading.Event(), []
    with mock.patch("lawbench_core.access.is_open", lambda _: go.wait()):
        for _ in range(limit + 1):
            visitor().cookies.clear()
            sent = visitor().post(
                "/leaderboard/upload", files={"files": ("1-2.csv", ONE_ANSWER)}, follow_redirects=False
            )
            replies.append(sent)
    go.set()
    for sent in replies[:limit]:
        settled(visitor(), sent.headers["location"].removeprefix(".."))
    return [sent.status_code for sent in replies]


@past(
    "Work in an upload: the characters of answers and golds, and for 2-1 also a twentieth of these times the "
    "sentence's",
    "the limit is 30,000,000",
)
def _(limit):
    record = {"origin_prompt": "句子：\n" + "甲" * 20_000, "prediction": "乙" * 20_000, "refr": "丙" * 20_000}
    sent = visitor().post(
        "/leaderboard/upload",
        files={"files": ("2-1.json", json.dumps({"0": record}))},
        follow_redirects=False,
    )
    return settled(visitor(), sent.headers["location"].removeprefix("..")).text


def refusals(waiting, visitor_of):
    def ask(number):
        workers.visitor.set(visitor_of(number))
        pool.run(time.sleep, 600)

    pool, asking = workers.Workers(), workers.MAX_PROCESSES + waiting + 1
    with ThreadPoolExecutor(asking) as threads, closing(pool):
        calls = [threads.submit(ask, number) for number in range(asking)]
        return [call.exception().http_status for call in wait(calls, 60, FIRST_COMPLETED).done]


@past("Long answers and reports that wait for a worker process", "[429]")
def _(limit):
    return refusals(limit, str)


@past("Waiting answers and reports of one address or participant", "[429]")
def _(limit):
    return refusals(limit, lambda number: "one")


@past("How long uploads are kept, after a visitor's last one", "[False, True]")
def _(limit):
    now, tokens = clock.now(), []
    for age in (timedelta(limit, 60), timedelta(limit, -60), timedelta()):
        with mock.patch.object(clock, "now", return_value=now - age):
            tokens.append(upload(ONE_ANSWER)[1])
    return are_kept(*tokens[:2])


@past("Room for all visitors' uploads, compressed", "[True, False]")
def _(limit):
    oldest, kept = upload(ONE_ANSWER)[1], []
    for size in (limit - 10_000, limit):
        with database.writing() as connection:
            connection.execute(tables.results.update().values(size=0))
            connection.execute(tables.results.update().filter_by(owner=owner_of(oldest)).values(size=size))
        upload(ONE_ANSWER)
        kept += are_kept(oldest)
    return kept


@past("A model's answer", "The reply is too long")
def _(limit):
    call(Say("x" * (limit + 1), piece=10_000))


@past("The answer with its reasoning", "The reply is too long")
def _(limit):
    call(Say("x", reasoning="x" * limit, piece=100_000))


@past("A reply that is not streamed, or one event of a stream", "The reply is too long")
def _(limit):
    call(Raw(b"{" + b" " * limit))


@past("A streamed reply", "The reply is too long")
def _(limit):
    comment = b":".ljust(2**16 - 1) + b"\n"
    call(Raw([*[comment] * (limit // len(comment)), b"\n"], content_type="text/event-stream"))


@past("One call", "600 seconds")
def _(limit):
    """The clock jumps once the endpoint has the call."""
    now, skipped = time.monotonic, []

    def stall(_):
        skipped.append(limit + 1)
        return Say("x" * 100, pause=0.1, piece=1)

    with mock.patch("time.monotonic", lambda: now() + sum(skipped)):
        call(stall)


@past("A reply on the host's key, unless `LAWBENCH_MAX_TOKENS` is set", "32768 ['models.notice.length']")
def _(limit):
    with endpoint(Say("x", finish="length")) as server, mock.patch.dict(os.environ, server.env):
        caller = hosting.Caller("visitor")
        reply = last_reply(hosting.generate(caller, hosting.grant(caller), "Q"))
    asked = next(value for name, value in server.calls[0].body.items() if name.endswith("_tokens"))
    return f"{asked} {[notice.key for notice in reply.notices]}"


@past(
    "One visitor's calls on the host's key, unless `LAWBENCH_VISITOR_CAP` is set",
    "You have used today's 20 calls",
)
def _(limit):
    for _ in range(limit + 1):
        Allowance("visitor", day="2030-01-01").spend()


@past(
    "All visitors' calls on the host's key, unless `LAWBENCH_DAILY_CAP` is set",
    "This site has used today's 500 calls",
)
def _(limit):
    for number in range(limit + 1):
        Allowance(str(number), day="2030-01-01").spend()
