"""Input just past each limit on scoring and on files. `capped` runs these."""

import io
import json
import zipfile
from pathlib import Path

from openpyxl import Workbook

from lawbench_core import catalog, scoring
from lawbench_core.data import documents, exports, grids, pack_format, packs
from lawbench_core.env import public_api
from lawbench_core.env.score_json import plain
from lawbench_core.importing.rubrics import attachments, task_files
from lawbench_core.metrics import words
from lawbench_core.results.files import discovery, records
from lawbench_core.suites.citation import result_file
from lawbench_core.suites.citation.building import opinions
from lawbench_core.suites.lawbench import numerals
from lawbench_core.suites.rubric import citations, marks, quotations, rubrics
from tests.hardening.capped import Cases
from tests.papers import pdf

CASES = Cases()
past = CASES.past


def sparse(name, size):
    with Path(name).open("wb") as stream:
        stream.truncate(size)
    return Path(name)


def zipped(parts):
    """Each part is a list of pieces, so that a huge one is never in memory."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as member:
                member.writelines(pieces)
    return stream.getvalue()


def blanks(size):
    return [*[b" " * 10**6] * (size // 10**6), b" " * (size % 10**6)]


def rubric_task(**fields):
    return task_files.read_tasks(json.dumps({"prompt": "Q", **fields}).encode(), "tasks.yaml")


def citation_result(**fields):
    document = {"model": "m", **dict.fromkeys(result_file.FIGURES, 50), **fields}
    return result_file.read(json.dumps(document).encode(), "result.json")


def is_found(quotation, document):
    return quotations.Searchable(document).find(quotation) is not None


def fault_of(prediction):
    [record] = records.read_records(json.dumps([{"id": 0, "prediction": prediction}]).encode(), "1-2.json")
    return record.response.fault and record.response.fault.key


@past("An answer, gold or question to score", "100,001 characters, and the limit is 100,000")
def _(limit):
    scoring.score("1-2", "A" * (limit + 1), "正确答案：A。")


@past("Equally good alignments of a 2-1 answer, official reading", "more than 20,000 ways")
def _(limit):
    return plain(scoring.score("2-1", "，" * 20, "甲" * 30, "甲" * 30).notes)


@past("The table that aligns a 2-1 answer", "too long and too different")
def _(limit):
    side = int(limit**0.5) + 1
    scoring.score("2-1", "乙" * side, "甲" * side, "甲" * side)


@past("A 2-1 sentence, gold or answer in the scratch pad or the `score` endpoint", "1,001 characters")
def _(limit):
    public_api.score("2-1", "乙", "甲", "甲" * (limit + 1), "", "en")


@past("Any other gold in the scratch pad or the `score` endpoint", "10,001 characters")
def _(limit):
    public_api.score("3-8", "乙", "甲" * (limit + 1), "", "", "en")


@past("Values named in one answer, corrected reading", "[1.0, 0.0]")
def _(limit):
    noise = "另有1元。" * (limit // 2)
    answers = (f"{noise * 2}最终答案：7元。", f"{noise}最终答案：7元。{noise}")
    return [scoring.score("3-7", answer, "7元", reading="corrected").reward for answer in answers]


@past("A run of numerals, official reading", "['" + "1" * 41 + "', '" + "一十" * 20 + "一']")
def _(limit):
    return [numerals.to_arabic((run * limit + run)[: limit + 1]) for run in ("一", "一十")]


@past("A run of Chinese characters that form no word", "a word ends at 4000 of 4001")
def _(limit):
    pieces = words.spaced_words("龘" * (limit + 1)).split()
    return f"a word ends at {len(''.join(pieces[:-1]))} of {len(''.join(pieces))}"


@past("Entries of a citation gold that are no citations", "more than 1,000 entries")
def _(limit):
    scoring.score("cat1", "None.", "\n".join(f"Treatise{number}" for number in range(limit + 1)))


@past("Quotations, or page references, in a rubric answer", "too_many")
def _(limit):
    return citations.check(catalog.load("rubric", "starter")[1], "(Supply Agreement, p. 1) " * (limit + 1))[
        -1
    ]


@past("The span of a range of articles in a 3-1 answer, corrected reading", "['scored', 'abstained']")
def _(limit):
    answers = [f"刑法第264至{264 + span}条" for span in (limit, limit + 1)]
    return [
        scoring.score("3-1", answer, "法条:刑法第264条", reading="corrected").status for answer in answers
    ]


@past("Text that `…` leaves out of a rubric quotation", "[True, False]")
def _(limit):
    return [
        is_found("The tenant … may leave", f"The tenant {'x' * gap} may leave") for gap in (limit, limit + 1)
    ]


@past("A page's footer and header inside a rubric quotation", "[True, False]")
def _(limit):
    """A footer also has the room of the words that stand on the next page."""
    footers = ["x" * size for size in (limit, limit + len("mayleave") + 1)]
    return [is_found("The tenant may leave", f"The tenant {footer}\fmay leave") for footer in footers]


@past("An API's whole response, stored as text in one cell", "[None, 'results.not_text']")
def _(limit):
    frame = '{"role": "assistant", "content": "%s"}'
    return [fault_of(frame % ("A" * (size - len(frame % "")))) for size in (limit, limit + 1)]


@past("Nested lists or objects around a prediction", "[None, 'results.not_text']")
def _(limit):
    return [fault_of(json.loads("[" * depth + '"A"' + "]" * depth)) for depth in (limit, limit + 1)]


@past("Rows in a table of evidence", "… and 1 more")
def _(limit):
    cited = [f"{number + 1} U.S. 1" for number in range(limit + 1)]
    return plain(scoring.score("cat1", "; ".join(cited), "\n".join(cited)).evidence)


@past("An answer file or a pack", "larger than the limit of 100 MB")
def _(limit):
    records.read_records(sparse("answers.csv", limit + 1), "answers.csv")


@past("Rows or records in a file", "limit of 200,000 rows")
def _(limit):
    records.read_records(b"id,prediction\n" + b"1,A\n" * limit, "answers.csv")


@past("Cells or JSON values in a file", "limit of 5,000,000 cells")
def _(limit):
    records.read_records(b"id,prediction\n1,A" + b"," * limit, "answers.csv")


@past("An xlsx file, unpacked", "unpacks to more than the limit of 200 MB")
def _(limit):
    records.read_records(zipped({"xl/workbook.xml": blanks(limit + 1)}), "answers.xlsx")


@past("The text in all cells of an xlsx file", "limit of 100,000,000 characters")
def _(limit):
    """A hundred cells point to one long text."""
    book, saved = Workbook(), io.BytesIO()
    for row in (["prediction"], *[[0]] * 100):
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = b'<Override PartName="/xl/sharedStrings.xml" ContentType="%s"/></Types>' % kind
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</Types>", listed)
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(b't="n"', b't="s"')
    parts["xl/sharedStrings.xml"] = (
        b'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>%s</t></si></sst>'
    ) % (b"x" * (limit // 100))
    records.read_records(zipped({name: [part] for name, part in parts.items()}), "answers.xlsx")


@past("A YAML file with its aliases written out", "limit of 10,000,000 characters")
def _(limit):
    task = f"- &task {{prompt: Q, criteria: [&text {'x' * (limit // 10_000)}{', *text' * 99}]}}\n"
    task_files.read_tasks((task + "- *task\n" * 99).encode(), "tasks.yaml")


@past("A pack's name", "up to 64 letters")
def _(limit):
    packs.install(pack_format.Pack("p" * (limit + 1), "model-written", catalog.load("1-2", "starter")))


@past("Folders below one that is searched for answers", "(['shallow'], ['results.too_deep'])")
def _(limit):
    deepest = Path("answers", *["folder"] * (limit - 1), "shallow", "deep")
    deepest.mkdir(parents=True)
    for folder in (deepest, deepest.parent):
        (folder / "1-2.json").write_bytes(b"{}")
    found = discovery.discover([Path("answers")])
    return [file.model for file in found.files], [failure.key for failure in found.failures]


@past("A cell in an exported xlsx file", "(32767, 'x…')")
def _(limit):
    workbook = exports.to_xlsx(exports.Sheet(["answer"], [["x" * (limit + 1)]], "answers"))
    _, [cell] = grids.workbook_grids(workbook, "answers.xlsx")["answers"][1]
    return len(cell), cell[-2:]


@past("A spreadsheet of tasks", "larger than the limit of 20 MB")
def _(limit):
    attachments.build_pack(sparse("tasks.csv", limit + 1))


@past("A YAML file of tasks", "larger than the limit of 3 MB")
def _(limit):
    attachments.build_pack(sparse("tasks.yaml", limit + 1))


@past("Tasks in a file", "from 1 to 2,000 tasks")
def _(limit):
    rows = "".join(f"Q{number},C,1\n" for number in range(limit + 1))
    task_files.read_tasks(f"prompt,criterion,points\n{rows}".encode(), "tasks.csv")


@past("Criteria and penalties of a task", "at most 200 criteria")
def _(limit):
    rubric_task(criteria=["C"] * limit, penalties=[{"text": "P", "points": 1}])


@past("Points of a criterion or penalty", "at most 10,000")
def _(limit):
    rubric_task(criteria=[{"text": "C", "points": limit + 1}])


@past("Times that one penalty is counted", "from 0 to 999")
def _(limit):
    marks.from_form(rubrics.from_gold(catalog.load("rubric", "starter")[1].gold), {"penalties:p1": limit + 1})


@past("A document", "larger than the limit of 50 MB")
def _(limit):
    documents.extract(bytes(limit + 1), "letter.pdf")


@past("A document's text", "more than 5,000,000 characters")
def _(limit):
    documents.extract(b"x" * (limit + 1), "letter.txt")


@past("A PDF", "more than 3,000 pages")
def _(limit):
    documents.extract(pdf(*["x"] * (limit + 1)), "letter.pdf")


@past("The text parts of a docx file, unpacked", "unpacks to more than the limit of 40 MB")
def _(limit):
    documents.extract(zipped({"word/document.xml": blanks(limit + 1)}), "letter.docx")


@past("A result file", "larger than the limit of 0.1 MB")
def _(limit):
    result_file.read(b" " * (limit + 1), "result.json")


@past("The model's name in a result file", "“model” must be text of 1 to 200 characters")
def _(limit):
    citation_result(model="m" * (limit + 1))


@past("The notes in a result file", "“notes” must be text of 1 to 2,000 characters")
def _(limit):
    citation_result(notes="n" * (limit + 1))


@past("An opinion to build items from", "larger than the limit of 20 MB")
def _(limit):
    opinions.read_opinion(sparse("opinion.json", limit + 1))
