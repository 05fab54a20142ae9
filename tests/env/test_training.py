"""The calls are those of trl 1.20.0 (`GRPOTrainer._calculate_rewards`) and verl 0.9.1 (reward managers)."""

import importlib.util
import json
import multiprocessing
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import lawbench_core as lb
from lawbench_core import env
from lawbench_core.cli.env import serve
from lawbench_core.env import compute_score, trl_reward
from lawbench_core.env.export import export, groups
from tests.support import lawbench


def as_trl(reward, rows, completions):
    columns = {key: [row[key] for row in rows] for key in rows[0] if key != "prompt"}
    prompts, ids = [row.get("prompt") for row in rows], [[0]] * len(rows)
    hooks = {"trainer_state": None, "log_extra": print, "log_metric": print}
    return reward(prompts=prompts, completions=completions, completion_ids=ids, **columns, **hooks)


def as_verl(row, answer):
    return compute_score(
        data_source=row["data_source"],
        solution_str=answer,
        ground_truth=row["reward_model"]["ground_truth"],
        extra_info=row["extra_info"] | {"num_turns": None, "rollout_reward_scores": {}},
        reward_router_address=None,
    )


def rows_of(path):
    if path.suffix == ".parquet":
        return parquet.read_table(path).to_pylist()
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_exported_rows_earn_what_episodes_do_in_both_trainers(tmp_path):
    environment = lb.Environment("starter")
    rows = rows_of(next(iter(export(environment, tmp_path, "parquet", 0, 0))))
    answers = [row["gold"][:-2] for row in rows]
    episodes = list(environment)
    expected = [episode.submit(answer).reward for episode, answer in zip(episodes, answers, strict=True)]
    assert len(set(expected)) > 10
    assert [row["prompt"] for row in rows] == [[{"role": "user", "content": e.prompt}] for e in episodes]
    assert as_trl(trl_reward, rows, answers) == expected
    assert as_trl(trl_reward, rows, [[{"role": "assistant", "content": a}] for a in answers]) == expected
    assert list(map(as_verl, rows, answers)) == expected


def test_of_a_conversation_the_assistants_last_words_count():
    said = [{"role": "assistant", "content": "A"}, {"role": "assistant", "content": [{"text": "B"}]}]
    completions = [[*said, {"role": "tool", "content": "C"}], [{"role": "assistant", "content": None}], []]
    assert as_trl(trl_reward, [{"task": "1-2", "gold": "正确答案：B。"}] * 3, completions) == [1, 0, 0]


def test_a_column_may_choose_the_reading():
    rows = [{"task": "1-2", "gold": "正确答案：B。", "reading": name} for name in ("official", "corrected")]
    assert as_trl(trl_reward, rows, ["b", "b"]) == [0, 1]


def test_both_run_in_a_fresh_process_even_when_loaded_by_path():
    spec = importlib.util.spec_from_file_location("custom_module_1", env.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        verl = pool.submit(
            module.compute_score, "lawbench/1-2", "b", "正确答案：B。", None, reading="corrected"
        )
        corrected = partial(trl_reward, reading="corrected")
        trl = pool.submit(corrected, completions=["b"], task=["1-2"], gold=["正确答案：B。"])
        assert (verl.result(), trl.result()) == (1, [1])


def test_an_answer_past_the_limit_gets_zero_and_stops_nothing():
    with pytest.warns(RuntimeWarning, match="100,000"):
        assert trl_reward(completions=["B" * 100_001, "B"], task=["1-2"] * 2, gold=["正确答案：B。"] * 2) == [
            0,
            1,
        ]
        assert compute_score("1-2", "B" * 100_001, "正确答案：B。") == 0


def test_an_excluded_row_and_missing_tables_are_warned_of():
    with pytest.warns(RuntimeWarning, match="leaves out"):
        assert compute_score("3-4", "死刑", "刑期:死刑") == 0
    with pytest.warns(RuntimeWarning, match="tables"):
        assert (
            compute_score("2-1", "法院判决", "法院判决", {"question": "法院叛决", "id": "zero_shot/2-1/0"})
            == 1
        )


def test_ungraded_is_never_zero(essay_suite):
    assert trl_reward(completions=["words"], task=["essay"], gold=["Gold"]) == [None]
    with pytest.raises(lb.LawBenchError, match="could not be graded"):
        compute_score("essays/essay", "words", "Gold")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"task": "1-2"}, "column “gold”"),
        ({"task": "9-9", "gold": "B"}, "no task “9-9”"),
        ({"task": "1-2", "gold": None}, "not text"),
        ({"task": "3-4", "gold": "很久"}, "很久"),
        ({"task": "1-2", "gold": "正确答案：B。", "lawbench_version": 2}, "format 2"),
    ],
)
def test_a_faulty_row_is_an_error_and_not_a_zero(row, cause):
    with pytest.raises(lb.LawBenchError, match=cause):
        as_trl(trl_reward, [row], ["B"])


def test_each_case_is_on_one_side_whatever_the_filter_or_split(mirror, tmp_path):
    def sides(seed, split, tasks):
        written = export(lb.Environment(split, tasks=tasks), tmp_path, "jsonl", 0.2, seed)
        return {row["id"].partition("/")[2]: (path.stem, row) for path in written for row in rows_of(path)}

    whole = sides(0, "zero_shot", ["2-9", "2-10", "3-1", "3-2", "3-3", "3-4", "3-5"])
    by_facts = defaultdict(set)
    for side, row in whole.values():
        by_facts[row["question"].partition("罪名:")[0].removeprefix("句子:").strip()].add(side)
    assert len(by_facts) < len(whole) - 1100 and all(len(found) == 1 for found in by_facts.values())
    assert sum(side == "test" for side, _ in whole.values()) / len(whole) == pytest.approx(0.2, abs=0.03)
    assert all(whole[item][0] == side for item, (side, _) in sides(0, "one_shot", "3-4").items())
    assert any(whole[item][0] != side for item, (side, _) in sides(1, "zero_shot", "3-4").items())


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.sampled_from("uvwxyz"))))
def test_a_shared_case_or_question_means_a_shared_group(pairs):
    keys = groups([lb.Example("", "1-2", "", question, "", case=case) for case, question in pairs])
    for part in (0, 1):
        assert len({(pair[part], key) for pair, key in zip(pairs, keys, strict=True)}) == len(
            {pair[part] for pair in pairs}
        )


def test_the_command_writes_the_same_rows_in_both_formats(pack_file, tmp_path):
    for kind in ("jsonl", "parquet"):
        options = ("--split", pack_file, "--format", kind, "--test-fraction", 1, "--json")
        done = lawbench("env", "export", "--out", tmp_path, *options)
        assert [file["rows"] for file in json.loads(done.stdout)["files"]] == [0, 2]
    assert rows_of(tmp_path / "test.jsonl") == rows_of(tmp_path / "test.parquet")
    assert "prompt" in parquet.read_schema(tmp_path / "train.parquet").names


@pytest.mark.parametrize(("kind", "fraction"), [("csv", 0.2), ("jsonl", 1.5), ("jsonl", float("nan"))])
def test_a_bad_option_writes_nothing(tmp_path, kind, fraction):
    with pytest.raises(lb.LawBenchError, match=f"{kind}|{fraction}"):
        export(lb.Environment("starter"), tmp_path, kind, fraction, 0)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("extra", "module"), [("env", "ors"), ("parquet", "pyarrow")])
def test_a_missing_extra_names_the_command(monkeypatch, tmp_path, extra, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(lb.LawBenchError, match=rf'pip install "lawbench-playground\[{extra}\]"'):
        serve() if extra == "env" else export(lb.Environment("starter"), tmp_path, extra, 0.2, 0)
