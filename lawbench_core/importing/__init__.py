"""A teacher's paper, sheet, Moodle file or rubric file, to a draft and then a pack.

    draft = read(data, "paper.docx")            # its lines with their roles, its questions, its problems
    draft = revise(draft, Edits(keys={"12": "B"}, roles={"30": "noise"}))
    save(draft, skip_problems=True)

A paper goes through `pieces`, `roles`, `assembly`, `statements` and `papers`. All formats end in `checking`.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lawbench_core import catalog
from lawbench_core.data import decoding, pack_format, packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing import checking, sources
from lawbench_core.importing.draft import (
    KINDS,
    MAX_FILE_BYTES,
    MAX_QUESTIONS,
    ROLES,
    Draft,
    Edits,
    Line,
    Problem,
    Question,
    Source,
)
from lawbench_core.importing.golds import checked_gold
from lawbench_core.importing.items import KIND_OF, shown_gold
from lawbench_core.importing.labelling import in_doubt, suggest_roles
from lawbench_core.importing.templates import template
from lawbench_core.schema import Progress
from lawbench_core.wording import message

__all__ = [
    "KINDS",
    "KIND_OF",
    "MAX_FILE_BYTES",
    "ROLES",
    "Draft",
    "Edits",
    "Line",
    "Problem",
    "Question",
    "Source",
    "checked_gold",
    "in_doubt",
    "installed",
    "open_source",
    "pack_format",
    "read",
    "revise",
    "save",
    "shown_gold",
    "suggest_roles",
    "template",
]


def read(
    data: bytes,
    file: str,
    name: str = "",
    task: str = "",
    *,
    partial_credit: bool = False,
    attached: Mapping[str, bytes] | None = None,
    folder: Path | None = None,
    edits: Edits | None = None,
    progress: Progress | None = None,
) -> Draft:
    """`name` is the pack's, by default the file's. `task` and `partial_credit` apply where it says nothing.

    `attached` are the documents that the file names, unless they lie in `folder`. A scan is slow, once.
    An InputError means that the file cannot be read at all. Any other fault is one of the draft's problems.
    """
    file = excerpt(file, 200)
    name = _checked_name(name.strip() or packs.name_for(file))
    decoding.check_size(len(data), file, MAX_FILE_BYTES)
    source = Source(file, data, name, task, partial_credit, attached or {}, folder)
    return open_source(source, edits or Edits(), progress)


def revise(draft: Draft, edits: Edits, name: str = "") -> Draft:
    """The same source under these edits, which replace the earlier ones."""
    return open_source(replace(draft.source, name=_checked_name(name or draft.source.name)), edits)


def save(draft: Draft, name: str = "", *, skip_problems: bool = False, published: bool = False) -> Pack:
    """Install the questions that are in order. Unless `skip_problems`, any problem refuses all."""
    if name and name != draft.pack.name:
        draft = revise(draft, draft.edits, name)
    if (draft.problems and not skip_problems) or not draft.pack.examples:
        raise InputError("questions.unsaved", count=len(draft.problems))
    catalog.install_pack(draft.pack, published=published)
    return draft.pack


def installed() -> list[Pack]:
    return [packs.read(name) for name in packs.names() if name != packs.STARTER]


def open_source(source: Source, edits: Edits, progress: Progress | None = None) -> Draft:
    """For a source that was kept from an earlier `read`."""
    reading = sources.read(source, edits, progress)
    if len(reading.questions) > MAX_QUESTIONS and reading.format != "pack":
        raise InputError(
            "organiser.sheet.count", file=source.file, count=len(reading.questions), limit=MAX_QUESTIONS
        )
    if source.attached and reading.format != "rubrics":
        reading.notes.append(Problem(None, message("questions.note.documents")))
    return checking.draft_of(reading, source, edits)


def _checked_name(name: str) -> str:
    if not packs.is_name(name):
        raise InputError("data.pack.bad_name", name=excerpt(name))
    return name
