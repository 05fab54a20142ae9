"""LawBench (Fei et al., 2023): 20 tasks on Chinese law.

The corrected and strict readers are imported on first use, since their patterns take time to compile.
"""

import json
from collections.abc import Mapping, Sequence

from lawbench_core.catalog.board_rules import BoardRules
from lawbench_core.catalog.hooks import NavEntry, Pages, Templates
from lawbench_core.catalog.suite import Suite
from lawbench_core.data.sources import PublicFile
from lawbench_core.resources import ASSETS
from lawbench_core.schema import Difference, Example, Grounds, Message, Progress, Score, Signature, Task
from lawbench_core.suites.lawbench import files, golds, grounds, ideal, official, stored_prompts
from lawbench_core.suites.lawbench.tasks import BY_ID, GLOSSES, TASKS, case_text
from lawbench_core.wording import message


def _official(task: Task, example: Example, answer: str, explain: bool) -> Score:
    return _warned(task, example, official.score(task, example, answer, explain), explain)


def _corrected(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench import corrected

    return _warned(task, example, corrected.score(task, example, answer, explain), explain)


def _strict(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench import strict

    return strict.score(task, example, answer, explain)


def _warned(task: Task, example: Example, result: Score, explain: bool) -> Score:
    if not explain:
        return result
    from lawbench_core.suites.lawbench.contradictions import with_warnings

    return with_warnings(task, example, result)


class LawBench(Suite):
    id = "lawbench"
    tasks = TASKS
    readings = {"official": _official, "corrected": _corrected, "strict": _strict}
    lenient_reading = "corrected"
    splits = dict.fromkeys((*files.SPLITS, files.MINI), files.DATA_VERSION)
    subsets = {files.MINI: json.loads((ASSETS / "lawbench" / "mini.json").read_bytes())}
    usual_models = files.DEFAULT_MODELS
    third_party_runs = dict.fromkeys(files.LATER_MODELS, files.LATER_MONTH)
    stray_items = {"2-2": 15}
    split_patterns = {"zero_shot": "(?:zero|0)[-_ ]?shot", "one_shot": "(?:one|1)[-_ ]?shot"}
    sources = files.SOURCES
    option_gold = "正确答案：{}。"
    folds_instructions = True
    challenge_tasks = ("1-2", "3-3", "1-2", "3-6")
    demo_items = {"1-2": 5, "2-1": 4, "2-4": 4, "3-3": 4, "3-4": 4}
    templates = Templates(upload="lawbench/upload.html")

    def load(self, task: Task, split: str, progress: Progress | None) -> Sequence[Example]:
        return files.load_examples(task, split, progress)

    def data_files(self, task_id: str, split: str) -> Sequence[PublicFile]:
        return [files.data_file(task_id, split)]

    def usual_files(self, split: str | None = None, models: Sequence[str] = ()) -> Sequence[PublicFile]:
        return files.usual_files([split] if split else [], models)

    def file_groups(self) -> Mapping[str, Sequence[PublicFile]]:
        return files.by_folder()

    def size(self, task_id: str, split: str) -> int | None:
        return files.ITEMS if split in files.SPLITS else None

    def gold_digests(self, task_id: str, split: str) -> Mapping[str, int]:
        if split not in self.splits:
            return {}
        digests = {str(n): int(own, 16) for n, own in enumerate(files.gold_digests()[task_id].split())}
        return (
            {own: digests[own] for own in self.subsets[split][task_id]} if split in self.subsets else digests
        )

    def published_answers(self, split: str) -> Mapping[str, Mapping[str, PublicFile]]:
        return files.published_answers(split)

    def model_name(self, model: str) -> str:
        return model.replace("Deepseek", "DeepSeek").replace("GPT4", "GPT-4")

    def split_of_prompts(self, prompts: Sequence[str]) -> str | None:
        return stored_prompts.split_of(prompts)

    def question_in_prompt(self, task_id: str, prompt: str, reading: str | None = None) -> str:
        return stored_prompts.question_in_prompt(task_id, prompt, reading)

    def cautions(self, file: str, prompts: Sequence[str], scores: Sequence[Score]) -> list[Message]:
        stored = filter(None, prompts) if scores[0].reading == "official" else ()
        count = sum(map(stored_prompts.has_chat_template, stored))
        return [message("lawbench.caution.chat_template", file=file, count=count)] if count else []

    def excludes(self, example: Example) -> bool:
        return golds.is_left_out(example)

    def case_text(self, example: Example) -> str:
        return case_text(example)

    def gloss(self, option: str) -> Message | None:
        return GLOSSES.get(option)

    def grounds(self, example: Example, score: Score | None) -> Grounds | None:
        return grounds.of(example, score)

    def gold_labels(self, example: Example) -> list[str]:
        task = BY_ID[example.task]
        if task.shape in ("option", "label"):
            return [golds.choice(task, example.gold)]
        return (golds.articles if task.shape == "articles" else golds.labels)(task, example.gold)

    def ideal_answer(self, example: Example) -> str:
        return ideal.ideal_answer(example)

    def ceiling(self, example: Example) -> Message | None:
        return ideal.ceiling_note(example)

    def difference(self, example: Example, answer: str, default: Score, lenient: Score) -> Difference | None:
        from lawbench_core.suites.lawbench.corrected.differences import explain_difference

        return explain_difference(example, answer, default, lenient)

    def unfit(self, task_id: str, reading: str | None) -> Message | None:
        from lawbench_core.suites.lawbench import strict

        return strict.why_unfit(task_id) if reading == "strict" else None

    def shortfall(self, signature: Signature) -> Message | None:
        # Packs never use the tables of 2-1, so only a public split can lack them.
        lacks = signature.split in self.splits and "tables:none" in signature.depends_on
        return message("lawbench.mark.no_tables") if lacks else None

    def board_rules(self) -> BoardRules:
        from lawbench_core.suites.lawbench.board import Rules

        return Rules(self)

    def pages(self) -> Pages:
        from lawbench_core.suites.lawbench.pages import router

        pad = {"/scoring/pad": 4_000_000}  # three fields of 100,000 characters, percent-encoded
        return Pages(router, NavEntry("/scoring", "ui.nav.scoring", 20), pad)


SUITE = LawBench()
