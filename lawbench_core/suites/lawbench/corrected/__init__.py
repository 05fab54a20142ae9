"""The corrected reading: the official metrics, applied to what the answer meant.

    answer -> reply (no reasoning or template) -> mentions of values -> the value settled on -> grading

No reader is given the gold. docs/corrected-reading.md has the rules.
"""

from collections.abc import Callable
from dataclasses import replace

from lawbench_core.graders import labels, quantities
from lawbench_core.schema import Example, Score, Task
from lawbench_core.suites.lawbench import golds
from lawbench_core.suites.lawbench.corrected.reply import find_reply
from lawbench_core.wording import message


def score(task: Task, example: Example, answer: str, explain: bool) -> Score:
    if reason := golds.why_left_out(example):
        return Score("excluded", None, task.metric, summary=reason)
    return _BY_SHAPE[task.shape](task, example, find_reply(answer, example), explain)


# Each reader is imported when its task is first scored, since compiling its patterns takes a moment.
def _option(task: Task, example: Example, reply: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench.corrected.options import read_options

    chosen = read_options(reply, task.options, example.question)
    return labels.grade_choice(task, chosen, golds.choice(task, example.gold), explain)


def _label(task: Task, example: Example, reply: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench.corrected.categories import read_label

    return labels.grade_choice(task, read_label(reply, task), golds.choice(task, example.gold), explain)


def _labels(task: Task, example: Example, reply: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench.corrected.categories import listed_name, read_labels

    gold = dict.fromkeys(listed_name(label, task) for label in golds.labels(task, example.gold))
    return labels.grade_set(task, read_labels(reply, task), list(gold), explain)


def _articles(task: Task, example: Example, reply: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench.corrected.articles import read_articles

    read = list(map(str, read_articles(reply)))
    return labels.grade_set(task, read, golds.articles(task, example.gold), explain)


def _term(task: Task, example: Example, reply: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench.corrected.terms import read_term

    terms = read_term(reply)
    months = terms[0] if len(terms) == 1 else None
    result = quantities.grade_term(task, months, golds.months(task, example.gold), explain)
    return _unsettled(replace(result, value=result.reward), len(terms))


def _amount(task: Task, example: Example, reply: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench.corrected.amounts import read_amount

    amounts = read_amount(reply)
    settled = [float(amounts[0])] if len(amounts) == 1 else []
    result = quantities.grade_amount(task, settled, golds.amount(task, example.gold), explain)
    return _unsettled(result, len(amounts))


def _unsettled(result: Score, rivals: int) -> Score:
    """As with options, naming several values is a wrong answer and not an abstention."""
    if rivals < 2:
        return result
    return replace(result, status="scored", summary=message("corrected.unsettled", count=rivals))


def _written(task: Task, example: Example, reply: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench.corrected import written

    return written.BY_SHAPE[task.shape](task, example, reply, explain)


_BY_SHAPE: dict[str, Callable[[Task, Example, str, bool], Score]] = {
    "option": _option,
    "label": _label,
    "labels": _labels,
    "articles": _articles,
    "term": _term,
    "amount": _amount,
    **dict.fromkeys(("text", "short_text", "entities", "words", "sentence"), _written),
}
