"""LexEval (Li et al., 2024) as a suite: its data and published answers, fetched from its repository."""

import csv
import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from lawbench_core import plugin
from lawbench_core.plugin import Example, ItemId, Message, Progress, PublicFile, Task
from lawbench_lexeval import readings

ASSETS = Path(__file__).parent / "assets"
LEVELS = {
    "memorization": 3,
    "understanding": 5,
    "inference": 6,
    "discrimination": 2,
    "generation": 4,
    "ethics": 3,
}
ONE_ANSWER = ("1_2", "2_1", "2_3", "2_4", "2_5", "3_3", "3_5", "3_6")  # in the others, several may be right
CUES = {"5_1": "摘要", "5_2": "裁判分析过程", "5_3": "翻译结果"}  # what ends a prompt, in place of 答案
LOADED: dict[tuple[str, str], list[Example]] = {}


def task(name: str, level: str) -> Task:
    if level == "generation":
        return Task(f"lexeval-{name}", "lexeval", level, "text", "rouge_l")
    return Task(
        id=f"lexeval-{name}",
        suite="lexeval",
        level=level,
        shape="option" if name in ONE_ANSWER else "labels",
        metric="accuracy",
        options=tuple("ABCDE"),
        instruction="请选出正确的选项，只写字母。",  # for a teacher's own questions
    )


def examples(task: Task, split: str, content: bytes) -> list[Example]:
    rows = [json.loads(line) for line in content.splitlines() if line.strip()]
    return [
        Example(
            id=str(ItemId(split, task.id, str(number))),
            task=task.id,
            instruction=row["instruction"].removesuffix("\n"),
            question=row["input"],
            gold=row["answer"] or "",
            suffix=f"\n{CUES.get(task.short_id, '答案')}:",
        )
        for number, row in enumerate(rows)
    ]


@cache
def answer_files(split: str) -> dict[str, dict[str, PublicFile]]:
    found: dict[str, dict[str, PublicFile]] = {}
    for path, file in plugin.public_files("lexeval").items():
        if path.startswith(f"model_output/{split}/"):
            found.setdefault(path.split("/")[2], {})[f"lexeval-{Path(path).stem[-3:]}"] = file
    return found


class Rules(plugin.BoardRules):
    def published(self, split: str) -> Sequence[plugin.Figures]:
        """So that the board has every model without a gigabyte of downloads."""
        lines = (ASSETS / "scores.csv").read_text(encoding="utf-8").splitlines()
        return [
            plugin.Figures(model, split, "official", {f"lexeval-{t}": float(s) for t, s in row.items() if s})
            for row in csv.DictReader(lines)
            for own, model in [(row.pop("split"), row.pop("model"))]
            if own == split
        ]

    def footnotes(self, board: plugin.BoardOutline) -> Sequence[Message]:
        return [Message("lexeval.board")] if board.published else []


class LexEval(plugin.Suite):
    id = "lexeval"
    tasks = tuple(
        task(f"{major}_{minor + 1}", level)
        for major, (level, count) in enumerate(LEVELS.items(), 1)
        for minor in range(count)
    )
    readings = {"official": readings.official, "corrected": readings.corrected}
    lenient_reading = "corrected"
    revision = "1"
    splits = {"zero_shot": "044c695", "few_shot": "044c695"}
    usual_models = ("gpt4",)
    folds_instructions = True
    assets = ASSETS

    def data_files(self, task_id: str, split: str) -> Sequence[PublicFile]:
        return [plugin.public_files("lexeval")[f"data/{task_id.removeprefix('lexeval-')}.json"]]

    def load(self, task: Task, split: str, progress: Progress | None) -> Sequence[Example]:
        if (task.id, split) not in LOADED:
            content = plugin.read_file(self.data_files(task.id, split)[0], progress)
            LOADED[task.id, split] = examples(task, split, content)
        return LOADED[task.id, split]

    def published_answers(self, split: str) -> Mapping[str, Mapping[str, PublicFile]]:
        return answer_files(split)

    def model_prompt(self, example: Example) -> str:
        if example.split == "few_shot":
            raise plugin.InputError("lexeval.no_examples")
        return example.prompt

    def gold_labels(self, example: Example) -> list[str]:
        """Some golds are spelt 选项AB, or end with a remark in brackets."""
        return [letter for letter in "ABCDE" if letter in example.gold.partition("（")[0]]

    def excludes(self, example: Example) -> bool:
        return not example.gold

    def board_rules(self) -> Rules:
        return Rules(self)


SUITE = LexEval()
