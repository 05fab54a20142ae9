"""How a model's answers cite Chinese law: how often an article is invented, repealed or misquoted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from lawbench_core import catalog, settings
from lawbench_core.data import download
from lawbench_core.data.sources import public_files
from lawbench_core.errors import LawBenchError
from lawbench_core.results.answer_sets import AnswerSet
from lawbench_core.schema import Message
from lawbench_core.wording import message

if TYPE_CHECKING:
    from lawbench_core.law.rates import Rates


class Checked(NamedTuple):
    """The citations of one answer set."""

    model: str
    split: str
    rates: "Rates"


def has_book() -> bool:
    """Scoring never downloads the book by itself, which is large."""
    pinned, updated = next(iter(public_files("statutes").values())), settings.home() / "statutes"
    if not download.is_stored(pinned) and not updated.exists():
        return False  # which spares most scoring the import below
    from lawbench_core.law import edition

    try:
        return all(map(download.is_stored, edition.current().files.values()))
    except LawBenchError:
        return False


def is_in_chinese(task_id: str) -> bool:
    return not catalog.get_task(task_id).instruction.isascii()


def check(sets: Iterable[AnswerSet]) -> Iterator[Checked]:
    for answers in sets:
        if is_in_chinese(answers.task):
            from lawbench_core.law.rates import Rates

            texts = (answer.text for answer in answers.answers if answer.text is not None)
            yield Checked(answers.model, answers.split, Rates.of(texts))


def by_model(checked: Iterable[Checked]) -> list[Checked]:
    """Over all tasks, for each model and split that cites anything."""
    each: dict[tuple[str, str], list[Rates]] = defaultdict(list)
    for model, split, rates in checked:
        each[model, split].append(rates)
    pooled = (Checked(model, split, sum(own[1:], own[0])) for (model, split), own in each.items())
    return [own for own in pooled if own.rates.citing]


def sentence(model: str, rates: "Rates") -> Message:
    shares = {name: "–" if share is None else f"{share:.1%}" for name, share in rates.shares.items()}
    counts = {"citations": rates.statuses.total(), "quotations": rates.quotations.total()}
    return message("law.rates", model=model, answers=rates.citing, book=rates.book, **counts, **shares)
