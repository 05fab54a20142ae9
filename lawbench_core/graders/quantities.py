"""A prison term, or an amount of money."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from lawbench_core.graders.explaining import figure, table
from lawbench_core.metrics.distance import WORST_DISTANCE, Quantity, closeness, log_distance
from lawbench_core.schema import Curve, Evidence, Formula, Row, Score, Task
from lawbench_core.wording import message

_LONGEST_DRAWN = 600  # months


def grade_term(task: Task, months: Quantity | None, gold: int, explain: bool) -> Score:
    distance = WORST_DISTANCE if months is None else log_distance(months, gold)
    value = closeness(distance)
    read = None if months is None else _plain(months)
    outcome = "none" if months is None else "exact" if months == gold else "off"
    evidence: tuple[Evidence, ...] = ()
    if explain:
        first = "d = ln 216" if months is None else f"d = |ln({gold} + 1) − ln({read} + 1)|"
        working = f"{first} = {figure(distance)}\n1 − d / ln 216 = {figure(value)}"
        evidence = (_curve(months, gold), Formula(message("grading.formula"), working))
    return Score(
        "abstained" if months is None else "scored",
        value,
        task.metric,
        parts={"distance": distance},
        read=read,
        summary=message(f"grading.term.{outcome}", months=read, gold=gold),
        evidence=evidence,
    )


def grade_amount(task: Task, amounts: Sequence[float], gold: float, explain: bool) -> Score:
    """Right if any of the amounts is the gold."""
    distinct = list(dict.fromkeys(amounts))
    right = gold in distinct
    outcome = "none" if not distinct else "wrong" if not right else "right" if len(distinct) == 1 else "among"
    evidence: tuple[Evidence, ...] = ()
    if explain:
        rows = [Row((str(_plain(gold)),), "hit" if right else "miss")]
        rows += [Row((str(_plain(amount)),), "extra") for amount in distinct if amount != gold]
        evidence = (table(message("grading.matches"), ["grading.column.amount"], rows),)
    return Score(
        "scored" if distinct else "abstained",
        float(right),
        task.metric,
        parts={"accuracy": float(right)},
        read=[_plain(amount) for amount in distinct],
        summary=message(f"grading.amount.{outcome}", gold=_plain(gold), count=len(distinct)),
        evidence=evidence,
    )


def _plain(quantity: Quantity) -> int | float | str:
    """As JSON can hold it and a person would write it."""
    if quantity >= 1e15:
        return f"{Decimal(quantity):.3e}"
    return int(quantity) if quantity == int(quantity) else float(quantity)


@lru_cache(maxsize=8)  # both readings draw it
def _curve(months: Quantity | None, gold: int) -> Curve:
    def point(term: float) -> tuple[float, float]:
        return term, max(0.0, closeness(log_distance(term, gold)))

    drawn = None if months is None or months > max(_LONGEST_DRAWN, 3 * gold) else float(months)
    longest = max(24, 3 * gold, 1.2 * (drawn or 0))
    terms = {round(longest * (step / 40) ** 2, 2) for step in range(41)} | {gold, drawn or 0}
    return Curve(
        message("grading.term.curve"),
        message("grading.term.axis"),
        tuple(map(point, sorted(terms))),
        point(gold),
        None if drawn is None else point(drawn),
    )
