"""Open-ended legal work, graded against criteria as BigLaw Bench and PLawBench do."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lawbench_core.catalog.board_rules import BoardRules
from lawbench_core.catalog.hooks import Marking, Pages, Templates
from lawbench_core.catalog.suite import Suite
from lawbench_core.data import packs
from lawbench_core.data.sources import PublicFile, public_files
from lawbench_core.schema import Document, Example, Message, Progress, Score, Task
from lawbench_core.suites.rubric import files
from lawbench_core.suites.rubric.deal_points import fields
from lawbench_core.suites.rubric.rubrics import TASK

if TYPE_CHECKING:
    from typer import Typer


# The rest is imported on first use, so that listing tasks costs nothing.
def _manual(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.rubric import grading

    return grading.score_marks(example, answer, None, explain=explain)


def _judge(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.rubric import judging

    return judging.score(example, answer, explain)


class Rubrics(Suite):
    id = "rubric"
    tasks = (TASK, fields.TASK)
    readings = {"manual": _manual, "judge": _judge}
    splits = files.VERSIONS
    default_split = packs.STARTER  # the public tasks are downloaded only on request
    split_patterns = {}
    structured = True
    sources = tuple(files.VERSIONS)
    templates = Templates(
        head="rubric/head.html",
        hint="rubric/hint.html",
        peers="rubric/peers.html",
        board="rubric/board.html",
        board_item="rubric/item.html",
        upload="rubric/upload.html",
        marking="rubric/marking.html",
        feedback="rubric/feedback.html",
    )

    def tasks_in(self, split: str) -> tuple[Task, ...]:
        has_deals = split == "biglaw" or packs.has(split, fields.TASK.id)
        return self.tasks if has_deals else (TASK,)

    def load(self, task: Task, split: str, progress: Progress | None) -> Sequence[Example]:
        return files.load_examples(task, split, progress)

    def usual_files(self, split: str | None = None, models: Sequence[str] = ()) -> Sequence[PublicFile]:
        return list(public_files(split).values()) if split else super().usual_files()

    def gloss(self, option: str) -> Message | None:
        field = fields.BY_KEY.get(fields.key_of(option))
        return field and Message(f"rubric.deal.field.{field.id}")

    def original(self, example: Example, document: Document) -> Path | None:
        from lawbench_core.importing.rubrics import attachments

        return attachments.original(example, document)

    def case_text(self, example: Example) -> str:
        return "".join([example.question, *(document.name for document in example.documents)])

    def model_prompt(self, example: Example) -> str:
        from lawbench_core.suites.rubric import prompts

        return prompts.model_prompt(example)

    def measures(self, example: Example, answer: str, score: Score) -> Mapping[str, tuple[float, float]]:
        sourced = score.value is not None and "source" in score.parts
        return {"source": (score.parts["source"], 1)} if sourced else {}

    def score_marks(self, example: Example, answer: str, marks: object, explain: bool) -> Score:
        from lawbench_core.suites.rubric.overrides import Graders

        return Graders.of(example, marks).score(example, answer, explain=explain)

    def sample_marks(self, example: Example, sample: str) -> object:
        from lawbench_core.suites.rubric import overrides

        return overrides.of_sample(example, sample) if example.task == TASK.id else None

    def board_rules(self) -> BoardRules:
        from lawbench_core.suites.rubric.board import Rules

        return Rules(self)

    def marking(self) -> Marking:
        from lawbench_core.suites.rubric import marking

        return marking

    def pages(self) -> Pages:
        from lawbench_core.suites.rubric.pages import router

        return Pages(router)

    def add_commands(self, app: "Typer") -> None:
        from lawbench_core.suites.rubric import commands

        commands.register(app)


SUITE = Rubrics()
