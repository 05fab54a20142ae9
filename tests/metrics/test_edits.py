"""The edit metric on worked examples, at its limits, and on awkward text."""

import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from lawbench_core.metrics.edits import (
    AlignmentTooLarge,
    Edit,
    SubstitutionCosts,
    TooManyAlignments,
    count_edits,
    f_half,
    match_edits,
)

NO_TABLES = SubstitutionCosts()
SYNONYMS = SubstitutionCosts(b"Aa01A01= a b")  # A cost of 0.75, so sums tie without rounding.
SENTENCE = "被告人于当日被公安机关抓或归案，如实供供述了罪行。"


def han_text(length, seed, letters=2000):
    return "".join(map(chr, Random(seed).choices(range(0x4E00, 0x4E00 + letters), k=length)))


def applied(edits, source):
    for start, end, replacement in sorted(edits, reverse=True):
        source = source[:start] + replacement + source[end:]
    return source


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("", "", []),
        ("法院", "法院", []),
        ("", "法院", [(0, 0, "法院")]),
        ("法院", "", [(0, 2, "")]),
        ("抓或归案", "抓获归案", [(1, 2, "获")]),
        ("如实供供述", "如实供述", [(2, 3, "")]),
        ("向院法提出", "向法院提出", [(1, 3, "法院")]),
        ("甲向法院起诉乙", "乙向法院起诉甲", [(0, 7, "乙向法院起诉甲")]),
        ("已向法院起诉", "向法院起诉已", [(0, 6, "向法院起诉已")]),
        ("，向法院起诉", "向法院起诉，", [(0, 1, ""), (6, 6, "，")]),
        ("甲😀乙", "甲\ud800乙", [(1, 2, "\ud800")]),
    ],
)
def test_worked_examples(source, target, expected):
    assert count_edits(source, target, NO_TABLES) == Counter(expected)


def test_a_hit_counts_as_often_as_the_gold_has_it():
    hit, extra, missed = Edit(0, 1, "甲"), Edit(2, 2, "乙"), Edit(3, 4, "")
    assert match_edits(Counter({hit: 5, extra: 3}), Counter({hit: 2, missed: 4})) == (2, 3, 4)


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((0, 0, 0), (1, 1, 1)),
        ((0, 0, 2), (1, 0, 0)),
        ((0, 1, 2), (0, 0, 0)),
        ((2, 2, 0), (0.5, 1, 5 / 9)),
        ((1, 0, 1), (1, 0.5, 5 / 6)),
    ],
)
def test_f_half(counts, expected):
    assert f_half(*counts) == pytest.approx(expected)


def test_too_many_paths_are_refused_unless_one_is_enough():
    source, target = "a" * 30, "b" * 20
    with pytest.raises(TooManyAlignments, match="20,000"):
        count_edits(source, target, SYNONYMS)
    assert count_edits(source, target, SYNONYMS, every_path=False) == {Edit(0, 30, target): 1}


def test_lengths_that_differ_by_more_than_ten_take_one_path():
    assert count_edits("a" * 31, "b" * 20, SYNONYMS) == {Edit(0, 31, "b" * 20): 1}


@pytest.mark.parametrize(
    "answer",
    ["供" * 100_000, "9" * 100_000, "😀\udc00" * 50_000, "告被" * 50_000, SENTENCE[1:] * 4_000],
    ids=["one character", "digits", "emoji and surrogates", "a swapped pair", "the sentence"],
)
def test_the_edits_of_a_very_long_answer_rebuild_it(answer):
    assert applied(count_edits(SENTENCE, answer, NO_TABLES, every_path=False), SENTENCE) == answer


def test_long_texts_that_differ_little():
    source = han_text(50_000, seed=1)
    edits = [Edit(3, 4, "a"), Edit(25_000, 25_000, "bc"), Edit(49_990, 49_991, "")]
    assert count_edits(source, applied(edits, source), NO_TABLES) == Counter(edits)


@pytest.mark.parametrize("lengths", [(20_000, 20_000), (5_000, 100_000), (100_000, 5_000)])
def test_long_texts_that_differ_much_are_refused(lengths):
    with pytest.raises(AlignmentTooLarge, match="too long and too different"):
        count_edits(han_text(lengths[0], seed=1), han_text(lengths[1], seed=2), NO_TABLES)


def test_threads_can_share_the_costs():
    targets = [han_text(40, seed, letters=30) for seed in range(40)]

    def edits_by(costs):
        return lambda target: count_edits(targets[0], target, costs, every_path=False)

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(edits_by(SubstitutionCosts()), targets))
    assert together == list(map(edits_by(NO_TABLES), targets))


def test_pypinyin_and_its_phrases_are_not_imported():
    script = (
        "import sys; from lawbench_core.metrics.edits import SubstitutionCosts;"
        "SubstitutionCosts().between(chr(0x6216), chr(0x83B7)); sys.exit('pypinyin' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
