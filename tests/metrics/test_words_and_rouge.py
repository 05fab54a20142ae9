"""The fast word cutter and ROUGE, held equal to plain jieba and rouge-chinese."""

from random import Random

import jieba
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from rouge_chinese import Rouge

import lawbench_core as lb
from lawbench_core.metrics import rouge
from lawbench_core.metrics.words import spaced_words

PIECES = [
    *"告治法院的某龘。！？?”…， \n\t.-_%+#&AcT14",
    "\r\n",
    "合同",
    "被告人",
    "c++",
    "AT&T",
    "4S店",
    "B超",
    "😀",
    "\u3000",
]
texts = st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 6)), max_size=14).map(
    lambda runs: "".join(piece * times for piece, times in runs)
)


@given(texts | st.text() | st.text(st.characters(min_codepoint=0x4E00, max_codepoint=0x9FFF)))
@example("2014-2018年A-A型1.5%")
@example("告告告告治")
@example("某某某某某告告告" + "." * 26)
@example("闻重不收不收不收不收目暂")
def test_words_are_jiebas(text):
    assert spaced_words(text) == " ".join(jieba.cut(text))


def test_any_character_is_cut_as_by_jieba():
    for first in range(0, 0x32000, 0x1000):
        text = "".join(f"合同{chr(code)}" for code in range(first, first + 0x1000, 7))
        assert spaced_words(text) == " ".join(jieba.cut(text))


@given(texts.filter(str.strip), texts.filter(str.strip))
def test_rouge_is_rouge_chineses(answer, gold):
    (expected,) = Rouge().get_scores(" ".join(jieba.cut(answer)), " ".join(jieba.cut(gold)))
    parts = lb.score("2-7", answer, gold).parts
    assert parts == pytest.approx(
        {
            "precision": expected["rouge-l"]["p"],
            "recall": expected["rouge-l"]["r"],
            **{f"rouge_{n}": expected[f"rouge-{n}"]["f"] for n in "12l"},
        },
        abs=1e-12,
    )


@given(texts)
@example("。\n\n \n？ \r\n.......。")
def test_tokens_are_rouge_chineses_blank_ones_too(text):
    segments = Rouge().cut_sent(" ".join(jieba.cut(text)))
    expected = [token for segment in segments if segment for token in " ".join(segment.split()).split(" ")]
    assert rouge.rouge_tokens(spaced_words(text)) == expected


@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abcd")))
def test_the_traced_words_spell_a_longest_subsequence(answer, gold):
    overlap, in_answer, in_gold = rouge.traced_rouge_l(answer, gold)
    assert [answer[run] for run in in_answer] == [gold[run] for run in in_gold]
    assert overlap == rouge.rouge_l(answer, gold)
    assert sum(len(answer[run]) for run in in_answer) == overlap.shared


def test_common_words_are_marked_on_both_sides():
    answer, gold, _ = lb.score("2-7", "法院驳回上诉", "法院判令退款").evidence
    assert [answer.text[s.start : s.end] for s in answer.spans] == ["法院"]
    assert [gold.text[s.start : s.end] for s in gold.spans] == ["法院"]


@pytest.mark.parametrize("run", ["_", "7", "aB", "-.", "1.5%", "龘_"])
def test_only_a_run_of_han_characters_is_ever_cut_in_pieces(run):
    text = f"合同龘龘{run * 4500}龘龘无效"
    assert spaced_words(text) == " ".join(jieba.cut(text))


def test_a_long_line_of_underscores_is_one_word():
    score = lb.score("1-1", "合同" + "_" * 9000, "答案:合同的内容由当事人约定。")
    assert score.value == pytest.approx(2 / 9, abs=1e-8)


@pytest.mark.parametrize("task", ["1-1", "2-7", "3-2", "3-8"])
@pytest.mark.parametrize("reading", ["official", "corrected"])
@pytest.mark.parametrize("blank", ["", " \n", "\u3000"])
def test_a_blank_answer_earns_nothing(task, reading, blank):
    score = lb.score(task, blank, "答案:合同的内容由当事人约定，无约定的除外。", reading=reading)
    assert (score.value, score.parts.get("rouge_1", 0)) == (0, 0)


def test_runs_of_repeated_and_unknown_characters_are_cut_as_by_jieba():
    for seed in range(300):
        random = Random(seed)
        letters = random.sample("的了龘鿕鿐丂哈在张伟犇之一", random.randint(1, 6))
        text = "".join(random.choices(letters, k=random.randint(2, 60)))
        assert spaced_words(text) == " ".join(jieba.cut(text))
