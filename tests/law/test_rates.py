import json
import shutil

from tests.support import command

ANSWERS = [
    "依照《刑法》第二百六十四条处罚。",
    "依照《刑法》第九百条处罚。",
    "依照《合同法》第五十二条，合同无效。",
    "不知道",
]


def test_a_folders_rates_stand_beside_its_scores_once_the_book_is_here(mirror, tmp_path):
    (tmp_path / "m").mkdir()
    records = [{"id": f"starter/3-8/{n}", "prediction": text} for n, text in enumerate(ANSWERS)]
    (tmp_path / "m" / "3-8.json").write_text(json.dumps(records), encoding="utf-8")
    assert "data fetch --statutes" in command("score", tmp_path / "m").stdout
    command("data", "fetch", "--statutes")
    (rates,) = json.loads(command("score", tmp_path / "m", "--json").stdout)["law_citations"]
    assert (rates["model"], rates["citing"], rates["invented_rate"], rates["repealed_rate"]) == (
        "m",
        3,
        0.5,
        1 / 3,
    )
    assert "Invented 50.0%, repealed 33.3%" in command("score", tmp_path / "m").stdout


def test_the_rates_of_several_tasks_are_pooled_and_an_unwritable_index_costs_no_score(mirror, home, tmp_path):
    (tmp_path / "m").mkdir()
    for task, texts in {"3-8": ANSWERS, "3-2": ANSWERS[:1]}.items():
        records = [{"id": f"starter/{task}/{n}", "prediction": text} for n, text in enumerate(texts)]
        (tmp_path / "m" / f"{task}.json").write_text(json.dumps(records), encoding="utf-8")
    command("data", "fetch", "--statutes")
    (rates,) = json.loads(command("score", tmp_path / "m", "--json").stdout)["law_citations"]
    assert (rates["answers"], rates["citing"], rates["invented_rate"]) == (5, 4, 1 / 3)

    shutil.rmtree(home / "cache")
    (home / "cache").write_text("in the way", encoding="utf-8")
    misquoted = {
        "id": "starter/1-1/0",
        "prediction": "《刑法》第二百六十四条规定：“偷东西的人一律罚款五百元。”",
    }
    (tmp_path / "m" / "1-1.json").write_text(json.dumps([misquoted]), encoding="utf-8")
    told = json.loads(command("score", tmp_path / "m", "--json").stdout)
    assert len(told["results"]) == 3 and "statutes" in told["errors"][0]
