"""The spread of answers to one item, beside the models', for the projector. It holds no names."""

from dataclasses import dataclass, field
from statistics import fmean

from lawbench_core import catalog
from lawbench_core.catalog import content
from lawbench_core.schema import Message
from lawbench_core.studies import collection
from lawbench_core.studies.analysis import models
from lawbench_core.studies.analysis.items import wording
from lawbench_core.studies.analysis.outcomes import Grader, Outcome
from lawbench_core.studies.records import Item, Study

MAX_BARS = 8


@dataclass
class Bar:
    text: str
    count: int = 0
    models: list[Message] = field(default_factory=list)
    values: list[float] = field(default_factory=list)  # empty until the gold is revealed

    @property
    def score(self) -> float | None:
        return fmean(self.values) if self.values else None


@dataclass(frozen=True)
class Spread:
    bars: list[Bar]
    others: int  # people whose answers have no bar
    dont_know: int
    skipped: int
    total: int


def spread_of(study: Study, item: Item, *, revealed: bool) -> Spread:
    task, grader = catalog.get_task(item.example.task), Grader(study)
    options = (
        (tuple(content.split_options(item.example)[1]) or task.options) if task.shape == "option" else ()
    )
    bars = {letter: Bar(letter) for letter in options}

    def bar_for(text: str, outcome: Outcome) -> Bar:
        key = wording(text, outcome)
        return bars.setdefault(key, Bar(key))

    responses = collection.collect(study.id, item.number).responses
    for response in responses:
        if response.kind == "answer":
            bar = bar_for(response.answer, outcome := grader.outcome(response))
            bar.count += 1
            if revealed and outcome.value is not None:
                bar.values.append(outcome.value)
    for model, texts in models.answers_to([item]).items():
        if model.kind == "sample" and not revealed:  # one of a pack's samples is usually the gold
            continue
        bar = bar_for(texts[item.number], outcome := grader.of_text(item, texts[item.number]))
        bar.models.append(model.label)
        if revealed and not bar.values and outcome.value is not None:
            bar.values.append(outcome.value)
    rest = sorted(
        (b for b in bars.values() if b.text not in options), key=lambda b: (-b.count, -len(b.models), b.text)
    )
    # However many answers people gave, some room is kept for the models'.
    kept = rest[:MAX_BARS] + [bar for bar in rest[MAX_BARS:] if bar.models][: MAX_BARS // 2]
    shown, kinds = [bars[letter] for letter in options] + kept, [response.kind for response in responses]
    others = kinds.count("answer") - sum(bar.count for bar in shown)
    return Spread(shown, others, kinds.count("dont_know"), kinds.count("skip"), len(responses))
