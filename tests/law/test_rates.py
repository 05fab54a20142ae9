import json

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
