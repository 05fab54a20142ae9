"""Find a quotation in a text, whatever its spacing, quote marks, dashes, emphasis, case and width."""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice

from rapidfuzz.distance import Prefix

Range = tuple[int, int]

_IGNORED = frozenset("\"'`´‘’‚‛“”„‟«»‹›「」『』*_#|−")
_ALIKE = {"。": ".", "、": ","}
_OMISSION = re.compile(r"\[[^\[\]]{0,40}\]|…+|\.(?: ?\.){2,}")
_EDGES = ".,;:!?"
_ANCHOR = 6  # characters that must stand on each side of a page turn
_MAX_TRIES = 200
_MAX_OMITTED = 1500  # characters that an ellipsis may stand for
_MAX_MARGIN = 400  # characters of footer and header between two pages


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        signs = unicodedata.normalize("NFKD", chr(code)).casefold()
        folded = "".join(_ALIKE.get(sign, sign) for sign in signs if _counts(sign))
        if code <= 0xFFFF:  # the million rare ones would fill the memory
            self[code] = folded
        return folded


def _counts(sign: str) -> bool:
    ignored = sign.isspace() or sign in _IGNORED or unicodedata.category(sign) in ("Pd", "Cc", "Cf")
    return not ignored


_FOLDING = _Folding()


def fold(text: str) -> str:
    return text.translate(_FOLDING)


def weight(text: str) -> int:
    """How much a text says, in letters. A Chinese character says as much as three."""
    return sum(3 if sign >= "\u3400" else 1 for sign in text if sign.isalnum())


class Searchable:
    def __init__(self, text: str) -> None:
        self.text, self.folded = text, fold(text)

    def find(self, quotation: str) -> Range | None:
        return next(self.places(quotation), None)

    def places(self, quotation: str, from_page: int = 1) -> Iterator[Range]:
        """Where it stands in the text. An ellipsis or a [change] in it stands for a short stretch."""
        whole = fold(quotation).strip(_EDGES)
        first = [0, *self._page_turns][from_page - 1] if from_page > 1 else 0
        yield from (self._original(*found) for found in self._matches(whole, first))
        pieces = [piece for part in _OMISSION.split(quotation) if (piece := fold(part).strip(_EDGES))]
        if pieces and pieces != [whole]:
            if not all(piece in self.folded for piece in pieces):
                return
            for start, end in self._matches(pieces[0], first):
                if last := self._followed(end, pieces[1:]):
                    yield self._original(start, last)
        elif self._page_turns and whole and (broken := self._across_pages(whole)):
            yield broken

    def page_at(self, position: int) -> int:
        return bisect_right(self._form_feeds, position) + 1

    @cached_property
    def _form_feeds(self) -> list[int]:
        return [found.start() for found in re.finditer("\f", self.text)]

    @cached_property
    def _ends(self) -> "array[int]":
        """For each character of the text, where it ends in the folded text."""
        return array("i", accumulate(map(len, map(_FOLDING.__getitem__, map(ord, self.text)))))

    def _original(self, start: int, end: int) -> Range:
        return bisect_right(self._ends, start), bisect_right(self._ends, end - 1) + 1

    def _matches(self, piece: str, start: int = 0, end: int | None = None) -> Iterator[Range]:
        def everywhere(position: int) -> Iterator[Range]:
            while piece and (position := self.folded.find(piece, position, end)) >= 0:
                yield position, position + len(piece)
                position += 1

        return (found for found in islice(everywhere(start), _MAX_TRIES) if not self._cuts_number(*found))

    def _cuts_number(self, start: int, end: int) -> bool:
        """So that "$25,000" is not found in "$25,000,000"."""
        if not (self.folded[start].isdigit() or self.folded[end - 1].isdigit()):
            return False
        start, end = self._original(start, end)
        before, after = self.text[max(0, start - 2) : start], self.text[end : end + 2]
        return bool(
            (self.text[start].isdigit() and re.search(r"\d[.,]?\Z", before))
            or (self.text[end - 1].isdigit() and re.match(r"[.,]?\d", after))
        )

    def _followed(self, end: int, pieces: list[str]) -> int | None:
        for piece in pieces:
            found = next(self._matches(piece, end, end + _MAX_OMITTED + len(piece)), None)
            if found is None:
                return None
            end = found[1]
        return end

    def _across_pages(self, whole: str) -> Range | None:
        """A quotation that a footer and a header interrupt."""
        reach = _MAX_MARGIN + len(whole)
        for turn in self._page_turns:
            start = self.folded.rfind(whole[:_ANCHOR], max(0, turn - reach), turn)
            end = self.folded.find(whole[-_ANCHOR:], turn, turn + reach) + _ANCHOR
            if start >= 0 and end >= _ANCHOR:
                rest = whole[Prefix.similarity(whole, self.folded[start:turn]) :]
                if rest and self.folded.endswith(rest, turn, end):
                    return self._original(start, end)
        return None

    @cached_property
    def _page_turns(self) -> list[int]:
        return [self._ends[position] for position in self._form_feeds]
