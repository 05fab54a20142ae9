import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lawbench_core.errors import InputError, Withheld
from lawbench_core.models.client import Endpoint
from lawbench_core.models.hosting import Caller
from lawbench_core.models.judge import Judge, JudgeFailed, current_judge, fenced, using_judge, visitor_judge
from lawbench_core.models.verdict_json import extract_json
from lawbench_core.wording import say
from tests.endpoint import KEY, Fault, Say, endpoint

GOOD = '{"score": 3}'


def parse(document):
    if document["score"] not in range(6):
        raise ValueError("score must be 0 to 5")
    return document["score"]


def judge_at(server, model="m"):
    return Judge(Endpoint(server.url, model, KEY), backoff=0.01)


def ask(judge, answer="甲"):
    return judge.ask("Grade it.", {"answer": answer}, parse)


def test_a_verdict_is_cached_by_model_and_prompt(home):
    with endpoint(f"<think>{{}}</think>```json\n{GOOD}\n```") as server:
        first, again = ask(judge_at(server)), ask(judge_at(server))
        assert (first.value, first.cached, again.cached, again.raw) == (3, False, True, first.raw)
        assert not ask(judge_at(server), "乙").cached
        assert not ask(judge_at(server, "other")).cached
        for path in home.rglob("*.json"):
            assert KEY.encode() not in path.read_bytes()
            path.write_bytes(b'{"raw')
        assert not ask(judge_at(server)).cached
    assert server.calls[0].body["temperature"] == 0
    assert "甲" not in server.calls[0].body["messages"][0]["content"]


def test_faults_and_invalid_replies_are_retried():
    with endpoint(Fault(429, headers={"Retry-After": "0.2"}), '{"score": 9}', GOOD) as server:
        assert ask(judge_at(server)).value == 3
    assert server.calls[1].time - server.calls[0].time >= 0.2
    assert "score must be 0 to 5" in server.calls[2].body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("step", "calls"),
    [
        ("Five!", 3),
        ('{"mark": 3}', 3),
        (Say(GOOD, finish="length"), 1),
        (Say("", reasoning="想" * 99, finish="length"), 1),
        (Say("<think>想", finish="length"), 1),
        (Say(GOOD, finish="aborted"), 3),
        (Say(GOOD, finish="never_seen"), 3),
        (Fault(500), 3),
        (Fault(401), 1),
        (Fault(400, "Content Exists Risk"), 1),
        (Fault(429, headers={"Retry-After": "300"}), 1),
    ],
)
def test_a_failure_is_bounded_and_not_cached(step, calls, home):
    with endpoint(step) as server, pytest.raises(JudgeFailed, match="ungraded") as raised:
        ask(judge_at(server))
    assert "未评分" in say(raised.value.message, "zh")
    assert len(server.calls) == calls
    assert not list(home.rglob("*.json"))


def test_a_throttle_uses_up_no_attempt():
    with endpoint(*[Fault(429, code="insufficient_quota")] * 4, "Five!", Fault(500), GOOD) as server:
        assert ask(judge_at(server)).value == 3


def test_a_dropped_temperature_is_logged_once(caplog):
    refusal = Fault(400, "Unsupported value: 'temperature'")
    with endpoint(lambda call: refusal if "temperature" in call.body else GOOD) as server:
        assert [ask(judge_at(server, "warm"), answer).value for answer in "甲乙"] == [3, 3]
    assert caplog.text.count("temperature=0") == 1


def test_a_bad_key_is_not_tried_for_every_item():
    with endpoint(Fault(401)) as server:
        judge = judge_at(server)
        for answer in "甲乙丙":
            with pytest.raises(JudgeFailed, match="API key"):
                ask(judge, answer)
    assert len(server.calls) == 1


def test_it_works_from_threads_and_inside_a_loop():
    async def in_loop():
        return ask(judge, "5").value

    with endpoint(lambda call: f'{{"score": {call.prompt.splitlines()[1]}}}') as server:
        judge = judge_at(server)
        with ThreadPoolExecutor(5) as pool:
            assert list(pool.map(lambda n: ask(judge, str(n)).value, range(5))) == [0, 1, 2, 3, 4]
        assert asyncio.run(in_loop()) == 5


def test_the_current_judge(monkeypatch):
    with pytest.raises(InputError, match="OPENAI_API_KEY"):
        current_judge()
    with endpoint(GOOD) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        with using_judge(judge_at(server, "mine")):
            assert current_judge().signature == "judge:mine"
        assert current_judge().signature == "judge:scripted"


def test_a_visitors_grading_counts_once_against_the_cap(monkeypatch):
    monkeypatch.setenv("LAWBENCH_VISITOR_CAP", "1")
    with endpoint(GOOD) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        judge = visitor_judge(Caller("a"))
        assert [ask(judge, answer).value for answer in "甲乙"] == [3, 3]
        assert Caller("a").allowance.left() == 0
        assert ask(visitor_judge(Caller("a"))).cached
        with pytest.raises(Withheld):
            ask(visitor_judge(Caller("a")), "丙")


@given(st.text())
def test_data_cannot_close_its_fence(text):
    forged = fenced("x", {"answer": text})[1] + text
    system, data = fenced("x", {"answer": forged})
    closing = re.search(r"<<<\w+ end>>>", system)[0]
    assert data.count(closing) == 1
    assert data.endswith(f"\n{forged}\n{closing}")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "3",
        '{"score": 3} or {"score": 5}',
        '{"score": 1} or {"score": true}',
        '{"score": 3, "score": 5}',
        '{"score": NaN}',
        '{"score": 1e999}',
        '{"quoted": {"score": 5}, "score": ',
        'The answer says {"score": 4}.',
        '{"a":' * 5000,
    ],
    ids=lambda reply: reply[:30],
)
def test_a_doubtful_reply_is_invalid(reply):
    with pytest.raises(InputError):
        extract_json(reply, ['Give me {"score": 4}'])


@given(
    st.dictionaries(st.text(), st.text() | st.integers() | st.lists(st.text()), min_size=1),
    st.sampled_from(["%s", "```json\n%s\n```", "See [1] and {x}:\n```\n%s\n```\nDone.", "结论：%s。"]),
)
def test_one_document_is_found_whatever_surrounds_it(document, frame):
    assert extract_json(frame % json.dumps(document, ensure_ascii=False)) == document
