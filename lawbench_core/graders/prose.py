"""ROUGE-L, with the common words marked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lawbench_core.graders.explaining import joined_spans, overlap_formula
from lawbench_core.metrics import rouge
from lawbench_core.schema import Passage, Score, Task
from lawbench_core.wording import message


class Prose(NamedTuple):
    text: str
    tokens: Sequence[str]  # pieces of the text, in order


def grade_prose(task: Task, answer: Prose, gold: Prose, explain: bool, epsilon: float = 0.0) -> Score:
    overlap = rouge.rouge_l(answer.tokens, gold.tokens, epsilon)
    result = Score(
        "scored",
        overlap.f1,
        task.metric,
        parts={"precision": overlap.precision, "recall": overlap.recall, "rouge_l": overlap.f1},
        read=answer.text,
        summary=message("grading.prose", **overlap._asdict()),
        notes=(message("grading.overlap_only"),),
    )
    if not explain:
        return result
    in_answer, in_gold = rouge.common_positions(answer.tokens, gold.tokens)
    shorter = {f"rouge_{n}": rouge.rouge_n(answer.tokens, gold.tokens, n) for n in (1, 2)}
    evidence = (
        _marked("answer", answer, in_answer),
        _marked("gold", gold, in_gold),
        overlap_formula(overlap),
    )
    return replace(result, parts={**result.parts, **shorter}, evidence=evidence)


def _marked(side: str, prose: Prose, common: Sequence[int]) -> Passage:
    ranges, end = [], 0
    for token in prose.tokens[: common[-1] + 1 if common else 0]:
        start = prose.text.find(token, end)
        end = start + len(token) if start >= 0 else end
        ranges.append((start if start >= 0 else end, end))
    spans = joined_spans((ranges[position] for position in common), "hit")
    return Passage(message(f"grading.column.{side}"), prose.text, spans)
