import json
import subprocess
import sys

import pytest
from hypothesis import example as case
from hypothesis import given
from hypothesis import strategies as st

from lawbench_core import Environment, access, catalog, importing, scoring
from lawbench_core.catalog import content
from lawbench_core.data import exports, packs
from lawbench_core.data.exports import Sheet
from lawbench_core.env import public_api
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.leaderboard.board import Board
from lawbench_core.studies import participation, rosters
from lawbench_core.ui import items
from lawbench_core.ui.playground import navigation
from lawbench_core.ui.playground.sent import Link
from lawbench_core.wording import say
from tests.endpoint import endpoint
from tests.studies.making import make_study, sit_down
from tests.support import command
from tests.ui.organiser.signing import Client, error_of

OPTIONS = {"A": "一年", "B": "二年", "C": "三年", "D": "五年"}


def read(*rows):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    sheet = Sheet(columns, [[row.get(column, "") for column in columns] for row in rows])
    return importing.read(exports.to_plain_csv(sheet), "own.csv")


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_templates_are_read_as_they_are(language, kind):
    found = importing.read(exports.render(importing.template(language), kind), f"week 3.{kind}")
    assert [e.id for e in found.pack.examples[:3]] == ["week-3/1-2/1", "week-3/3-3/2", "week-3/3-7/3"]
    assert [(e.task, e.points, e.part) for e in found.pack.examples[3:]] == [
        ("multi-select", 2, 0),
        ("true-false", 1, 0),
        ("rubric", 6, 0),
        ("single-choice", 1, 1),
        ("multi-select-partial", 2, 2),
    ]
    assert (found.problems, found.notes) == ([], [])
    roster = rosters.read_roster(exports.render(rosters.template(language), kind), f"a.{kind}")
    assert [(e.id, e.name) for e in roster.entries] == [("0070101", "张三"), ("0070102", "李四")]


def test_the_starter_items_of_every_task_pass_as_a_sheet():
    examples = [catalog.load(task.id, "starter")[0] for task in catalog.tasks() if task.suite != "rubric"]
    found = read(*({"task": e.task, "question": e.question, "gold": e.gold} for e in examples))
    assert [say(problem.message) for problem in found.problems] == []


@pytest.mark.parametrize(
    ("row", "answer"),
    [
        ({**OPTIONS, "gold": "ｃ"}, "C"),
        ({**OPTIONS, "gold": "三年"}, "C"),
        ({**OPTIONS, "E": "十年", "gold": "(E)"}, "E"),
        ({"A": "A. 甲", "B": "B、乙", "gold": "乙"}, "B"),
        ({"task": "charges", "gold": "盗窃罪、诈骗罪"}, "盗窃;诈骗"),
        ({"task": "3-3", "gold": "走私、贩卖、运输、制造毒品罪"}, "走私、贩卖、运输、制造毒品"),
        ({"task": "3-7", "gold": "12,000元"}, "12000元"),
        ({"task": "3-4", "gold": "18.0"}, "18个月"),
        ({"task": "2-10", "gold": "抓获，交代"}, "抓获;交代"),
        ({"task": "2-6", "gold": "受害人：李某；地点：商场"}, "受害人:李某\n地点:商场\n"),
    ],
)
def test_a_gold_as_a_teacher_writes_it_rewards_the_right_answer(row, answer):
    (example,) = read({"question": "问题", **row}).pack.examples
    reading = catalog.suite_of(example.task).offered_readings[-1]
    assert scoring.score_example(example, answer, reading).value == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({**OPTIONS, "type": "单选", "gold": "AB"}, "exactly one of A, B, C, D"),
        ({"A": "对", "B": "错", "gold": "C"}, "one or more of A, B."),
        ({"A": "对", "C": "错", "gold": "A"}, "without a gap"),
        ({**OPTIONS, "task": "2-8", "E": "e", "F": "f", "gold": "A"}, "without a gap"),
        ({**OPTIONS, "question": "合同A:买卖", "gold": "A"}, "letter with a colon"),
        ({**OPTIONS, "task": "3-3", "gold": "A"}, "not a choice task"),
        ({"task": "3月3日", "gold": "盗窃"}, "into a date"),
        ({"task": "3-3", "gold": "偷东西"}, "not one of the labels"),
        ({"task": "3-4", "gold": "无期徒刑"}, "cannot score"),
        ({"task": "3-4", "gold": "3年"}, "number of months"),
        ({"task": "3-1", "gold": "第264条第1款"}, "article numbers alone"),
        ({"task": "2-6", "gold": "天气:晴天"}, "full marks"),
        ({"task": "3-8", "gold": ""}, "gold is empty"),
        ({"gold": "好"}, "names no task"),
        ({"id": "1.0", "task": "3-8", "gold": "好"}, "also that of own.csv, row 2"),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_installed(row, cause):
    found = read({"task": "3-8", "question": "甲", "gold": "乙"}, {"question": "问题", **row})
    (problem,) = (say(problem.message) for problem in found.problems)
    assert problem.startswith("own.csv, row 3") and cause in problem
    with pytest.raises(InputError):
        importing.save(found)
    assert importing.installed() == []


@given(st.lists(st.text('AB:： \n甲,"', min_size=1, max_size=6), min_size=3, max_size=3))
@case([":", ":AA", ":AA"])
@case(["谁担责？", "：甲是保证人", "：乙是保证人"])
def test_options_come_back_as_written_or_the_row_is_refused(cells):
    found = read({"question": cells[0], "A": f"x{cells[1]}", "B": f"y{cells[2]}", "gold": "B"})
    assert len(found.problems) + len(found.pack.examples) == 1
    for item in found.pack.examples:
        assert content.split_options(item)[1] == {"A": f"x{cells[1]}".strip(), "B": f"y{cells[2]}".strip()}


@pytest.mark.parametrize(
    "text",
    [
        "007 张三\n008 Li Si",
        "007，张三\n\n008，Li Si",
        "张三\t007\nLi Si\t008",
        "学号 姓名\n007\u3000张三\n008 Li Si",
        "法学一班\n序号;姓名;学号\n1;张三;007\n2;Li  Si;008",
    ],
)
def test_a_roster_as_people_paste_it(text):
    found = rosters.read_pasted(text, "list")
    assert ([(e.id, e.name) for e in found.entries], found.problems) == (
        [("007", "张三"), ("008", "Li Si")],
        (),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [("2.02E+11,丙", "rounded"), ("００７,丙", "row 2"), (",丙", "id is empty"), ("合计：2人,", "a total")],
)
def test_a_faulty_roster_row_is_named(line, cause):
    (problem,) = map(say, rosters.read_pasted(f"学号,姓名\n007,甲\n008,乙\n{line}", "list").problems)
    assert problem.startswith("list, row 4") and cause in problem


@pytest.mark.parametrize("text", ["Matrikel,Vorname\n007,甲", "1,007,甲\n2,008,乙"])
def test_a_roster_whose_columns_are_unclear_is_refused(text):
    with pytest.raises(InputError, match="student id"):
        rosters.read_pasted(text, "list")


def test_a_class_outlives_the_pack_that_was_removed(organiser):
    file = {"file": ("quiz.csv", "题目,评分项,分值\n写一份意见,指出时效已过,2\n,写明管辖法院,1")}
    assert "写明管辖法院" in organiser.submit("/organiser/packs", files=file).text and packs.names() == [
        "starter"
    ]
    assert "starter" in error_of(organiser.install(file, name="starter"))
    organiser.install(file)
    study = make_study(items=[{"task": "rubric", "split": "quiz"}])
    organiser.submit("/organiser/packs/remove", name="quiz")
    assert packs.names() == ["starter"]
    assert "写明管辖法院" in organiser.get(f"/organiser/studies/{study.id}/items/0").text


def test_a_pack_is_withheld_from_all_but_its_class_until_it_is_published(organiser):
    file = {"file": ("exam.csv", "task,question,gold\n3-7,甲窃得800元和1200元。,2000元".encode())}
    organiser.install(file)
    for ask in (
        lambda: public_api.get_item("3-7", 0, "exam"),
        lambda: public_api.submit("3-7", 0, "1元", "exam", None, None),
        lambda: items.open_example("exam/3-7/1"),
    ):
        with pytest.raises(LawBenchError, match="There is no"):
            ask()
    study = make_study(items=[{"task": "3-7", "split": "exam"}])
    token = sit_down(study, "甲")
    participation.submit(study.id, token, 0, 1, "answer", "1元")
    assert "2000元" not in organiser.get(f"/s/{study.id}/{token}/items/0").text
    organiser.submit(f"/organiser/studies/{study.id}/close")
    assert "2000元" in organiser.get(f"/s/{study.id}/{token}/items/0").text

    (example,) = catalog.load("3-7", "exam")
    organiser.submit("/organiser/packs/withhold", name="exam", release="1")
    assert access.is_open(example)
    organiser.submit("/organiser/packs/withhold", name="exam")
    assert not access.is_open(example)
    organiser.submit("/organiser/packs/remove", name="exam")
    organiser.install(file, publish="on")
    assert access.is_open(example)
    for name in ("../exam", "starter", "zero_shot"):
        assert organiser.submit("/organiser/packs/withhold", name=name).status_code == 400


def test_a_teachers_own_instruction_is_unfolded(organiser):
    rows = "task,question,gold,instruction\n3-8,押金不退怎么办？,起诉,限二十字\n3-8,欠薪怎么办？,仲裁,"
    organiser.install({"file": ("quiz.csv", rows.encode())})
    study = make_study(items=[{"task": "3-8", "split": "quiz"}])
    pages = [organiser.get(f"/organiser/studies/{study.id}/items/{number}").text for number in (0, 1)]
    assert ['class="instruction" open' in page for page in pages] == [True, False]


def test_the_command_goes_from_a_template_to_a_pack(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "lawbench_core", "pack", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert [run("template", "week-3.csv").returncode for _ in range(2)] == [0, 2]
    assert run("import", "week-3.csv", "--withhold").returncode == 0 and packs.is_withheld("week-3")
    assert json.loads(run("list", "--json").stdout)["packs"][0]["items"] == 8
    assert catalog.load("3-3", "week-3")[0].gold == "诈骗"


def test_no_list_or_error_names_a_private_pack(organiser, tmp_path):
    rows = "task,question,gold,A,B\n3-7,甲窃得800元。,800元,,\n1-2,多久？,A,一年,三年"
    organiser.install({"file": ("final-exam.csv", rows.encode())})
    with endpoint("800元") as model:
        run = ("run", "--model", "m", "--base-url", model.url, "--tasks", "3-7", "--split", "final-exam")
        assert command(*run, "--out", tmp_path / "run").returncode == 0
    visitor = Client()
    pages = ("", "/compare", "/items", "/subjects", "/upload")
    paths = [f"/leaderboard{page}{query}" for page in pages for query in ("", "?split=x", "?split=starter")]

    def seen():
        texts = [visitor.get(path).text for path in (*paths, "/learn")] + [str(public_api.list_tasks("en"))]
        texts += map(say, navigation._task_and_split(Link(task="3-7", split="x"), catalog.tasks())[2])
        for ask in (
            lambda: public_api.get_item("3-7", 0, "x"),
            lambda: catalog.load("3-7", "x"),
            lambda: Environment("x", tasks=["3-7"]),
            lambda: Board.empty(catalog.get_suite(), "x"),
        ):
            with pytest.raises(InputError) as refused:
                ask()
            texts.append(say(refused.value.message))
        return ["final-exam" in text for text in texts]

    assert not any(seen()) and visitor.get("/leaderboard?split=final-exam").status_code == 200
    organiser.submit("/organiser/packs/withhold", name="final-exam", release="1")
    assert all(seen()[-6:])
