"""The questions that one opinion gives in each category. Each function yields questions with their golds."""

import re
from collections.abc import Iterator
from random import Random

from lawbench_core.suites.citation import citations, records
from lawbench_core.suites.citation.building import masking
from lawbench_core.suites.citation.building.opinions import Opinion
from lawbench_core.suites.citation.building.references import authorities, references
from lawbench_core.suites.citation.citations import Citation

EXCERPT_LENGTH = 1500
PASSAGE_LENGTH = 600
SHORTEST_PASSAGE = 80
PAGE_SHIFTS = (-10, -5, -3, -1, 1, 3, 5, 7, 10)
VOLUME_SHIFTS = (-2, -1, 1, 2, 5)

Items = Iterator[tuple[str, str]]


class Questions:
    def __init__(self, opinion: Opinion) -> None:
        self._opinion = opinion
        self._masks = masking.Masks(opinion)
        self._references = references(opinion.text)
        self._authorities = authorities(opinion, self._references)
        self._lead = opinion.text[: opinion.lead_length]
        self._where = f"Jurisdiction: {opinion.jurisdiction}.\n" if opinion.jurisdiction else ""
        # Masking comes first, so that no cut falls inside a citation.
        masked = self._masks.without_authorities(self._lead[: 3 * EXCERPT_LENGTH])
        self._problem = self._where + masking.opening(masked, EXCERPT_LENGTH)

    def retrieval(self) -> Items:
        if self._authorities:
            question = f"{self._problem}\nWhich cases would a court cite in deciding this?"
            yield question, "\n".join(authority.line for authority in self._authorities)

    def completion(self, random: Random) -> Items:
        count = len(self._authorities)
        if count >= 3:
            shown = set(random.sample(range(count), random.randint(2, min(4, count - 1))))
            given = "\n".join(", ".join(self._authorities[n].cites) for n in sorted(shown))
            rest = "\n".join(own.line for n, own in enumerate(self._authorities) if n not in shown)
            yield f"{self._problem}\nAlready cited:\n{given}\nWhich other cases would a court cite?", rest

    def error_detection(self, random: Random) -> Items:
        """One passage, intact and altered, in either order."""
        text = self._opinion.text
        for reference in random.sample(self._references, len(self._references)):
            citation = random.choice(reference.cited)
            before = text[max(0, reference.start - 3 * PASSAGE_LENGTH) : reference.start].rpartition("\n")[2]
            if not reference.name or len(before) < SHORTEST_PASSAGE:
                continue
            passage = masking.closing(self._masks.without_authorities(before), PASSAGE_LENGTH)
            if re.search(r"[a-z\]][.;][”\"]? (?:See(?: also)?,? )?$", passage) and (
                wrong := altered(citation, random)
            ):
                end = f" ({reference.decided})." if reference.decided else "."
                pair = [
                    (f"{passage}{reference.name}, {citation.text}{end}", records.CITATION_STANDS),
                    (f"{passage}{reference.name}, {wrong}{end}", records.citation_correction(citation.text)),
                ]
                yield from random.sample(pair, 2)
                return

    def matching(self) -> Items:
        facts = masking.opening(self._masks.anonymous(self._lead[: 3 * EXCERPT_LENGTH]), EXCERPT_LENGTH)
        yield f"{self._where}{facts}\nWhich case is this?", self._case()

    def verification(self, other: Opinion, random: Random) -> Items:
        """The end of the analysis, credited to its own case and to another, in either order."""
        ending = self._masks.anonymous(self._lead[-3 * EXCERPT_LENGTH :])
        analysis = re.sub(r"(?:\n.{0,120})+\Z", "", ending)  # the disposition, and the judges who concur
        analysis = masking.closing(analysis, EXCERPT_LENGTH)
        pair = [
            (f"{analysis}\nMay I cite {_cited(named)} for this?", records.case_verdict(self._case(), stands))
            for named, stands in ((self._opinion, True), (other, False))
        ]
        yield from random.sample(pair, 2)

    def _case(self) -> str:
        opinion = self._opinion
        return records.case_text(opinion.name, ", ".join(opinion.citations), opinion.court, opinion.year)


def altered(citation: Citation, random: Random) -> str | None:
    """With another page, volume or series, as the benchmark does it. It never contains the right citation."""
    parts = re.fullmatch(r"(\d+)( .+ )(\d+)", citation.text)
    if not parts:
        return None
    volume, reporter, page = int(parts[1]), parts[2], int(parts[3])
    series = re.sub(r"(?<!\d)[23]d\b", lambda match: "3d" if match[0] == "2d" else "2d", reporter)
    kinds = [
        [f"{volume}{reporter}{page + shift}" for shift in PAGE_SHIFTS if page + shift >= 1],
        [f"{volume + shift}{reporter}{page}" for shift in VOLUME_SHIFTS if volume + shift >= 1],
        [f"{volume}{series}{page}"],
    ]
    usable = [[text for text in kind if citation.text not in text and citations.find(text)] for kind in kinds]
    return random.choice(random.choice([kind for kind in usable if kind])) if any(usable) else None


def _cited(opinion: Opinion) -> str:
    return f"{opinion.name}, {opinion.citations[0]}" + (f" ({opinion.year})" if opinion.year else "")
