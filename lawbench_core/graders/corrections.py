"""Edit F0.5, with each edit judged."""

from collections import Counter

from lawbench_core.graders.explaining import figure, table
from lawbench_core.metrics.edits import Edit, f_half, match_edits
from lawbench_core.schema import Evidence, Formula, Mark, Passage, Row, Score, Span, Task
from lawbench_core.wording import message

_CONTEXT = 3  # characters on each side of an edit


def grade_edits(
    task: Task,
    source: str,
    read: str,
    answer: Counter[Edit],
    gold: Counter[Edit],
    explain: bool,
    places: int | None = None,
) -> Score:
    tp, fp, fn = match_edits(answer, gold)
    precision, recall, value = f_half(tp, fp, fn)
    value = value if places is None else round(value, places)
    evidence: tuple[Evidence, ...] = ()
    if explain:
        marks: dict[Edit, Mark] = {edit: "hit" if edit in answer else "miss" for edit in gold}
        marks |= {edit: "extra" for edit in answer if edit not in gold}
        working = (
            f"TP = {tp}, FP = {fp}, FN = {fn}\nP = {figure(precision)}, R = {figure(recall)}\n"
            f"F0.5 = 1.25PR / (0.25P + R) = {figure(value)}"
        )
        rows = (_row(source, edit, gold[edit] or answer[edit], marks[edit]) for edit in sorted(marks))
        columns = [f"grading.column.{column}" for column in ("edit", "before", "after")]
        evidence = (
            _marked(source, marks),
            table(message("grading.edits.judged"), columns, rows),
            Formula(message("grading.formula"), working),
        )
    repeated = any(count > 1 for count in (*answer.values(), *gold.values()))
    return Score(
        "scored",
        value,
        task.metric,
        parts={"precision": precision, "recall": recall, "f05": value, "tp": tp, "fp": fp, "fn": fn},
        read=read,
        summary=message(
            "grading.edits.some" if answer or gold else "grading.edits.none", tp=tp, fp=fp, fn=fn
        ),
        evidence=evidence,
        notes=(message("grading.edits.repeated"),) if repeated else (),
    )


def _row(source: str, edit: Edit, count: int, mark: Mark) -> Row:
    old = source[edit.start : edit.end]
    kind = "insert" if not old else "delete" if not edit.replacement else "replace"
    left, right = source[max(0, edit.start - _CONTEXT) : edit.start], source[edit.end : edit.end + _CONTEXT]
    action = message(f"grading.edits.{kind}", times=f" ×{count}" if count > 1 else "")
    return Row((action, f"{left}[{old}]{right}", f"{left}[{edit.replacement}]{right}"), mark)


def _marked(source: str, marks: dict[Edit, Mark]) -> Passage:
    """An insertion marks the character before it. Where edits overlap, the first is shown."""
    spans: list[Span] = []
    for edit in sorted(marks):
        start = edit.start if edit.start < edit.end else max(0, edit.start - 1)
        if not spans or spans[-1].end <= start:
            spans.append(Span(start, max(edit.end, start + 1), marks[edit]))
    return Passage(message("grading.edits.source"), source, tuple(spans))
