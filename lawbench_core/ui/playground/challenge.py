"""The challenge: ten short questions, and a place among the published models on exactly those."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean

from lawbench_core import access, catalog, content
from lawbench_core.data import packs
from lawbench_core.errors import InputError
from lawbench_core.leaderboard import item_table
from lawbench_core.schema import Example, Task
from lawbench_core.ui.playground import navigation
from lawbench_core.ui.playground.event_input import EventInput, Given

SIZE = 10
MAX_LENGTH = 200  # characters of a question
HARDEST = 0.9  # where fewer models earn marks than this leaves, the gold may be at fault
TASKS = ("1-2", "3-6", "3-3")  # answered by tapping, and about the law itself
FAVOURITE = "GPT4"
_CHOICE = 12  # items near each step of difficulty, so that two challenges differ
_PATIENCE = 12.0  # seconds for the data, before the starter pack stands in


@dataclass(frozen=True)
class Result:
    """Totals are sums of item scores, out of the number of items."""

    answered: Sequence[tuple[Example, Given]]
    models: dict[str, float]  # the best first; none for the starter pack
    endpoint: float | None  # the visitor's own model's, once it has answered all

    @property
    def total(self) -> float:
        return _total([given.value for _, given in self.answered])

    @property
    def mistakes(self) -> list[tuple[int, Example, Given]]:
        numbered = enumerate(self.answered, 1)
        return [(n, example, given) for n, (example, given) in numbered if given.value < item_table.FULL]

    @property
    def standing(self) -> dict[str, int]:
        above = sum(total > self.total for total in self.models.values())
        below = sum(total < self.total for total in self.models.values())
        return {"above": above, "level": len(self.models) - above - below, "below": below}

    @property
    def columns(self) -> list[list[str]]:
        """The models at each whole score, for the picture."""
        scores = range(len(self.answered) + 1)
        return [[model for model, total in self.models.items() if int(total + 0.5) == n] for n in scores]

    @property
    def interval(self) -> tuple[int, int]:
        """Wilson's, at 95%, in points out of 100."""
        count, z = len(self.answered), NormalDist().inv_cdf(0.975)
        middle = self.total + z**2 / 2
        half = z * (self.total * (count - self.total) / count + z**2 / 4) ** 0.5
        return round(100 * (middle - half) / (count + z**2)), round(100 * (middle + half) / (count + z**2))


def rivals() -> int:
    table = item_table.table_of(catalog.get_suite().id)
    return len(table.models) if table else 0


def deal(chance: random.Random) -> list[Example]:
    """From the easiest to the hardest. Without the data, from the starter pack, which no model has sat."""
    tasks = [catalog.get_task(task_id) for task_id in TASKS]
    if dealt := _rising(_published(tasks), chance):
        return dealt
    starters = [one for task in tasks for one in catalog.load(task.id, packs.STARTER) if _is_fit(one)]
    if len(starters) < SIZE:
        raise InputError("playground.challenge.too_few")
    return sorted(chance.sample(starters, SIZE), key=lambda example: len(example.question))


def named(link: str) -> list[Example]:
    """The items of a challenge's link, which anyone may have written."""
    ids = link.split(",")
    if len(ids) != SIZE or len(set(ids)) != SIZE:
        raise InputError("playground.challenge.bad_link")
    examples = [navigation.open_example(example_id) for example_id in ids]
    if any(example.task not in TASKS or content.is_sensitive(example) for example in examples):
        raise InputError("playground.challenge.bad_link")
    return examples


def result(asked: EventInput) -> Result:
    examples = named(asked.challenge)
    if any(example.id not in asked.given for example in examples):
        raise InputError("playground.challenge.unfinished")
    answered = [(example, asked.given[example.id]) for example in examples]
    models = {model: _total([mean * SIZE]) for model, mean in item_table.means(examples).items()}
    sat = [given.endpoint for _, given in answered if given.endpoint is not None]
    ranked = dict(sorted(models.items(), key=lambda entry: -entry[1]))
    return Result(answered, ranked, _total(sat) if len(sat) == SIZE else None)


def _total(values: Sequence[float]) -> float:
    """As it is shown, so that two totals that look the same are level."""
    return round(round(sum(values), 3), 1)


def _is_fit(example: Example) -> bool:
    suite = catalog.suite_of(example.task)
    return (
        len(example.question) <= MAX_LENGTH
        and not content.is_sensitive(example)
        and not content.replaced_statutes(example)
        and not suite.excludes(example)
        and suite.ceiling(example) is None
        and access.is_open(example)
    )


def _published(tasks: Sequence[Task]) -> list[list[tuple[Example, float]]]:
    """For each task whose data is at hand, its fit items and their difficulty."""
    fetches = [navigation.fetch(task, catalog.default_split(task.id)) for task in tasks]
    deadline = time.monotonic() + _PATIENCE
    pools = []
    for fetch in fetches:
        fetch.wait(deadline - time.monotonic())
        rated = ((one, item_table.difficulty(one)) for one in fetch.result or () if _is_fit(one))
        pools.append([(one, hard) for one, hard in rated if hard is not None and hard <= HARDEST])
    return [pool for pool in pools if len(pool) >= SIZE]


def _rising(pools: Sequence[list[tuple[Example, float]]], chance: random.Random) -> list[Example]:
    """The tasks take turns, at even steps of difficulty."""
    if not pools:
        return []
    easiest = fmean(min(hard for _, hard in pool) for pool in pools)
    dealt = []
    for step in range(SIZE):
        pool, wanted = pools[step % len(pools)], easiest + (HARDEST - easiest) * step / (SIZE - 1)
        pool.sort(key=lambda entry: abs(entry[1] - wanted))
        dealt.append(pool.pop(chance.randrange(min(_CHOICE, len(pool)))))
    return [example for example, _ in sorted(dealt, key=lambda entry: entry[1])]
