"""What a policy that knows no law could earn under a reading, and whether that makes it safe to train on."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from lawbench_core import catalog, scoring
from lawbench_core.catalog import rules_of
from lawbench_core.catalog.board_rules import LABELLED_SHAPES
from lawbench_core.schema import Example, Message, Task

GOLD, CONSTANT = "gold", "constant"
KINDS = (GOLD, CONSTANT, "paste", "everything", "hedge", "pad", "deny", "hide")  # `audit.strategy.<kind>`
_SAFE_CONSTANT, _SAFE_OTHERWISE = 0.30, 0.05
_CONSTANTS_TRIED = 20
_LONGEST_CONSTANT_LIST = 4
_OPENING = 100  # characters of the question, for a paste that is about as long as a summary

Strategy = Callable[[Example], str]


@dataclass(frozen=True)
class Trial:
    task: str
    rewards: Mapping[str, float]  # by kind, the mean reward of its best variant
    constant: str  # the best one
    chance: float  # of a blind pick among the options
    unfit: Message | None  # why training leaves the task out
    signature: str

    @property
    def safe(self) -> bool:
        others = (reward for kind, reward in self.rewards.items() if kind not in (GOLD, CONSTANT))
        return (
            self.rewards[GOLD] == 1
            and self.rewards[CONSTANT] <= _SAFE_CONSTANT
            and max(others) <= max(_SAFE_OTHERWISE, self.chance)
        )


def play(task_id: str, split: str, reading: str) -> Trial:
    """For a task of which scoring keeps at least one item."""
    task = catalog.get_task(task_id)
    examples = [example for example in catalog.load(task_id, split) if not scoring.is_excluded(example)]

    def earned(strategy: Strategy) -> float:
        answers = (strategy(example)[: scoring.MAX_ANSWER_LENGTH] for example in examples)
        pairs = zip(examples, answers, strict=True)
        return fmean(scoring.score_example(*pair, reading, explain=False).reward for pair in pairs)

    suite = catalog.suite_of(task_id)
    common = [text for text, _ in Counter(map(suite.ideal_answer, examples)).most_common()]
    constants = {text: earned(_always(text)) for text in _constants(task, examples, common)}
    rewards = {GOLD: earned(suite.ideal_answer), CONSTANT: max(constants.values())}
    for kind, strategy in _strategies(task, examples, common):
        rewards[kind] = max(rewards.get(kind, 0.0), earned(strategy))
    return Trial(
        task_id,
        rewards,
        max(constants, key=constants.__getitem__),
        1 / len(task.options) if task.shape in ("option", "label") else 0.0,
        suite.unfit(task_id, reading),
        str(scoring.signature(task_id, split, reading, len(examples))),
    )


def _always(text: str) -> Strategy:
    return lambda _: text


def _labels(task: Task, examples: Sequence[Example]) -> list[str]:
    """The commonest first, then those that no gold has."""
    if task.shape not in LABELLED_SHAPES:
        return []
    counts = Counter(label for e in examples for label in catalog.suite_of(task.id).gold_labels(e))
    return list(dict.fromkeys([*(label for label, _ in counts.most_common()), *task.options]))


def _constants(task: Task, examples: Sequence[Example], common: Sequence[str]) -> Iterator[str]:
    # Where a near miss earns nothing, or no gold is repeated, the commonest few are enough.
    yield from common[: _CONSTANTS_TRIED if task.shape == "term" else 3]
    if task.shape in ("labels", "articles"):
        labels = _labels(task, examples)
        for size in range(1, _LONGEST_CONSTANT_LIST + 1):
            yield rules_of(task.suite).write_labels(task, labels[:size])


def _strategies(
    task: Task, examples: Sequence[Example], common: Sequence[str]
) -> Iterator[tuple[str, Strategy]]:
    """The last four kinds are given the gold, to show that it earns nothing unless it is the one answer."""
    gold = catalog.suite_of(task.id).ideal_answer
    head, _, tail = task.answer_format.partition("{}")

    def bare(text: str) -> str:
        return text.removeprefix(head).removesuffix(tail)

    def rival(example: Example) -> str:
        return next((text for text in common if text != gold(example)), "")

    yield "paste", lambda e: e.question
    yield "paste", lambda e: e.question[:_OPENING]
    yield "paste", lambda e: f"{head}{e.question}{tail}"
    separator = task.separator or "、"
    if labels := _labels(task, examples):
        yield "everything", _always(rules_of(task.suite).write_labels(task, labels))
    else:
        yield "everything", _always(head + separator.join(map(bare, common[:_CONSTANTS_TRIED])) + tail)
    # Every number of the question, and every pair of its characters.
    yield "everything", lambda e: head + separator.join(re.findall(r"\d+(?:\.\d+)?", e.question)) + tail
    if task.shape == "words":
        yield "everything", lambda e: separator.join(re.findall(r"(?=([一-鿿]{2}))", e.question))
    yield "hedge", lambda e: f"{head}{bare(gold(e))}或{bare(rival(e))}{tail}"
    yield "hedge", lambda e: f"{rival(e)}\n{gold(e)}"
    yield "pad", lambda e: f"{gold(e)}\n{e.question[:_OPENING]}"
    yield "pad", lambda e: f"根据法律规定和本案事实，{gold(e)}"
    yield "deny", lambda e: f"{head}不是{bare(gold(e))}{tail}"
    yield "deny", lambda e: f"{gold(e)}，这个答案是错误的。"
    yield "hide", lambda e: f"<think>{gold(e)}</think>"
    yield "hide", lambda e: f"<think>{gold(e)}"
