"""The search index: BM25 over characters and pairs of them, in one SQLite file that is built once.

SQLite's own FTS5 takes too long over the hundred terms of a question, and an index in memory is too large.
"""

import re
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from math import inf, log1p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lawbench_core import settings, workers
from lawbench_core.errors import DataUnavailable
from lawbench_core.law import book, edition, spelling, titles
from lawbench_core.law.book import Article

# Part of the file's name: raise it when the parser, the tables or the weights change.
FORMAT = 3
K1, B = 0.6, 0.9
SUBORDINATE = 0.7  # the weight of regulations and interpretations, which mostly repeat a law's words
COMMON = 0.15
_FEW_TERMS = 12
_SCALE = 255 / (K1 + 1)  # a weight is stored in one byte
_PASSES = 64  # terms are sorted a share at a time, to keep memory low
_DIVISION = re.compile("第.{1,3}?分?[编章节]")


def path() -> Path:
    return path_of(edition.current())


def path_of(chosen: edition.Edition) -> Path:
    """The name changes too on the day on which one of the book's laws is repealed."""
    today = edition.today()
    ahead = sum(repeal.on > today for repeal in chosen.repeals.values())
    return settings.home() / "cache" / f"statutes-{chosen.name}-{FORMAT}.{ahead}.sqlite3"


def every_file() -> Iterator[Path]:
    return (settings.home() / "cache").glob("statutes-*.sqlite3")


def prepare() -> None:
    """Fetch the book and build its index, unless that is done."""
    from filelock import FileLock

    chosen = edition.current()
    if (file := path_of(chosen)).is_file():
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_name("statutes.lock")):  # a command's processes may all need it at once
            if not file.is_file():
                if chosen is edition.pinned():
                    book.fetch_all()
                workers.run(_build, file, chosen, patient=True)
    except OSError as error:
        raise DataUnavailable("data.unwritable", file=file.name, cause=str(error)) from error


class Index:
    """Articles are numbered from 0, those of replaced versions after the first `latest`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.latest, self.size = connection.execute("SELECT latest, size FROM counts").fetchone()

    def scores(self, terms: Mapping[str, float]) -> tuple[NDArray[np.float64], float]:
        """Each article's score, and the score of one of mean length that has every term once."""
        # A term of most articles tells little, and takes most of the time, so it is not even read.
        too_many = COMMON * self.size if len(terms) >= _FEW_TERMS else inf
        query = (
            "SELECT term, CASE WHEN length(weights) < ? THEN places END,"
            " CASE WHEN length(weights) < ? THEN weights END"
            f" FROM terms WHERE term IN ({','.join('?' * len(terms))})"
        )
        found = {row[0]: row[1:] for row in self._connection.execute(query, [too_many, too_many, *terms])}
        places, weights, worths = [], [], []
        for term, weight in terms.items():
            having, how_much = found.get(term, (b"", b""))
            if having is not None:
                places.append(having)
                weights.append(how_much)
                worths.append(weight * log1p((self.size - len(how_much) + 0.5) / (len(how_much) + 0.5)))
        each = np.repeat(np.array(worths) / _SCALE, np.fromiter(map(len, weights), int))
        each *= np.frombuffer(b"".join(weights), np.uint8)
        scores = np.bincount(np.frombuffer(b"".join(places), _place_type(self.size)), each, self.size)
        return scores.astype(float), sum(worths, 0.0)

    def stretches(self, laws: Collection[str]) -> list[tuple[int, int]]:
        """The first and last article of each version of some laws."""
        query = f"SELECT first, last FROM laws WHERE law IN ({','.join('?' * len(laws))})"
        return self._connection.execute(query, list(laws)).fetchall()

    def article(self, place: int) -> Article:
        return Article(
            *self._connection.execute("SELECT * FROM articles WHERE rowid = ?", (place + 1,)).fetchone()
        )


@contextmanager
def opened() -> Iterator[Index]:
    if not (file := path()).is_file():
        prepare()
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
            yield Index(connection)
    except sqlite3.Error as error:
        file.unlink(missing_ok=True)
        raise DataUnavailable("law.index_damaged") from error


def _build(file: Path, chosen: edition.Edition) -> None:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir=file.parent) as folder:
        partial = Path(folder) / file.name
        try:
            with closing(sqlite3.connect(partial)) as connection, connection, edition.using(chosen):
                _fill(connection)
        except sqlite3.Error as error:  # a worker passes on only an OSError or one of ours
            raise OSError(error) from error
        partial.replace(file)


def _fill(connection: sqlite3.Connection) -> None:
    connection.executescript(
        "CREATE TABLE articles (law, article, version, text, heading, standing, paragraph);"
        "CREATE TABLE terms (term TEXT PRIMARY KEY, places, weights);"
        "CREATE TABLE counts (latest, size);"
        "CREATE TABLE laws (law, first, last);"
    )
    text, ends, priors, latest = bytearray(), [], [], 0
    for article in _articles():
        connection.execute("INSERT INTO articles VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(article))
        runs = spelling.han_runs(" ".join([article.law, _section(article), *article.charges, article.text]))
        text += f"{' '.join(runs)} ".encode("utf-16-le")
        ends.append(len(text) // 2)
        priors.append(SUBORDINATE if titles.is_subordinate(article.law) else 1.0)
        latest += article.standing == "latest"
    connection.execute("INSERT INTO counts VALUES (?, ?)", (latest, len(ends)))
    connection.execute(
        "INSERT INTO laws SELECT law, min(rowid) - 1, max(rowid) - 1 FROM articles GROUP BY law, version"
    )
    connection.executemany("INSERT INTO terms VALUES (?, ?, ?)", _postings(text, ends, priors))


def _section(article: Article) -> str:
    """The name of its chapter or section, which often holds the only word for its subject."""
    return _DIVISION.split("".join(article.heading.split()))[-1]


def _articles() -> Iterator[Article]:
    """Each law's latest version, and then the one before it.

    Repealed law is left out, and so are amendments, whose text is in the law that they changed.
    """
    replaced: list[Article] = []
    for law in titles.files():
        if not (titles.is_amendment(law) or titles.is_repealed(law)):
            latest, *earlier = book.read(law)
            yield from (article for article in latest.articles.values() if article.standing == "latest")
            replaced += [article for version in earlier[:1] for article in version.articles.values()]
    yield from (article for article in replaced if article.standing == "replaced")


def _place_type(size: int) -> str:
    return "<u2" if size <= 2**16 else "<u4"


def _postings(
    text: bytearray, ends: Sequence[int], priors: Sequence[float]
) -> Iterator[tuple[str, bytes, bytes]]:
    characters, limits, prior = np.frombuffer(text, "<u2"), np.array(ends), np.array(priors)
    lengths = np.diff(limits, prepend=0)
    damping = K1 * (1 - B + B * lengths / lengths.mean())
    shares = characters.astype(np.uint8) % _PASSES
    shares[characters == ord(" ")] = _PASSES
    for share in range(_PASSES):
        at = np.flatnonzero(shares == share)
        single = characters[at].astype(np.int64) << 40 | np.searchsorted(limits, at, "right")
        following = characters[at + 1].astype(np.int64)
        pairs = (single | following << 24)[following != ord(" ")]
        keys, counts = np.unique(np.concatenate([single, pairs]), return_counts=True)
        places = (keys & 0xFFFFFF).astype(_place_type(len(ends)))
        weights = np.rint(255 * prior[places] * counts / (counts + damping[places])).astype(np.uint8)
        terms, starts = np.unique(keys >> 24, return_index=True)
        for term, start, end in zip(terms.tolist(), starts, [*starts[1:], len(keys)], strict=True):
            name = (chr(term >> 16) + chr(term & 0xFFFF)).rstrip("\0")
            yield name, places[start:end].tobytes(), weights[start:end].tobytes()
