import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from lawbench_core.data import documents, pdf_pages
from lawbench_core.errors import InputError
from tests.papers import pdf, scan

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def test_a_pdf_is_extracted_once_and_a_damaged_cache_is_replaced(home, monkeypatch):
    content = pdf("First page", "", "Third page")
    assert documents.extract(content, "a..PDF") == "First page\f\fThird page"
    with monkeypatch.context() as patched:
        patched.delattr(pdf_pages, "read")
        assert documents.extract(content, "renamed") == "First page\f\fThird page"
    next(home.rglob("*.json")).write_bytes(b'"First pa')
    assert documents.extract(content, "a.pdf").endswith("Third page")


def test_many_threads_get_their_own_text():
    def extract(n):
        pdf_pages.picture(pdf("x"), "a.pdf", 1)
        return documents.extract(pdf(*[f"File {n}"] * 20), "a.pdf")

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(extract, range(8))) == ["\f".join([f"File {n}"] * 20) for n in range(8)]


def test_a_scan_has_pictures_and_no_text_even_with_a_stamp():
    stamped = pypdfium2.PdfDocument(pdf("Scanned by an app"))
    page, picture = stamped[0], pypdfium2.PdfImage.new(stamped)
    picture.set_bitmap(pypdfium2.PdfBitmap.from_pil(Image.new("RGB", (20, 20), "white")))
    picture.set_matrix(pypdfium2.PdfMatrix().scale(612, 792))
    page.insert_obj(picture)
    page.gen_content()
    stamped_content = saved(stamped)
    stamped.close()
    for content in (scan(), stamped_content):
        assert documents.is_scan(documents.extract(content, "scan.pdf").split("\f"))
    assert max(Image.open(io.BytesIO(pdf_pages.picture(scan(), "scan.pdf", 2))).size) == 1600
    with pytest.raises(InputError, match="no page 3"):
        pdf_pages.picture(scan(), "scan.pdf", 3)


def test_a_word_file_keeps_clause_numbers_tables_and_accepted_changes():
    document = docx.Document()
    document.add_paragraph("租金", style="List Number")
    changed = document.add_paragraph("Notice is ", style="List Number")
    changed._p.append(parse_xml(f"<w:del {W}><w:r><w:delText>30</w:delText></w:r></w:del>"))
    changed._p.append(parse_xml(f"<w:ins {W}><w:r><w:t>60 days</w:t></w:r></w:ins>"))
    document.add_page_break()
    document.add_paragraph()._p.append(parse_xml(f"<w:r {W}><w:lastRenderedPageBreak/><w:t>Fees</w:t></w:r>"))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Rent", "900"), strict=True):
        cell.text = text
    assert documents.extract(saved(document), "a.docx") == "1. 租金\n2. Notice is 60 days\fFees\nRent\t900"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_text_in_any_usual_encoding(encoding):
    assert documents.extract("第一条\r\n租金\f第二页\r\n".encode(encoding), "a.txt") == "第一条\n租金\f第二页"


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (pdf("secret", locked=True), "a.pdf", "encrypted"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "encrypted"),
        (pdf("cut")[:60], "a.pdf", "damaged"),
        (b"<html>Not found</html>", "a.pdf", "damaged"),
        (b"PK\x03\x04broken", "a.docx", "damaged"),
        (b"\xd0\xcf\x11\xe0old", "a.doc", "not a PDF, docx or text"),
        (b"\x89PNG\r\n", "a.png", "not a PDF, docx or text"),
        (b"", "a.pdf", "no text"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(content, name, cause):
    with pytest.raises(InputError, match=f"^{name} .*{cause}"):
        documents.extract(content, name)


@given(
    st.sampled_from([pdf("One", "Two"), saved(docx.Document())]), st.integers(0, 900), st.binary(max_size=30)
)
def test_damage_gives_text_or_an_input_error(content, at, noise):
    with suppress(InputError):
        assert isinstance(documents.extract(content[:at] + noise + content[at + 20 :], "a"), str)
