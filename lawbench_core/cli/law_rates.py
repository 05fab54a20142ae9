"""The rates of invented, repealed and misquoted law, which `score` and `run` print beside their scores."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from lawbench_core.cli import terminal
from lawbench_core.wording import say

if TYPE_CHECKING:
    from lawbench_core.results.answer_sets import AnswerFile
    from lawbench_core.results.law_citations import Checked


def checked_in(files: Sequence["AnswerFile"]) -> list["Checked"]:
    from lawbench_core.results import batch, law_citations

    if not law_citations.has_book():
        return []
    with terminal.progress_bar() as progress:
        return batch.score_files(files, None, progress, batch.check_law).citations


def as_json(checked: Iterable["Checked"]) -> list[dict[str, object]]:
    from lawbench_core.results.law_citations import by_model

    return [{"model": model, "split": split, **rates.as_json()} for model, split, rates in by_model(checked)]


def print_rates(checked: Sequence["Checked"], tasks: Iterable[str]) -> None:
    """Without the statute book, one line says how to get it."""
    from lawbench_core.results import law_citations

    if not checked and any(map(law_citations.is_in_chinese, tasks)) and not law_citations.has_book():
        print(say("law.rates_need_book"))
    pooled = law_citations.by_model(checked)
    terminal.print_lines(say(law_citations.sentence(model, rates)) for model, _, rates in pooled)
