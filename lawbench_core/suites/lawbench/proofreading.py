"""Task 2-1: from a sentence and its corrections to their edits."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from lawbench_core import settings
from lawbench_core.data import download
from lawbench_core.data.script import simplified
from lawbench_core.errors import DataUnavailable, InputError
from lawbench_core.graders.corrections import grade_edits
from lawbench_core.metrics.edits import (
    MAX_PATHS,
    AlignmentTooLarge,
    Edit,
    SubstitutionCosts,
    TooManyAlignments,
    count_edits,
)
from lawbench_core.schema import Example, Score, Task
from lawbench_core.suites.lawbench import files
from lawbench_core.wording import message

NO_ERROR = "没有错误"

_USUAL = 2000  # characters of a sentence and its correction
_remembered = lru_cache(2048)(
    count_edits
)  # every model meets the same golds, and each reading the same texts
_WITHOUT_TABLES = SubstitutionCosts()
_with_tables: dict[Path, SubstitutionCosts] = {}


@dataclass(frozen=True)
class Sentence:
    """The sentence to correct, and the costs that its corrections are aligned with."""

    source: str
    costs: SubstitutionCosts

    @classmethod
    def of(cls, example: Example) -> "Sentence":
        source = "".join(example.question.partition("\n")[0].split())
        if not source:
            raise InputError("grading.no_source")
        # A pack scores the same everywhere, so it never depends on a download.
        in_pack = example.split not in (*files.SPLITS, files.MINI, "", "unknown")
        return cls(source, _WITHOUT_TABLES if in_pack else _table_costs())

    @property
    def depends_on(self) -> tuple[str, ...]:
        return ("tables:none",) if self.costs is _WITHOUT_TABLES else ()

    def edits(self, correction: str, *, every_path: bool) -> Counter[Edit]:
        target = simplified("".join(correction.split()))
        if target in (self.source, NO_ERROR):
            return Counter()
        count = _remembered if len(self.source) + len(target) <= _USUAL else count_edits
        try:
            return count(self.source, target, self.costs, every_path=every_path)
        except AlignmentTooLarge as error:
            raise InputError("grading.too_far_apart", source=len(self.source), target=len(target)) from error


def score_officially(task: Task, example: Example, answer: str, explain: bool) -> Score:
    sentence = Sentence.of(example)
    one_line = answer.replace("\n", "").replace("\t", "")
    read = one_line[: len(example.gold) + 5] or "无内容"
    notes = [message("grading.edits.cut", length=len(read))] if len(read) < len(one_line) else []
    try:
        gold_edits = sentence.edits(example.gold, every_path=True)
    except TooManyAlignments:
        gold_edits = sentence.edits(example.gold, every_path=False)
    try:
        answer_edits, gave_up = sentence.edits(read, every_path=True), False
    except TooManyAlignments:
        read, gave_up = "无", True
        answer_edits = sentence.edits(read, every_path=False)
        notes.append(message("grading.edits.gave_up", limit=MAX_PATHS))
    result = grade_edits(task, sentence.source, read, answer_edits, gold_edits, explain, places=4)
    parts = {**result.parts, "gave_up": 1} if gave_up else result.parts
    return replace(result, parts=parts, notes=(*result.notes, *notes), depends_on=sentence.depends_on)


def _table_costs() -> SubstitutionCosts:
    home = settings.home()
    if home not in _with_tables and all(map(download.obtainable, files.table_files())):
        with suppress(DataUnavailable):
            _with_tables[home] = SubstitutionCosts(*map(download.read, files.table_files()))
    return _with_tables.get(home, _WITHOUT_TABLES)
