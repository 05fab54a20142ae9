"""Layouts of law exams, and what a paper shows without words. All are model-written."""

import io

import docx
import pytest
from docx.shared import RGBColor
from PIL import Image

from lawbench_core import importing
from tests.importing.test_papers import SHORT, SINGLE, VERDICT, A, B, paper, results, said

TERM = "1.拘役最长多久？\nA.三个月\nB.六个月\n"
CASE = "案情：{}\n问题：\n1.构成何罪？\n2.是否既遂？\n参考答案：\n1.{}\n2.既遂。\n"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (f"{TERM}【正确答案:】B\x01\n2.罚金是附加刑。\n【正确答案:】Yes", [B, (VERDICT, "正确", 1)]),
        (f"{TERM}［解题思路］A项太短。\n综上所述，本题的正确答案为B。\n记住期限。", [B]),
        ("1.拘役最长多久？ 分值：4分\nA.三个月\nB.六个月\n答案：B", [(SINGLE, "B", 4)]),
        (
            "一、简答题（第1题4分，第2题6分）\n1.简述自首。\n答：投案\n2.简述立功。\n答：揭发",
            [(SHORT, [4], 4), (SHORT, [6], 6)],
        ),
        (
            f"一、（本题20分）\n{CASE.format('甲窃得手机。', '盗窃罪。')}"
            f"二、（本题18分）\n{CASE.format('乙骗得现金。', '诈骗罪。')}",
            [(SHORT, [10], 10)] * 2 + [(SHORT, [9], 9)] * 2,
        ),
        (
            "1.简述自首。（4分）\n答：投案；供述\n附加题（6分）\n2.简述立功。\n答：揭发\n本试卷到此结束，请检查。",
            [(SHORT, [2, 2], 4), (SHORT, [6], 6)],
        ),
        ("【题干1】拘役最长多久？\nA.三个月\nB.六个月\n【参考答案】B", [B]),
        (
            f"试卷A\n{TERM}试卷B\n1.管制最短多久？\nA.三个月\nB.六个月\n试卷B答案\n1.A\n试卷A答案\n1.B",
            [B, A],
        ),
        (
            f"第一章 拘役\n{TERM}第二章 管制\n1.管制最短多久？\nA.三个月\nB.六个月\n"
            "参考答案\n第二章 管制\n1.A\n第一章 拘役\n1.B",
            [B, A],
        ),
    ],
)
def test_a_layout_gives_its_keys_and_points(text, right):
    draft = paper(text)
    assert (results(draft), said(draft.problems)) == (right, "")


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (
            "■ 1.拘役最长多久？\nA.三个月\nB.六个月 【考点】刑期\n答案：B",
            "拘役最长多久？\nA:三个月\nB:六个月",
        ),
        ("1.张**打伤李**，构成__A__。\nA.伤害罪\nB.无罪", "张**打伤李**，构成（ ）。\nA:伤害罪\nB:无罪"),
        ("1.甲在去年年底借给乙\n2.5万元。时效多长？\n答：三年", "甲在去年年底借给乙\n2.5万元。时效多长？"),
        (
            "一、案例分析题\n案例一：甲窃得手机。\n问：何罪？\n答：盗窃罪。\n案例二：乙骗得现金。\n问：何罪？\n答：诈骗罪。",
            "乙骗得现金。\n\n何罪？",
        ),
    ],
)
def test_the_last_question_holds_its_own_words(text, question):
    draft = paper(text)
    assert (draft.pack.examples[-1].question, said(draft.problems)) == (question, "")


@pytest.mark.parametrize(
    ("text", "problem", "kept"),
    [
        ("一、简答题（10%）\n1.简述自首。\n答：投案", "points unclear", 0),
        ("一、论述题（二选一，10分）\n1.论自首。\n答：投案\n2.论立功。\n答：揭发", "points unclear", 0),
        ("1.列举主刑。（4分）\n答：管制；拘役；死刑\n（答对任意两点即可得满分）", "is not applied", 1),
        (f"{TERM}解析：故本题答案为A。\n依新法应选B。", "gold is empty", 0),
        (f"{TERM}{TERM.replace('拘役', '甲')}2.乙？\nA.有\nB.无\n参考答案\n1.B 2.A\n1.A", "do not follow", 0),
        ("1.哪项是主刑？\nA.罚金\n**B.拘役**", "bold", 0),
        ("1.图中是什么标志？\n![](sign.png)\nA.禁行\nB.慢行\n答案：B", "line 2: a picture", 1),
        ("主刑有？{~%50%管制 ~%50%拘役 ~%-50%罚金}", "negative weights (C -50%)", 1),
        ("主刑是？{=管制 ~%-25%罚金}", "negative weights (B -25%)", 1),
    ],
)
def test_what_cannot_be_kept_is_a_problem(text, problem, kept):
    draft = paper(text)
    assert problem in said(draft.problems)
    assert len(draft.pack.examples) == kept


def test_points_may_stand_before_a_key_points_words():
    draft = paper("1.论自首。\n答：（1）投案（4分）\n须出于自愿。\n（2）供述（6分）\n须如实。")
    assert importing.shown_gold(draft.pack.examples[0]) == "投案\n须出于自愿。 (4)\n供述\n须如实。 (6)"
    assert results(draft) == [(SHORT, [4, 6], 10)]


def word(document):
    document.save(stream := io.BytesIO())
    return importing.read(stream.getvalue(), "paper.docx")


def png():
    Image.new("RGB", (8, 8)).save(stream := io.BytesIO(), "PNG")
    return stream


def test_a_picture_in_a_word_file_is_a_problem_and_a_logo_a_note():
    document = docx.Document()
    for line in ("", "1.图中是什么标志？", "", "A.禁行", "B.慢行", "答案：B"):
        document.add_paragraph(line) if line else document.add_picture(png())
    draft = word(document)
    assert [problem.lines for problem in draft.problems] == [("2",)]
    assert "line 3: a picture" in said(draft.problems)
    assert "line 1: a picture" in said(draft.notes)
    assert draft.pack.examples[0].question == "图中是什么标志？\nA:禁行\nB:慢行"


@pytest.mark.parametrize("style", ["bold", "underline", "colour"])
def test_a_key_shown_by_formatting_is_asked_for(style):
    document = docx.Document()
    document.add_paragraph("1.拘役最长多久？")
    font = document.add_paragraph("A.三个月 ").add_run("B.六个月").font
    setattr(font.color, "rgb", RGBColor(255, 0, 0)) if style == "colour" else setattr(font, style, True)
    draft = word(document)
    assert "bold, coloured or underlined" in said(draft.problems)
    mended = importing.revise(draft, importing.Edits(keys={"1": "B"}))
    assert (results(mended), said(mended.problems)) == ([B], "")


def test_a_struck_letter_does_not_join_the_key():
    document = docx.Document()
    document.add_paragraph(TERM.strip())
    key = document.add_paragraph("答案：")
    key.add_run("A").font.strike = True
    key.add_run("B")
    draft = word(document)
    assert "~~A~~B" in said(draft.problems)
    assert not draft.pack.examples


def one_page(drawn):
    pdf = (
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        "2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
        "3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"
        f"4 0 obj <</Length {len(drawn)}>> stream\n{drawn}\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF"
    )
    return pdf.encode()


def test_a_picture_in_a_pdf_is_tied_to_the_line_above_it():
    lines = [
        "1. Which court?",
        "A. High",
        "B. Low",
        "Answer: A",
        "2. Which sign?",
        "A. Stop",
        "B. Go",
        "Answer: B",
    ]
    heights = (760, 740, 720, 700, 680, 560, 540, 520)
    drawn = "".join(f"BT /F 12 Tf 50 {y} Td ({line}) Tj ET\n" for line, y in zip(lines, heights, strict=True))
    drawn += "q 80 0 0 80 50 590 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q"
    draft = importing.read(one_page(drawn), "paper.pdf")
    assert results(draft) == [A, B]
    assert [problem.lines for problem in draft.problems] == [("5",)]


@pytest.mark.parametrize(
    ("mark", "raised", "small", "is_note"),
    [("1", 7, 10, True), ("[2]", 7, 10, True), ("*", 7, 10, True), ("1", 12, 10, False), ("1", 7, 12, False)],
)
def test_a_footnote_in_a_pdf_joins_no_question(mark, raised, small, is_note):
    lines = [
        (12, f"5. Under the Act) Tj /F {raised} Tf ({mark}) Tj /F 12 Tf (, which court?"),
        (12, "A. High"),
        (12, "B. Low"),
        (12, "Answer: A"),
        (12, "6. Explain the rule on appeals."),
        (small, f"{mark} Since repealed, and"),
        (small, "not replaced."),
        (12, "Answer: Within ten days."),
    ]
    drawn = "".join(
        f"BT /F {size} Tf 50 {760 - 20 * n} Td ({text}) Tj ET\n" for n, (size, text) in enumerate(lines)
    )
    draft = importing.read(one_page(drawn), "paper.pdf")
    first, second = (question.stem for question in draft.questions)
    assert (first == "Under the Act, which court?") == (second == "Explain the rule on appeals.") == is_note
    named = [note.lines for note in draft.notes if note.cause.key == "questions.paper.footnote"]
    assert named == [("6",), ("7",)] * is_note


@pytest.mark.parametrize("heading", ["", "一、判断题\n"])
@pytest.mark.parametrize(
    ("gold", "keys"),
    [
        ("正确", "没有错 没错。 没有错误 无误 沒有錯 不错 是对的 完全正确 说法正确 该说法是正确的 是的"),
        ("错误", "有错 有误 有错误。 不是 是错的 完全错误 表述错误 这种观点不正确 本题错误"),
    ],
)
def test_a_verdict_in_other_words_is_a_verdict(heading, gold, keys):
    for key in keys.split():
        (item,) = importing.read(f"{heading}1. 要约可以撤回。\n答案：{key}".encode(), "a.txt").pack.examples
        assert (item.task, item.gold) == ("true-false", gold), key


@pytest.mark.parametrize("key", ["没有过错", "无过错责任", "错误出生", "是否善意", "不是要约", "判断能力"])
def test_words_that_only_resemble_a_verdict_are_a_short_answer(key):
    (item,) = importing.read(f"1. 本案的关键是什么？\n答案：{key}".encode(), "a.txt").pack.examples
    assert item.task == "rubric"


def test_a_footnote_in_copied_text_is_named():
    text = "1. 哪级法院管辖？\nA. 被告住所地或者合同履行地的基层法院\n"
    text += "1 该法现已废止。\n第 1 页 共 2 页\nB. 中级法院\n答案：A"
    (problem,) = importing.read(text.encode(), "a.txt").problems
    assert (problem.cause.key, problem.lines) == ("questions.paper.maybe_footnote", ("3",))
    assert not importing.read(text.replace("1 该法现已废止。\n", "").encode(), "a.txt").problems
