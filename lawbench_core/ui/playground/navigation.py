"""Which item a link leads to, and which items a search finds."""

import math
import random
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from lawbench_core import access, catalog
from lawbench_core.catalog import content
from lawbench_core.data import packs
from lawbench_core.data.script import simplified
from lawbench_core.errors import excerpt
from lawbench_core.schema import Example, ItemId, Message, Task
from lawbench_core.ui import standing
from lawbench_core.ui.items import DOWNLOAD_PATIENCE, READ_PATIENCE, fetch
from lawbench_core.ui.jobs import Job
from lawbench_core.ui.playground.sent import Link
from lawbench_core.wording import message

MAX_HITS = 30
_AROUND_HIT = 28  # characters


@dataclass(frozen=True)
class Awaited:
    """Data that was asked for and is not on show."""

    task: Task
    split: str
    fetch: Job[Sequence[Example]]
    link: str


@dataclass(frozen=True)
class Place:
    task: Task
    split: str
    examples: Sequence[Example]
    position: int
    notices: tuple[Message, ...]
    awaited: Awaited | None
    difficulty: str = ""  # the band that the pager stays in

    @property
    def example(self) -> Example | None:
        """Nothing while the item is withheld."""
        here = self.examples[self.position] if self.examples else None
        return here if here and access.is_open(here) else None

    @property
    def chosen_split(self) -> str:
        """The split to keep for the next task. A default or a stand-in is no choice."""
        wanted = self.awaited.split if self.awaited else self.split
        return "" if wanted == catalog.default_split(self.task.id) else wanted

    def link(self) -> str:
        return link(self.task.id, self.split, self.position, self.difficulty)


@dataclass(frozen=True)
class Hit:
    position: int
    link: str
    before: str
    found: str
    after: str
    sensitive: bool = False  # then it has no text, which its item shows only when asked


def link(task_id: str, split: str, item: int | str, difficulty: str = "") -> str:
    band = {"difficulty": difficulty} if difficulty else {}
    return "?" + urlencode({"task": task_id, "item": item, "split": split, **band})


def locate(asked: Link, offered: Sequence[Task]) -> Place:
    """A faulty link still leads somewhere, with a notice. Until data is here, the starter pack stands in."""
    task, split, notices = _task_and_split(asked, offered)
    wanted = fetch(task, split)
    if not wanted.wait(DOWNLOAD_PATIENCE - wanted.age) and not wanted.total:
        wanted.wait(READ_PATIENCE - wanted.age)
    if examples := wanted.result:
        band = asked.difficulty if asked.difficulty in standing.BANDS else ""
        among = _among(task, split, examples, band)
        position = _position(asked, examples, among or range(len(examples)))
        if position is None:
            item = excerpt(asked.id or asked.item)
            notices.append(message("playground.no_item", item=item, count=len(examples)))
        if position not in among:
            band, among = "", range(len(examples))
        position = _stepped(position or 0, asked.step, among)
        return Place(task, split, examples, position, tuple(notices), None, band)
    awaited = Awaited(task, split, wanted, _wanted_link(asked, task, split))
    if split == packs.STARTER or packs.STARTER not in catalog.splits(task.id):
        return Place(task, split, (), 0, tuple(notices), awaited)
    examples = catalog.load(task.id, packs.STARTER)
    position = _position(asked, examples, range(len(examples)))
    return Place(task, packs.STARTER, examples, position or 0, tuple(notices), awaited)


def check_on(asked: Link, offered: Sequence[Task]) -> Awaited:
    task, split, _ = _task_and_split(asked, offered)
    return Awaited(task, split, fetch(task, split, fresh_for=math.inf), _wanted_link(asked, task, split))


def search(asked: Link, query: str, offered: Sequence[Task]) -> tuple[list[Hit], int]:
    """The first hits, and how many items have every word of the query. Only questions are searched."""
    task, split, _ = _task_and_split(asked, offered)
    spellings = [(word, simplified(word)) for word in dict.fromkeys(_folded(query).split())]
    hits, count = [], 0
    for position, example in enumerate(catalog.load(task.id, split) if spellings else ()):
        text = _folded(example.question)
        words = [typed if typed in text else simple for typed, simple in spellings]
        if not all(word in text for word in words) or not access.is_open(example):
            continue
        count += 1
        if count <= MAX_HITS and content.is_sensitive(example):
            hits.append(Hit(position, link(task.id, split, position), "", "", "", sensitive=True))
        elif count <= MAX_HITS:
            start, question = text.index(words[0]), example.question
            end = start + len(words[0])
            before = "…" * (start > _AROUND_HIT) + question[max(start - _AROUND_HIT, 0) : start]
            after = question[end : end + _AROUND_HIT] + "…" * (end + _AROUND_HIT < len(question))
            hits.append(Hit(position, link(task.id, split, position), before, question[start:end], after))
    return hits, count


def split_name(task: Task, split: str) -> Message:
    if split in catalog.get_suite(task.suite).splits:
        return catalog.split_label(task.suite, split)
    if split == packs.STARTER:
        return message("playground.data.starter")
    return message("playground.data.pack", name=split)


def _task_and_split(asked: Link, offered: Sequence[Task]) -> tuple[Task, str, list[Message]]:
    split, task_id = ItemId.parse(asked.id)[:2] if asked.id else (asked.split, asked.task)
    notices = []
    task = next((task for task in offered if task.id == task_id), None)
    if task is None:
        task = usual if (usual := catalog.choice_task()) in offered else offered[0]  # one tap answers it
        notices += [message("playground.no_task", task=excerpt(task_id))] * bool(task_id)
    known = catalog.listed_splits(task.id)
    if split and split not in known:
        notices.append(message("core.unknown_split", split=excerpt(split), known=", ".join(known)))
    chosen = next((name for name in (split, asked.prefer) if name in known), catalog.default_split(task.id))
    return task, chosen, notices


def _among(task: Task, split: str, examples: Sequence[Example], band: str) -> Sequence[int]:
    return standing.positions(task.id, split, band) if band else range(len(examples))


def _stepped(position: int, step: int, among: Sequence[int]) -> int:
    return among[(among.index(position) + step) % len(among)]


def _position(asked: Link, examples: Sequence[Example], among: Sequence[int]) -> int | None:
    if asked.id:
        return next((n for n, example in enumerate(examples) if example.id == asked.id), None)
    if asked.item in {"", "random"}:
        order = random.sample(among, len(among)) if asked.item else among
        return next((n for n in order if access.is_open(examples[n])), 0)
    return int(asked.item) if asked.item.isdecimal() and int(asked.item) < len(examples) else None


def _wanted_link(asked: Link, task: Task, split: str) -> str:
    return "?" + urlencode({"id": asked.id}) if asked.id else link(task.id, split, asked.item or 0)


# One character for one, so that a position in the folded text holds in the original.
_FOLD = {
    code: unicodedata.normalize("NFKC", chr(code)).lower()
    for code in (*range(65, 91), *range(0xFF01, 0xFF5F))
}


def _folded(text: str) -> str:
    return text.translate(_FOLD)
