import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lawbench_core.data import exports, grids
from lawbench_core.data.decoding import decode
from lawbench_core.data.exports import Sheet
from lawbench_core.data.spreadsheets import read_table
from lawbench_core.errors import InputError

COLUMNS = {"id": ("student id", "学号"), "name": ("姓名",)}
ROSTER = [("007", "张三"), ("12", "李四, 小")]
CLEAN = 'id,name\n007,张三\n12,"李四, 小"\n'


def read(content, name="roster.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    return read_table(content, COLUMNS, required=["name"], name=name, **options)


def pairs(table):
    return [(row.text("id"), row.text("name")) for row in table.rows]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings(encoding):
    assert pairs(read(CLEAN.encode(encoding))) == ROSTER


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name\nJosé Hernández\nRenée Müller\n", "cp1252"),
        ("姓名\n陳大文，法律系的學生\n", "cp950"),
        ("姓名\n陳大文，法律系的學生\n", "gb18030"),
        ("name\n王\n", "gb18030"),
        ("学号,姓名\n1,姚晨俊\n", "gb18030"),
        ("id,name\n1,李喆\n2,王玥\n", "gb18030"),
        ("name\nConceição\n", "cp1252"),
        ("name\nÉMILE DURAND\nRenée\n", "cp1252"),
        ("name\nÁngel Álvarez\n", "cp1252"),
        ("id,name\n1,曾欣婕\n2,洪家婷\n", "cp950"),
        ("1,廖志珮\n2,吳鈺柏\n3,羅妤珮\n", "cp950"),
        ("学号,姓名\n1,陈浩\n2,梁军玥\n", "gb18030"),
        pytest.param("a" * 300_000 + "张三李堃", "utf-8", id="late"),
    ],
)
def test_legacy_encodings_are_told_apart(text, encoding):
    assert decode(text.encode(encoding), "f") == text


def test_a_named_encoding_is_taken_as_it_is():
    assert decode("1,李玥".encode("gbk"), "f", "gbk") == "1,李玥"
    with pytest.raises(InputError, match="line 2: the text is damaged"):
        decode("name\n李玥".encode("gbk"), "f", "utf-8")
    for name in ("klingon", "rot13", "a\0"):
        with pytest.raises(InputError, match="not an encoding"):
            decode(b"a", "f", name)


@pytest.mark.parametrize(
    "text",
    [
        '學號（必填）,姓名\n007,张三\n12,"李四, 小"\n',
        "学号\t姓名\r\n007\t张三\r\n12\t李四, 小\r\n",
        f"```csv\n{CLEAN}```\n",
        "sep=;\nStudent_ID;NAME\n007;张三\n12;李四, 小",
        '法学一班名单\n\n,,\n备注,学号（必填）, 姓名 \n,007,张三\n,,\n\nx,12,"李四, 小"\n\n',
        'id, name\n007, 张三\n12, "李四, 小"\n',
        'id,name\r="007",张三\rid,name\r12,"李四, 小"\r',
        json.dumps([{"ID": i, "姓名": n} for i, n in ROSTER]),
        json.dumps({"class": "A", "students": [{"id": i, "name": n} for i, n in ROSTER]}),
        json.dumps({"id": {"0": "007", "1": 12}, "name": {"0": "张三", "1": "李四, 小"}}),
        "\n\n".join(json.dumps({"id": i, "name": n}) for i, n in ROSTER),
    ],
)
def test_layouts(text):
    assert pairs(read(text)) == ROSTER


def test_a_file_without_a_header_is_read_where_the_caller_allows_it():
    assert pairs(read("007\t张三\n12\t李四, 小\n", headerless=["id", "name"])) == ROSTER


def test_workbook_keeps_ids_and_row_numbers():
    book = workbook(
        notes=[["read me"]], one=[["名单"], [], ["学号", "姓名"], [7, "张三"], [12.0, "李四, 小"]]
    )
    book["one"]["A4"].number_format = "000"
    table = read(saved(book), "r.xlsx")
    assert pairs(table) == ROSTER
    assert [row.number for row in table.rows] == [4, 5]


def test_further_sheets_are_read_or_named():
    content = saved(workbook(one=[["name"], ["甲"]], two=[["name"], ["=1+1"]]))
    assert read(content).notes[0].values["unread"] == "two"
    assert pairs(read(content, all_sheets=True)) == [("", "甲"), ("", "=1+1")]


def test_a_repeated_json_key_is_not_lost():
    assert pairs(read('{"0": {"name": "甲"}, "0": {"name": "乙"}}')) == [("", "甲"), ("", "乙")]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "a.csv is empty"),
        ("id,nom\n1,x\n", "a.csv", "no column “name”.*Found: id, nom"),
        ("name,Name\na,b\n", "a.csv", "two columns"),
        ('id,name\n1,a\n2,"b\n3,c\n', "a.csv", "row 3: a quotation mark"),
        ("id,name\n\n1,a,b\n", "a.csv", "row 3: the row has 3 cells"),
        ('{"name": "a"}\n{"name": }\n', "a.jsonl", "line 2: not valid JSON"),
        ('[{"name": "a"}, 3]', "a.json", "record 2: expected an object"),
        pytest.param("[" * 100_000, "a.json", "not valid JSON", id="nested"),
        ("name\n张三李四\n".encode("utf-8-sig") + b"\xe5\xbc\n", "a.csv", "line 3: the text is damaged"),
        (b"PK\x03\x04 cut", "a.xlsx", "not an xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "a.xls", "Save it as xlsx"),
    ],
)
def test_bad_files_name_the_place_and_the_cause(content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_limits(monkeypatch, tmp_path):
    (tmp_path / "big.csv").write_bytes(b"name\n" * 300)
    with pytest.raises(InputError, match="larger than"):
        read_table(tmp_path / "big.csv", COLUMNS, limit=1000)
    monkeypatch.setattr(grids, "MAX_ROWS", 5)
    with pytest.raises(InputError, match="5 rows"):
        read("name\n" + "a\n" * 9)
    monkeypatch.setattr(grids, "MAX_UNPACKED_BYTES", 10**6)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2 * 10**6)
    with pytest.raises(InputError, match="unpacks to more"):
        read(stream.getvalue())


@given(st.binary(max_size=60) | st.text('name,;"\n\r\t{}[]:\x00', max_size=40).map(str.encode), st.booleans())
def test_any_bytes_give_rows_or_a_clear_error(content, header):
    try:
        assert "name" in read(b"name\n" * header + content).columns
    except InputError as error:
        assert "roster.csv" in str(error)


@given(
    st.lists(st.text("=+-@'\",;\n\t\x01 a7张", max_size=8), min_size=1, max_size=4),
    st.sampled_from(["csv", "xlsx"]),
)
def test_exports_read_back_exactly(names, kind):
    content = exports.render(Sheet(["id", "name"], [["007", name] for name in names]), kind)
    assert [dict(row.values) for row in read(content).rows] == [{"id": "007", "name": n} for n in names]


def test_exports_hold_no_formula():
    sheet = Sheet(["=a", "n"], [["=1+1", -2], ["#N/A", None], ["\x00\ud800" + "长" * 40_000, 0.5]], "a/b")
    assert exports.to_csv(sheet).startswith("\ufeff'=a,n\r\n'=1+1,-2\r\n#N/A,\r\n".encode())
    book = openpyxl.load_workbook(io.BytesIO(exports.to_xlsx(sheet, sheet)))
    assert book.sheetnames == ["a b", "a b 2"]
    assert [cell.data_type for cell in book.active["A"]] == ["s"] * 4
    assert (book.active["A2"].value, book.active["B2"].value) == ("=1+1", -2)
    assert book.active["A4"].value.endswith("长…")


def test_a_workbook_keeps_the_kind_of_each_cell():
    row = ["007", " <a&b> ", True, 1, 0.25, -1e300, "", None, float("nan"), "end"]
    book = openpyxl.load_workbook(io.BytesIO(exports.to_xlsx(Sheet(["a"], []), Sheet(["b"], [row]))))
    assert list(book.worksheets[0].values) == [("a",)]
    cells = book.worksheets[1][2]
    assert ascii([cell.value for cell in cells]) == ascii([*row[:6], None, None, None, "end"])
    assert cells[0].number_format == "@" and book.worksheets[1].freeze_panes == "A2"


def test_text_that_looks_like_a_workbooks_own_markup_comes_back_as_it_was():
    texts = ["<r><t>a</t></r>", "<r>x</r>", "_x0041_", "a\x01b", "{=1}", "http://a.example"]
    written = exports.to_xlsx(Sheet(["a"], [[text] for text in texts]))
    assert [row.text("a") for row in read_table(written, {"a": ()}, name="a.xlsx").rows] == texts


def test_markdown_and_latex_are_escaped():
    sheet = Sheet(["model", "score"], [["a_b|<i>\n100% \\x", "52.35"]])
    _, rule, row = exports.to_markdown(sheet).splitlines()
    assert rule.endswith("-:|") and row.split() == [
        r"|",
        r"a\_b\|\<i\>",
        r"100%",
        r"\\x",
        r"|",
        r"52.35",
        r"|",
    ]
    escaped = r"a\_b\textbar{}\ensuremath{<}i\ensuremath{>} 100\% \textbackslash{}x & 52.35 \\"
    assert escaped in " ".join(exports.to_latex(sheet).split())


def test_markdown_and_latex_keep_figures_as_written():
    sheet = Sheet(["id", "score"], [["007", "1.50"], ["[1e5]", None]], notes=["5% | *"])
    assert all(cell in exports.to_markdown(sheet) for cell in ("007", "1.50", "1e5"))
    assert all(own in exports.to_latex(sheet) for own in ("007", "1.50", "{[}1e5{]}", r"5\% \textbar{} {*}"))
    assert r"\begin{tabular}{rr}" in exports.to_latex(Sheet(["id", "score"], []))


def test_a_list_or_an_object_is_never_written_out_as_text():
    (row,) = read_table(b'[{"id": 7, "name": {"first": "Ada"}}]', COLUMNS, name="class.json").rows
    assert row.text("id") == "7"
    with pytest.raises(InputError, match="record 1: “name” holds a list or an object"):
        row.text("name")
