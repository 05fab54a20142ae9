"""Which items a challenge, a review and practice offer, and when."""

import random
from statistics import fmean

import pytest

from lawbench_core import catalog
from lawbench_core.catalog import content
from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import LawBenchError
from lawbench_core.law import notes
from lawbench_core.results import item_table
from lawbench_core.schema import Example
from lawbench_core.studies import withholding
from lawbench_core.ui import scorecards
from lawbench_core.ui.learn import challenge, learning, views
from lawbench_core.ui.learn.sent import Sent

MINUTE, DAY = 60_000, 86_400_000
STARTERS = [f"starter/1-2/{n}" for n in range(10)]


def sat(ids, values):
    given = {one: {"value": value} for one, value in zip(ids, values, strict=True)}
    return challenge.result(Sent(challenge=",".join(ids), given=given))


def test_a_challenge_is_short_rises_and_avoids_what_it_should(mirror, monkeypatch):
    monkeypatch.setattr(withholding, "withholds", lambda example: example.id.endswith("7"))
    met = set()
    for seed in range(4):
        dealt = challenge.deal(random.Random(seed), met=met)
        ids, hard = {one.id for one in dealt}, [item_table.difficulty(one) for one in dealt]
        assert len(ids - met) == 10 and not any(one.endswith("7") for one in ids)
        assert hard == sorted(hard) and hard[0] + 0.15 < hard[-1] <= 0.9
        assert all(len(one.question) <= 200 and not content.is_sensitive(one) for one in dealt)
        assert all(max(item_table.values(one).values()) >= item_table.FULL for one in dealt)
        met |= ids


def test_a_challenge_deals_only_what_was_read_beside_todays_law(mirror):
    dealt = {one for seed in range(40) for one in challenge.deal(random.Random(seed))}
    charges = [one for one in dealt if one.task == "3-3"]
    assert len(charges) >= 10 and all(map(notes.english, charges))
    assert all(notes.note(one).standing == "sound" for one in dealt.difference(charges))


def test_the_place_is_among_all_models_on_exactly_those_items(mirror):
    dealt = challenge.deal(random.Random(1))
    result = sat([one.id for one in dealt], [1] * 3 + [0] * 7)
    models = item_table.values(dealt[0])
    totals = sorted((sum(item_table.values(one)[model] for one in dealt) for model in models), reverse=True)
    assert result.rival == "DeepSeek-R1" and result.rival in result.models
    assert len(totals) == sum(map(len, result.columns)) == 58
    assert list(result.models.values()) == pytest.approx(totals, abs=0.051)
    assert result.standing["above"] == sum(total > 3.05 for total in totals)
    assert [number for number, *_ in result.mistakes] == list(range(4, 11))


@pytest.mark.parametrize(("right", "interval"), [(0, (0, 28)), (5, (24, 76)), (10, (72, 100))])
def test_ten_items_prove_little(right, interval):
    assert sat(STARTERS, [1] * right + [0] * (10 - right)).interval == interval


@pytest.mark.parametrize("last", ["starter/1-2/0", "starter/1-1/0", "starter/1-2/99", "", "a,b"])
def test_a_faulty_link_is_refused(last):
    with pytest.raises(LawBenchError):
        challenge.named(",".join([*STARTERS[:9], last]))


def test_a_link_to_data_that_is_not_here_names_no_setting():
    _, context = views.page({"challenge": ",".join(STARTERS).replace("starter", "zero_shot")}, "en")
    assert context["notice"].key == "learn.challenge.no_data"


def test_a_mistake_is_listed_in_words():
    choice = Example("x/1-2/0", "1-2", "", "时效？A:一年B:三年", "正确答案：B。")
    charge = Example("x/3-3/0", "3-3", "", "事实", "罪名:盗窃")
    asked = [(choice, None), (choice, "[正确答案]A<eoa>"), (choice, "不会"), (charge, "[罪名]诈骗<eoa>")]
    assert [challenge.spelt_out(*one) for one in asked] == ["B. 三年", "A. 一年", "不会", "诈骗"]


def test_an_answer_stays_text_in_the_result():
    given = {one: {"value": 0, "text": "<img src=x>"} for one in STARTERS}
    markup = views.result(Sent(challenge=",".join(STARTERS), given=given), "en")
    assert "You scored 0 of 10" in markup and "<img" not in markup
    assert content.split_options(first := catalog.find_example(STARTERS[0]))[1][first.gold[5]] in markup


def test_a_withheld_pack_is_never_offered():
    secrets = tuple(Example(f"exam/1-2/{n}", "1-2", "", f"密{n}A:甲B:乙", "正确答案：A。") for n in range(10))
    packs.install(Pack("exam", "a test", secrets), withheld=True)
    ids = [one.id for one in secrets]
    with pytest.raises(LawBenchError):
        sat(ids, [0] * 10)
    assert learning.to_review([*ids, "gone/1-2/0", "nonsense", STARTERS[3]]) == (STARTERS[3], [])
    assert learning.practice({STARTERS[0]: None, ids[0]: 0}, random.Random(0)).split == "starter"


def test_a_mistake_comes_back_ever_later_until_it_is_missed_again():
    assert learning.due("starter/1-2/0", [(0, 1), (DAY, 1)]) is None
    assert learning.due("starter/3-8/0", [(0, 0.6)]) is None
    assert learning.due("starter/3-3/0", [(0, 0.6)]) == 10 * MINUTE
    history, waits = [(0, 0)], []
    for _ in range(5):
        at = learning.due("starter/1-2/0", history)
        waits.append(at - history[-1][0])
        history.append((at, 1))
    assert waits == sorted(set(waits)) and waits[1] == DAY
    assert learning.due("starter/1-2/0", [(400 * DAY, 0), *history]) == 400 * DAY + 10 * MINUTE


def test_practice_favours_the_weakest_task_and_follows_the_learner_s_level(mirror):
    def offered(scores):
        met = {f"zero_shot/{task}/{n}": value for task, value in scores.items() for n in range(20)}
        examples = [learning.practice(met, random.Random(seed)) for seed in range(12)]
        assert not any(one.id in met for one in examples)
        return examples

    tasks = [one.task for one in offered({"3-6": 1, "1-2": 0})]
    assert tasks.count("1-2") > tasks.count("3-6")
    weak, strong = (fmean(map(item_table.difficulty, offered({"1-2": value}))) for value in (0, 1))
    assert weak + 0.2 < strong


def test_practice_leaves_a_task_that_has_nothing_new():
    met = dict.fromkeys(STARTERS, 0) | {"starter/3-6/0": 1}
    assert learning.practice(met, random.Random(0)) in catalog.load("3-6", "starter")[1:]


def test_one_long_wrong_charge_is_explained_as_one():
    example = next(e for e in catalog.load("3-3", "starter") if "诈骗" in e.gold)
    marks = scorecards.mark(example, "盗窃、抢夺枪支、弹药、爆炸物罪")
    assert (marks.agreed, marks.score.value, len(marks.score.read)) == (True, 0, 1)
