import json
import shutil

import pytest

from lawbench_core.answers import batch, score_cache
from lawbench_core.answers.discovery import discover
from lawbench_core.data import download, known_runs
from lawbench_core.errors import InputError
from lawbench_core.leaderboard import entrants
from lawbench_core.leaderboard.board import Board
from lawbench_core.leaderboard.comparison import compare
from lawbench_core.suites.lawbench import SUITE, files
from tests.results.answering import records, write_json, write_model, write_run
from tests.support import LAWBENCH, command

ALL_TASKS = [task.id for task in SUITE.tasks]


def with_items(*paths, reading=None):
    return batch.score_files(discover(paths).files, reading, scorer=batch.score_with_items)


@pytest.mark.parametrize(("split", "count", "best"), [("zero_shot", 51, 0.5235), ("one_shot", 5, 0.5385)])
def test_with_nothing_downloaded_the_bundled_models_are_shown(split, count, best):
    done = command("leaderboard", "--split", split, "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, len(document["rows"]), document["rows"][0]["model"]) == (0, count, "GPT4")
    assert round(document["rows"][0]["overall"], 4) == best
    assert "arXiv:2309.16289" in " ".join(document["notes"])


@pytest.mark.parametrize("split", files.SPLITS)
def test_the_bundled_figures_are_the_published_ones(mirror, split):
    bundled = Board.empty(SUITE, split).with_results(batch.Outcome())
    download.fetch(files.results_file(split))
    board = Board.empty(SUITE, split).with_results(batch.Outcome())
    assert [row.rank for row in board.rows] == list(range(1, 52)) and not board.lacks_published
    published = {own.model: own.scores for own in board.rules.published(split)}
    assert [row.model for row in bundled.rows[:5]] == [row.model for row in board.rows[:5]]
    assert all(row.scores == pytest.approx(published[row.model], abs=1e-6) for row in bundled.rows)


def gpt4_on(reading, tasks):
    download.fetch(files.results_file("one_shot"))
    wanted = [f for f in entrants.published(SUITE, "one_shot") if f.model == "GPT4" and f.task in tasks]
    outcome = batch.score_files(wanted, reading, scorer=batch.score_with_items)
    return Board.empty(SUITE, "one_shot", reading).with_results(outcome)


def test_a_published_row_gets_intervals(mirror):
    board = gpt4_on("official", ["1-2", "2-6"])
    cells = board.rows[0].cells
    assert cells["1-2"].interval == pytest.approx((0.504, 0.592), abs=0.005)
    assert (cells["overall"].interval, len(board.rows)) == (None, 51) and cells[
        "2-6"
    ].abstention_rate is not None
    tabled = Board.empty(SUITE).with_results(batch.Outcome()).rows[0].cells
    assert tabled["1-2"].interval == pytest.approx((0.508, 0.596), abs=0.005)
    assert tabled["2-6"].abstention_rate == 0.004


def test_a_corrected_row_is_set_against_the_official_scores_of_the_same_tasks(mirror):
    (row,) = gpt4_on("corrected", ["1-2", "3-3"]).rows
    assert (row.twin.reading, row.twin.rank, list(row.twin.scores)) == ("official", None, ["1-2", "3-3"])
    assert row.twin.overall == pytest.approx((0.548 + 0.413) / 2, abs=1e-4) and row.overall > row.twin.overall


def test_only_whole_runs_are_ranked(tmp_path):
    planned = {task: len(records(task)) for task in ALL_TASKS}
    for name in ("whole", "short", "sampled", "changed"):
        known_runs.remember(write_run(write_model(tmp_path / name, tasks=ALL_TASKS), planned, model=name))
    some = records("1-2", id=lambda e: e.id)
    write_json(tmp_path / "short" / "1-2.json", some[:4])
    write_json(tmp_path / "sampled" / "1-2.json", some[:4])
    write_run(tmp_path / "sampled", planned | {"1-2": 4}, model="sampled", limit=4)
    write_json(tmp_path / "changed" / "1-2.json", [row | {"refr": "A"} for row in some])
    known_runs.remember(write_run(write_model(tmp_path / "few"), planned, model="few"))

    rows = json.loads(command("leaderboard", "--split", "starter", "--json").stdout)["rows"]
    assert {row["model"]: (row["rank"], row["ranked_among"], row["marks"]) for row in rows} == {
        "Good sample (model-written)": (1, 3, []),
        "whole": (1, 3, []),
        "Flawed sample (model-written)": (3, 3, []),
        "Best trivial answer": (None, 0, []),
        "The pasted question": (None, 0, []),
        "few": (1, 4, ["some_tasks"]),
        "short": (None, 0, ["partial"]),
        "sampled": (None, 0, ["sampled"]),
        "changed": (None, 0, ["other_items"]),
    }
    assert [bool(row["marks"]) for row in rows] == [False] * 5 + [True] * 4
    assert rows[5]["ranked_on"] == list(rows[5]["scores"]) and len(rows[5]["ranked_on"]) < 20
    for row in rows:
        figures = {"overall": row["overall"], **row["scores"], **row["levels"]}
        assert all(
            row["intervals"][name][0] <= figures[name] <= row["intervals"][name][1] for name in figures
        )


def test_the_cache_follows_content_reading_and_code(tmp_path, home, monkeypatch):
    path = write_json(tmp_path / "1-2.json", records("1-2", id=lambda e: e.id)[:5])
    (file,) = discover([path]).files
    calls = []
    monkeypatch.setattr(
        score_cache, "score_with_items", lambda *given: calls.append(1) or batch.score_with_items(*given)
    )

    def cached(reading="official"):
        return score_cache.score_cached(file, reading).results[0]

    assert cached() == cached() and cached().notes and len(calls) == 1
    write_json(path, records("1-2", "flawed", id=lambda e: e.id))
    assert cached().aggregate.score < 1 and cached("corrected").reading == "corrected" and len(calls) == 3
    monkeypatch.setattr(score_cache, "_code_version", lambda: "another")
    fresh = cached()
    with score_cache._opened() as kept:
        assert len(kept) == 2
        for slot in list(kept):
            kept[slot] = '{"version": 2'
    assert cached() == fresh and len(calls) == 5
    shutil.rmtree(home / "cache")
    assert cached() == cached() == fresh and len(calls) == 6
    shutil.rmtree(home / "cache")
    (home / "cache/scores").mkdir(parents=True)
    (home / "cache/scores/cache.db").write_bytes(b"not a database" * 100)
    score_cache._cache_in.cache_clear()
    assert cached() == cached() == fresh and len(calls) == 7


def test_the_cache_is_bounded_and_reads_no_pickle(monkeypatch):
    monkeypatch.setattr(score_cache, "_KEPT_BYTES", 2_000_000)
    with score_cache._opened() as kept:
        kept["pickled"] = {"an": "object"}
        assert kept["pickled"] is None
        for number in range(60):
            kept[str(number)] = "x" * 100_000
        assert kept.volume() <= 2_000_000 and "59" in kept


def test_compare_command(tmp_path):
    a, b = write_model(tmp_path / "a"), write_model(tmp_path / "b", "flawed", ["1-2", "2-4", "3-6"])
    write_json(b / "2-4.json", records("2-4", id=lambda e: e.id)[:2:-1])
    done = command("compare", a, b, "--json", "-o", tmp_path / "table.md")
    different, same = json.loads(done.stdout)["tasks"]
    assert different["low"] < different["difference"] <= different["high"] and different["difference"] > 0.5
    assert different["p"] == pytest.approx(2 * different["p_uncorrected"]) and different["p"] < 0.05
    assert (same["task"], same["difference"], same["p"], same["n"]) == ("2-4", 0, 1, len(records("2-4")) - 3)
    assert "not compared: 3-7, 3-6" in done.stderr and "both sides have a score for" in done.stderr
    assert "Mean of 2 tasks" in (tmp_path / "table.md").read_text(encoding="utf-8")


def test_files_in_another_order_are_not_paired_by_chance(tmp_path):
    rows = [{"prediction": row["prediction"], "refr": row["refr"]} for row in records("1-2")]
    a, b = (
        with_items(write_json(tmp_path / name / "1-2.json", own))
        for name, own in (("a", rows), ("b", rows[::-1]))
    )
    with pytest.raises(InputError, match="no item in common"):
        compare(a.results, b.results)


def test_the_two_splits_pair_up_although_one_file_is_reordered(mirror, tmp_path):
    shutil.copy(LAWBENCH / "predictions/one_shot/GPT4/2-2.json", tmp_path)
    a, b = with_items(tmp_path).results, with_items(LAWBENCH / "predictions/zero_shot/GPT4/2-2.json").results
    assert (a[0].split, compare(a, b).overall.n) == ("one_shot", 485)
