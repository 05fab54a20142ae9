"""A suite: all that is particular to one benchmark. The product knows suites by this class alone."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lawbench_core.catalog.board_rules import BoardRules
from lawbench_core.catalog.hooks import Marking, Pages, Templates
from lawbench_core.data.sources import PublicFile, public_files
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import (
    MANUAL,
    Difference,
    Document,
    Example,
    Grounds,
    Message,
    Progress,
    Score,
    Signature,
    Task,
)

if TYPE_CHECKING:
    from typer import Typer

# Scores an answer. With the last argument false it may leave out evidence and the parts that only explain.
Scorer = Callable[[Task, Example, str, bool], Score]


class Suite:
    """A suite needs an id, tasks and a reading. Its items come from `load`, or from a starter pack.

    Every other member has a default. The product finds nothing of a suite by its name: all is a member here.

    >>> from pathlib import Path
    >>> from lawbench_core.plugin import Suite, Task, grade_as_meant
    >>> class Mine(Suite):
    ...     id = "mine"
    ...     tasks = (Task("mine-1", "mine", "recall", "option", "accuracy", options=tuple("ABCD")),)
    ...     readings = {"corrected": grade_as_meant}
    ...     assets = Path("assets")
    >>> [task.id for task in Mine().usual_tasks]
    ['mine-1']
    """

    id: str
    tasks: tuple[Task, ...]
    readings: Mapping[str, Scorer]  # the default first
    revision = ""  # a plug-in changes this whenever its scores change; signatures carry it
    lenient_reading: str | None = None  # takes an answer as it was meant, where the default one does not
    splits: Mapping[str, str] = {}  # the version of each split's data; packs are not listed
    # Of `splits`, those that are a part of the default one: by task, the own ids of their items.
    subsets: Mapping[str, Mapping[str, Sequence[str]]] = {}
    assets: Path | None = None  # a plug-in's folder with text/, starter/ and templates/
    # The published models whose answers are fetched unasked. A visitor plays against the first.
    usual_models: tuple[str, ...] = ()
    # Published models that others than the benchmark's authors ran, each with the month, as 2025-04.
    third_party_runs: Mapping[str, str] = {}
    # By task, how many items of the published answer files are not in the data. Scoring leaves them out.
    stray_items: Mapping[str, int] = {}
    structured = False  # whether a file may give a gold as JSON, and one answer as a list of lines
    sources: tuple[str, ...] = ()  # its lists of public files in assets/sources
    option_gold = "{}"  # how a gold spells the letter of an option
    folds_instructions = False  # whether the answer controls make its instructions needless to read
    # Learn's challenge deals from these in turn. They are answered by tapping, and rest on a statute.
    challenge_tasks: tuple[str, ...] = ()
    demo_items: Mapping[str, int] = {}  # by task, how many starter items the demonstration class takes
    templates = Templates()

    @property
    def name(self) -> Message:
        return Message(f"{self.id}.name")

    @property
    def usual_tasks(self) -> tuple[Task, ...]:
        """Those that a run takes unasked, and that make the overall score."""
        return tuple(task for task in self.tasks if not task.on_request)

    @property
    def default_split(self) -> str:
        return next(iter(self.splits), "starter")

    @property
    def split_patterns(self) -> Mapping[str, str]:
        """Where there are several splits, how the name of a file or a folder spells each, as a pattern."""
        return {split: split.replace("_", "[-_ ]?") for split in self.splits if len(self.splits) > 1}

    @property
    def default_reading(self) -> str:
        return next(iter(self.readings))

    @property
    def offered_readings(self) -> tuple[str, ...]:
        """Those that the playground and studies score by: the default, then any lenient one."""
        return tuple(filter(None, (self.default_reading, self.lenient_reading)))

    @property
    def by_hand(self) -> bool:
        """Whether an answer waits for a person's marks. A gold then guides them, and is no answer to show."""
        return self.default_reading == MANUAL

    # Data

    def tasks_in(self, split: str) -> tuple[Task, ...]:
        """Those that a split can have."""
        return self.tasks

    def load(self, task: Task, split: str, progress: Progress | None) -> Sequence[Example]:
        """The items of one of `splits`."""
        raise NotImplementedError

    def data_files(self, task_id: str, split: str) -> Sequence[PublicFile]:
        """What `load` would download."""
        return ()

    def usual_files(self, split: str | None = None, models: Sequence[str] = ()) -> Sequence[PublicFile]:
        """What `data fetch` downloads. `models` are those whose published answers are wanted."""
        if self.sources and not split:
            return [file for source in self.sources for file in public_files(source).values()]
        splits = [split] if split else self.splits
        files = (file for name in splits for task in self.tasks for file in self.data_files(task.id, name))
        answers = self.published_answers(split or self.default_split)
        if unknown := [model for model in models if model not in answers]:
            raise InputError("data.unknown_model", model=excerpt(unknown[0]), known=", ".join(answers))
        answered = (file for model in models or self.usual_models for file in answers.get(model, {}).values())
        return list(dict.fromkeys([*files, *answered]))

    def file_groups(self) -> Mapping[str, Sequence[PublicFile]]:
        """The rows of `data status`."""
        groups = {source: list(public_files(source).values()) for source in self.sources}
        return groups or {self.id: self.usual_files()}

    def size(self, task_id: str, split: str) -> int | None:
        """How many items there are, where that is known without the data."""
        return None

    def gold_digests(self, task_id: str, split: str) -> Mapping[str, int]:
        """By own id, `answers.golds.digest` of each item, where that is known without the data."""
        return {}

    def published_answers(self, split: str) -> Mapping[str, Mapping[str, PublicFile]]:
        """By model and task, the usual models first."""
        return {}

    def model_name(self, model: str) -> str:
        """As its makers write it, for Learn. Elsewhere a model keeps the name that commands take."""
        return model

    # Answer files

    def split_of_prompts(self, prompts: Sequence[str]) -> str | None:
        """Where stored prompts show which split was asked."""
        return None

    def question_in_prompt(self, task_id: str, prompt: str, reading: str | None = None) -> str:
        """For a task whose score depends on the question as the model got it."""
        return ""

    def cautions(self, file: str, prompts: Sequence[str], scores: Sequence[Score]) -> list[Message]:
        """What a reader of this file's score should be told."""
        return []

    # Items

    def excludes(self, example: Example) -> bool:
        """Whether scoring leaves the item out, whatever the answer."""
        return False

    def case_text(self, example: Example) -> str:
        """Equal for items that rest on one case."""
        return example.question

    def model_prompt(self, example: Example) -> str:
        """All that a model is sent. Raises InputError if the item cannot be put to one."""
        return example.prompt

    def gloss(self, option: str) -> Message | None:
        """A few words beside an option that is hard to understand."""
        return None

    def original(self, example: Example, document: Document) -> Path | None:
        """The PDF from which an inline document's text was taken, if this machine has it."""
        return None

    def grounds(self, example: Example, score: Score | None) -> Grounds | None:
        """The Chinese law behind an item, which the feedback then shows."""
        return None

    # Golds. All of these give the gold away.

    def gold_labels(self, example: Example) -> list[str]:
        """For a task whose scores have the chosen labels as `read`. Letters need no `;` between them."""
        if any(task.id == example.task and task.options[:2] == ("A", "B") for task in self.tasks):
            return re.findall(r"(?<![a-z])[A-Z](?![a-z])", example.gold)
        return [label.strip() for label in example.gold.split(";") if label.strip()]

    def ideal_answer(self, example: Example) -> str:
        """The gold, spelt as the default reading wants it."""
        return example.gold

    def ceiling(self, example: Example) -> Message | None:
        """Why no text earns full marks under the default reading, if that is so."""
        return None

    # Scores

    def difference(self, example: Example, answer: str, default: Score, lenient: Score) -> Difference | None:
        """Why the two readings score this answer differently."""
        return None

    def measures(self, example: Example, answer: str, score: Score) -> Mapping[str, tuple[float, float]]:
        """Figures beside the score, each a numerator and a denominator that are summed over the items."""
        return {}

    def unfit(self, task_id: str, reading: str | None) -> Message | None:
        """Why a reading that is meant for training leaves the task out, unless it is asked for by name."""
        return None

    def shortfall(self, signature: Signature) -> Message | None:
        """What the scorer lacked, if a later download could change the score."""
        return None

    def score_marks(self, example: Example, answer: str, marks: object, explain: bool) -> Score:
        """For a suite with the reading "manual": the score by its graders' marks, which are JSON data."""
        raise NotImplementedError

    def sample_marks(self, example: Example, sample: str) -> object:
        """The marks that come with one of an item's sample answers, if any do."""
        return None

    # Parts of the higher layers. Import them inside the method, so that scoring does not wait for them.

    def board_rules(self) -> BoardRules:
        """Published scores, baselines and the rule for the overall score."""
        return BoardRules(self)

    def marking(self) -> Marking | None:
        """A sheet for the reading "manual". Without one, the organiser gives each answer a number."""
        return None

    def pages(self) -> Pages | None:
        """Further pages of the web app."""
        return None

    def add_commands(self, app: "Typer") -> None:
        """Adds to the `lawbench` command."""
