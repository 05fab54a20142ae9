import json

import pytest

from lawbench_core import catalog, scoring
from lawbench_core.data.sources import public_files
from lawbench_core.wording import say
from tests.endpoint import endpoint
from tests.papers import judge, pdf, scan
from tests.support import command, lawbench

TASKS = """\
id,area,type,prompt,documents,criterion,points
lease,litigation,Drafting,What is the notice period?,lease.pdf,Does it say 90 days?,3
,,,,,Does it name the tenant?,1
,,,,,Each hallucination,-1
letter,transactional,Review,Summarise the letter.,scan.pdf,Is it right?,1
"""


def document(done, code=0):
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def test_show_and_score_on_the_public_file(mirror, tmp_path):
    file = mirror / public_files("biglaw")["blb-core/core-samples.csv"].address
    tasks = {task["id"]: task for task in document(lawbench("rubric", "show", file, "--json"))["tasks"]}
    assert sum(task["positive_points"] for task in tasks.values()) == 88
    assert [penalty["points"] for penalty in tasks["19"]["penalties"]] == [-1, -0.5, -1]
    criteria = tasks["19"]["criteria"]
    marks = {
        "met": [c["id"] for c in criteria],
        "sourced": [c["id"] for c in criteria if c["needs_source"]][:4],
    }
    (tmp_path / "marks.json").write_text(json.dumps(marks), encoding="utf-16")
    (tmp_path / "memo.txt").write_text("word " * 550, encoding="utf-8")
    arguments = ("--marks", tmp_path / "marks.json", "--answer", tmp_path / "memo.txt", "--json")
    scores = document(lawbench("rubric", "score", file, "--task", "19", *arguments))
    assert (scores["answer_score"], scores["source_score"]) == (22 / 24, 0.25)
    scores = document(
        lawbench("rubric", "score", file, "--task", "49", "--marks", '{"penalties": {"p1": 2}}', "--json")
    )
    assert (scores["answer_score"], scores["source_score"]) == (-2 / 9, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("show", "missing.yaml"), "missing.yaml"),
        (("show", "biglaw"), "lawbench rubric fetch biglaw"),
        (("score", "starter", "--task", "9", "--marks", "{}"), "no task “9”"),
        (("score", "starter", "--task", "1", "--marks", '{"met": ["x"]}'), "--marks: “met” names “x”"),
        (("report",), "Nothing has been graded"),
    ],
)
def test_bad_input_is_one_line(arguments, cause):
    done = lawbench("rubric", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and cause in done.stderr


def test_a_run_is_complete_before_it_is_graded_and_says_what_comes_next(tmp_path):
    with endpoint("An answer.") as server:
        arguments = ("--model", "MODEL", "--suite", "rubric", "--split", "starter", "--out", tmp_path)
        done = lawbench("run", *arguments, env=server.env)
    assert (done.returncode, len(server.calls)) == (0, 6) and "lawbench rubric grade" in done.stderr
    assert "lawbench rubric grade" in lawbench("score", tmp_path).stderr
    (result,) = document(lawbench("rubric", "grade", tmp_path, "--json"), code=1)["results"]
    assert (result["overall"]["answer_score"], result["overall"]["n"]) == (None, 6)


def test_own_tasks_from_import_to_report(tmp_path):
    (tmp_path / "own.csv").write_text(TASKS, encoding="utf-8")
    (tmp_path / "lease.pdf").write_bytes(pdf("Parties", "Notice is 90 days."))
    (tmp_path / "scan.pdf").write_bytes(scan())
    assert "scan.pdf is a scan" in lawbench("rubric", "import", tmp_path / "own.csv").stderr
    out = tmp_path / "answers"
    with endpoint('"Notice is 90 days" (lease.pdf, p. 2).') as server:
        done = lawbench(
            "run", "--model", "m", "--suite", "rubric", "--split", "own", "--out", out, env=server.env
        )
    assert "scan.pdf is a scan" in done.stdout + done.stderr
    assert [call.prompt for call in server.calls] == [catalog.model_prompt(catalog.load("rubric", "own")[0])]

    quotes = {"c1": "Notice is 90 days"}
    with endpoint(judge(quotes, quotes)) as server:
        env = server.env | {"LAWBENCH_JUDGE_MODEL": "org/M"}
        scored = lawbench("score", out, "--reading", "judge", "--json", env=env)
        graded = lawbench("rubric", "grade", out, "--json", env=env)
    assert json.loads(scored.stdout)["results"][0]["score"] == 0.75 and len(server.calls) == 2
    (result,) = json.loads(graded.stdout)["results"]
    assert (result["overall"]["answer_score"], result["by_area"]["litigation"]["source_score"]) == (0.75, 0.5)
    assert (result["overall"]["graded"], result["expected"]) == (1, 2)
    assert "judging its own answers" in graded.stderr

    lawbench("rubric", "grade", out, "--marks", '{"lease": {"met": ["c1", "c2"]}}')
    lawbench("rubric", "grade", out)
    (result,) = document(lawbench("rubric", "report", "--json"))["results"]
    lawbench("rubric", "grade", out, "--no-judge", "--out", tmp_path / "grades.json")
    assert document(lawbench("rubric", "report", tmp_path / "grades.json", "--json"))["results"] == [result]
    assert json.loads(lawbench("score", out, "--json").stdout)["results"][0]["score"] == 1
    assert result["by_type"]["Drafting"]["answer_score"] == 1
    assert (result["agreement"]["same"], result["agreement"]["mean_gap"]) == (1, 0.25)


def test_deal_points_from_a_run_to_the_board(tmp_path):
    out, answer = tmp_path / "answers", "Governing Law: New York\nTransfer Taxes: borne by the vendor"
    with endpoint(answer) as server:
        done = lawbench("run", "--model", "m", "--tasks", "deal-points", "--out", out, env=server.env)
    assert done.returncode == 0 and "Tidewell Sensors" in server.calls[0].prompt
    with endpoint(judge({"transfer_taxes": "borne by the vendor"})) as server:
        graded = lawbench("rubric", "grade", out, "--out", tmp_path / "g.json", "--json", env=server.env)
    for printed in (graded, lawbench("rubric", "report", tmp_path / "g.json", "--json")):
        assert document(printed)["results"][0]["overall"]["answer_score"] == 2 / 28
    board = document(lawbench("leaderboard", "--suite", "rubric", "--json"))
    scores = {row["model"]: row["scores"] for row in board["rows"]}
    assert scores["m"] == {"deal-points": 2 / 28}


def test_deal_points_that_wait_for_a_grader_are_counted(tmp_path):
    (item,) = catalog.load("deal-points", "starter")
    reworded = {
        name: f"In short, {value}" if len(value) > 80 else value
        for name, value in json.loads(item.gold).items()
    }
    path = tmp_path / "deal-points.json"
    path.write_text(json.dumps([{"id": item.id, "prediction": json.dumps(reworded)}]), encoding="utf-8")
    done = command("score", path, "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert (done.returncode, result["score"], result["ungraded"]) == (1, None, 1)
    counted = scoring.score_example(item, json.dumps(reworded))
    assert 0 < counted.parts["graded"] < 28 and say(counted.summary) in done.stderr
    assert "lawbench rubric grade" in done.stderr
