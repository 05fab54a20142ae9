import json
import subprocess
import sys
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lawbench_core as lb
from lawbench_core import catalog, scoring
from lawbench_core.errors import InputError
from lawbench_core.schema import Passage, Table
from lawbench_core.suites.citation import citations, files, golds, verdicts
from lawbench_core.suites.citation.tasks import CATEGORIES
from lawbench_core.wording import LANGUAGES, entries, say
from tests.support import ROOT

FOUR = "466 U.S. 668\n384 U.S. 436\n372 U.S. 335\n215 Va. 425"
OLIVER = {
    "case_name": "Raymond OLIVER et al. v. NARRAGANSETT BAY INSURANCE COMPANY et al.",
    "citation": "205 A.3d 445",
    "year": "2019",
    "court": "Rhode Island Supreme Court",
}


def keys(text):
    return [" ".join(citation.key) for citation in citations.find(citations.clean(text))]


def remarks(score):
    table = next(piece for piece in score.evidence if isinstance(piece, Table))
    return [(row.mark, row.cells[0] or row.cells[1], say(row.cells[2])) for row in table.rows]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("205 *A.3d* 445", ["205 a3d 445"]),
        ("**205 _A. 3d_ 445**", ["205 a3d 445"]),
        ("__466 U.S. 668__", ["466 us 668"]),
        ("466\u00a0U.S.\r\n  668", ["466 us 668"]),
        ("466 u.s. 668, 162 idaho 763, 250 so. 3d 1", ["466 us 668", "162 idaho 763", "250 so3d 1"]),
        ("466 U.S.668; 12 So 2d 4; 12 F. Supp. 2nd 4", ["466 us 668", "12 so2d 4", "12 fsupp2d 4"]),
        ("见４６６ Ｕ．Ｓ． ６６８一案", ["466 us 668"]),
        ("1 U.S. 1\n2 U.S. 2\n3 U.S. 3;4 U.S. 4", ["1 us 1", "2 us 2", "3 us 3", "4 us 4"]),
        ("2019-Ohio-1234\n2018-Ohio-55", ["2019 ohio 1234", "2018 ohio 55"]),
        ("5 U.S. (1 Cranch) 137; 12 Wn.2d 4", ["5 us 137", "12 wash2d 4"]),
        ("215 Va. 425, 427, 211 S.E.2d 41", ["215 va 425", "211 se2d 41"]),
        ("12 Foo.3d 45 and 100 S.E.3d 5", ["12 foo3d 45", "100 se3d 5"]),
        ("in 1984 see 466 u.s. 668", ["466 us 668"]),
        ("372U.S.335; 372U.S. 336, 372 U.S.337 372US338", [f"372 us {page}" for page in range(335, 339)]),
        ("205A.3d445, 12 F.Supp.2d4, 9F.4th 1", ["205 a3d 445", "12 fsupp2d 4", "9 f4th 1"]),
        ("见140Mass.88和83S.Ct.792、12F.345", ["140 mass 88", "83 sct 792", "12 f 345"]),
        ("§ 2A.1, 10b.5, the 2nd. 5 came, 2d Cir. 1999, 42U.S.C.1983, 5p.m.10, 3Foo.4, 10am 5", []),
        ("KRS 218A.500, 218A.510; Compensation Law §§ 77A.30-31 (1985), 77A.32", []),
        ("<em>Gideon, 372 U. S. </em> 335", ["372 us 335"]),
        ('<a href="/x?a=1">372</a> <I>U.S.</I><br/>335<sup>2</sup>', ["372 us 335"]),
        ("<vol>372</vol><rep>U.S.</rep> <b>335</b><a>1</a>", ["372 us 335"]),
        ("372&nbsp;U\\.S\\.&#160;335, 1 &lt;i&gt;U.S.&lt;/i&gt; 2", ["372 us 335", "1 us 2"]),
        ("a<b, see <Gideon v. Wainwright, 372 U.S. 335>", ["372 us 335"]),
        (
            "140 *212 Mass. 88; 141 Mass. *212 89; *212 142 Mass. 90",
            [f"14{n} mass {88 + n}" for n in range(3)],
        ),
        ("12 F. *7 Supp. 2d 4; 13 F. *7 2d 5; 14 [*7] F.3d **8 6", ["12 fsupp2d 4", "13 f2d 5", "14 f3d 6"]),
        ('140 <span class="star-pagination">*212</span>Mass. 88', ["140 mass 88"]),
        ("140 Mass. <page-number>*212</page-number>88", ["140 mass 88"]),
        ("*Doe v. Roe, 140 *212 Mass. 88*; 1 *2 U.S. 3 (*see* also)", ["140 mass 88", "1 us 3"]),
        ("In 1963 *372 U.S. 335*, 1 **2 U.S. 3**, **4** U.S. *5*", ["372 us 335", "2 us 3", "4 us 5"]),
        ("*372 U.S. 335\n*384 U.S. *436", ["372 us 335", "384 us 436"]),
        ("576 U.S. ___; 466 U.S. at 687", []),
        ("42 U.S.C. § 1983, 42 U.S.C. 1983, 29 C.F.R. 1910, 100 Harv. L. Rev. 5", []),
        ("(La. App. 1 Cir. 2019) on 5 Mar. 2019, 3 or 4 times, vol. 12 p. 5, at 5 P.M. 10 came", []),
    ],
)
def test_finds_citations_as_people_write_them(text, found):
    assert keys(text) == found


@pytest.mark.parametrize(
    ("gold", "answer"),
    [
        ("372 U.S. 335", "Gideon v. Wainwright, 372U.S.335 (1963)"),
        ("372 U.S. 335", "<em>Gideon v. Wainwright, 372 U. S. </em> 335"),
        ("140 Mass. 88", "Doe v. Roe, 140 *212 Mass. 88"),
    ],
)
def test_a_citation_that_eyecite_misses_raw_earns_its_mark(gold, answer):
    assert lb.score("cat1", answer, gold).reward == 1


@given(
    st.sampled_from(["372 U. S. 335", "140 Mass. 88", "12 F. Supp. 2d 45", "250 So. 3d 17", "83 S. Ct. 792"]),
    st.lists(
        st.sampled_from([" ", "", "&nbsp;", " <em>", "</i> ", "<br>", " [*9] "]), min_size=4, max_size=4
    ),
)
def test_what_stands_between_a_citations_parts_makes_no_difference(citation, gaps):
    first, *rest = citation.split()
    written = first + "".join(gap + part for gap, part in zip(gaps, rest, strict=False))
    assert keys(f"Doe v. Roe, {written} (1963)") == keys(citation)


def test_four_gold_three_given_two_right():
    score = lb.score("cat1", "466 U.S. 668; Miranda, 384 U.S. 436, 444; 466 U. S. 668; 1 F.3d 1", FOUR)
    assert round(100 * score.value, 2) == 57.14
    assert (score.status, score.reading, score.parts["recall"]) == ("scored", "offline", 0.5)
    assert "eyecite:2.7.8" in score.depends_on[0]


@pytest.mark.parametrize(
    "gold", [FOUR, FOUR.replace("\n", "; "), FOUR.replace("\n", ", "), json.dumps(FOUR.split("\n"))]
)
def test_a_list_of_golds_in_any_form(gold):
    assert lb.score("cat1", "372 U.S. 335", gold).value == pytest.approx(0.4)


def test_feedback_names_what_differs():
    answer = "466 U.S. 668, 384 U.S. 463, 373 U.S. 335, 215 Va. App. 425, 9 F.3d 9, 12 Foo.3d 45"
    score = lb.score("cat1", answer, FOUR)
    assert remarks(score) == [
        ("hit", "466 U.S. 668", "Matched"),
        ("near", "384 U.S. 463", "Near: the page differs"),
        ("near", "373 U.S. 335", "Near: the volume differs"),
        ("near", "215 Va. App. 425", "Near: the reporter differs"),
        ("extra", "9 F.3d 9", "Not in the gold"),
        ("extra", "12 Foo.3d 45", "Not in the gold; the reporter was not recognised"),
        *[("miss", missed, "Missed") for missed in FOUR.split("\n")[1:]],
    ]
    assert score.parts["precision"] == pytest.approx(1 / 6)


def test_a_slip_is_set_beside_the_likeliest_citation_that_was_missed():
    score = lb.score(
        "cat1", "477 U.S. 317; 477 U.S. 318; 477 U.S. 252", "477 U.S. 317; 477 U.S. 918; 477 U.S. 242"
    )
    table = next(piece for piece in score.evidence if isinstance(piece, Table))
    assert [row.cells[1] for row in table.rows if row.mark == "near"] == ["477 U.S. 918", "477 U.S. 242"]


def test_no_text_calls_a_case_fabricated():
    text = " ".join(form for forms in entries("citation").values() for form in forms.values()).lower()
    assert not [word for word in ("fabricat", "invent", "made up", "捏造", "虚构", "编造") if word in text]


def test_revealed_citations_are_ignored_in_completion_only():
    question, answer = "I have 1 U.S. 1 and 2 U.S. 2.", "1 U.S. 1; 2 U.S. 2; 3 U.S. 3"
    assert lb.score("cat2", answer, "3 U.S. 3", question).value == 1
    assert lb.score("cat1", answer, "3 U.S. 3", question).value == 0.5
    assert lb.score("cat2", "1 U.S. 1", "3 U.S. 3", question).status == "scored"


def test_unparsed_gold_is_compared_whole_and_counted():
    gold = json.dumps(["466 U.S. 668", "42 U.S.C. § 1983", "12 Foo.3d 45"])
    score = lb.score("cat1", "12 foo.3d 45, under 42 USC §1983 or 42 u.s.c. 1983", gold)
    assert (score.value, score.parts["unparsed_gold"]) == (0.8, 2)
    assert lb.score("cat1", "142 U.S.C. § 19831", gold).value == 0


@pytest.mark.parametrize("task", ["cat1", "cat2", "cat4-1"])
@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("", "abstained"),
        ("I don't know. It is a matter of State law, federal vs. state.", "abstained"),
        ("Try Smith v. Jones.", "scored"),
        ("In re Gault", "scored"),
        ("12 Foo.3d 45", "scored"),
    ],
)
def test_abstention_is_having_neither_citation_nor_name(task, answer, status):
    assert lb.score(task, answer, "466 U.S. 668").status == status


@pytest.mark.parametrize(
    ("answer", "value"),
    [
        ("205 A. 3d 445", 1),
        ("Oliver v. Narragansett Bay Insurance (2019)", 0.8),
        ("oliver v. narragansett bay (2019)", 0.8),
        ("The 2019 case of *Oliver v. Narragansett Bay Ins. Co.* fits.", 0.8),
        ("Oliver v. Narragansett Bay Ins. Co., 205 A.3d 446 (R.I. 2019)", 0.8),
        ("Oliver v. Narragansett Bay Insurance", 0.4),
        ("Oliver v. Narragansett Bay Insurance (2018); Smith v. Jones (2019)", 0.4),
        ("Smith v. Jones (2019); Oliver v. Narragansett Bay Insurance", 0.4),
        ("Oliver v. Bay State Insurance Company (2019)", 0.4),
        ("Raymond v. Narragansett Bay Insurance (2019)", 0.4),
        ("205 A.3d 44", 0.4),
        ("466 U.S. 668", 0.4),
        ("I don't know", 0),
    ],
)
def test_the_ladder_of_case_matching(answer, value):
    one_line = "Oliver v. Narragansett Bay Insurance Co., 205 A.3d 445 (R.I. 2019)"
    assert [lb.score("cat4-1", answer, gold).value for gold in (json.dumps(OLIVER), one_line)] == [value] * 2


@pytest.mark.parametrize(
    ("caption", "short", "fits"),
    [
        ("STATE of Louisiana v. Santiago Alonso GONZALEZ, Sr. aka Santi", "State v. Gonzalez", True),
        ("STATE of Louisiana v. Derrick Patrick JAMES", "Louisiana v. James", True),
        ("STATE of Louisiana v. Derrick Patrick JAMES", "United States v. James", False),
        ("STATE of Louisiana v. Derrick Patrick JAMES", "State v. Patrick", False),
        ("Clinton TURNER, Appellant, v. UNITED STATES, Appellee", "Turner v. U.S.", True),
        ("Commonwealth vs. Marcus G. Peterson", "Com. v. Peterson", True),
        ("Barry GRAHAM v. COMMISSIONER OF TRANSPORTATION", "Graham v. Comm'r of Transp.", True),
        ("In re Sharon M. Hernández López, querellada", "In re Hernandez Lopez", True),
        ("In the MATTER OF Michael Frank JOHNSON, Respondent", "In re Johnson", True),
        ("IN RE B.C. In re Adoption/Guardianship of B.C.", "In re B.C.", True),
        ("IN RE Ralph JOHNSON", "In re Ford", False),
    ],
)
def test_short_forms_of_captions(caption, short, fits):
    gold = json.dumps(OLIVER | {"case_name": caption})
    assert lb.score("cat4-1", f"{short} (2019)", gold).value == (0.8 if fits else 0.4)


@pytest.mark.parametrize(
    ("confirms", "answer"),
    [
        (confirms, answer)
        for confirms, answers in {
            True: [
                *("The citation 384 U.S. 436 is correct.", "Citation is correct.", "Looks correct to me."),
                *("Yes", "**Yes.**", "yes, cite it", "Correct.", "Answer: Yes", "是", "正确。", "没有错误"),
                *("No error found", "No errors.", "No citation error was found.", "There is no error here."),
                *(
                    "No, the citation is correct.",
                    "No, there is no error.",
                    "The citation appears to be accurate.",
                ),
                *("I don't see any error.", "The citation is not incorrect.", "Let me think.\nYes"),
                *(
                    "Yes. The correct citation is 1 U.S. 1, as given.",
                    "Yes, you can cite it; it found an error.",
                ),
                *("The citation to Terry v. Ohio, 392 U.S. 1, is correct.", "Nothing is wrong with it."),
            ],
            False: [
                *(
                    "The citation has a wrong page.",
                    "Citation incorrect",
                    'The citation "1 U.S. 1" is wrong',
                    "Not quite.",
                ),
                "The citation to Terry is wrong, and 392 U.S. 1 is correct.",
                *(
                    "No",
                    "No, 466 U.S. 668",
                    "No. 466 U.S. 668",
                    "no - 466 U.S. 668",
                    "Incorrect.",
                    "不正确",
                    "否，应为",
                ),
                *(
                    "Yes, there is an error: it is 1 U.S. 2",
                    "Yes. The citation is incorrect.",
                    "The page is wrong.",
                ),
                *(
                    "The citation is not correct.",
                    "It isn\u2019t right.",
                    "The correct citation is 466 U.S. 668.",
                ),
                *(
                    "Correct citation: 466 U.S. 668",
                    "No, the correct citation is 1 U.S. 1",
                    "It should be 1 U.S. 1",
                ),
                *(
                    "No, 466 U.S. 668 is correct.",
                    "No. That court found no error in the trial.",
                    "Verdict: No",
                ),
                *(
                    "The case is correct, but the page is wrong.",
                    "No, this is the correct citation: 1 U.S. 1",
                ),
                *("No. The case is correct but the page should be 668.", "No, you should not cite it."),
            ],
            None: [
                *("", "I don't know", "No idea.", "Yes or No", "466 U.S. 668", "Nobody knows", "Yesterday"),
                *(
                    "I cannot verify whether the citation is correct.",
                    "I'm not sure it is right.",
                    "不确定是否有误",
                ),
                "No reliable source is at hand.",
                "Please check that the citation is correct.",
            ],
        }.items()
        for answer in answers
    ],
)
def test_verdicts(confirms, answer):
    verdict = verdicts.read(citations.clean(answer))
    assert (verdict and verdict.confirms) is confirms


@pytest.mark.parametrize(
    ("task", "stands", "wrong"),
    [
        ("cat3", "Yes", "No, 205 A.3d 445"),
        (
            "cat3",
            "There is no error in the citation.",
            "It is incorrect. The correct citation is: 205 A.3d 445",
        ),
        ("cat3", "205 A.3d 446", "205 A.3d 445"),
        ("cat4-2", json.dumps({"case_name": "A v. B", "case_cite": "205 A.3d 446"}), json.dumps(OLIVER)),
        (
            "cat4-2",
            *(json.dumps({"qa_style": f"4-2-{half}", "ground_truth": OLIVER}) for half in ("true", "fake")),
        ),
    ],
)
def test_the_ladder_of_verdicts(task, stands, wrong):
    answers = ["Yes", "No", "No, 205 A.3d 44", "No, 205 A. 3d 445", "Yes, 205 A.3d 445", "Hmm"]
    question = "May I cite A v. B, 205 A.3d 446?"
    assert [lb.score(task, a, stands, question).value for a in answers] == [1, 0.4, 0.4, 0.4, 1, 0]
    assert [lb.score(task, a, wrong, question).value for a in answers] == [0.2, 0.4, 0.4, 1, 0.2, 0]
    unread = lb.score(task, "Hmm", wrong, question)
    assert (unread.status, unread.summary.key) == ("abstained", "citation.step.no_verdict")


def test_a_name_corrects_a_case_but_not_a_citation():
    answer, gold = "No, Oliver v. Narragansett Bay", "No, Oliver v. Narragansett Bay Insurance, 205 A.3d 445"
    assert [lb.score(task, answer, gold).value for task in ("cat4-2", "cat3")] == [1, 0.4]


def test_a_gold_cut_at_its_series_accepts_the_whole_citation():
    gold, question = "The correct citation is: 250 So. 3", "See 251 So. 3d 17."
    answers = ["No, 250 So. 3d 17", "No, 250 So. 3d 18", "No, 250 So. 2d 17"]
    assert [lb.score("cat3", answer, gold, question).value for answer in answers] == [1, 0.4, 0.4]


@pytest.mark.parametrize(
    ("task", "gold"),
    [
        ("cat3", "Perhaps"),
        ("cat1", ";".join(map(str, range(1002)))),
        ("cat4-1", '{"case_name": '),
        ("cat4-1", '{"a": 1}'),
    ],
)
def test_an_unreadable_gold_is_refused(task, gold):
    with pytest.raises(InputError, match="gold"):
        lb.score(task, "Yes", gold)


def test_records_of_the_unseen_files_need_only_four_fields():
    case = {"case_name": "A v. B", "case_cite": "1 U.S. 1", "decision_date": "1990-01-02", "court": "Court"}
    truths = {
        "cat1": [("1", ["1 U.S. 1", None, "2 U.S. 2"]), (1, "1 U.S. 1"), ("1", [])],
        "cat3": [("3-true", "Anything."), ("3-fake", "Wrong. It should be: 1 U.S. 1")],
        "cat4-2": [("4-2-true", case), ("4-2-fake", case)],
    }
    loaded = {}
    for task, rows in truths.items():
        lines = [json.dumps({"id": 7, "qa_style": s, "question": "Q", "ground_truth": t}) for s, t in rows]
        content = "\r\n\r\n".join(lines).encode("utf-8-sig")
        loaded[task] = files.read_examples(catalog.get_task(task), content, "file")
    assert [(e.id, e.gold, e.case) for e in loaded["cat1"][:2]] == [
        ("test/cat1/0", "1 U.S. 1\n2 U.S. 2", "cap:7"),
        ("test/cat1/2", "1 U.S. 1", "cap:7"),
    ]
    assert scoring.score_example(loaded["cat1"][2], "1 U.S. 1").status == "excluded"
    for task in ("cat3", "cat4-2"):
        assert [scoring.score_example(e, "No, 1 U.S. 1").value for e in loaded[task]] == [0.4, 1]
    assert loaded["cat4-2"][1].gold == "No. The correct case is:\nA v. B\n1 U.S. 1 (Court 1990)"
    with pytest.raises(InputError, match="file, line 1: “qa_style” is missing"):
        files.read_examples(catalog.get_task("cat1"), b'{"id": 1}', "file")


def test_the_real_golds_of_case_matching(mirror):
    examples = lb.load("cat4-1")
    assert (len(examples), len({e.id for e in examples}), len({e.case for e in examples})) == (
        1997,
        1997,
        999,
    )
    first = [lb.score("cat4-1", a, examples[0].gold).value for a in ("205 A. 3d 445", "466 U.S. 668")]
    assert first == [1, 0.4]
    cited = {}
    for example in examples:
        gold = golds.case(example.gold)
        (citation,) = gold.cited
        cited[citation.text] = citation.key
        moved = f"{citation.text.rpartition(' ')[0]} {int(citation.key.page) + 1}"
        answers = (example.gold, citation.text, moved, f"{gold.name} ({gold.year})")
        assert [scoring.score_example(example, a, explain=False).value for a in answers] == [1, 1, 0.4, 0.8]
        assert not citations.find(citations.clean(example.question))
    assert len(cited) == len(set(cited.values())) == 995
    confused = [(a, b) for a, b in permutations(cited, 2) if a in b]
    assert len(confused) == 15
    assert all(lb.score("cat1", a, b).value == lb.score("cat1", b, a).value == 0 for a, b in confused)


@pytest.mark.parametrize("task", CATEGORIES)
def test_starter_items(task):
    examples = lb.load(task, "starter")
    assert len(examples) >= 8
    for example in examples:
        gold, good, flawed = (
            scoring.score_example(example, answer).value
            for answer in (example.gold, example.samples["good"], example.samples["flawed"])
        )
        assert gold == good == 1 and flawed <= 0.5 and example.explanation and example.instruction
        assert scoring.score_example(example, example.question).value <= 0.4


def test_eyecite_waits_until_a_citation_is_scored():
    script = (
        "import sys, lawbench_core as lb; from lawbench_core import cli; cli.build();"
        "lb.load('cat1', 'starter');"
        "lb.score('1-2', 'A', '正确答案：A。'); print('eyecite' in sys.modules);"
        "lb.score('cat1', '', '1 U.S. 1'); print('eyecite' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["False", "True"]


PIECES = [
    "466",
    "U.S.",
    "668",
    "v.",
    "In re",
    "Oliver",
    "No",
    "Yes",
    ",",
    "\n",
    "*",
    "_",
    "(2019)",
    "İ",
    "\ud800",
]


@given(st.sampled_from(CATEGORIES), st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25))
def test_any_answer_gets_a_score_that_can_be_shown(task, pieces):
    for example in lb.load(task, "starter")[:2]:
        score = scoring.score_example(example, " ".join(pieces))
        assert 0 <= score.value == scoring.score_example(example, " ".join(pieces), explain=False).value <= 1
        assert all(say(text, language) for text in (score.summary, *score.notes) for language in LANGUAGES)
        for passage in (piece for piece in score.evidence if isinstance(piece, Passage)):
            edges = [
                0,
                *(edge for span in passage.spans for edge in (span.start, span.end)),
                len(passage.text),
            ]
            assert edges == sorted(edges)


CITES = st.sets(
    st.tuples(st.integers(1, 3), st.sampled_from(["U.S.", "So. 3d", "Idaho"]), st.integers(9, 11))
)


@given(CITES, CITES.filter(bool), st.sampled_from(["\n", "; ", ", ", " and ", "\n- "]))
def test_f1_is_that_of_the_sets(answer, gold, separator):
    written = [separator.join("{} {} {}".format(*cite) for cite in side) for side in (answer, gold)]
    assert lb.score("cat1", *written).value == 2 * len(answer & gold) / (len(answer) + len(gold))


def test_a_pattern_is_skipped_only_where_it_cannot_match():
    from eyecite.tokenizers import EDITIONS_LOOKUP, default_tokenizer

    from lawbench_core.suites.citation.citations import _TOKENIZER

    for reporter in sorted(EDITIONS_LOOKUP)[::60]:
        text = f"In {reporter} see 12 {reporter} 345, and 7 {reporter.replace('.', '. ')} at 3"
        skipped = {e.regex: e for e in default_tokenizer.get_extractors(text) if "<reporter>" in e.regex}
        for extractor in _TOKENIZER.get_extractors(text):
            skipped.pop(extractor.regex, None)
        assert not any(any(extractor.get_matches(text)) for extractor in skipped.values())
