"""BigLaw Bench's ten agreements, of which a mirror may hold only some."""

from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile, public_files
from lawbench_core.schema import Document, Example, ItemId, Progress
from lawbench_core.suites.rubric.deal_points.fields import FIELDS, TASK, as_gold

SPLIT = "biglaw"
_FOLDER = "blb-workflows/spa"
_QUESTION = "Extract the deal points from the attached share purchase agreement, {}."


def sheet() -> PublicFile:
    return _file("spa-samples.csv")


def load(progress: Progress | None, *, fetching: bool) -> tuple[Example, ...]:
    """The rows whose agreements are here, or can be fetched. An id is a row's place in the whole sheet."""
    from lawbench_core.data.spreadsheets import read_table

    columns = {"documents": (), **{field.id: (field.header or field.name,) for field in FIELDS}}
    table = read_table(download.read(sheet(), progress), columns, required=list(columns), name=sheet().path)
    is_here = download.obtainable if fetching else download.is_stored
    return tuple(
        Example(
            str(ItemId(SPLIT, TASK.id, str(position))),
            TASK.id,
            TASK.instruction,
            _QUESTION.format(row.text("documents").removesuffix(".pdf")),
            as_gold({field.id: row.text(field.id) for field in FIELDS}),
            documents=(Document(row.text("documents"), path=str(file.local_path)),),
        )
        for position, row in enumerate(table.rows)
        if is_here(file := _file(f"documents/{row.text('documents')}"))
    )


def _file(name: str) -> PublicFile:
    return public_files("biglaw-deals")[f"{_FOLDER}/{name}"]
