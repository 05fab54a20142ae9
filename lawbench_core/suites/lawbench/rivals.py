"""An answer that names several values and settles on none, as a choice for its writer to make."""

from collections.abc import Sequence
from dataclasses import replace

from lawbench_core.schema import Candidate, Score, Task
from lawbench_core.suites.lawbench.ideal import write_answer
from lawbench_core.wording import message

_MOST_OFFERED = 10  # more than that is a list of everything, not a doubt


def offer(task: Task, result: Score, rivals: Sequence[object], firm: Sequence[str] = ()) -> Score:
    """Rivals make a wrong answer and not an abstention. `firm` is the rest of a list, which stands."""
    if len(rivals) < 2:
        return result
    candidates: tuple[Candidate, ...] = ()
    if len(rivals) > _MOST_OFFERED:
        sentence = message("corrected.unsettled", count=len(rivals))
    else:
        shown = [_plain(value) for value in rivals if task.shape != "option" or value in task.options]
        label = (
            f"corrected.candidate.{task.shape if task.shape in ('term', 'amount', 'articles') else 'label'}"
        )
        candidates = tuple(Candidate(message(label, value=v), write_answer(task, [*firm, v])) for v in shown)
        sentence = message("corrected.could_not_tell", values=" / ".join(map(_plain, rivals)))
    if firm:
        return replace(result, notes=(*result.notes, sentence), candidates=candidates)
    return replace(result, status="scored", summary=sentence, candidates=candidates)


def _plain(value: object) -> str:
    return value if isinstance(value, str) else f"{value:.2f}".rstrip("0").rstrip(".")
