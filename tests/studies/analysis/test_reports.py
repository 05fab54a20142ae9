import csv
import io
import json
import re
import subprocess
import sys
from collections import defaultdict
from statistics import fmean
from xml.etree import ElementTree

import openpyxl
import pytest
from scipy.stats import pearsonr

from lawbench_core import catalog, scoring
from lawbench_core.errors import InputError
from lawbench_core.results.stored import stored_answers
from lawbench_core.studies import changes, collection, organising, participation
from lawbench_core.studies.analysis import demonstration, exports, methods, planning, report, report_json
from lawbench_core.studies.records import Participant, Response
from lawbench_core.ui.pages.organiser.reports import documents
from tests.endpoint import KEY, endpoint
from tests.studies.making import answer_all, make_baseline, make_study, sit_down
from tests.support import ROOT, lawbench
from tests.ui.organiser.signing import signed_in


def picked(task, count):
    return [{"task": task, "split": "starter", "pick": [str(n) for n in range(count)]}]


def answered(rows, people=None, **keys):
    """A row has a letter for each item: Good, Flawed, Don't know, Skip, or a space for no response."""
    study = make_study(simulated=True, **{"items": picked("1-2", len(rows[0]))} | keys)
    responses = []
    for person, row in enumerate(rows, 1):
        for item, letter in zip(study.items, row, strict=True):
            text = item.example.samples.get({"G": "good", "F": "flawed"}.get(letter), "")
            if letter != " ":
                kind = {"D": "dont_know", "S": "skip"}.get(letter, "answer")
                responses.append(Response(person, item.number, kind, text, seconds=10 * person))
    hand = tuple(range(len(rows[0])))
    people = people or [Participant(n + 1, hand=hand) for n in range(len(rows))]
    collection.add_simulated(study.id, people, responses)
    return study


def table(study, name, **options):
    content = exports.export(study.id, name, "csv", **options).content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def scores_of(standing):
    return {row.model.name: row.gap.model.score for row in standing.models}


def test_dont_know_earns_nothing_and_a_skip_costs_nothing():
    built = report.build(answered(["GGS", "GDS", "FSS"]).id)
    assert built.overall.people.score == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert (built.statuses["dont_know"], built.statuses["skipped"], built.median_seconds) == (1, 4, 20)
    assert [row.gap.model.items for row in built.overall.models] == [2, 2]


def test_marks_dropped_items_and_exclusions_change_the_score():
    study = answered(["FFF", "GFF", "GGF"], exclusion={"min_median_seconds": 15})
    assert report.build(study.id).overall.people.score == pytest.approx(1 / 2)
    organising.drop_item(study.id, 2)
    changes.mark(study.id, 2, 1, 0.5)
    built = report.build(study.id)
    assert built.overall.people.score == pytest.approx(3.5 / 4)
    text = methods.paragraph(built, "en")
    assert "1 for a median time under 15 seconds" in text and "dropped 1 more" in text and "87.5" in text
    assert [row["counted"] for row in table(study, "answers")] == list("000110110")


def test_a_report_says_whose_items_it_has_and_why_nobody_counts(monkeypatch):
    study = answered(["GG", "GF"], exclusion={"min_median_seconds": 60})
    page = signed_in(monkeypatch).get(f"/organiser/studies/{study.id}/report").text
    assert "breaks an exclusion rule" in page and "model-written starter pack" in page
    checked = make_baseline(attention_checks=1, exclusion={"max_failed_checks": 0})
    assert "0 for failing an attention check" in methods.paragraph(report.build(checked.id), "en")


def test_proofreading_is_pooled_as_the_scorer_pools_it():
    study = answered(["GFGFG", "FFGGF"], items=picked("2-1", 5))
    responses = collection.collect(study.id).responses
    scores = [scoring.score_example(study.items[r.item].example, r.answer, "corrected") for r in responses]
    pooled = report.build(study.id).overall.people.score
    assert pooled == pytest.approx(scoring.pool("2-1", scores), abs=1e-4)
    assert pooled != pytest.approx(fmean(score.value for score in scores), abs=1e-3)
    for response in responses:
        changes.mark(study.id, response.participant, response.item, 0.8)
    assert report.build(study.id).overall.people.score == pytest.approx(0.8)


@pytest.mark.parametrize("reading", ["official", "corrected"])
def test_published_models_are_rescored_on_the_items_answered(mirror, reading):
    study = make_study(items=[{"task": "1-2", "split": "zero_shot", "sample": 30}])
    token = sit_down(study, "A")
    for position in range(12):
        participation.submit(study.id, token, position, 1, "answer", "不是A，我选B")
    examples = [item.example for item in study.items[:12]]
    texts = [next(a.text for a in stored_answers(e, fetch=True) if a.model == "GPT4") for e in examples]
    built = report.build(study.id, reading)
    for found, own in (
        (scores_of(built.overall)["GPT4"], texts),
        (built.overall.people.score, ["不是A，我选B"] * 12),
    ):
        expected = [
            scoring.score_example(e, text, reading).value for e, text in zip(examples, own, strict=True)
        ]
        assert found == pytest.approx(fmean(expected))
    assert f"{reading} reading" in documents.file(built, "md", "en").content.decode()


def test_a_run_stands_beside_people_on_the_items_that_it_has(tmp_path):
    study = answered(["GGFF", "GGFG"], items=picked("1-2", 2) + picked("3-6", 2))
    golds = {example.prompt: example.gold for example in catalog.load("1-2", "starter")}
    with endpoint(lambda call: golds.get(call.prompt, "无")) as server:
        options = f"run --model mine --base-url {server.url} --split starter --tasks 1-2".split()
        assert lawbench(*options, "--out", tmp_path / "r", env={"OPENAI_API_KEY": KEY}).returncode == 0
    row = report.build(study.id).overall.models[-1]
    assert (row.model.name, row.complete, row.gap.model.score, row.gap.people) == ("mine", False, 1, 1)


def test_item_analysis_and_groups():
    people = [Participant(n + 1, background={"year": year} if year else None) for n, year in enumerate("aab")]
    question = {"id": "year", "label": "Year", "options": [{"id": own, "label": own} for own in "ab"]}
    study = answered(["GGG", "GGF", "FFG", "FFF"], [*people, Participant(4)], background=[question])
    built = report.build(study.id)
    first = built.items[0]
    assert (first.mean_score, first.wrong_answers) == (0.5, (("C", 2),))
    assert first.discrimination == pytest.approx(pearsonr([1, 1, 0, 0], [1, 0.5, 0.5, 0]).statistic)
    groups = {group.option and group.option.id: group.estimate.score for group in built.groups}
    assert groups == pytest.approx({"a": 5 / 6, "b": 1 / 3, None: 0})


def test_rubric_answers_wait_for_marks_and_citation_answers_do_not():
    study = answered(["GGGG", "FFFF"], items=picked("cat3", 2) + picked("rubric", 2))
    built = report.build(study.id, "official")
    assert (built.statuses["ungraded"], built.tasks[1].standing) == (4, None)
    assert scores_of(built.tasks[0].standing)["good"] == 1
    assert table(study, "grades")[0]["Item 3"] == "Unmarked"
    changes.mark(study.id, 1, 2, 0.25)
    built = report.build(study.id)
    assert built.tasks[1].standing.people.score == 0.25
    assert not any(row.complete for row in built.overall.models)


def test_every_task_is_reported_in_both_languages():
    items = [own for task in catalog.tasks() for own in picked(task.id, 1)]
    built = report.build(
        answered([letter * len(items) for letter in "GFDS"], items=items, items_per_person=99).id
    )
    assert [own.task for own in built.tasks if not own.standing] == []
    json.dumps(report_json.document(built), allow_nan=False)
    for language in ("zh", "en"):
        assert not re.search(r"\bnan\b", documents.file(built, "html", language).content.decode())


def test_exports_hold_no_names_and_the_grade_book_holds_everyone(store):
    roster = [{"id": "007", "name": "张三"}, {"id": "008", "name": "=1+1"}]
    study = make_study(roster=roster, attempts=2, completion_code="DONE42")
    token = sit_down(study, "007")
    participation.submit(study.id, token, 0, 1, "answer", "=1+1")
    participation.submit(study.id, token, 0, 2, "answer", study.items[0].example.gold)

    def workbook(name):
        book = openpyxl.load_workbook(io.BytesIO(exports.export(study.id, name, "xlsx").content))
        assert all(cell.data_type != "f" for page in book for row in page for cell in row)
        return {page.title: list(page.values) for page in book}

    came, absent = workbook("grades")["Grade book"][1:]
    assert came[:10] == ("007", "张三", "Not finished", 3, 1, 0, 0, 1, 33.3, 100)
    assert absent[:4] == ("008", "=1+1", "Absent", None)
    data = workbook("data")
    cells = {cell for rows in data.values() for row in rows for cell in row}
    assert "=1+1" in cells and not cells & {"007", "张三", "DONE42", organising.seat_of(study.id, 1).code}
    explained = {row[:2] for row in data.pop("codebook")[1:]}
    assert explained == {(name, column) for name, rows in data.items() for column in rows[0]}
    first = table(study, "answers")[0]
    assert (first["answer"], first["counted"]) == ("'=1+1", "0")


@pytest.mark.parametrize("reading", ["official", "corrected"])
def test_every_export_names_its_split_and_reading(reading):
    study = make_study()
    answer_all(study, sit_down(study, "李四"))
    built = report.build(study.id, reading)
    files = [exports.export(study.id, name, "csv", reading) for name in exports.TABLES]
    for file in [*files, *(documents.file(built, kind, "en") for kind in exports.REPORT_TYPES)]:
        assert f"-starter-{reading}." in file.name
        assert b"starter" in file.content and reading.encode() in file.content, file.name
    for name in exports.TABLES:
        row = table(study, name, reading=reading)[0]
        columns = ("Split or pack", "Reading") if name == "grades" else ("split", "reading")
        assert [row[column] for column in columns] == ["starter", reading]


def test_a_recruiters_id_and_free_text_stay_out_of_the_data():
    person = Participant(1, "", "PROLIFIC9", {"firm": "Wang & Li"})
    study = answered(["GF"], [person], background=[{"id": "firm", "label": "Firm"}])
    files = [exports.export(study.id, name, "csv") for name in exports.TABLES if name != "grades"]
    for file in [*files, documents.file(report.build(study.id), "html", "en")]:
        assert not re.search(b"PROLIFIC9|Wang", file.content)


def test_the_demonstration_is_seeded_labelled_everywhere_and_follows_its_codebook(monkeypatch):
    client = signed_in(monkeypatch)
    path = client.submit("/organiser/demo").url.path.removesuffix("/report")
    study = demonstration.open_demonstration()
    assert path.endswith(study.id)
    for page in ("report", "export", "projector"):
        assert 'id="simulated"' in client.get(f"{path}/{page}").text
    for name in [f"report/{kind}" for kind in exports.REPORT_TYPES] + [
        f"export/{t}.csv" for t in exports.TABLES
    ]:
        file = client.get(f"{path}/{name}")
        assert "simulated" in file.text.lower() and "''simulated-" in file.headers["content-disposition"]
    ElementTree.fromstring(client.get(f"{path}/report/svg").content)
    rows, by_task = table(study, "answers"), defaultdict(lambda: defaultdict(list))
    for row in filter(lambda row: row["counted"] == "1", rows):
        by_task[row["task"]][row["item"]].append(row)
    for own in report.build(study.id).tasks:
        items = by_task[own.task].values()
        above, below = (
            sum(fmean(float(r[c]) for r in item) for item in items) for c in ("earned", "possible")
        )
        assert own.standing.people.score == pytest.approx(above / below)
    organising.delete_study(study.id)
    assert table(demonstration.open_demonstration(), "answers") == rows


def test_pages_with_no_answer_then_one_then_no_item(monkeypatch):
    client, study = signed_in(monkeypatch), make_baseline(items=picked("2-5", 1), title="<b>T</b>")
    path = f"/organiser/studies/{study.id}"
    names = ["report", "export", "projector", "projector?reveal=1", "export/data.xlsx", "export/grades.csv"]
    names += [f"report/{kind}" for kind in exports.REPORT_TYPES]
    for step in (
        lambda: None,
        lambda: answer_all(study, sit_down(study)),
        lambda: organising.drop_item(study.id, 0),
    ):
        step()
        for name in names:
            page = client.get(f"{path}/{name}")
            assert page.status_code == 200 and "<b>T" not in page.text, name
    refused = ["report?reading=judge", "export/x.csv", "export/data.exe", "projector?item=-1"]
    assert [client.get(f"{path}/{name}").status_code for name in refused] == [400, 400, 400, 404]


def test_the_projector_shows_no_name_and_no_hint_of_the_gold_until_asked(monkeypatch):
    client, study = signed_in(monkeypatch), make_study(items=picked("2-5", 1))
    answer_all(study, sit_down(study, "李四"))
    participation.submit(study.id, sit_down(study, "王五"), 0, 1, "answer", "<img src=x>")
    hidden, shown = (
        client.get(f"/organiser/studies/{study.id}/projector{q}").text for q in ("", "?reveal=1")
    )
    hints = ['id="gold"', "data-score", "Good sample"]
    assert all(hint in shown and hint not in hidden for hint in hints)
    unanswered = make_study(items=picked("2-1", 1))
    assert (
        unanswered.items[0].example.gold
        not in client.get(f"/organiser/studies/{unanswered.id}/projector").text
    )
    assert "&lt;img src=x&gt;" in hidden and not re.search("李四|王五|<img src=x", hidden + shown)


def test_the_planner_asks_more_for_a_narrower_interval(mirror):
    wide, narrow, hopeless = (planning.plan(["1-2"], width, 30) for width in (20, 10, 1))
    assert wide.spreads[0].models == 3
    for few, many in zip(wide.designs, narrow.designs, strict=True):
        assert few.enough and few.width <= 0.2 and few.answers < many.answers
        assert few.people * few.items_per_person >= few.answers and few.people >= few.people_per_item
    assert not any(design.enough for design in hopeless.designs)
    assert planning.plan(["rubric"], 50, 2).spreads[0].models == 0
    for arguments in ([[], 10, 30], [["1-2"], float("nan"), 30], [["1-2"], 10, 0], [["9-9"], 10, 30]):
        with pytest.raises(InputError):
            planning.plan(*arguments)


def test_the_commands_write_a_file_that_needs_nothing_else_without_gradio(tmp_path):
    out, book = tmp_path / "报告.html", tmp_path / "grades.xlsx"
    script = """import sys; from lawbench_core import cli, studies
from lawbench_core.studies import organising
def run(*words): cli.build()(["study", *words], standalone_mode=False)
run("demo"); run("plan", "--task", "1-2", "--split", "starter"); own = organising.list_studies()[0].id
run("export", own, "--table", "grades", "--out", sys.argv[2]); run("report", own); print("JSON")
run("report", own, "--out", sys.argv[1], "--lang", "zh", "--reading", "official", "--json")
assert "gradio" not in sys.modules"""
    command = [sys.executable, "-X", "utf8", "-c", script, out, book]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
    printed, page = json.loads(ran.stdout.partition("JSON")[2]), out.read_text(encoding="utf-8")
    assert (printed["simulated"], printed["reading"]) == (True, "official") and printed["methods"] in page
    assert "<svg" in page and not re.search(
        r"""(src=|href=|url\()["']?(?!["']?data:)|<script|@import""", page
    )
    assert openpyxl.load_workbook(book).active.max_row == demonstration.STUDENTS + 1
