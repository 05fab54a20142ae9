"""The official reading against the original scorer's results on five models' published answers."""

import csv
import json

import pytest

from lawbench_core import scoring
from lawbench_core.schema import Example
from lawbench_core.suites.lawbench import proofreading, stored_prompts
from tests.support import LAWBENCH, SHARED

FOLDERS = [
    ("zero_shot", "GPT4"),
    ("one_shot", "GPT4"),
    ("zero_shot", "qwen-7b-chat-hf"),
    ("zero_shot", "chatlaw-13b-hf"),
    ("zero_shot", "llama-2-7b-chat"),
]


def answered(split, model, task):
    records = json.loads((LAWBENCH / "predictions" / split / model / f"{task}.json").read_bytes())
    for key, record in records.items():
        prompt = record["origin_prompt"]
        question = stored_prompts.question_in_prompt(
            task, prompt if isinstance(prompt, str) else prompt[0]["prompt"]
        )
        yield Example(f"{split}/{task}/{key}", task, "", question, record["refr"]), record["prediction"]


@pytest.mark.parametrize(("split", "model"), FOLDERS)
def test_every_item_and_published_cell(mirror, split, model):
    expected = json.loads((SHARED / "conformance" / "items" / split / f"{model}.json").read_bytes())
    with (LAWBENCH / "predictions" / split / "results.csv").open(encoding="utf-8") as stream:
        cells = {row["task"]: row for row in csv.DictReader(stream) if row["model_name"] == model}
    tasks = sorted(set(cells) - {"2-9", "2-10"})
    assert len(tasks) == 18
    for task in tasks:
        scores = [scoring.score_example(*pair, explain=False) for pair in answered(split, model, task)]
        total = scoring.aggregate(task, scores, split)
        if task not in expected:  # the original timed out here, so its own figure depends on its machine
            assert (task, model) == ("2-1", "llama-2-7b-chat")
            assert sum(score.parts.get("gave_up", 0) for score in scores) == 52
            assert total.score == pytest.approx(float(cells[task]["score"]), abs=0.001)
            continue
        if task == "2-1":
            counts = [[s.parts["tp"], s.parts["fp"], s.parts["fn"], "gave_up" in s.parts] for s in scores]
            assert counts == expected[task]
        else:
            assert [s.value for s in scores] == pytest.approx([v for v, _ in expected[task]], abs=1e-9), task
            assert [s.status == "abstained" for s in scores] == [a for _, a in expected[task]], task
        assert total.score == pytest.approx(float(cells[task]["score"]), abs=1e-9), task
        if task != "2-6":  # published as 0, through a misspelt key
            assert total.abstention_rate == pytest.approx(float(cells[task]["abstention_rate"] or 0)), task


def test_each_edit_of_gpt4(mirror):
    lines = (SHARED / "conformance" / "edits-GPT4.jsonl").read_bytes().splitlines()
    for line, (example, answer) in zip(lines, answered("zero_shot", "GPT4", "2-1"), strict=True):
        expected, sentence = json.loads(line), proofreading.Sentence.of(example)
        read = scoring.score_example(example, answer).read
        for text, side in ((read, "answer_edits"), (example.gold, "gold_edits")):
            edits = sentence.edits(text, every_path=True)
            assert sorted([*edit, count] for edit, count in edits.items()) == sorted(expected[side])
