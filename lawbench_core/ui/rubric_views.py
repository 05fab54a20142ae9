"""What the templates in rubric/parts.html draw: a task's documents, and an answer's marking sheet."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from urllib.parse import urlencode

from lawbench_core import catalog
from lawbench_core.data import documents
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.schema import Document, Example, Message, Passage, Score
from lawbench_core.suites.rubric import agreement, arithmetic, citations, grading, marks
from lawbench_core.suites.rubric.marks import Finding, Marks
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.rubrics import FORMAT, Criterion, Rubric, from_gold
from lawbench_core.wording import message

_INLINE_LENGTH = 20_000  # a longer document is fetched when it is opened

_TRANSLATED = (
    "litigation",
    "transactional",
    "Document Review & Analysis",
    "Due Diligence",
    "Risk Assessment & Compliance",
    "Transcript Analysis",
    "Case Analysis",
    "Drafting",
)


@dataclass(frozen=True)
class Attachment:
    name: str
    pages: list[str] | None  # None if they are fetched from `link`
    link: str  # from the app's root


@dataclass(frozen=True)
class Sheet:
    example: Example
    answer: str
    rubric: Rubric
    graders: Graders
    marks: Marks  # those that count; blank if nobody has graded
    score: Score
    tally: arithmetic.Tally

    def verdict(self, criterion: Criterion, given: Marks | None = None) -> str:
        return grading.verdict(criterion, given or self.marks)

    def findings(self, rule_id: str) -> list[Finding]:
        return [finding for finding in self._findings if finding.id == rule_id]

    @property
    def _findings(self) -> tuple[Finding, ...]:
        return self.graders.judge.findings if self.graders.judge else ()

    @property
    def passage(self) -> Passage:
        return grading.highlighted(self.answer, self._findings)

    @property
    def words(self) -> int:
        return arithmetic.count_words(self.answer)

    @property
    def citations(self) -> list[tuple[str, Message, str]]:
        """Each one's text, what the check found, and a tone."""
        found = []
        with suppress(InputError):  # the documents are not on this server
            found = citations.check(self.example, self.answer)
        return [
            (
                c.text_in(self.answer),
                grading.outcome_of(c),
                "error" if c.invented else "success" * (c.outcome == "found"),
            )
            for c in found
        ]

    @property
    def agreement(self) -> list[Message]:
        found = agreement.agreement(self.graders.twice(self.example, self.answer))
        return agreement.sentences(found) if found else []

    @property
    def judged_json(self) -> str:
        """For a page that keeps nothing on the server."""
        judge = self.graders.judge
        return json.dumps(judge and marks.to_json(replace(judge, findings=(), replies=())))


def sheet(example: Example, answer: str, graders: object = None) -> Sheet:
    """`graders` is a Graders or its JSON."""
    rubric = from_gold(example.gold)
    graders = graders if isinstance(graders, Graders) else Graders.from_json(rubric, graders)
    counted = graders.marks or Marks()
    sums = arithmetic.tally(rubric, counted, answer)
    return Sheet(example, answer, rubric, graders, counted, graders.score(example, answer), sums)


def rubric_in(gold: str) -> Rubric | None:
    with suppress(InputError):
        return from_gold(gold) if FORMAT in gold else None
    return None


def grouped(rubric: Rubric) -> list[tuple[str, list[Criterion]]]:
    def heading(criterion: Criterion) -> str:
        return " · ".join(filter(None, (criterion.section, criterion.group)))

    return [(title, list(members)) for title, members in groupby(rubric.criteria, heading)]


def area_name(area: str) -> Message:
    """Of a practice area or a task type. The starter pack's have a text in both languages."""
    if area in _TRANSLATED:
        return message("rubric.area." + area.lower().replace(" & ", " ").replace(" ", "_"))
    return message("rubric.named", name=area) if area else message("rubric.unsorted")


def attachments(example: Example) -> list[Attachment]:
    """Links lead to the catalogue's example. A study shows its own copy, and that without the gold."""
    known = None
    with suppress(LawBenchError):
        known = catalog.find_example(example.id)
    listed = []
    for document in example.documents:
        linked = known if known and document in known.documents else None
        fetched = document.path or (
            linked and (len(document.text) > _INLINE_LENGTH or original(linked, document))
        )
        query = urlencode({"id": example.id, "key": document_key(known or example, document)})
        listed.append(
            Attachment(
                document.name, None if fetched else documents.pages_of(document), f"rubric/document?{query}"
            )
        )
    return listed


def document_key(example: Example, document: Document) -> str:
    """Only a page that may show the question prints this, so it lets a blind study's own people through."""
    return hashlib.sha256(json.dumps([example.gold, document.name, document.text]).encode()).hexdigest()[:24]


def original(example: Example, document: Document) -> Path | None:
    """The document's PDF, if this server has it."""
    if document.path:
        return Path(document.path) if document.path.lower().endswith(".pdf") else None
    rubric = rubric_in(example.gold)
    return documents.find_original(rubric.originals.get(document.name, "")) if rubric else None
