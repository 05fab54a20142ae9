"""ROUGE-L, with the common words marked."""

from collections.abc import Sequence
from typing import NamedTuple

from lawbench_core.graders.explaining import joined_spans, overlap_formula
from lawbench_core.metrics import rouge
from lawbench_core.schema import Evidence, Passage, Score, Task
from lawbench_core.wording import message


class Prose(NamedTuple):
    text: str
    tokens: Sequence[str]  # pieces of the text, in order


def grade_prose(task: Task, answer: Prose, gold: Prose, explain: bool, epsilon: float = 0.0) -> Score:
    shorter: dict[str, float] = {}
    evidence: tuple[Evidence, ...] = ()
    if explain:
        overlap, in_answer, in_gold = rouge.traced_rouge_l(answer.tokens, gold.tokens, epsilon)
        shorter["rouge_1"] = rouge.rouge_n(answer.tokens, gold.tokens, 1)
        shorter["rouge_2"] = rouge.rouge_n(answer.tokens, gold.tokens, 2)
        evidence = (
            _marked("answer", answer, in_answer),
            _marked("gold", gold, in_gold),
            overlap_formula(overlap),
        )
    else:
        overlap = rouge.rouge_l(answer.tokens, gold.tokens, epsilon)
    return Score(
        "scored",
        overlap.f1,
        task.metric,
        parts={"precision": overlap.precision, "recall": overlap.recall, "rouge_l": overlap.f1, **shorter},
        read=answer.text,
        summary=message("grading.prose", **overlap._asdict()),
        evidence=evidence,
        notes=(message("grading.overlap_only"),),
    )


def _marked(side: str, prose: Prose, common: Sequence[slice]) -> Passage:
    text, tokens = prose
    ranges, end, done = [], 0, 0
    for run in common:
        shared = "".join(tokens[run])
        stretch = "".join(tokens[done : run.start]) + shared
        if text.startswith(stretch, end):
            end += len(stretch)
            ranges.append((end - len(shared), end))
        else:  # white space lies between them
            for position in range(done, run.stop):
                if (start := text.find(tokens[position], end)) >= 0:
                    end = start + len(tokens[position])
                    if position >= run.start:
                        ranges.append((start, end))
        done = run.stop
    return Passage(message(f"grading.column.{side}"), text, joined_spans(ranges, "hit"))
