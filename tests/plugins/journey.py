"""Takes the example plug-in through the product. test_plugins.py runs it where the plug-in is installed."""

import html
import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from lawbench_lexeval import readings

import lawbench_core as lb
from lawbench_core import catalog
from lawbench_core.studies import collection, organising
from lawbench_core.ui.server import create_app
from tests.endpoint import endpoint
from tests.playground import Events
from tests.plugins.lexeval_files import COMMIT, DATA, INSTRUCTION, answers, lines
from tests.studies.making import answer_all, sit_down
from tests.support import command
from tests.ui.organiser.signing import signed_in

SEVERAL, ONE, PROSE = "lexeval-1_1", "lexeval-1_2", "lexeval-5_3"
MIRROR = Path(os.environ["LAWBENCH_TEST_LEXEVAL"])
CLONE = MIRROR / "CSHaitao" / "LexEval" / COMMIT
OUTPUT = CLONE / "model_output"


def printed(*arguments):
    ran = command(*arguments, "--json")
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def scores(*arguments):
    return {row["task"]: row["score"] for row in printed("score", *arguments)["results"]}


@pytest.fixture(autouse=True)
def _mirror(monkeypatch):
    monkeypatch.setenv("LAWBENCH_MIRROR", str(MIRROR))


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(), "http://127.0.0.1") as started:
        yield started


@pytest.mark.parametrize(
    ("answer", "gold", "official", "corrected"),
    [
        ("A、B和D。解析：C不对", "ABD", 1, 1),
        ("DA", "AD", 0, 1),
        ("Answer: B", "B", 0, 1),
        ("不选C，选AD", "AD", 0, 1),
        ("AD", "选项AD", 0, 1),
        ("BD", "BD（C不对）", 0, 1),
        ("ABCD", "ABD", 0, 0),
        ("A", "", 0, None),
    ],
)
def test_both_readings_of_a_choice(answer, gold, official, corrected):
    asked = DATA["1_1"][0]["input"]
    values = [lb.score(SEVERAL, answer, gold, asked, name).value for name in ("official", "corrected")]
    assert values == [official, corrected]


def test_rouge_counts_distinct_words_and_fails_where_the_original_does():
    assert lb.score(PROSE, "合同 合同，无效", "合同有效").value == pytest.approx(0.5)
    fits, overflows = ("合同" + "无效" * n for n in (readings.MOST_STEPS - 1, readings.MOST_STEPS))
    assert [lb.score(PROSE, text, "合同").value > 0 for text in (fits, overflows)] == [True, False]
    assert lb.score(PROSE, overflows, "合同", reading="corrected").value > 0


def test_the_common_words_are_those_of_the_plain_table():
    chance = random.Random(0)
    for _ in range(300):
        x, y = ([chance.choice("abcdef") for _ in range(chance.randrange(12))] for _ in "xy")
        table = {}
        for i, j in ((i, j) for i in range(len(x)) for j in range(len(y))):
            before = max(table.get((i - 1, j), 0), table.get((i, j - 1), 0))
            table[i, j] = table.get((i - 1, j - 1), 0) + 1 if x[i] == y[j] else before
        i, j, words = len(x) - 1, len(y) - 1, set()
        while min(i, j) >= 0:
            same, up = x[i] == y[j], table.get((i - 1, j), 0) > table.get((i, j - 1), 0)
            words |= {x[i]} if same else set()
            i, j = i - (same or up), j - (same or not up)
        assert readings.common_words(x, y)[0] == words


def test_a_short_id_in_a_name_is_settled_by_the_items(tmp_path, monkeypatch):
    assert scores(OUTPUT / "zero_shot" / "lazy" / "lazy_1_2.jsonl") == {ONE: 0.25}
    starters, load = lb.load("1-2", "starter"), catalog.load
    monkeypatch.setattr(catalog, "load", lambda t, *a, **k: starters if t == "1-2" else load(t, *a, **k))
    (ours := tmp_path / "1_2.jsonl").write_bytes(
        lines({"input": e.prompt, "output": e.gold} for e in starters)
    )
    assert scores(ours, "--split", "starter") == {"1-2": 1}
    assert command("score", ours, "--suite", "lexeval").returncode == 2

    (bare := tmp_path / "1_2.csv").write_text("id,prediction\n0,A\n1,B\n2,A\n3,A\n", encoding="utf-8")
    assert "which task" in command("score", bare).stderr
    assert scores(bare, "--suite", "lexeval") == {ONE: 0.5}
    assert scores(shutil.copy(bare, tmp_path / "lexeval-1_2.csv")) == {ONE: 0.5}


def test_a_task_may_be_named_with_or_without_its_suite():
    folder = OUTPUT / "zero_shot" / "lazy"
    assert (
        scores(folder, "--suite", "lexeval", "--task", "1_2") == scores(folder, "--task", ONE) == {ONE: 0.25}
    )
    assert catalog.task_id("lawbench-1-2") == "1-2"


def test_a_folder_of_few_shot_answers_is_signed_so():
    results = printed("score", OUTPUT / "few_shot" / "gpt4")["results"]
    assert {(row["model"], row["signature"].split("|")[1]) for row in results} == {("gpt4", "few_shot")}
    with pytest.raises(lb.LawBenchError, match="worked examples"):
        catalog.model_prompt(lb.load(ONE, "few_shot")[0])


def test_the_board_stands_without_most_data_files_and_ranks_published_answers_to_older_data(tmp_path):
    board = ["leaderboard", "--suite", "lexeval"]
    rows = {row["model"]: row for row in printed(*board)["rows"]}
    assert (rows["gpt4"]["rank"], rows["lazy"]["rank"], rows["gpt4"]["scores"][SEVERAL]) == (1, 2, 0.5)
    printed("compare", "gpt4", "lazy", "--suite", "lexeval", "--task", "1_2")  # gets one file of lazy's
    assert [row["abstention_rate"] for row in printed(*board)["rows"] if row["model"] == "lazy"] == [None]
    assert rows["Best trivial answer"]["scores"][ONE] == 0.25

    for name in ("copy", "edited"):
        shutil.copytree(OUTPUT / "zero_shot" / "gpt4", tmp_path / name)
    with (tmp_path / "edited" / "gpt4_3_2.jsonl").open("a", encoding="utf-8") as file:
        file.write("\n")
    rows = {row["model"]: row for row in printed(*board, tmp_path)["rows"]}
    assert (rows["copy"]["rank"], rows["copy"]["marks"], rows["edited"]["rank"]) == (1, ["older_data"], None)


def test_compare_pairs_items_whose_prompts_differ_at_their_ends(tmp_path):
    (own := tmp_path / "mine_3_2.jsonl").write_bytes(lines(answers("3_2", lambda gold: "A")))
    [row] = printed("compare", own, "gpt4")["tasks"]
    assert (row["task"], row["n"], row["b"]) == ("lexeval-3_2", 38, 1)


def test_downloads_are_checked(tmp_path, monkeypatch):
    assert printed("data", "import", CLONE)["ready"] == 20
    monkeypatch.setenv("LAWBENCH_HOME", str(tmp_path / "home"))
    fetched = json.loads(command("data", "fetch", "--suite", "lexeval", "--model", "lazy", "--json").stdout)
    assert (fetched["ready"], fetched["wanted"]) == (8, 27)
    shutil.copytree(CLONE, tmp_path / "clone")
    (tmp_path / "clone" / "data" / "1_1.json").write_bytes(lines(DATA["1_1"][::-1]))
    assert "data/1_1.json" in command("data", "import", tmp_path / "clone").stderr


def test_a_run_sends_the_benchmarks_own_prompt(tmp_path):
    with endpoint("A") as server:
        words = ["--suite", "lexeval", "--tasks", "1_2", "--model", "m", "--base-url", server.url]
        printed("run", *words, "--out", tmp_path / "m")
    assert {call.prompt for call in server.calls} == {
        f"{INSTRUCTION}{r['input']}\n答案:" for r in DATA["1_2"]
    }
    assert scores(tmp_path / "m") == {ONE: 0.25}


def test_a_split_without_prompts_is_refused_before_anything_is_written(tmp_path):
    with endpoint("A") as server:
        words = ["--tasks", ONE, "--split", "few_shot", "--model", "m", "--base-url", server.url]
        ran = command("run", *words, "--out", tmp_path / "m")
    assert (ran.returncode, "worked examples" in ran.stderr, (tmp_path / "m").exists()) == (2, True, False)
    with pytest.raises(lb.LawBenchError, match="worked examples"):
        lb.evaluate(lambda example: "A", ONE, "few_shot")


def test_a_function_gets_the_suites_own_prompt(monkeypatch):
    monkeypatch.setattr(catalog.get_suite("lexeval"), "model_prompt", lambda example: f"{example.gold}。")
    assert list(lb.evaluate(lambda example: example.prompt, ONE).table().score) == [1]


def test_playground_and_leaderboard_pages(client):
    call = Events(client)
    page = call.open(task=SEVERAL, lang="en")
    assert "Legal concepts" in page["heading"] and page["item"].count('type="checkbox"') == 4
    assert call.open(task=ONE)["item"].count('type="radio"') == 4
    assert call("submit", answer="D、B、A", id=f"zero_shot/{SEVERAL}/0")["score"]["value"] == 1
    assert "gpt4" in call.markup("beside", id=f"zero_shot/{SEVERAL}/0", lang="zh")
    board = client.get("/leaderboard?suite=lexeval&lang=en").text
    assert "Starter pack" not in board and ">lexeval-1_1<" not in board
    items = html.unescape(re.findall(r'href="\./(leaderboard/items[^"]+)"', board)[0])
    for page in (items, "leaderboard/compare?suite=lexeval", "leaderboard/upload?suite=lexeval"):
        shown = client.get(f"/{page}")
        assert shown.status_code == 200 and ("gpt4" in shown.text or "upload" in page), page


def test_learn(client):
    item = f"zero_shot/{SEVERAL}/2"
    page = client.get("/learn", params={"id": item, "lang": "en"}).text
    assert page.count('type="checkbox" name=') == 4 and "答案:" not in page
    for answer, value, marks in (("AD", 1, ["hit", "hit"]), ("AB", 0, ["hit", "extra", "miss"])):
        reply = client.post("/learn/answer", json={"id": item, "answer": answer}).json()["reply"]
        assert reply["value"] == value
        assert re.findall(r"option several (\w+)", str(reply)) == marks
        assert ("which you left out" in str(reply)) == ("miss" in marks)
    assert "Choose all that apply</p>" in page
    tally = str(client.post("/learn/progress?lang=en", json={"met": {item: 1}}).json())
    assert "LexEval zero-shot" in tally and "LawBench" not in tally
    assert SEVERAL in client.post("/learn/practise", json={"met": {item: 1}}).json()["reply"]


def test_class(monkeypatch, tmp_path):
    (file := tmp_path / "class.yaml").write_text(
        f"preset: class\ntitle: Concepts\nitems: [{{task: {SEVERAL}}}]\n", encoding="utf-8"
    )
    study = organising.open_study(printed("study", "create", file)["id"])
    organiser, own = signed_in(monkeypatch), f"/organiser/studies/{study.id}"
    token = sit_down(study, "甲")
    assert organiser.get(f"/s/{study.id}/{token}/items/0").text.count('type="checkbox" name=') == 4
    answer_all(study, token)
    assert len(collection.collect(study.id).responses) == 4
    assert re.search(r"Legal concepts.* 100", command("study", "report", study.id).stdout)
    pages = [f"/organiser/{page}" for page in ("packs", "plan")]
    for path in (
        *pages,
        *(f"{own}/{page}" for page in ("items", "items/0/answers/1", "report")),
        "/organiser/new",
    ):
        shown = organiser.get(path, params={"lang": "en"})
        assert shown.status_code == 200 and re.search("Legal concepts|依照民法典", shown.text), path
    assert re.findall(r'id="split".*?<option value="zero_shot"[^>]*>([^<]+)', shown.text, re.DOTALL) == [
        "LawBench zero-shot / LexEval zero-shot"
    ]


def test_a_teachers_own_questions_and_the_environment(tmp_path):
    (file := tmp_path / "own.csv").write_text(
        f"task,question,A,B,C,gold\n{SEVERAL},哪些是担保物权？,抵押权,质权,地役权,a、b\n", encoding="utf-8"
    )
    assert [item["gold"] for item in printed("pack", "import", file, "--check")["items"]] == ["AB"]
    environment = lb.Environment(tasks=["1_2"], suite="lexeval")
    assert [environment.start("1_2", 1).submit(answer).reward for answer in "AB"] == [0, 1]
    assert lb.Environment("zero_shot").tasks == lb.Environment().tasks  # LawBench's, whose split it is too
    written = printed("env", "export", "--suite", "lexeval", "--tasks", "1_2", "--out", tmp_path)["files"]
    assert sum(file["rows"] for file in written) == 4
    assert [
        row["gold_score"] for row in printed("audit", "--suite", "lexeval", "--task", "1_2")["tasks"]
    ] == [1]


def test_the_second_releases_example_still_works_even_without_its_data(tmp_path, monkeypatch):
    wise = lb.evaluate(lambda example: example.gold, ["maxim-meaning", "maxim-fields"], name="wise")
    assert list(wise.table().score) == [1, 1]
    assert printed("leaderboard", "--suite", "maxims")["rows"][0]["model"] == "wise"
    assert [row["gold_score"] for row in printed("audit", "--suite", "maxims")["tasks"]] == [1, 1]

    suite = catalog.get_suite("maxims")
    load = suite.load

    def lacking(task, *more):
        return (tmp_path / "absent.csv").read_bytes() if task.id == "maxim-fields" else load(task, *more)

    monkeypatch.setattr(suite, "load", lacking)
    monkeypatch.setenv("LAWBENCH_HOME", str(tmp_path))
    ran = command("leaderboard", "--suite", "maxims", "--json")
    assert (ran.returncode, "absent.csv" in ran.stderr) == (1, True)
    assert json.loads(ran.stdout)["rows"][0]["scores"] == {"maxim-meaning": 0.5}
