"""What the visitor has uploaded: result files, or answers that are scored here."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from fastapi import Depends

from lawbench_core.leaderboard.uploads import Upload
from lawbench_core.suites.citation.results import entries
from lawbench_core.suites.citation.results.result_file import Result
from lawbench_core.suites.citation.results.summary import Summary
from lawbench_core.ui.pages.leaderboard.frame import uploads

previews = entries.Previews()


@dataclass
class Visit:
    upload: str = ""

    @cached_property
    def answers(self) -> Upload | None:
        return uploads.get(self.upload)

    @cached_property
    def summaries(self) -> list[tuple[str, Summary]]:
        return entries.uploaded(self.answers)

    @cached_property
    def results(self) -> list[Result]:
        scored = [replace(summary.as_result(), kind="upload") for _, summary in self.summaries]
        return [*previews.get(self.upload), *scored]


Visiting = Annotated[Visit, Depends(Visit)]
