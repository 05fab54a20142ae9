"""Scores by subject and on sound items, and the audit's count of the golds that are not sound."""

import json
from collections import Counter
from statistics import fmean

import pytest

import lawbench_core as lb
from lawbench_core import law
from lawbench_core.law import notes
from lawbench_core.results import item_table
from tests.results.answering import write_json
from tests.runs.running import printed
from tests.support import LAWBENCH, command
from tests.ui.organiser.signing import Client

TASKS = ("1-2", "3-6")
GPT4 = LAWBENCH / "predictions" / "zero_shot" / "GPT4"


def test_the_audit_counts_the_golds_that_are_not_sound(mirror):
    noted = Counter((note.standing, item.split("/")[0]) for item, note in notes.every())
    faults = printed("audit", "--tasks", ",".join(TASKS))["faults"]
    counted = {(f["kind"], f["task"]): f["count"] for f in faults if f["kind"] in ("outdated", "disputed")}
    assert counted == {key: count for key, count in noted.items() if key[0] != "sound"} != {}


def test_command_notebook_and_page_give_the_same_scores_by_subject(mirror):
    examples = [example for task in TASKS for example in lb.load(task)]
    subject = Counter(note.subject for note in map(law.note, examples) if note).most_common(1)[0][0]
    members = {
        "1-2": examples[:500],
        subject: [e for e in examples if (note := law.note(e)) and note.subject == subject],
    }
    rows = printed("score", GPT4, "--tasks", ",".join(TASKS), "--by-subject")["subjects"]
    assert lb.results(GPT4, tasks=TASKS).by_subject().score.tolist() == [row["score"] for row in rows]
    page = Client().get("/leaderboard/subjects?sound=true").text
    shown = page.partition(">GPT4<")[2].partition("</tr>")[0]
    for name, own in members.items():
        (row,), sound = (row for row in rows if row["group"] == name), [*filter(notes.is_sound, own)]
        for prefix, counted in (("", own), ("sound_", sound)):
            expected = fmean(item_table.values(example, "official")["GPT4"] for example in counted)
            assert (row[f"{prefix}n"], row[f"{prefix}score"]) == (len(counted), pytest.approx(expected))
        assert f">{100 * row['sound_score']:.1f}<" in shown
    assert "not reviewed by a lawyer" in page and page.count('<tr class="published"') == 58
    assert "not reviewed by a lawyer" in command("score", GPT4 / "1-2.json", "--by-subject").stdout


def test_a_note_is_not_applied_to_another_gold_or_a_packs_item(mirror, tmp_path):
    rows = [row | {"refr": "B"} for row in json.loads((GPT4 / "1-2.json").read_bytes()).values()]
    assert (
        printed("score", write_json(tmp_path / "1-2.json", rows), "--by-subject")["subjects"][0]["n"] == 112
    )
    with pytest.raises(lb.LawBenchError, match="has a note"):
        lb.evaluate(lambda example: "B", "1-2", "starter").by_subject()
