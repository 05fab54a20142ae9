"""What a run has so far, what it scored, and what the rest would cost."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lawbench_core import scoring
from lawbench_core.errors import LawBenchError
from lawbench_core.models.replies import estimate_tokens
from lawbench_core.results import samples
from lawbench_core.results.answer_sets import Answer, AnswerSet, Coverage
from lawbench_core.results.task_results import lenient_aggregate, lenient_json, score_answers
from lawbench_core.runs.journal import Entry, Journal
from lawbench_core.runs.plan import Call, Plan
from lawbench_core.wording import message

# What may be wrong with an answer that is scored all the same.
FLAWS = ("refused", "cut_off", "unknown_finish", "only_reasoning", "empty", "prompt_cut")
_BY_FINISH = {"refused": "refused", "length": "cut_off", "unknown": "unknown_finish"}
_MOST_REASONS = 5  # a provider's words may hold the request's id, and so differ for each item


def tally(plan: Plan, journal: Journal) -> dict[str, Any]:
    """The part of the record that follows from the journal. Each sample counts."""
    counts: dict[str, dict[str, int]] = {}
    tokens = {"prompt": 0, "completion": 0, "uncounted_replies": 0}
    parameters: list[Mapping[str, object]] = []
    unanswered = []
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for task in plan.selection.items:
        seen: Counter[str] = Counter()
        for call in plan.calls(task):
            entry = journal.get(call.key)
            seen[entry.outcome if entry else "pending"] += 1
            if entry and entry.outcome == "answered":
                seen.update(_flaws(entry))
                if entry.reason:
                    reasons[_BY_FINISH.get(entry.finish, entry.finish)][entry.reason] += 1
                tokens["prompt"] += entry.prompt_tokens or 0
                tokens["completion"] += entry.completion_tokens or 0
                tokens["uncounted_replies"] += entry.prompt_tokens is None
                if entry.sent is not None and entry.sent not in parameters:
                    parameters.append(entry.sent)
            elif entry:
                unanswered.append({"id": entry.key, "kind": entry.kind, "reason": entry.reason})
        names = ("answered", "failed", "skipped", "pending", *FLAWS)
        counts[task] = {name: int(seen[name]) for name in names}
    return {
        "complete": sum(count["answered"] for count in counts.values()) == plan.size,
        "parameters": parameters,
        "tokens": tokens,
        "counts": counts,
        "finish_reasons": {flaw: dict(said.most_common(_MOST_REASONS)) for flaw, said in reasons.items()},
        "unanswered": unanswered,
    }


def _flaws(entry: Entry) -> Iterator[str]:
    if entry.finish in _BY_FINISH:
        yield _BY_FINISH[entry.finish]
    if not entry.answer.strip():
        if entry.reasoning:
            yield "only_reasoning"
        elif entry.finish == "stop":
            yield "empty"
    if entry.prompt_cut:
        yield "prompt_cut"


def score_task(plan: Plan, task: str, journal: Journal, reading: str | None, vote: bool) -> dict[str, Any]:
    """The score over the answered items. The others are ungraded, never zero."""
    reading = scoring.resolve_reading(task, reading)
    given = tuple(
        Answer(call.example, entry.answer, message("core.named", name=call.key), sample=call.sample)
        for call in plan.calls(task)
        if call.key in journal.answered and (entry := journal.get(call.key))
    )
    answers = AnswerSet(
        plan.model,
        "",
        task,
        task,
        plan.selection.split,
        given,
        Coverage(),
        setup=plan.prompting.setup,
        vote=vote,
    )
    result = samples.aggregate(answers, score_answers(answers, reading), reading)
    return {
        "task": task,
        "n": result.n,
        "score": result.score,
        **lenient_json(result, lenient_aggregate(answers, reading)),
        "abstention_rate": result.abstention_rate,
        "excluded": result.excluded,
        "ungraded": result.ungraded + len(plan.selection.items[task]) - result.n,
        "signature": str(result.signature),
    }


def estimate(plan: Plan, task: str, todo: Sequence[Call]) -> dict[str, Any]:
    """Takes each answer to be as long as its gold. Reasoning comes on top."""
    calls = prompt = completion = 0
    for example, _ in todo:
        try:
            prompt += estimate_tokens((plan.prompting.system or "") + plan.prompting.prompt(example))
        except LawBenchError:
            continue
        calls += 1
        length = estimate_tokens(example.gold)
        completion += min(length, plan.max_tokens or length)
    skipped = len(todo) - calls
    return {
        "task": task,
        "calls": calls,
        "skipped": skipped,
        "prompt_tokens": prompt,
        "completion_tokens": completion,
    }
