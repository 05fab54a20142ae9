import asyncio
import json
import threading

import pandas
import pytest

import lawbench_core as lb
from tests.runs.running import printed
from tests.support import command

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
EXAMPLES = lb.load("1-2", "starter")


def gold(example):
    return example.gold


def test_a_function_is_scored_as_its_folder_is(tmp_path):
    def half(example):
        return example.gold if example in lb.load(example.task, "starter")[:2] else example.question

    result = lb.evaluate(half, tasks=["1-2", "2-1"], split="starter", name="rag", out=tmp_path / "run")
    scored = printed("score", tmp_path / "run", "--items", tmp_path / "items.jsonl")["results"]
    table, items = result.table(), result.items()
    assert list(table.columns) == [
        *("model", "task", "n", "score", "low", "high"),
        *("corrected", "gap", "split", "reading"),
    ]
    assert table.score.tolist() == [row["score"] for row in scored] and set(table.model) == {"rag"}
    assert ((table.low < table.score) & (table.score < table.high)).all()
    assert table.score[1] != pytest.approx(items[items.task == "2-1"].value.mean())  # pooled
    assert list(items.columns) == [
        "model",
        "task",
        "id",
        "answer",
        "gold",
        "read",
        "status",
        "value",
        "split",
        "reading",
    ]
    written = (tmp_path / "items.jsonl").read_text("utf-8").splitlines()
    assert [*map(json.loads, written)] == items.to_dict("records")
    printed("score", tmp_path / "run", "--items", tmp_path / "items.csv")
    assert pandas.read_csv(tmp_path / "items.csv").id.tolist() == items.id.tolist()


def test_an_exception_costs_its_item_alone_and_a_name_resumes():
    def faulty(example):
        return {EXAMPLES[0]: lambda: next(iter(())), EXAMPLES[1]: lambda: None}.get(
            example, example.gold.strip
        )()

    with pytest.warns(UserWarning, match="failed in 2 of"):
        assert lb.evaluate(faulty, "1-2", "starter", "mine").table().n[0] == len(EXAMPLES) - 2
    asked = []
    again = lb.evaluate(lambda e: asked.append(e) or e.gold, "1-2", "starter", "mine")
    assert (set(asked), again.table().n[0]) == (set(EXAMPLES[:2]), len(EXAMPLES))
    with pytest.raises(lb.LawBenchError, match="ZeroDivisionError"):
        lb.evaluate(lambda e: 1 / 0, "1-2", "starter")


def test_functions_run_at_once_and_inside_an_event_loop():
    meeting = threading.Barrier(len(EXAMPLES))

    async def waiting(example):
        await asyncio.sleep(0)
        return "不知道"

    async def notebook():
        together = lb.evaluate(lambda e: f"{e.gold}{'' * meeting.wait(20)}", "1-2", "starter", concurrency=64)
        return together, lb.evaluate(waiting, "1-2", "starter")

    compared = lb.compare(*asyncio.run(notebook()))
    assert " ".join(compared.columns) == "task difference low high p n split reading a b"
    assert (compared.task[0], compared.difference[0]) == ("1-2", 1)


def test_an_interruption_keeps_the_answers_so_far():
    def interrupted(example):
        if example == EXAMPLES[2]:
            raise KeyboardInterrupt
        return example.gold

    async def notebook():
        with pytest.raises(KeyboardInterrupt):
            lb.evaluate(interrupted, "1-2", "starter", "mine", concurrency=1)

    asyncio.run(notebook())
    assert lb.evaluate(lambda e: "", "1-2", "starter", "mine").items().value.sum() == 2


def test_samples_in_a_file_weigh_items_alike_and_do_not_narrow_the_interval(tmp_path):
    def table(name, predictions, **options):
        rows = [{"id": e.id, "prediction": predictions(n, e)} for n, e in enumerate(EXAMPLES)]
        (path := tmp_path / f"{name}.json").write_text(json.dumps(rows), "utf-8")
        return lb.results(path, **options).table().drop(columns="model")

    once = table("a", lambda n, e: e.gold if n % 2 else "")
    pandas.testing.assert_frame_equal(once, table("b", lambda n, e: [e.gold] * 9 if n % 2 else ["", ""]))

    def outvoted(n, example):
        return [example.gold, *["B" if "A" in example.gold else "A"] * 2, "", "", ""]

    assert table("c", outvoted).score[0] == pytest.approx(1 / 6)
    assert table("c", outvoted, vote=True).score[0] == 0


@pytest.mark.parametrize("columns", ["sample,note", "Epoch,note", "epoch,sample"])
def test_a_column_tells_an_items_samples_apart(tmp_path, columns):
    first = EXAMPLES[0]
    rows = [f"id,prediction,{columns}", f"{first.id},{first.gold},1,x", f"{first.id},不知道,2,x"]
    (tmp_path / "m.csv").write_text("\n".join(rows), "utf-8")
    assert lb.results(tmp_path / "m.csv").table()[["n", "score"]].values.tolist() == [[1, 0.5]]


def test_text_stays_text_in_a_notebook():
    tag = "<img src=x onerror=alert(1)>"
    drawn = [lb.score(task, tag, "刑期:3个月")._repr_html_() for task in ("1-1", "2-5", "3-4")]
    drawn.append(lb.evaluate(gold, "1-2", "starter", tag)._repr_html_())
    assert all("<img" not in html for html in drawn) and "&lt;img" in drawn[-1] and "&lt;" in drawn[0]


def test_a_papers_table_has_the_chosen_rows_and_marks_the_best():
    lb.evaluate(gold, ["1-2", "3-6"], "starter", "right")
    lb.evaluate(lambda e: e.gold if e.task == "1-2" else "", ["1-2", "3-6"], "starter", "half")
    table = ["leaderboard", "--split", "starter", "--tasks", "1-2,3-6", "--only"]
    text = command(*table, "right,half", "--format", "markdown").stdout
    rows = [line for line in text.splitlines() if line.startswith("|")][2:]
    assert [(row.split("|")[2].strip(), row.count("**100.00**")) for row in rows] == [
        ("right", 3),
        ("half", 1),
    ]
    assert "split: starter; reading: official" in text
    assert command(*table, "right,half", "--format", "latex").stdout.count(r"\textbf{100.00}") == 4
    assert "No row" in command(*table, "other").stderr


def test_a_papers_table_has_its_own_ranks_columns_names_and_tests():
    table = ["leaderboard", "--tasks", "1-2,3-6", "--only", "GPT4,Deepseek-R1,llama-7b", "--against", "GPT4"]
    table += ["--columns", "rank,3-6,overall", "--rename", "GPT4=GPT-4", "--rename", "3-6=Case analysis"]
    text = command(*table, "--format", "markdown").stdout
    head, _, *rows = ([c.strip(" *") for c in line.split("|")[1:-1]] for line in text.splitlines()[:5])
    assert head == ["Rank", "Model", "Case analysis", "Overall"]
    assert [(rank, name, case.lstrip("0123456789.")) for rank, name, case, _ in rows] == [
        ("1", "Deepseek-R1", "↑"),
        ("2", "GPT-4", ""),
        ("3", "llama-7b", "↓"),
    ]
    assert r"$^\uparrow$" in command(*table, "--format", "latex").stdout
    assert "Case analysis,Overall,Case analysis: ↑↓" in command(*table, "--format", "csv").stdout
    for wrong in (["--columns", "absent"], ["--rename", "GPT4"], ["--against", "absent"]):
        assert command("leaderboard", *wrong).returncode == 2


def test_a_difference_that_may_be_chance_gets_no_mark():
    first = lb.load("1-2", "starter")[0]
    right = lb.evaluate(gold, ["1-2", "3-6"], "starter", "right")
    nearly = lb.evaluate(lambda e: "" if e == first else e.gold, ["1-2", "3-6"], "starter", "nearly")
    rows = printed("leaderboard", "--split", "starter", "--only", "right,nearly", "--against", "right")[
        "rows"
    ]
    assert [(row["rank"], row["differs"]) for row in rows] == [(1, {}), (2, {})]

    told, frame = printed("compare", "right", "nearly"), lb.compare(right, nearly, mean=True)
    names = ["a", "b", "n", "difference", "low", "high", "p"]
    assert frame[names].values.tolist() == [
        [row[n] for n in names] for row in (*told["tasks"], told["overall"])
    ]
    plain = lb.compare(right, nearly)
    assert (list(plain.task), plain.attrs["mean"]["b"]) == (["1-2", "3-6"], told["overall"]["b"])


def test_an_async_functions_own_objects_serve_a_second_run():
    two_at_a_time = asyncio.Semaphore(2)

    async def limited(example):
        async with two_at_a_time:
            await asyncio.sleep(0.001)
        return example.gold

    async def interrupted(example):
        raise KeyboardInterrupt

    assert lb.evaluate(limited, "1-2", "starter").table().n[0] == len(EXAMPLES)
    with pytest.raises(KeyboardInterrupt):
        lb.evaluate(interrupted, "1-2", "starter", concurrency=1)
    assert lb.evaluate(limited, "1-2", "starter").table().n[0] == len(EXAMPLES)


def test_a_function_gets_the_documents_in_its_prompt():
    prompts = []
    lb.evaluate(lambda e: prompts.append(e.prompt) or e.gold, "deal-points", "starter")
    assert prompts == [lb.Environment("starter", tasks="deal-points").start("deal-points", 0).prompt]
    assert "End of document 1" in prompts[0]


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(UserWarning) as told:
        lb.evaluate(lambda e: e.gold if e != EXAMPLES[0] else None, "1-2", "starter")
    assert {warning.filename for warning in told} == {__file__}


def test_a_run_is_compared_by_its_name(tmp_path):
    blank = lb.evaluate(lambda e: "", "1-2", "starter", "blank")
    lb.evaluate(gold, "1-2", "starter", "right")
    assert lb.compare("right", blank).difference[0] == 1
    assert printed("compare", "blank", "right", "-o", tmp_path / "c.xlsx")["tasks"][0]["difference"] == -1
    assert pandas.read_excel(tmp_path / "c.xlsx", dtype=object).Difference[0] == -100  # a number
    with pytest.raises(lb.LawBenchError, match="no run or published model"):
        lb.compare(blank, "rihgt")
    lb.evaluate(gold, "1-2", "starter", "right", out=tmp_path / "again")
    with pytest.raises(lb.LawBenchError, match="Several runs"):
        lb.compare(blank, "right")


def test_deal_points_are_in_no_mean(tmp_path):
    lb.evaluate(lambda e: "", ["rubric", "deal-points"], "starter", out=tmp_path / "run")
    for words in (["score"], ["compare", tmp_path / "run"]):
        text = command(*words, tmp_path / "run").stdout
        assert "deal-points" in text and "Mean of" not in text


def test_a_papers_overall_score_is_of_the_chosen_tasks_even_where_the_board_leaves_them_out(mirror):
    lb.evaluate(lambda e: e.gold if e.task == "1-2" else "", ["1-2", "2-9"], "mini", "mine")
    rows = printed("leaderboard", "--split", "mini", "--tasks", "1-2,2-9", "--only", "mine,GPT4")["rows"]
    assert [(row["model"], row["ranked_on"]) for row in rows] == [("mine", ["1-2", "2-9"]), ("GPT4", ["1-2"])]
    assert rows[0]["overall"] == 0.5
    rows = printed("leaderboard", "--suite", "rubric", "--tasks", "deal-points")["rows"]
    assert [(row["rank"], row["overall"]) for row in rows[:2]] == [(1, 1), (2, pytest.approx(19 / 28))]


def test_one_name_serves_two_suites_that_share_a_splits_name():
    asked = []
    for task in ("1-2", "single-choice") * 2:
        lb.evaluate(lambda example: asked.append(example.id) or "A", task, "starter", "mine")
    assert len(asked) == len(lb.load("1-2", "starter")) + len(lb.load("single-choice", "starter"))


def test_changing_a_table_leaves_the_next_one_as_it_was():
    found = lb.evaluate(lambda example: example.gold, "1-2", "starter")
    table = found.table()
    table["score"] *= 100
    table.attrs["signatures"].clear()
    assert (list(found.table().score), len(found.table().attrs["signatures"])) == ([1], 1)
