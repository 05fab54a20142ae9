"""Input just past each limit on requests, uploads and models' replies. `capped` runs these."""

import asyncio
import json
import os
import threading
import time
from dataclasses import replace
from functools import cache
from unittest import mock

from starlette.testclient import TestClient

from lawbench_core import catalog
from lawbench_core.answers.answer_sets import Part
from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.env import ors_server
from lawbench_core.env.score_json import plain
from lawbench_core.env.splits import Splits
from lawbench_core.leaderboard.uploads import Uploads
from lawbench_core.models import client, hosting
from lawbench_core.models.endpoint import Endpoint
from lawbench_core.models.quota import Allowance
from lawbench_core.ui.playground import event_input, navigation
from lawbench_core.ui.server import create_app
from tests.endpoint import Raw, Say, endpoint
from tests.hardening.capped import Cases

CASES = Cases()
past = CASES.past

ONE_ANSWER = [Part("1-2.csv", b"id,prediction\nstarter/1-2/0,A")]


@cache
def visitor():
    return TestClient(create_app(playground=False), headers={"accept-language": "en"})


def post(path, **sent):
    reply = visitor().post(path, **sent)
    return f"{reply.status_code} {reply.json()['error']}"


def scored(uploads, parts):
    upload = uploads.start(parts, "", None, "starter", "")
    upload.finished.wait()
    return upload


def failures(rows):
    return plain(scored(Uploads(bool), [Part("1-2.csv", rows.encode())]).outcome.failures)


def last_reply(replies):
    async def listen():
        return [reply async for reply in replies][-1]

    return asyncio.run(listen())


def call(step):
    with endpoint(step) as server:
        return last_reply(client.stream(Endpoint(server.url, "model", ""), "Q"))


@past("ui.middleware.MAX_BODY_BYTES", "413 That is more than the 1 MB")
def _(limit):
    return post("/s/study/join", content=bytes(limit + 1))


@past("ui.pages.scoring.BODY_LIMITS", "413 That is more than the 4 MB")
def _(limit):
    return post("/scoring/pad", content=bytes(limit + 1))


@past("ui.pages.organiser.BODY_LIMITS", "413 That is more than the 12 MB")
def _(limit):
    return post("/organiser/packs", content=bytes(limit + 1))


@past("env.ors_server.MAX_BODY_BYTES", "413 That is more than the 2 MB")
def _(limit):
    server = ors_server.Server(Splits(["starter"]), max_open=1)
    reply = TestClient(server.app).post("/create", content=bytes(limit + 1))
    return f"{reply.status_code} {reply.json()['detail']}"


@past("ui.playground.event_input.MAX_FIELD_LENGTH", "more than 500 characters")
def _(limit):
    event_input.parse_wish(json.dumps({"query": "x" * (limit + 1)}))


@past("ui.playground.event_input.MAX_KEY_LENGTH", "more than 4,000 characters")
def _(limit):
    event_input.parse_wish(json.dumps({"key": "x" * (limit + 1)}))


@past("ui.playground.navigation.MAX_HITS", "30 of 31")
def _(limit):
    item = replace(catalog.load("3-7", "starter")[0], question="needle")
    packs.install(Pack("own", "model-written", tuple(replace(item, id=str(n)) for n in range(limit + 1))))
    hits, count = navigation.search(event_input.Wish(task="3-7", split="own", query="needle"))
    return f"{len(hits)} of {count}"


@past("leaderboard.uploads.MAX_BYTES", "413 That is more than the 60 MB")
def _(limit):
    return post("/leaderboard/upload", content=bytes(limit + 1))


@past("leaderboard.uploads.MAX_FILES", "at most 100 files")
def _(limit):
    return post("/leaderboard/upload", files=[("files", ("1-2.csv", b"x"))] * (limit + 1))


@past("leaderboard.uploads.MAX_ANSWERS", "past its limit on answers")
def _(limit):
    return failures("id,prediction\n" + "0,A\n" * (limit + 1))


@past("leaderboard.uploads.MAX_MODELS", "limit of 10 models")
def _(limit):
    return failures("id,prediction,model\n" + "".join(f"starter/1-2/0,A,m{n}\n" for n in range(limit + 1)))


@past("leaderboard.uploads.MAX_WAITING", "Other uploads are being scored")
def _(limit):
    uploads = Uploads(allowed=lambda _: threading.Event().wait())
    for _ in range(limit + 1):
        uploads.start(ONE_ANSWER, "", None, "starter", "")


@past("leaderboard.uploads.KEEP_SECONDS", "[True, False]")
def _(limit):
    uploads = Uploads(bool)
    young, old = (scored(uploads, ONE_ANSWER) for _ in range(2))
    young.received, old.received = time.monotonic() - limit + 60, time.monotonic() - limit - 1
    return [bool(uploads.get(upload.token)) for upload in (young, old)]


@past("leaderboard.uploads.KEEP_BYTES", "[False, True]")
def _(limit):
    uploads = Uploads(bool)
    older, newer = (scored(uploads, ONE_ANSWER) for _ in range(2))
    newer.size = limit + 1 - older.size
    return [bool(uploads.get(upload.token)) for upload in (older, newer)]


@past("models.replies.MAX_ANSWER", "The reply is too long")
def _(limit):
    call(Say("x" * (limit + 1), piece=10_000))


@past("models.replies.MAX_TEXT", "The reply is too long")
def _(limit):
    call(Say("x", reasoning="x" * limit, piece=100_000))


@past("models.replies.MAX_DOCUMENT", "The reply is too long")
def _(limit):
    call(Raw(b"{" + b" " * limit))


@past("models.replies.MAX_STREAM", "The reply is too long")
def _(limit):
    comment = b":".ljust(2**16 - 1) + b"\n"
    call(Raw([*[comment] * (limit // len(comment)), b"\n"], content_type="text/event-stream"))


@past("models.client.DEADLINE", "300 seconds")
def _(limit):
    """The clock jumps once the endpoint has the call."""
    now, skipped = time.monotonic, []

    def stall(_):
        skipped.append(limit + 1)
        return Say("x" * 100, pause=0.1, piece=1)

    with mock.patch("time.monotonic", lambda: now() + sum(skipped)):
        call(stall)


@past("models.hosting.HOST_MAX_TOKENS", "4096 ['models.notice.length']")
def _(limit):
    with endpoint(Say("x", finish="length")) as server, mock.patch.dict(os.environ, server.env):
        reply = last_reply(hosting.generate(hosting.Caller("visitor"), "Q", exposed=True))
    asked = next(value for name, value in server.calls[0].body.items() if name.endswith("_tokens"))
    return f"{asked} {[notice.key for notice in reply.notices]}"


@past("settings.visitor_cap", "You have used today's 20 calls")
def _(limit):
    for _ in range(limit + 1):
        Allowance("visitor", day="2030-01-01").spend()


@past("settings.daily_cap", "This site has used today's 500 calls")
def _(limit):
    for number in range(limit + 1):
        Allowance(str(number), day="2030-01-01").spend()
