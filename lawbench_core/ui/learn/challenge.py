"""The challenge: ten short questions, and a place among the published models on exactly those."""

import random
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import islice
from statistics import NormalDist, fmean

from lawbench_core import access, catalog, scoring
from lawbench_core.catalog import content
from lawbench_core.data import packs
from lawbench_core.errors import InputError
from lawbench_core.law import notes, repeals
from lawbench_core.results import item_table
from lawbench_core.schema import Example, ItemId, Language
from lawbench_core.ui import items
from lawbench_core.ui.learn.sent import Given, Sent
from lawbench_core.wording import say

SIZE = 10
MAX_LENGTH = 200  # characters of a question
HARDEST = 0.9  # past this difficulty, the gold may be at fault
_CHOICE = 8  # items near each step of difficulty, so that two challenges differ
_PATIENCE = 12.0  # seconds for the data, before the starter pack stands in
_RETOLD_FIRST: tuple[Language, ...] = ("en", "zh")

Pool = list[tuple[Example, float]]  # items and their difficulty


@dataclass(frozen=True)
class Offer:
    """What the first page shows."""

    question: Example | None  # of the day
    rival: str  # empty where a challenge would have no ranking
    others: int
    untranslated: bool  # whether that is for want of items in English


@dataclass(frozen=True)
class Result:
    """Totals are sums of item scores, out of the number of items."""

    answered: Sequence[tuple[Example, Given]]
    models: dict[str, float]  # the best first; none for the starter pack
    rival: str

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


def tasks() -> list[str]:
    return list(dict.fromkeys(catalog.get_suite().challenge_tasks))


def rival_on(example: Example) -> tuple[str, float] | None:
    """The rival's name and its score on the item, if it answered."""
    suite = catalog.suite_of(example.task)
    values = item_table.values(example)
    return next(((suite.model_name(m), values[m]) for m in suite.usual_models[:1] if m in values), None)


def rival() -> str:
    suite = catalog.get_suite()
    return suite.model_name(suite.usual_models[0])


def offer(language: Language, today: date) -> Offer:
    """The question of the day is the same for everyone, in both languages, so that a reload keeps it."""
    at_hand = _at_hand(items.DOWNLOAD_PATIENCE)
    ranked = any(_has_enough(task, language) for task in at_hand)
    pools = (_rated(task, own) for own in _RETOLD_FIRST for task in at_hand if _has_enough(task, own))
    daily = next(pools, [])
    question = _of_the_day([example for example, _ in daily if _is_short(example)], today)
    question = question or _of_the_day(list(catalog.load(tasks()[0], packs.STARTER)), today)
    table = item_table.table_of(catalog.get_suite().id)
    others = len(table.models) - 1 if table else 0
    return Offer(question, rival() if ranked else "", others, bool(daily and not ranked))


def _of_the_day(candidates: list[Example], today: date) -> Example | None:
    random.Random(today.toordinal()).shuffle(candidates)
    return next((one for one in candidates if _is_fit(one) and access.is_open(one)), None)


def deal(chance: random.Random, met: Container[str] = (), language: Language = "zh") -> list[Example]:
    """From the easiest to the hardest.

    Without the data, or with too little of it in English, from the starter pack, which no model has sat.
    """
    pools = {task: _open(_rated(task, language), met) for task in _at_hand(_PATIENCE)}
    turns = [pools[task] for task in catalog.get_suite().challenge_tasks if len(pools.get(task, ())) >= SIZE]
    if turns:
        return _rising(turns, chance)
    starters = [one for task in tasks() for one in catalog.load(task, packs.STARTER) if _is_fit(one)]
    starters = [one for one in starters if _is_short(one) and access.is_open(one)]
    if len(starters) < SIZE:
        raise InputError("learn.challenge.too_few")
    chance.shuffle(starters)
    starters.sort(key=lambda example: example.id in met)
    return sorted(starters[:SIZE], key=lambda example: len(example.question))


def named(link: str) -> list[Example]:
    """The items of a challenge's link, which anyone may have written."""
    ids = link.split(",")
    if len(ids) != SIZE or len(set(ids)) != SIZE:
        raise InputError("learn.challenge.bad_link")
    wanted = [ItemId.parse(example_id)[:2] for example_id in ids]
    if any(task not in tasks() or split not in catalog.listed_splits(task) for split, task in wanted):
        raise InputError("learn.challenge.bad_link")
    if not set(wanted) <= {example.item[:2] for example in items.at_hand(wanted)}:
        raise InputError("learn.challenge.no_data")
    examples = [items.open_example(example_id) for example_id in ids]
    if any(content.is_sensitive(example) for example in examples):
        raise InputError("learn.challenge.bad_link")
    return examples


def in_brief(example: Example, language: Language) -> str:
    """The question without its options, in English where that is wanted and there."""
    if language == "en" and (account := notes.english(example)):
        return f"{account.facts} {account.question}".strip()
    translated = items.english(example).partition("\n")[0] if language == "en" else ""
    return translated or content.split_options(example)[0]


def spelt_out(example: Example, answer: str | None = None, language: Language = "zh") -> str:
    """The gold's or an answer's charges, or its letter with that option's words."""
    suite = catalog.suite_of(example.task)
    if answer is None:
        labels = suite.gold_labels(example)
    elif read := scoring.score_example(example, answer, suite.offered_readings[-1], explain=False).read:
        labels = list(map(str, read if isinstance(read, list | tuple) else [read]))
    else:
        return answer
    if content.is_lettered(catalog.get_task(example.task)):
        account = notes.english(example) if language == "en" else None
        words = account.options if account else content.split_options(example)[1]
    else:
        words = {label: say(gloss, language) for label in labels if (gloss := suite.gloss(label))}
    between = ". " if content.is_lettered(catalog.get_task(example.task)) else " "
    return "、".join(label + between + words[label] if words.get(label) else label for label in labels)


def result(asked: Sent) -> Result:
    examples = named(asked.challenge)
    if any(example.id not in asked.given for example in examples):
        raise InputError("learn.challenge.unfinished")
    answered = [(example, asked.given[example.id]) for example in examples]
    name = catalog.get_suite().model_name
    models = {name(model): _total([mean * SIZE]) for model, mean in item_table.means(examples).items()}
    ranked = dict(sorted(models.items(), key=lambda entry: -entry[1]))
    return Result(answered, ranked, rival())


def _total(values: Sequence[float]) -> float:
    """As it is shown, so that two totals that look the same are level."""
    return round(round(sum(values), 3), 1)


def _is_short(example: Example) -> bool:
    return len(example.question) <= MAX_LENGTH


def _is_fit(example: Example) -> bool:
    suite = catalog.suite_of(example.task)
    return (
        not content.is_sensitive(example)
        and not repeals.named_in(example)
        and not suite.excludes(example)
        and suite.ceiling(example) is None
        and notes.is_sound(example)
    )


def _has_been_read(example: Example) -> bool:
    """Beside the law of today, for its note or its English account. Any other may be outdated."""
    return bool(notes.english(example) or notes.note(example))


def _rate(task_id: str, language: Language) -> Iterator[tuple[Example, float]]:
    """For a task whose data is at hand. Where no model has full marks, the gold may be at fault."""
    for one in filter(notes.english if language == "en" else _is_short, catalog.load(task_id)):
        solved = _has_been_read(one) and max(item_table.values(one).values(), default=0) >= item_table.FULL
        if solved and _is_fit(one) and (hard := item_table.difficulty(one)) is not None and hard <= HARDEST:
            yield one, hard


@cache
def _rated(task_id: str, language: Language) -> Pool:
    return list(_rate(task_id, language))


@cache
def _has_enough(task_id: str, language: Language) -> bool:
    """The first page must not wait until every item is rated."""
    return len(list(islice(_rate(task_id, language), SIZE))) == SIZE


def _at_hand(patience: float) -> list[str]:
    """The tasks whose data is here, or comes in time."""
    examples = items.at_hand([(catalog.default_split(task), task) for task in tasks()], patience)
    return list(dict.fromkeys(example.task for example in examples))


def _open(pool: Pool, met: Container[str]) -> Pool:
    """Those not yet met, while they are enough."""
    shown = [entry for entry in pool if access.is_open(entry[0])]
    unmet = [entry for entry in shown if entry[0].id not in met]
    return unmet if len(unmet) >= SIZE else shown


def _rising(turns: Sequence[Pool], chance: random.Random) -> list[Example]:
    """The tasks take turns, at even steps of difficulty."""
    easiest = fmean(min(hard for _, hard in pool) for pool in turns)
    dealt = []
    for step in range(SIZE):
        pool, wanted = turns[step % len(turns)], easiest + (HARDEST - easiest) * step / (SIZE - 1)
        pool.sort(key=lambda entry: abs(entry[1] - wanted))
        dealt.append(pool.pop(chance.randrange(min(_CHOICE, len(pool)))))
    return [example for example, _ in sorted(dealt, key=lambda entry: entry[1])]
