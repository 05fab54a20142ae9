from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lawbench_core.metrics.sets import character_f1s

WORDS = st.lists(st.text("甲乙丙aA1，", max_size=6), max_size=4)


def plain_f1(answer, gold):
    own, wanted = (Counter(text.lower().replace("，", "")) for text in (answer, gold))
    total = own.total() + wanted.total()
    return 2 * (own & wanted).total() / total if total else 1.0


@given(WORDS, WORDS)
def test_every_pair_has_its_own_f1(answers, golds):
    expected = [pytest.approx([plain_f1(answer, gold) for answer in answers]) for gold in golds]
    assert character_f1s(answers, golds) == expected
