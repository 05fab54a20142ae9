"""What the leaderboard's pages share: which suite, split and reading a link asks for, and whose answers."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from starlette.responses import HTMLResponse, Response

from lawbench_core import catalog
from lawbench_core.catalog import rules_of
from lawbench_core.catalog.suite import Suite
from lawbench_core.data import exports, packs
from lawbench_core.errors import InputError, excerpt
from lawbench_core.leaderboard import entrants, sheets
from lawbench_core.leaderboard.board import Board
from lawbench_core.leaderboard.entrants import Entrant
from lawbench_core.results import submissions, upload_progress
from lawbench_core.results.answer_sets import AnswerFile
from lawbench_core.results.batch import Outcome
from lawbench_core.results.result_formats import format_of
from lawbench_core.results.submissions import Submission
from lawbench_core.results.upload_progress import UploadProgress
from lawbench_core.results.uploads import Question, questions
from lawbench_core.schema import JUDGE, Message
from lawbench_core.statistics import subjects
from lawbench_core.store.location import StoreUnavailable
from lawbench_core.ui.advice import for_visitors
from lawbench_core.ui.listening import is_local
from lawbench_core.ui.shell import render, url
from lawbench_core.wording import message

COOKIE = "lawbench_uploads"


@dataclass
class View:
    """Every link between these pages carries these on. What a link leaves out is the likeliest."""

    request: Request
    suite: str = ""
    split: str = ""
    reading: str = ""
    upload: str = ""  # the token of someone's uploads; the visitor's own is in a cookie too

    def __post_init__(self) -> None:
        self.problems: list[Message] = []
        self.suite = self.suite or self._likely_suite()
        known = self.splits
        if self.split and self.split not in known:  # which also keeps a link from naming a file
            raise InputError("results.unknown_split", split=excerpt(self.split), known=", ".join(known))
        split, reading = next(scale for scale in self._scales() if self.split in ("", scale[0]))
        self.board = Board.empty(self.chosen, split, self.reading or reading)
        self.split, self.reading = self.board.split, self.board.reading

    @property
    def chosen(self) -> Suite:
        return catalog.get_suite(self.suite)

    @property
    def scored_readings(self) -> list[str]:
        """A page never calls a judge, which would spend the host's key."""
        return [reading for reading in self.board.rules.readings if reading != JUDGE]

    @property
    def scored_reading(self) -> str:
        return self.reading if self.reading in self.scored_readings else self.scored_readings[0]

    @cached_property
    def runs(self) -> list[AnswerFile]:
        found = entrants.of_suite(self.chosen, entrants.runs().files)
        return [file for file in found if packs.is_name(file.split or "")]

    @cached_property
    def tokens(self) -> dict[str, str]:
        """By owner."""
        given = (self.upload, self.request.cookies.get(COOKIE))
        return {submissions.owner_of(token): token for token in given if token}

    @cached_property
    def submitted(self) -> list[Submission]:
        """Of every suite: the visitor's own, then what everyone sees."""
        try:
            self.problems += [note for suite in catalog.suites() for note in format_of(suite.id).adopt()]
            found = submissions.listed([*self.tokens, *submissions.PUBLIC])
        except StoreUnavailable as error:
            self.problems.append(error.message)
            return []
        return sorted(found, key=lambda row: row.owner in submissions.PUBLIC)

    @property
    def uploads(self) -> list[Submission]:
        return [row for row in self.submitted if row.owner in self.tokens]

    @cached_property
    def standings(self) -> list[UploadProgress]:
        """Of the visitor's latest upload, and of the link's."""
        with suppress(StoreUnavailable):  # `kept` tells
            return [*filter(None, map(upload_progress.of, self.tokens))]
        return []

    @property
    def told(self) -> Outcome:
        """What went wrong in those uploads, which every page that shows their rows says."""
        told = Outcome()
        for standing in self.standings:
            told.add(standing.told)
        return told

    @cached_property
    def questions(self) -> list[tuple[str, Question]]:
        """Each with its token."""
        with suppress(StoreUnavailable):
            return [(token, own) for owner, token in self.tokens.items() for own in questions(owner)]
        return []

    @cached_property
    def entrants(self) -> list[Entrant]:
        return entrants.everyone(self.chosen, self.split, self.runs, submissions.as_shown(self.submitted))

    @property
    def splits(self) -> list[str]:
        """A teacher's pack is listed once it has results. A private one is, only for someone who names it."""
        used = [file.split or "" for file in self.runs] + [
            r.split for r in self.submitted if r.suite == self.suite
        ]
        named = {self.split, *(row.split for row in self.uploads)}
        shown = [
            name for name in used if packs.is_name(name) and (name in named or not packs.is_withheld(name))
        ]
        has_starter = any(packs.STARTER in packs.names(task.id) for task in self.chosen.tasks)
        starter = [packs.STARTER] if has_starter or not self.chosen.splits else []
        return list(dict.fromkeys([*self.chosen.splits, *starter, *shown]))

    @property
    def has_subjects(self) -> bool:
        return bool(subjects.noted_tasks(self.chosen, self.split))

    def entrant(self, key: str) -> Entrant:
        own = (row for row in self.uploads if (row.suite, row.split) == (self.suite, self.split))
        for entrant in (*self.entrants, *entrants.of_submissions(own)):
            if entrant.key == key:
                return entrant
        raise HTTPException(
            404, message("board.upload.gone" if key.startswith("upload:") else "board.no_such_model")
        )

    def link(self, path: str, **query: object) -> str:
        return url(self.request, path, **(self.carried() | query))

    def carried(self) -> dict[str, object]:
        return {
            "suite": self.suite,
            "split": self.split,
            "reading": self.reading,
            "upload": self.upload or None,
        }

    def render(self, template: str, /, **context: Any) -> HTMLResponse:
        """For a template that extends leaderboard/frame.html."""
        return render(self.request, template, view=self, sheets=sheets, **context)

    def tell(self, told: Message) -> Message:
        return told if is_local(self.request) else for_visitors(told)

    def _likely_suite(self) -> str:
        if task := self.request.query_params.get("task"):
            return catalog.get_task(task).suite
        return catalog.suite_with(self.split).id

    def _scales(self) -> list[tuple[str, str]]:
        """Splits and readings, those with something to show first."""
        first = self.chosen.default_split
        published = [(first, "")] if rules_of(self.suite).published_files(first) else []
        used = [(row.split, row.reading) for row in self.submitted if row.suite == self.suite]
        used += [(file.split or "", "") for file in self.runs]
        known = self.splits
        rest = [(split, "") for split in (packs.STARTER, *known)]
        return [scale for scale in (*published, *used, *rest) if scale[0] in known]


Viewing = Annotated[View, Depends(View)]


def download(sheet: exports.Sheet, name: str, kind: str) -> Response:
    kind = exports.kind_named(kind)
    name = re.sub(r"[^A-Za-z0-9_+-]", "_", f"{name}-{sheet.title}")
    headers = {"Content-Disposition": f'attachment; filename="{name}.{kind}"', "Cache-Control": "no-store"}
    return Response(exports.render(sheet, kind), media_type=exports.MEDIA_TYPES[kind], headers=headers)
