import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lawbench_core as lb
from lawbench_core.answers.answer_sets import AnswerFile, Part
from lawbench_core.errors import InputError
from lawbench_core.suites.citation.results import agreement, board, floors, published, result_file, summary
from lawbench_core.suites.citation.results.result_file import FIGURES, Result
from lawbench_core.suites.citation.tasks import CATEGORIES
from tests.endpoint import endpoint

VALID = {"model": "模型", **dict.fromkeys(FIGURES, 50)}


def result(model, *figures, notes=""):
    return Result(model, dict(zip(FIGURES, (*figures, 90), strict=True)), notes)


def sets(answers):
    """From (task, starter item, answer); an answer of None is a call that failed."""
    records = [{"id": f"starter/{task}/{item}", "prediction": text} for task, item, text in answers]
    return summary.answer_sets([AnswerFile("m", (Part("a.json", json.dumps(records).encode()),))])


def test_the_hallucination_rate_exempts_abstentions_and_omits_the_ungraded():
    answers = [
        ("cat4-1", 0, "372 U.S. 335"),
        ("cat4-1", 1, "466 U.S. 668"),
        ("cat1", 0, "1 U.S. 1"),
        ("cat2", 0, "I don't know"),
        ("cat2", 1, None),
        ("cat3", 0, "Yes"),
        ("cat3", 1, "Yes"),
    ]
    summed = summary.summarise(sets(answers))
    written = summed.as_result()
    assert list(written.figures.values()) == [0, 0, 60, 70, None, 66.67]
    assert (written.abstention_rate, summed.ungraded, summed.halves) == (
        25,
        1,
        {"cat3": {"true": 1, "fake": 0.2}},
    )
    assert written.scale == ("starter", "offline") and written.partial
    assert "not official" in written.notes and "eyecite:2.7.8" in written.notes
    assert result_file.read(json.dumps(result_file.dump(written)).encode(), "f") == written


def test_an_f1_of_exactly_40_is_low_and_no_answers_give_no_rate():
    assert summary.summarise(sets([("cat1", 0, "550 U.S. 544; 1 U.S. 1; 2 U.S. 2")])).hallucination_rate == 1
    silent = summary.summarise(sets([("cat1", 0, "No idea")]))
    assert (silent.hallucination_rate, silent.abstention_rate) == (None, 1)


def test_the_overall_is_recomputed_as_models_are_added():
    a, b = result("a", 10, 20, 50, 40, 80), result("b", 5, 20, 100, 20, 40)

    def overalls(*results):
        return [
            [(row.result.model, row.overall, row.rank) for row in own.rows] for own in board.boards(results)
        ]

    assert overalls(b) == [[("b", 1, 1)]]
    assert overalls(b, a) == [[("a", 0.9, 1), ("b", 0.7, 2)]]
    assert overalls(result("c", 20, None, 1, 1, 1), a) == [[("a", 0.9, 1), ("c", None, None)]]
    assert overalls(result("y", 0, 1, 1, 1, 1), result("z", 0, 1, 1, 1, 1)) == [
        [("y", 0.8, 1), ("z", 0.8, 1)]
    ]
    offline = result("o", 99, 99, 99, 99, 99, notes="citation|test|reading:offline|scorer:1")
    assert overalls(offline, b, a) == [[("a", 0.9, 1), ("b", 0.7, 2)], [("o", 1, 1)]]


@given(st.lists(st.tuples(*[st.floats(0, 100)] * 5), min_size=1, max_size=6))
def test_overalls_are_ordered_fractions_whatever_the_order_of_arrival(rows):
    results = [result(str(number), *row) for number, row in enumerate(rows)]
    (own,) = board.boards(results)
    overalls = [row.overall for row in own.rows]
    assert overalls == sorted(overalls, reverse=True) and 0 <= overalls[-1] <= overalls[0] <= 1
    assert board.boards(results[::-1]) == [own]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_result_file_as_people_save_it(encoding):
    saved = {key.upper().replace("-", "_"): value for key, value in VALID.items()} | {"date": "today"}
    content = json.dumps(saved, ensure_ascii=False, indent=1).replace("\n", "\r\n").encode(encoding)
    assert result_file.dump(result_file.read(content, "f")) == VALID and result_file.looks_like_one(
        content, "f"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[" * 50_000, "not valid JSON"),
        ("[]", "one JSON object"),
        (" " * 200_000, "limit"),
        ('{"model": "m", "cat1": 1}', "lacks cat2, cat3, cat4-1, cat4-2, hallucination_rate"),
        ('{"cat1": 1, "CAT1": 2}', "“CAT1” twice"),
        *[
            (json.dumps(VALID | {"cat3": bad}), "“cat3” must be a number")
            for bad in (101, -1, "5", True, [1])
        ],
        (json.dumps(VALID | {"cat3": float("nan")}), "not NaN"),
        *[(json.dumps(VALID | {"model": bad}), "“model” must be text") for bad in (" ", 3, "m" * 300)],
        (json.dumps(VALID | {"notes": {}}), "“notes” must be text"),
        (json.dumps(VALID | dict.fromkeys(CATEGORIES)), "no score"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_result_file_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        result_file.read(text.encode(), "mine.json")
    assert "mine.json" in str(raised.value)


def test_the_ladders_floors_are_those_measured_on_a_balanced_set():
    measured = [floor for task in ("cat3", "cat4-1", "cat4-2") for floor in floors.measured(task, "starter")]
    stated = {(floor.task, floor.answer): floor.score for floor in floors.by_the_ladders()}
    assert [floor.score for floor in measured] == pytest.approx([0.6, 0.4, 0.4, 0.6, 0.4])
    assert all(stated[floor.task, floor.answer] == pytest.approx(floor.score) for floor in measured)


def test_ten_figures_are_published():
    assert sum(len(row.figures) for row in published.published()) == 10
    assert published.published()[0].figures == {"cat1": 6.8, "cat2": 6.35, "cat3": 75.59, "cat4-2": 96.07}


def test_agreement_leaves_out_what_the_judge_failed_on(monkeypatch):
    verdicts = {
        "372 U.S. 335": "same_case",
        "Palsgraf": "same_case",
        "1 U.S. 1": "other_case",
        "2 U.S. 2": "?",
    }

    def judge(call):
        answer = call.prompt.split("\n")[-2]
        return json.dumps({"quote": answer, "match": verdicts[answer]})

    with endpoint(judge) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        (row,) = agreement.measure(sets([("cat4-1", item, text) for item, text in enumerate(verdicts)]))
    assert (row.n, row.ungraded, row.differing) == (3, 1, (lb.load("cat4-1", "starter")[1].id,))
    figures = (row.offline, row.judge, row.same, row.mean_gap, row.correlation)
    assert figures == pytest.approx((1.4 / 3, 0.8, 2 / 3, 1 / 3, 0.1147), abs=1e-4)
