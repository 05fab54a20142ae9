"""Character F1, and the two soft F1s that are built on it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from lawbench_core.graders.explaining import figure, joined_spans, overlap_formula, overlap_parts, table
from lawbench_core.metrics.sets import Overlap, character_overlap, counted_characters
from lawbench_core.schema import Evidence, Mark, Passage, Row, Score, Task
from lawbench_core.wording import message

Pair = tuple[str | None, str | None]  # the answer's value and the gold's; None where a side has none
Compare = Callable[[str, str], Overlap]


def grade_characters(
    task: Task, answer: str, gold: str, explain: bool, compare: Compare = character_overlap
) -> Score:
    overlap = compare(answer, gold)
    if not overlap.answered and not overlap.expected:
        return _rightly_empty(task, answer)
    evidence: tuple[Evidence, ...] = ()
    if explain:
        shared = counted_characters(answer) & counted_characters(gold)
        evidence = (
            _marked("answer", answer, shared),
            _marked("gold", gold, shared),
            overlap_formula(overlap),
        )
    summary = message("grading.characters", **overlap._asdict())
    return Score(
        "scored",
        overlap.f1,
        task.metric,
        parts=overlap_parts(overlap),
        read=answer,
        summary=summary,
        evidence=evidence,
    )


def grade_entities(
    task: Task,
    read: Mapping[str, str],
    gold: Mapping[str, str],
    explain: bool,
    epsilon: float = 0.0,
    compare: Compare = character_overlap,
) -> Score:
    if not gold and not read:
        return _rightly_empty(task, {})
    pairs = {kind: (read.get(kind), gold.get(kind)) for kind in {**gold, **read}}
    return _grade_pairs(task, "entities", pairs, dict(read), explain, epsilon, compare)


def grade_triggers(
    task: Task,
    pairs: Sequence[Pair],
    explain: bool,
    epsilon: float = 0.0,
    compare: Compare = character_overlap,
) -> Score:
    numbered = {str(position): pair for position, pair in enumerate(pairs, start=1)}
    read = [word for word, _ in pairs if word is not None]
    return _grade_pairs(task, "triggers", numbered, read, explain, epsilon, compare)


def _grade_pairs(
    task: Task,
    kind: str,
    pairs: Mapping[str, Pair],
    read: object,
    explain: bool,
    epsilon: float,
    compare: Compare,
) -> Score:
    credits = [_credit(*pair, compare) for pair in pairs.values()]
    overlap = Overlap(
        sum(credits),
        sum(given is not None for given, _ in pairs.values()),
        sum(gold is not None for _, gold in pairs.values()),
        epsilon,
    )
    evidence: tuple[Evidence, ...] = ()
    if explain:
        rows = (
            Row((name, pair[0] or "", pair[1] or "", credit), _mark(pair, credit))
            for (name, pair), credit in zip(pairs.items(), credits, strict=True)
        )
        columns = [f"grading.column.{column}" for column in (kind, "answer", "gold", "credit")]
        evidence = (table(message("grading.matches"), columns, rows), overlap_formula(overlap))
    counts = {**overlap._asdict(), "shared": figure(overlap.shared)}
    return Score(
        "scored" if overlap.answered else "abstained",
        overlap.f1,
        task.metric,
        parts=overlap_parts(overlap),
        read=read,
        summary=message(f"grading.{kind}.{'some' if overlap.answered else 'none'}", **counts),
        evidence=evidence,
    )


def _credit(given: str | None, gold: str | None, compare: Compare) -> float:
    if given is None or gold is None:
        return 0.0
    overlap = compare(given, gold)
    return overlap.f1 if overlap.answered or overlap.expected else 1.0


def _rightly_empty(task: Task, read: object) -> Score:
    parts = overlap_parts(Overlap(1, 1, 1))
    return Score("scored", 1.0, task.metric, parts=parts, read=read, summary=message("grading.rightly_empty"))


def _mark(pair: Pair, credit: float) -> Mark:
    if pair[1] is None:
        return "extra"
    return "hit" if credit == 1 else "near" if credit else "miss"


def _marked(side: str, text: str, shared: Counter[str]) -> Passage:
    left, ranges = shared.copy(), []
    for position, character in enumerate(text):
        if left[character.lower()] > 0:
            left[character.lower()] -= 1
            ranges.append((position, position + 1))
    return Passage(message(f"grading.column.{side}"), text, joined_spans(ranges, "hit"))
