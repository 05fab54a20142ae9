"""How often many answers invent, misquote or rest on repealed law."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lawbench_core.law import checking, edition
from lawbench_core.law.checking import Quotation, Status


@dataclass(frozen=True)
class Rates:
    book: str  # the name of the statute book that they were taken with
    answers: int
    citing: int  # answers with a citation
    statuses: Counter[Status]
    quotations: Counter[Quotation]

    @classmethod
    def of(cls, answers: Iterable[str]) -> "Rates":
        """An answer that repeats a citation with the same verdict counts it once."""
        chosen = edition.current()
        with edition.using(chosen):
            cited = (checking.each(answer[: checking.MAX_TEXT_LENGTH]) for answer in answers)
            verdicts = [{(c.law, c.article, c.status, c.quotation) for c in own if c.law} for own in cited]
        statuses = Counter(status for found in verdicts for *_, status in {verdict[:3] for verdict in found})
        quotations = Counter(quotation for found in verdicts for *_, quotation in found if quotation)
        return cls(chosen.name, len(verdicts), sum(map(bool, verdicts)), statuses, quotations)

    def __add__(self, other: "Rates") -> "Rates":
        statuses, quotations = self.statuses + other.statuses, self.quotations + other.quotations
        return Rates(
            self.book, self.answers + other.answers, self.citing + other.citing, statuses, quotations
        )

    @property
    def shares(self) -> dict[str, float | None]:
        """None where nothing could be checked."""
        statuses, quotations = self.statuses, self.quotations
        fractions = {
            "invented": (statuses["no_such_article"], statuses["no_such_article"] + statuses["found"]),
            "repealed": (statuses["repealed"], statuses.total()),
            "not_in_book": (statuses["not_in_book"], statuses.total()),
            "misquoted": (quotations["other_article"] + quotations["differs"], quotations.total()),
        }
        return {name: part / whole if whole else None for name, (part, whole) in fractions.items()}

    def as_json(self) -> dict[str, object]:
        return vars(self) | {f"{name}_rate": share for name, share in self.shares.items()}
