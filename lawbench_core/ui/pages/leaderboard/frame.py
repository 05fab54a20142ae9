"""What the leaderboard's pages share: the suites' tabs, and which answers a visitor is looking at."""

import pkgutil
import re
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from starlette.responses import HTMLResponse, Response

from lawbench_core import access, catalog, scoring
from lawbench_core.answers.answer_sets import AnswerFile
from lawbench_core.data import exports, pack_format, packs
from lawbench_core.errors import InputError, excerpt
from lawbench_core.leaderboard import entrants, sheets
from lawbench_core.leaderboard.item_view import CORRECTED, Contender, field_of
from lawbench_core.leaderboard.uploads import Upload, Uploads
from lawbench_core.schema import Message
from lawbench_core.suites.lawbench import SUITE
from lawbench_core.ui import pages
from lawbench_core.ui.shell import NavEntry, render, url
from lawbench_core.wording import message

uploads = Uploads(access.is_open)


def render_board(request: Request, template: str, tab: str, /, **context: Any) -> HTMLResponse:
    """For a template that extends leaderboard/frame.html. `tab` is the path of the page module's `BOARD`."""
    return render(request, template, tabs=_tabs(), tab=tab, tables=sheets, **context)


def download(sheet: exports.Sheet, name: str, kind: str) -> Response:
    kind = exports.kind_named(kind)
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    headers = {"Content-Disposition": f'attachment; filename="{name}.{kind}"', "Cache-Control": "no-store"}
    return Response(exports.render(sheet, kind), media_type=exports.MEDIA_TYPES[kind], headers=headers)


@cache
def _tabs() -> list[NavEntry]:
    modules = (
        import_module(f"{pages.__name__}.{found.name}") for found in pkgutil.iter_modules(pages.__path__)
    )
    return sorted((module.BOARD for module in modules if hasattr(module, "BOARD")), key=lambda tab: tab.order)


@dataclass
class View:
    """The split, reading and upload in a link. Every link between these pages carries them on."""

    request: Request
    split: str = "zero_shot"
    reading: str = ""
    upload: str = ""

    def __post_init__(self) -> None:
        if self.reading == "official":
            self.reading = ""
        if self.reading not in ("", CORRECTED):  # never one that would spend the host's key
            known = ", ".join(SUITE.readings)
            raise InputError("results.unknown_reading", reading=excerpt(self.reading), known=known)
        if self.split not in self.splits(every_suite=True):
            raise InputError(
                "results.unknown_split", split=excerpt(self.split), known=", ".join(self.splits())
            )

    @cached_property
    def runs(self) -> list[AnswerFile]:
        return [file for file in entrants.runs().files if re.fullmatch(pack_format.NAME, file.split or "")]

    @cached_property
    def uploaded(self) -> Upload | None:
        return uploads.get(self.upload)

    @cached_property
    def field(self) -> list[Contender]:
        own = self.uploaded.contenders if self.uploaded else []
        return [*(c for c in own if c.split == self.split), *field_of(self.split, self.runs)]

    def splits(self, *, every_suite: bool = False) -> list[str]:
        """A teacher's pack is not listed just because it is installed."""
        public = [split for suite in (catalog.suites() if every_suite else [SUITE]) for split in suite.splits]
        used = [(file.split or "", [file.task or ""]) for file in self.runs]
        used += [(own.split, list(own.tasks)) for own in (self.uploaded.contenders if self.uploaded else ())]
        wanted = [s for s, tasks in used if every_suite or catalog.get_task(tasks[0]).suite == SUITE.id]
        return list(dict.fromkeys([*public, packs.STARTER, *wanted]))

    def reading_for(self, task_id: str) -> str:
        readings = catalog.get_suite(catalog.get_task(task_id).suite).readings
        return scoring.resolve_reading(task_id, self.reading if self.reading in readings else None)

    def contender(self, key: str) -> Contender:
        for contender in self.field:
            if contender.key == key:
                return contender
        cause = "board.upload.gone" if key.startswith("upload:") else "board.no_such_model"
        raise HTTPException(404, message(cause))

    def link(self, path: str, **query: object) -> str:
        return url(self.request, path, **(self.carried() | query))

    def carried(self) -> dict[str, object]:
        return {"split": self.split, "reading": self.reading or None, "upload": self.upload or None}

    @staticmethod
    def split_name(split: str) -> Message:
        if split == packs.STARTER:
            return message("board.starter")
        suite = next((suite.id for suite in catalog.suites() if split in suite.splits), None)
        return message(f"{suite}.split.{split}") if suite else message("board.name", name=split)


Viewing = Annotated[View, Depends(View)]
