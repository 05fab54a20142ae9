"""A public form is read as the standard library would read it."""

from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from starlette.testclient import TestClient

from lawbench_core.ui import posted
from lawbench_core.ui.server import create_app

PIECES = [*"&=+%#?;/\\'\" \t\r\n\0\x7fa0中", "%41", "%e4%B8%ad", "%FF", "%E4%B8", "%ED%A0%80", "%00", "%2"]


@given(st.lists(st.tuples(st.text(), st.text())))
def test_what_a_browser_sends_arrives_unchanged(fields):
    assert posted.decoded(urlencode(fields).encode()) == fields


@given(st.lists(st.sampled_from(PIECES)).map("".join))
@example("answer=第1条#2\t甲\r\n乙 ")
def test_text_that_a_script_left_unescaped_is_kept(body):
    assert posted.decoded(body.encode()) == parse_qsl(body, keep_blank_values=True)


@pytest.mark.parametrize("multipart", [False, True])
def test_a_line_break_is_one_character_in_either_kind_of_form(multipart):
    fields = {"task": "2-7", "answer": "甲\r\n乙", "gold": "甲乙"}
    sent = {"files": {name: (None, text) for name, text in fields.items()}} if multipart else {"data": fields}
    page = TestClient(create_app(playground=False)).post("/scoring/pad", **sent)
    assert page.status_code == 200 and "甲\n乙</textarea>" in page.text
