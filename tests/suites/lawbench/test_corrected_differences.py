"""The cause, the sentence and the spelling given where the two readings differ."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lawbench_core as lb
from lawbench_core import scoring
from lawbench_core.resources import ASSETS
from lawbench_core.schema import Example
from lawbench_core.suites.lawbench.corrected.differences import explain_difference
from lawbench_core.suites.lawbench.ideal import ideal_answer
from lawbench_core.suites.lawbench.tasks import TASKS
from lawbench_core.wording import LANGUAGES, say

CAUSES = tomllib.loads((ASSETS / "text" / "corrected.toml").read_text(encoding="utf-8"))["cause"]
SOURCE = "被告人于当日被公安机关抓或归案，如实供述了罪行。"
FIXED = SOURCE.replace("或", "获")


def explain(task, answer, gold, question=SOURCE):
    example = Example("", task, "", question, gold)
    scores = (scoring.score_example(example, answer, r, explain=False) for r in ("official", "corrected"))
    return explain_difference(example, answer, *scores)


FINDINGS = [
    ("1-2", "<think>A不对</think>B", "B", "reasoning", "reasoning block", "[正确答案]B<eoa>"),
    ("1-2", "B<|im_end|>\nA", "B", "template", "chat template", "[正确答案]B<eoa>"),
    ("1-2", "b", "B", "spelling", "did not recognise B", "[正确答案]B<eoa>"),
    ("1-2", "Answer: B", "B", "passing_mention", "counted A,", "[正确答案]B<eoa>"),
    ("2-1", f"修改后的句子：{FIXED}", FIXED, "lead_in", "before or after", FIXED),
    ("2-1", FIXED.replace("，", ","), FIXED, "spelling", "width", FIXED),
    ("2-1", FIXED.replace("当日", "当日" * 10), FIXED, "cut_off", "first 29 characters", None),
    ("2-3", "婚后分居", "婚后分局", "label_names", "婚后分局", "[类别]婚后分局<eoa>"),
    ("2-5", "30000元", "三万元", "numerals", "values are the same", "三万元"),
    (
        "2-6",
        "受害人:李某;地点:商场",
        "受害人:李某;地点:商场",
        "separators",
        "李某;地点",
        "受害人:李某\n地点:商场\n",
    ),
    (
        "2-7",
        "商家退款。\n\n买家退货。",
        "商家退款。买家退货。",
        "separators",
        "white space",
        "商家退款。买家退货。",
    ),
    ("2-10", "抓获;窃取", "窃取;抓获", "order", "by position", "窃取;抓获"),
    ("2-10", "窃取、逮捕", "窃取;抓获", "separators", "semicolon", "窃取;逮捕"),
    ("3-1", "第264条第一款", "264", "numerals", "lost article 264", "[法条]刑法第264条<eoa>"),
    ("3-1", "第264条，第67条", "67", "separators", "missed article 67", "[法条]刑法第264条、刑法第67条<eoa>"),
    ("3-3", "合同诈骗罪", "合同诈骗", "label_names", "诈骗 inside 合同诈骗", None),
    ("3-3", "盗窃、抢夺枪支、弹药、爆炸物", "抢夺", "label_names", "found 抢夺 inside", None),
    ("3-3", "爆炸罪", "爆炸", "label_names", "missing from", None),
    ("3-4", "一年六个月", "18", "numerals", "read 一年六个月 as 6 months", "[刑期]18月<eoa>"),
    ("3-4", "一年六个月", "20", "numerals", "not 18", "[刑期]18月<eoa>"),
    ("3-4", "一年，缓刑18个月", "12", "passing_mention", "18 months", "[刑期]12月<eoa>"),
    ("3-4", "三年以下", "36", "unsettled", "36 months", None),
    ("3-4", "99999个月", "12", "clipping", "below zero", None),
    ("3-7", "1.2万元", "12000", "numerals", "read 1.2万元 as 1.2,", "[金额]12000元<eoa>"),
    ("3-7", "100元或200元", "100", "unsettled", "counted 100,", None),
    ("3-7", "100元加200元，共计300元", "100", "passing_mention", "counted 100,", None),
]


@pytest.mark.parametrize(("task", "answer", "gold", "cause", "words", "spelling"), FINDINGS)
def test_finding(task, answer, gold, cause, words, spelling):
    difference = explain(task, answer, gold)
    assert (difference.cause, difference.spelling) == (cause, spelling)
    assert words in say(difference.message, "en")
    assert "官方" in say(difference.message, "zh")


def test_counts_that_differ_are_a_difference_because_they_are_pooled(mirror):
    gold = "原告向法院提出诉讼请求。"
    difference = explain("2-1", gold, gold, "原告向法院诉提讼请求。")
    assert (difference.cause, difference.spelling) == ("alignment", None)


@pytest.mark.parametrize(
    ("task", "answer", "gold"), [("1-2", "B", "B"), ("1-2", "c", "B"), ("3-4", "1年", "无期")]
)
def test_no_difference(task, answer, gold):
    assert explain(task, answer, gold) is None


def test_every_cause_has_a_name_of_its_own():
    for language in LANGUAGES:
        assert len({say(f"corrected.cause.{cause}", language) for cause in CAUSES}) == len(CAUSES)


@given(st.data(), st.sampled_from(TASKS), st.text("A1一年元、；\n*<> 或\ud800", max_size=4))
def test_a_spelling_earns_officially_what_the_answer_deserves(data, task, noise):
    example = data.draw(st.sampled_from(lb.load(task.id, "starter")))
    answer = data.draw(st.sampled_from([ideal_answer(example), *example.samples.values()]))
    answer = data.draw(st.sampled_from(["<think>A，3个月</think>{}{}", "答案：{}\n{}", "{}{}"])).format(
        answer, noise
    )
    official, corrected = (scoring.score_example(example, answer, r) for r in ("official", "corrected"))
    difference = explain_difference(example, answer, official, corrected)
    if difference is None:
        assert official.value == pytest.approx(corrected.value, abs=1e-4)
        return
    assert difference.cause in CAUSES
    assert all(say(difference.message, language).encode() for language in LANGUAGES)
    if difference.spelling is not None:
        assert scoring.score_example(example, difference.spelling).value >= corrected.value - 1e-4
