"""Take out of an opinion's text whatever would give an answer away."""

import re
from collections.abc import Iterable

from lawbench_core.suites.citation import citations, names
from lawbench_core.suites.citation.building.opinions import Opinion
from lawbench_core.suites.citation.building.references import UNREPORTED

CITATION, NAME = "[citation]", "[name]"

_SHORT_CITATION = re.compile(
    UNREPORTED + r"|\b\d{1,4} (?:[A-Z][A-Za-z]{0,9}\.? ?){1,4}(?:\d(?:d|th))?,? at \d+"
)
_MASK = re.escape(CITATION)
# Pinpoints, further citations and the year go with a masked citation.
_RUN = re.compile(
    rf"{_MASK}(?:,? ?{_MASK}|(?:, ?(?:at )?|[-\u2013]| n\. ?)\d+\b| ?\([^()\n]{{0,40}}\d{{4}}\))*"
)
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019][^\W\d_]{2,})?")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d(?!\d)")
_SENTENCE_END = re.compile(r"(?:(?<=[a-z]{4}\.)|(?<=\]\.)|(?<=\.[”\"])) (?=[A-Z“\"])|\n")


class Masks:
    def __init__(self, opinion: Opinion) -> None:
        self._opinion = opinion
        cited = (party for name in names.find(opinion.text) for party in name.parties)
        self._cited_words = {word for party in cited for word in names.distinctive_words(party)}
        self._short_words = names.distinctive_words(opinion.name)
        sides = re.split(r" vs?\.? |[,;]", f"{opinion.name};{opinion.caption}", flags=re.IGNORECASE)
        parties = [side.strip(" .") for side in sides if names.is_private(side)]
        initials = {"".join(word[0] for word in names.words(party)) for party in parties}
        self._caption_words = names.distinctive_words(opinion.caption)
        self._initials = {letters.upper() for letters in initials if len(letters) > 2}
        self._parties = _any_of(parties)
        self._court = _any_of([opinion.court, opinion.court.partition(" of the ")[0]])
        self._docket = _any_of(re.findall(r"\d[\w-]{3,}", opinion.docket))

    def without_authorities(self, text: str) -> str:
        """No citation, and no case name, in full or in short. Nor the parties, who would name the opinion."""
        spans = [(found.start, found.end) for found in citations.find(text)]
        spans += [(name.start, name.end) for name in names.find(text)]
        spans += [match.span() for match in _SHORT_CITATION.finditer(text)]
        pieces, position = [], 0
        for start, end in sorted(spans):
            pieces += [text[position:start], CITATION] if start >= position else []
            position = max(position, end)
        masked = _RUN.sub(CITATION, "".join(pieces) + text[position:])
        masked = _WORD.sub(self._masked_word, self._parties.sub(NAME, masked))
        return re.sub(r"(?:\b[A-Z]\. ?)*\[name\](?:[ -](?:[A-Z]\. )*\[name\])*", NAME, masked)

    def anonymous(self, text: str) -> str:
        """Also without the court, the docket number and years."""
        text = self._docket.sub("[number]", self._court.sub("[court]", text))
        return _YEAR.sub("[year]", self.without_authorities(text))

    def _masked_word(self, match: re.Match[str]) -> str:
        word = match[0]
        plain = word.lower() if word.isascii() and word.isalpha() else "".join(names.words(word))
        if word in ("citation", "name", "number", "court"):  # the masks themselves
            return word
        forms = {plain, plain.removesuffix("s"), plain.removesuffix("es")}
        proper = word[0].isupper() and any(f in self._cited_words or f in self._caption_words for f in forms)
        return NAME if proper or plain in self._short_words or word in self._initials else word


def opening(text: str, length: int) -> str:
    """Whole sentences, up to about `length` characters."""
    ends = [match.start() for match in _SENTENCE_END.finditer(text, length // 2, length)]
    return text if len(text) <= length else text[: ends[-1]] if ends else text[:length].rpartition(" ")[0]


def closing(text: str, length: int) -> str:
    start = _SENTENCE_END.search(text, max(0, len(text) - length), len(text) - length // 4)
    return text if len(text) <= length else text[start.end() :] if start else text[-length:].partition(" ")[2]


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, phrases), key=lambda phrase: (-len(phrase), phrase))
    choices = "|".join(re.escape(phrase).replace("'", "['\u2019]") for phrase in longest_first)
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)" if choices else "(?!)", re.IGNORECASE)
