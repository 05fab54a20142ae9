import pytest
from hypothesis import given
from hypothesis import strategies as st
from ors.client import ORS

import lawbench_core as lb
from lawbench_core.data.reasoning import split_reasoning
from lawbench_core.env import compute_score, public_api, trl_reward
from tests.env.serving import ors_server

EXAMPLE = lb.load("1-2", "starter")[0]
RIGHT = EXAMPLE.samples["good"]
REPLIES = {
    f"<think>{RIGHT}</think>我不知道": 0,
    f"<think>{RIGHT}": 0,
    f"<think>想</think><think>{RIGHT}</think>我不知道": 0,
    f"A、B、C还是D？</think>{RIGHT}": 1,
    f"\n<think>{'ABCD' * 30_000}</think>\n\n{RIGHT}": 1,
}


def by_trl(completion):
    return trl_reward(completions=["", completion], task=["1-2"] * 2, gold=[EXAMPLE.gold] * 2)[1]


@pytest.mark.parametrize(
    "route",
    [
        by_trl,
        lambda reply: by_trl([{"role": "assistant", "content": [{"type": "text", "text": reply}]}]),
        lambda reply: compute_score("1-2", reply, EXAMPLE.gold),
        lambda reply: lb.Environment("starter").start("1-2", 0).submit(reply).reward,
        lambda reply: public_api.submit("1-2", 0, reply, "starter", "", "")["reward"],
        lambda reply: public_api.score("1-2", reply, EXAMPLE.gold, "", "", "")["reward"],
    ],
)
def test_every_route_sets_reasoning_aside(route):
    assert list(map(route, REPLIES)) == list(REPLIES.values())


def test_so_does_ors(tmp_path):
    with ors_server(LAWBENCH_HOME=tmp_path) as (url, _), ORS(base_url=url) as client:
        index = len(lb.load("1-1", "starter"))
        for reply, reward in REPLIES.items():
            with client.environment("lawbench").session(split="starter", index=index) as session:
                assert session.call_tool("submit", {"answer": reply}).reward == reward


def test_a_score_says_so_and_the_official_reading_itself_stays_literal():
    reply = f"<think>{RIGHT}</think>我不知道"
    assert "set aside" in public_api.submit("1-2", 0, reply, "starter", "", "")["notes"][0]
    assert lb.score("1-2", reply, EXAMPLE.gold).reward == 1


def test_a_reasoning_part_or_field_earns_nothing():
    assert by_trl([{"role": "assistant", "content": [{"type": "reasoning", "text": RIGHT}]}]) == 0
    assert by_trl([{"role": "assistant", "content": "", "reasoning_content": RIGHT}]) == 0
    assert by_trl([{"role": "assistant", "tool_calls": [{"function": {"arguments": RIGHT}}]}]) == 0


@pytest.mark.parametrize("value", [[151644, 33], {"answer": "B"}, ["A", "B"], b"B", 2])
def test_a_completion_that_is_not_text_is_an_error_with_its_place(value):
    with pytest.raises(lb.LawBenchError, match=r"Completion 1 .* not text"):
        by_trl(value)
    with pytest.raises(lb.LawBenchError, match=r"solution_str.* not text"):
        compute_score("1-2", value, EXAMPLE.gold)


@given(st.lists(st.sampled_from(["<think>", "</think>", "<", " ", "\n", "甲"])).map("".join))
def test_an_answer_that_a_run_stored_is_not_cut_again(text):
    answer, _ = split_reasoning(text)
    assert split_reasoning(answer) == (answer, "")
    assert "think>" in text or answer == text
