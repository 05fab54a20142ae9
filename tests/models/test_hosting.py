import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from lawbench_core import catalog
from lawbench_core.data import retries
from lawbench_core.errors import InputError, Withheld
from lawbench_core.models import hosting, quota
from lawbench_core.models.client import ModelError
from lawbench_core.models.hosting import Caller, grant
from lawbench_core.ui.playground import generating
from lawbench_core.wording import say
from tests.endpoint import KEY, Fault, endpoint


@pytest.fixture
def host(monkeypatch):
    with endpoint("B") as server:
        for name, value in {**server.env, "LAWBENCH_VISITOR_CAP": "2", "LAWBENCH_DAILY_CAP": "6"}.items():
            monkeypatch.setenv(name, value)
        yield server


def generate(caller, exposed=False):
    async def call():
        return [draft async for draft in generating.written("", "问", replace(caller, exposed=exposed))][
            -1
        ].answer

    return asyncio.run(call())


def granted(caller):
    try:
        return bool(grant(caller))
    except Withheld:
        return False


def test_the_hosts_model_is_not_the_visitors_to_choose(host):
    assert generate(Caller("a", model="costly")) == "B"
    assert (host.calls[0].body["model"], host.calls[0].key) == ("scripted", KEY)
    assert host.calls[0].body["max_tokens"] == 32_768


def test_generate_works_in_a_small_context_and_says_what_it_changed(host):
    async def last_draft():
        example = catalog.load("1-2", "starter")[0]
        return [draft async for draft in generating.written("", example.prompt, Caller("a", exposed=False))][
            -1
        ]

    refusal = Fault(400, "This model's maximum context length is 4096 tokens. However, you requested 4133")
    host.script[:] = [lambda call: refusal if "max_tokens" in call.body else "B"]
    draft = asyncio.run(last_draft())
    assert (draft.answer, Caller("a").allowance.left()) == ("B", 1)
    assert ["max_tokens=32768" in say(notice) for notice in draft.notices] == [True]


def test_an_own_endpoint_never_gets_the_hosts_key_and_is_not_counted(host):
    assert generate(Caller("a", base_url=host.url, model="m")) == "B"
    assert generate(Caller("a", base_url=host.url, model="m", key="mine")) == "B"
    assert [call.key for call in host.calls] == ["", "mine"]
    assert Caller("a").allowance.left() == 2


def test_caps_hold_for_a_visitor_an_address_and_a_day(host, monkeypatch, home):
    assert [granted(Caller("a", "here")) for _ in range(3)] == [True, True, False]
    assert [granted(Caller(name, "here")) for name in "bc"] == [True, False]
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(granted, [Caller(str(number)) for number in range(16)])) == 3
    assert "here" not in (home / "model_calls.json").read_text(encoding="utf-8")
    monkeypatch.setattr(quota, "today", lambda: "2999-01-01")
    assert granted(Caller("a", "here"))


def test_a_call_that_never_reached_the_model_is_given_back(host, monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.00001)
    host.script[:] = [Fault(429)]
    with pytest.raises(ModelError):
        generate(Caller("a"))
    assert Caller("a").allowance.left() == 2


@pytest.mark.parametrize("content", ["{", "[]", '{"version": 2}'])
def test_without_a_count_the_hosts_key_is_not_used(host, home, content):
    (home / "model_calls.json").write_text(content, encoding="utf-8")
    with pytest.raises(Withheld, match=r"model_calls\.json"):
        generate(Caller("a"))
    assert not host.calls


@pytest.mark.parametrize("public", [True, False])
def test_a_reachable_server_calls_only_allowed_endpoints(host, monkeypatch, public):
    monkeypatch.setenv("LAWBENCH_PUBLIC", str(int(public)))
    with pytest.raises(Withheld, match="does not call"):
        generate(Caller("a", base_url=host.url, model="m", key="mine"), exposed=not public)
    monkeypatch.setenv("LAWBENCH_ALLOWED_ENDPOINTS", host.url + "/")
    for url in (host.url + "/../admin", host.url + "x"):
        assert not granted(Caller("a", base_url=url, model="m", key="mine"))
    with pytest.raises(InputError, match="your own API key"):
        generate(Caller("a", base_url=host.url, model="m"), exposed=not public)
    assert not host.calls
    assert generate(Caller("a", base_url=host.url, model="m", key="mine"), exposed=not public) == "B"


def test_a_key_is_not_sent_to_a_guessed_endpoint(host):
    with pytest.raises(InputError, match="Choose the endpoint"):
        generate(Caller("a", model="m", key="mine"))


def test_without_an_endpoint_it_says_how_to_add_one():
    assert not hosting.can_generate(Caller("a"))
    with pytest.raises(InputError, match="OPENAI_API_KEY"):
        generate(Caller("a"))
