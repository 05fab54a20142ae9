import asyncio
import json
from contextlib import aclosing

import pytest

from lawbench_core.models.client import Client, Endpoint, ModelError, stream
from tests.support import lawbench


def test_a_stream_grows_into_the_plain_reply(real_model):
    async def both(prompt):
        replies = [reply async for reply in stream(real_model, prompt, max_tokens=12)]
        async with Client(real_model, max_tokens=12) as client:
            return replies, await client.complete(prompt)

    replies, plain = asyncio.run(both("Explain at length what a contract is."))
    assert len(replies) > 2
    assert all(plain.answer.startswith(reply.answer) for reply in replies)
    assert (replies[-1].answer, replies[-1].finish) == (plain.answer, "length")
    assert replies[-1].prompt_tokens == plain.prompt_tokens > 0
    assert plain.completion_tokens == 12


def test_the_server_answers_again_after_a_stopped_stream(real_model):
    async def stop_and_ask():
        async with aclosing(stream(real_model, "Tell a long story.", max_tokens=64)) as replies:
            assert not (await anext(replies)).finish
        async with Client(real_model, max_tokens=4) as client:
            return await client.complete("什么是合同？")

    assert asyncio.run(stop_and_ask()).answer


def test_a_wrong_address_is_named(real_model):
    with pytest.raises(ModelError) as raised:
        asyncio.run(anext(stream(Endpoint(real_model.base_url + "/wrong", real_model.model), "问")))
    assert raised.value.kind == "not_found"


def test_a_small_run(real_model, tmp_path):
    options = ["--model", real_model.model, "--base-url", real_model.base_url, "--out", tmp_path, "--json"]
    options += ["--split", "starter", "--tasks", "1-1,1-2", "--limit", 2, "--max-tokens", 12]
    first = lawbench("run", *options, "--concurrency", 2)
    assert first.returncode == 0, first.stderr
    report = json.loads(first.stdout)
    assert [(row["task"], row["n"], row["ungraded"]) for row in report["results"]] == [
        ("1-1", 2, 0),
        ("1-2", 2, 0),
    ]
    assert 0 < report["tokens"]["completion"] <= 4 * 12 < report["tokens"]["prompt"]
    saved = json.loads((tmp_path / "1-1.json").read_bytes())
    assert all(item["prediction"] for item in saved.values())
    assert json.loads(lawbench("run", *options).stdout)["tokens"] == report["tokens"]
