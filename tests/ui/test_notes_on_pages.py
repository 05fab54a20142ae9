"""What a note changes on a page: the feedback, and which items are offered."""

import random
import re
from dataclasses import replace
from datetime import date

import pytest
from starlette.testclient import TestClient

from lawbench_core import catalog, law, scoring
from lawbench_core.catalog import content
from lawbench_core.law import notes, retrieval, warming
from lawbench_core.law.lesson import lesson
from lawbench_core.schema import Bilingual, Example
from lawbench_core.studies import withholding
from lawbench_core.ui import questions
from lawbench_core.ui.learn import challenge, learning, progress
from lawbench_core.ui.learn.sent import Given
from lawbench_core.ui.server import create_app
from lawbench_core.ui.shell import templates

CHOICE = Example("own/1-2/0", "1-2", "", "时效？A:一年B:二年C:三年D:四年", "正确答案：C。")


@pytest.fixture
def write(mirror, monkeypatch):
    """Notes of the test's own in place of the bundled ones: `write(example, standing="outdated")`."""
    entries = {}
    monkeypatch.setattr(notes, "_entries", lambda name: entries.get(name, {}))

    def add(example, english=False, **fields):
        letters = content.split_options(example)[1]
        entry = (
            {"facts": "Facts.", "question": "Which?", "reason": "Because."}
            | {"options": {letter: f"Option {letter}" for letter in letters}}
            if english
            else {"subject": "民法", "topic": "时效", "articles": [], "rule": "规则在此", "standing": "sound"}
            | {"options": {letter: f"论{letter}项" for letter in letters}, "answer": gold(example)}
        )
        own = entries.setdefault(example.task + ".en" * english, {})
        own[example.item.own] = {"item": notes.fingerprint(example.question, example.gold), **entry, **fields}
        challenge._rated.cache_clear()
        challenge._has_enough.cache_clear()

    challenge._rated.cache_clear()
    challenge._has_enough.cache_clear()
    yield add
    challenge._rated.cache_clear()
    challenge._has_enough.cache_clear()


@pytest.fixture
def client():
    return TestClient(create_app(playground=False))


def gold(example):
    return catalog.suite_of(example.task).gold_labels(example)[0]


def why(example, answer, language="zh"):
    macro = templates(language).get_template("components/note.html").module.why
    return str(macro(example, scoring.score_example(example, answer, "corrected")))


def test_the_chosen_line_leads_then_the_right_one_the_rule_and_the_article(write):
    write(CHOICE, articles=[["民法典", "188", "00000000"]])
    shown = why(CHOICE, "D")
    places = [
        shown.index(part) for part in ("论D项", "论C项", "规则在此", "民法典第188条", "<details", "论A项")
    ]
    assert places == sorted(places) and "未经律师审核" in shown and "可能过时" not in shown
    assert notes.stale(notes.note(CHOICE))  # which fetches the law
    assert "可能过时" in why(CHOICE, "D")


def test_search_guesses_nothing_where_there_is_a_note(write, monkeypatch):
    monkeypatch.setattr(warming, "ready", lambda: True)
    monkeypatch.setattr(retrieval, "related", lambda *_: law.show("民法典第1条"))
    assert lesson(CHOICE, "A", None).related
    write(CHOICE, articles=[["民法典", "188", ""]])
    assert [one.citation for one in lesson(CHOICE, "A", None).articles] == ["民法典第188条"]


def test_a_teacher_s_explanation_is_drawn_the_same_way_and_stays_text(write):
    write(CHOICE)
    lines = "时效为<b>三年。\nA项：旧法的短期时效\nB项：旧法\nC项：正确\nD项：涉外合同\n故选C。"
    shown = why(replace(CHOICE, explanation=Bilingual(lines, lines)), "B")
    assert shown.index("旧法<") < shown.index("正确") < shown.index("&lt;b&gt;三年。\n故选C。")
    assert "规则在此" not in shown and "模型" not in shown
    prose = "A：甲公司\nC：正确"
    assert prose in why(replace(CHOICE, explanation=Bilingual(prose, prose)), "B")
    assert not why(replace(CHOICE, gold="正确答案：A。"), "B").strip()


def test_a_note_comes_only_with_the_gold(write, client, monkeypatch):
    example = catalog.load("1-2")[0]
    write(example)
    write(example, english=True)
    page = client.get("/learn", params={"id": example.id, "lang": "en"}).text
    assert "Option A" in page and not re.search("规则在此|论A项|Because", page)
    asked = {"id": example.id, "answer": "[正确答案]A<eoa>", "given": {example.id: {"value": 0}}}
    reply = client.post("/learn/answer?lang=en", json=asked).json()["reply"]["markup"]
    assert reply.index("Because") < reply.index("论A项") and "eoa" not in reply
    assert "规则在此" in client.post("/learn/mistakes", json=asked).text

    monkeypatch.setattr(withholding, "withholds", lambda one: one == example)
    for name in ("answer", "law", "working"):
        assert client.post(f"/learn/{name}", json=asked).status_code == 403
    assert "规则在此" not in client.post("/learn/mistakes", json=asked).text
    assert example.question[:12] not in client.get("/learn", params={"id": example.id}).text


def test_an_item_that_is_not_sound_says_so_and_is_judged_by_today_s_law(write, client):
    example = catalog.load("1-2")[0]
    today = "A" if gold(example) != "A" else "B"
    write(example, standing="outdated", answer=today, remark="已经修法")
    page = client.get("/learn", params={"id": example.id, "lang": "en"}).text
    assert "The law has changed" in page and "已经修法" not in page and "still scores" not in page
    reply = client.post("/learn/answer?lang=en", json={"id": example.id, "answer": today}).json()["reply"]
    assert reply["value"] == 0 and 'class="verdict full"' in reply["markup"]
    assert "已经修法" in reply["markup"] and f"still scores by {gold(example)}" in reply["markup"]
    write(example, standing="disputed", answer="")
    assert (
        "None of the options"
        in client.post("/learn/answer?lang=en", json={"id": example.id, "answer": "A"}).text
    )


def test_items_that_are_not_sound_are_never_offered(write):
    examples = [*catalog.load("1-2"), *catalog.load("3-6")]
    for n, example in enumerate(examples):
        write(example, standing=("sound", "outdated", "disputed")[n % 3], subject=("民法", "刑法")[n % 2])
    sound, unsound = examples[0], examples[1]
    for chance in map(random.Random, range(3)):
        offered = [*challenge.deal(chance), learning.practice({sound.id: 1}, chance)]
        in_subject = learning.practice({}, chance, "刑法")
        assert all(map(notes.is_sound, [*offered, in_subject])) and notes.note(in_subject).subject == "刑法"
    assert learning.to_review([unsound.id, sound.id]) == (sound.id, [unsound.id])
    assert learning.schedule({one.id: [(0, 0)] for one in (sound, unsound)}) == {
        sound.id: 600_000,
        unsound.id: None,
    }
    assert [one.example for one in progress.mistakes({e.id: Given(value=0) for e in examples[:2]})] == [sound]


def test_progress_by_subject_counts_an_item_once(write):
    first, second, third, fourth = catalog.load("1-2")[:4]
    for example in (first, second, third):
        write(example)
    write(fourth, subject="刑法")
    met = {first.id: 1, first.id.replace("zero", "one"): 0, second.id: 0, third.id: None, "starter/1-2/3": 1}
    rows = [(row.subject, row.size, len(row.values), row.right) for row in progress.by_subject(met)]
    assert rows == [("刑法", 1, 0, 0), ("民法", 3, 2, 1)]
    with pytest.raises(Exception, match="every question of this subject"):
        learning.practice(met, random.Random(0), "民法")


def test_an_english_challenge_has_only_what_can_be_read_in_english(write):
    for example in catalog.load("1-2")[:120]:
        write(example)
    offer = challenge.offer("en", date(2027, 1, 1))
    assert offer.untranslated and not offer.rival
    assert {one.split for one in challenge.deal(random.Random(0), language="en")} == {"starter"}

    for task in challenge.tasks():
        for example in catalog.load(task)[:120]:
            write(example, english=True)
    dealt = challenge.deal(random.Random(0), language="en")
    assert all(map(notes.english, dealt)) and {one.task for one in dealt} == set(challenge.tasks())
    lettered = next(one for one in dealt if content.split_options(one)[1])
    assert challenge.in_brief(lettered, "en") == "Facts. Which?"
    assert challenge.spelt_out(lettered, "[正确答案]B<eoa>", "en") == "B. Option B"
    english, chinese = (challenge.offer(language, date(2027, 1, 1)) for language in ("en", "zh"))
    assert english == chinese and english.rival and notes.english(english.question)


@pytest.mark.parametrize(
    ("task", "question", "answer", "sensitive"),
    [
        ("3-3", "事实:被告人明知患病。", "罪名:盗窃;传播性病", True),
        ("3-1", "事实:被告人。罪名:××。", "法条:刑法第264、301条", True),
        ("3-4", "事实:被告人。法条:刑法第360条", "刑期:6个月", True),
        ("3-1", "事实:窃得360元。", "法条:刑法第264条", False),
        ("1-1", "民法典第360条的内容是什么？", "答案:宅基地", False),
    ],
)
def test_a_sexual_offence_is_known_by_its_article(task, question, answer, sensitive):
    assert content.is_sensitive(Example(f"own/{task}/0", task, "", question, answer)) == sensitive


def test_a_control_s_tags_are_left_out():
    for task, written, shown in (
        ("1-2", "[正确答案]B<eoa>", "B"),
        ("3-4", "[刑期]18月<eoa>", "18月"),
        ("1-2", "我选[正确答案]B<eoa>", "我选[正确答案]B<eoa>"),
    ):
        assert questions.in_words(catalog.get_task(task), written) == shown


def test_a_charge_that_counts_under_its_old_name_is_marked_right():
    today, old = "掩饰、隐瞒犯罪所得、犯罪所得收益", "窝藏、转移、收购、销售赃物"
    example = Example("own/3-3/0", "3-3", "", "事实", f"罪名:{today};盗窃")
    score = scoring.score_example(example, f"[罪名]{old};诈骗<eoa>", "corrected")
    assert questions.marked_choices(example, score) == {today: "hit", "盗窃": "miss", "诈骗": "extra"}
