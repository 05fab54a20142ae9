import pytest
from hypothesis import given
from hypothesis import strategies as st

from lawbench_core.schema import Document, Example
from lawbench_core.suites.rubric import citations
from lawbench_core.suites.rubric.quotations import Searchable, fold

LEASE = (
    "The Tenant’s deposit is $25,000,000 and is non-\nrefundable in every case. The Landlord shall keep\n"
    "Confidential draft\f"
    "Lease of Unit 4\nthe roof in good repair. The Tenant may end this Lease on 90 days' notice.\n17"
)
TRANSCRIPT = "\n".join(f"{n} line{n} of what was said" for n in range(1, 26))
DOCUMENTS = (
    Document("4a. Lease.pdf", LEASE),
    Document("往来记录.docx", "第一页\f尚欠货款３００元，我司同意支付。"),
    Document("Hearing", TRANSCRIPT),
)
EXAMPLE = Example(
    "x/rubric/0", "rubric", "", "Advise on the client's right to leave early.", "", documents=DOCUMENTS
)


@pytest.mark.parametrize(
    ("answer", "outcomes"),
    [
        ('"The tenant\'s deposit is $25,000,000 and is **nonrefundable**" (Lease, p. 1).', ["found"]),
        ('"The Tenant\'s deposit is $25,000" (Lease, p. 1).', ["not_found"]),
        ("“may end this Lease on 60 days' notice” (Lease, p. 2)", ["not_found"]),
        ("It ‘may end this Lease on 90 days’ (Lease at 2).", ["found"]),
        ("> The Tenant may end this Lease on 30 days' notice.", ["not_found"]),
        ('"may end this Lease" (Lease, p. 17)', ["found"]),
        ('"may end this Lease" (Lease, p. 1)', ["wrong_place"]),
        ('"may end this Lease" (Document 2, page 2)', ["wrong_place"]),
        ('Page 2 of the Lease says "[t]he Tenant may … on 90 days\' notice".', ["found"]),
        ('"The Landlord shall keep the roof in good repair" (pp. 1-2)', ["found"]),
        ('"line3 of what was said line4 of what" (Hearing, p. 1)', ["found"]),
        ("See the Lease, p. 3. See also Hearing, p. 2, and page 1.", ["no_page", "no_page", "page"]),
        ("对方称“尚欠货款300元,我司同意支付”（《往来记录》第二页）。另见第十二页。", ["found", "no_page"]),
        ('The "Deposit" bears interest at 5 percent. See 550 U.S. at 555.', []),
        ('You asked about "the client\'s right to leave early".', []),
    ],
)
def test_what_an_answer_cites(answer, outcomes):
    assert [citation.outcome for citation in citations.check(EXAMPLE, answer)] == outcomes


def test_a_common_word_on_a_late_page_and_a_scan():
    papers = (Document("Deed", "Company " * 500 + "\fCompany"), Document("Letter", "\f"))
    example = Example("x/rubric/0", "rubric", "", "Q", "", documents=papers)
    answer = '"Company" (Deed, p. 2). "Anything" (Letter, p. 2). "Anything" (Letter, p. 3).'
    assert [c.outcome for c in citations.check(example, answer)] == ["found", "unchecked", "no_page"]


def test_a_flood_of_citations_hides_nothing():
    answer = "(p. 1) " * 400 + "The deposit is void (Lease, p. 99)."
    assert any(c.invented and c.end == len(answer) for c in citations.check(EXAMPLE, answer))


@given(st.text('ab合同ＡＢﬁ \n“"*-', min_size=1, max_size=60), st.integers(0, 60), st.integers(1, 60))
def test_any_stretch_is_found_where_it_is(text, start, length):
    stretch = text[start : start + length]
    found = Searchable(text).find(" ".join(stretch.upper()))
    assert fold(stretch) in fold(text[found[0] : found[1]]) if fold(stretch) else found is None


@given(
    st.lists(
        st.sampled_from([*"“”\"'()（）.\n …>", "p. 2", "第零页", "Lease", "at 1", "roof", "[x]"]), max_size=30
    )
)
def test_citations_lie_within_any_answer(pieces):
    answer = "".join(pieces)
    assert all(0 <= c.start < c.end <= len(answer) for c in citations.check(EXAMPLE, answer))
