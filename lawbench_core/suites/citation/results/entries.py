"""What a server has for the board, beside the organiser's rows: its runs, samples and visitors' uploads."""

import re
import secrets
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lawbench_core.answers.answer_sets import Part, TaskResult
from lawbench_core.answers.loading import content_of
from lawbench_core.answers.score_cache import score_cached
from lawbench_core.data import pack_format, packs
from lawbench_core.leaderboard import entrants
from lawbench_core.leaderboard.item_view import MarkedAnswers
from lawbench_core.leaderboard.uploads import Upload
from lawbench_core.suites.citation.results import result_file, summary
from lawbench_core.suites.citation.results.result_file import Result
from lawbench_core.suites.citation.results.summary import Summary
from lawbench_core.suites.citation.tasks import CATEGORIES

KEPT_PREVIEWS = 200


class Previews:
    """Result files that visitors uploaded, each under a secret token. The oldest make way."""

    def __init__(self) -> None:
        self._kept: dict[str, list[Result]] = {}
        self._changing = threading.Lock()

    def add(self, parts: Sequence[Part]) -> str:
        results = [replace(result_file.read(content_of(part), part.name), kind="upload") for part in parts]
        token = secrets.token_urlsafe(16)
        with self._changing:
            self._kept[token] = results
            if len(self._kept) > KEPT_PREVIEWS:
                del self._kept[next(iter(self._kept))]
        return token

    def get(self, token: str) -> list[Result]:
        return self._kept.get(token, [])


def are_results(parts: Sequence[Part]) -> bool:
    return bool(parts) and all(result_file.looks_like_one(content_of(part), part.name) for part in parts)


def uploaded(upload: Upload | None) -> list[tuple[str, Summary]]:
    """The summary of each model in an upload of answers, with its key among the contenders."""
    found = []
    for own in upload.contenders if upload and upload.finished.is_set() else ():
        marked = [each for task in CATEGORIES if isinstance(each := own.tasks.get(task), MarkedAnswers)]
        if scored := [(each.answers, each.scores("offline")) for each in marked]:
            found.append((own.key, summary.sum_up(scored, "offline")))
    return found


def scored_here() -> list[Result]:
    """This machine's runs and the starter pack's sample answers, scored offline."""
    grouped: dict[tuple[str, str, str], dict[str, TaskResult]] = defaultdict(dict)
    for file in (*entrants.runs().files, *entrants.samples(packs.STARTER)):
        if file.task in CATEGORIES and re.fullmatch(pack_format.NAME, file.split or ""):
            for result in score_cached(file, None).results:
                grouped[result.origin, result.model, result.split][result.task] = result
    return [
        replace(Summary(results).as_result(), kind=entrants.kind_of(origin))
        for (origin, _, _), results in grouped.items()
    ]
