import pytest
from hypothesis import given
from hypothesis import strategies as st

import lawbench_core as lb
from lawbench_core import law
from lawbench_core.law import book, quotations
from lawbench_core.law.rates import Rates
from lawbench_core.wording import say

pytestmark = pytest.mark.usefixtures("statutes")

THEFT = "盗窃公私财物，数额较大的"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("《劳动合同法》第10条和合同法第52条", ["劳动合同法第10条 found", "合同法第52条 repealed"]),
        ("刑法第264、900条", ["刑法第264条 found", "刑法第900条 no_such_article"]),
        ("《刑法》第二百六十四条第一款，第六十七条之规定", ["刑法第264条 found", "刑法第67条 found"]),
        ("刑法第1条很短。该法第999条也是。", ["刑法第1条 found", "刑法第999条 no_such_article"]),
        ("刑法第199条", ["刑法第199条 repealed"]),
        ("环境噪声污染防治法第3条", ["环境噪声污染防治法第3条 repealed"]),
        ("日本刑法第900条", ["日本刑法第900条 not_in_book"]),
        ("北京市物业管理条例第三百条", ["北京市物业管理条例第300条 not_in_book"]),
        ("中华人民共和国公益信托法第300条", ["公益信托法第300条 not_in_book"]),
        ("根据机动车登记规定第5条", ["机动车登记规定第5条 not_in_book"]),
        ("飞行基本规则第5条", ["飞行基本规则第5条 not_in_book"]),  # a gap in the book's copy
        ("**《民法典》**合同编第五百条", ["民法典第500条 found"]),
        (
            "《最高人民法院关于适用〈中华人民共和国民事诉讼法〉的解释》第90条",
            ["最高人民法院关于适用《民事诉讼法》的解释第90条 found"],
        ),
        ("依民法典第577条，本合同第9000条有效。", ["民法典第577条 found"]),
        ("刑法第265条：“依照本法第二百六十四条、第九百条的规定”", ["刑法第265条 found"]),
        (
            "根据刑法第264条，他已构成犯罪。律师提出三条意见，第一条是自首，第二条是退赃。",
            ["刑法第264条 found"],
        ),
        ("他有3条狗，第2条最凶。", []),
        ("治安管理处罚法第136条，仲裁法第82条", ["治安管理处罚法第136条 found", "仲裁法第82条 found"]),
        ("环境保护法第6条、第600条", ["环境保护法第6条 repealed", "环境保护法第600条 no_such_article"]),
        ("商标法第8条、第85条", ["商标法第8条 found", "商标法第85条 not_in_book"]),
        ("《关于适用<民事诉讼法>的解释》第90条", ["最高人民法院关于适用《民事诉讼法》的解释第90条 found"]),
        ("刑法第264条第5款", ["刑法第264条第5款 no_such_article"]),
        ("刑法第20条第一、四款", ["刑法第20条第4款 no_such_article"]),
        ("刑法第263条第（九）项", ["刑法第263条第9项 no_such_article"]),
        ("刑法第263条第（八）项，第20条第三款", ["刑法第263条 found", "刑法第20条 found"]),
        ("刑法第263条第5款", ["刑法第263条第5款 found"]),  # the fifth item
        ("根据第五条的规定，他应当赔偿。", ["第5条 not_in_book"]),
    ],
)
def test_statuses(text, wanted):
    assert [f"{one.citation} {one.status}" for one in law.check(text)] == wanted


@pytest.mark.parametrize(
    ("rest", "wanted"),
    [
        ("规定了违约责任，第1300条规定可以索赔。", ["民法典第1300条 no_such_article"]),
        ("规定，可以解除合同，第1300条也有规定。", ["民法典第1300条 no_such_article"]),
        ("很重要。而第1300条是兜底条款。", ["民法典第1300条 no_such_article"]),
        ("。\n2. **《公司法》**（已非《合同法》时代）：\n   - **第九条**：略", ["公司法第9条 found"]),
        ("：依照《公司法》处理。\n- 第1200条：略", ["民法典第1200条 found"]),
        ("是一般规定。刑法也管，第600条规定了诈骗。", ["刑法第600条 no_such_article"]),
        ("是一般规定。也可以看看公司法。第600条规定了索赔。", ["第600条 not_in_book"]),
        ("，他违约了。律师提出三条意见，第一条是和解，第二条：起诉。", []),
        ("，他违约了。第一条是证据不足，第二条是时效已过。", []),
        ("，他违约了。合同第三条规定按月付款，第四条规定了违约金。", []),
        ("，他违约了。双方签订了租赁合同，第三条规定按月付款。", []),
        ("，他违约了。《房屋租赁合同》第三条、第2000条规定按月付款。", []),
        ("，他违约了，第三条约定按月付款。", []),
        ("，他违反了《员工手册》第3条。该法第2000条另有规定。", ["民法典第2000条 no_such_article"]),
        ("，他在第15条街上违约。", []),
    ],
)
def test_an_article_without_a_name_is_of_the_law_before_it_or_is_none(rest, wanted):
    found = [f"{one.citation} {one.status}" for one in law.check(f"根据《民法典》第577条{rest}")]
    assert found == ["民法典第577条 found", *wanted]


def test_a_law_that_was_revised_after_the_book_is_never_called_wrong():
    (found,) = law.check("商标法第14条规定：“动态标志和声音都可以作为商标申请注册。”")
    assert (found.quotation, found.tone) == (None, "warning") and "2026-06-26" in say(found.verdicts[0])


@pytest.mark.parametrize(
    ("text", "quotation", "source"),
    [
        (f"刑法第264条规定：“{THEFT}……处3年以下有期徒刑”", "matches", "刑法第264条"),
        (f"刑法第264条（盗窃罪）也规定：“{THEFT}”", "matches", "刑法第264条"),
        (f"刑法第264条的内容如下：\n第二百六十四条 {THEFT}。所以他有罪。", "matches", "刑法第264条"),
        ("刑法第264條：「盜竊公私財物，數額較大的」", "matches", "刑法第264条"),
        (f"刑法第264条规定：“{THEFT}，处三年以下有期徒刑”", "matches", "刑法第264条"),
        (f"刑法第264条规定：“{THEFT}，处三年以上十年以下有期徒刑”", "differs", "刑法第264条"),
        (f"刑法第264条规定：“{THEFT}，处五年以下有期徒刑”", "differs", "刑法第264条"),
        ("刑法第12条：“未经人民法院依法判决，对任何人都可以确定有罪。”", "differs", "刑法第12条"),
        (f"刑法第266条规定：“{THEFT}”", "other_article", "刑法第264条"),
        (f"刑法第900条规定：“{THEFT}”", "other_article", "刑法第264条"),
        ("刑法第3条：“未经人民法院依法判决，对任何人都不得确定有罪。”", "other_article", "刑事诉讼法第12条"),
        ("公司法第35条：公司成立后，股东不得抽逃出资。", "older_version", "公司法第35条"),
        ("根据刑法第264条规定，偷东西达到一定数额就要坐牢。", None, "刑法第264条"),
        ("刑法第264条：这一条规定了盗窃罪的构成要件和处罚。", None, "刑法第264条"),
        ("刑法第264条规定的“数额较大”", None, "刑法第264条"),
        ("刑法第312条：掩饰、隐瞒犯罪所得、犯罪所得收益罪", None, "刑法第312条"),
        ("合同法第52条：“有下列情形之一的，合同无效。”", "matches", "合同法第52条"),
    ],
)
def test_quotations(text, quotation, source):
    (found,) = law.check(text)
    assert (found.quotation, found.source and found.source.citation) == (quotation, source)


@given(st.sampled_from(["刑法", "民法典", "公司法", "宪法", "劳动合同法"]), st.integers(0, 2000))
def test_an_article_quoted_whole_is_one_citation_that_matches(name, place):
    articles = [one for one in book.versions(name)[0].articles.values() if len(one.text) > 20]
    article = articles[place % len(articles)]
    (found,) = law.check(f"根据{article.citation}的规定：“{article.text}”因此如此。")
    assert (found.law, found.article, found.quotation) == (name, article.article, "matches")


@given(
    st.lists(
        st.sampled_from([*"《》“”：，、第条款之一十百0９-至（）\n\0\ud800", "刑法", "该法", "條", "规定"])
    ).map("".join)
)
def test_any_text_gives_citations_that_stand_in_it(text):
    assert all(found.text in text and found.verdicts for found in law.check(text))


def test_no_recited_gold_is_called_wrong():
    for example in lb.load("1-1"):
        (found,) = law.check(f"{example.question.partition('的内容')[0]}：“{example.gold[3:]}”")
        assert found.quotation in ("matches", "older_version"), example.id


def test_rates_count_a_repeated_citation_once_and_never_call_the_unknown_invented():
    rates = Rates.of(
        [
            f"刑法第264条：“{THEFT}”。" * 3,
            f"刑法第900条：“{THEFT}”",
            "合同法第52条，《某省条例》第1条",
            "不知道",
        ]
    )
    assert (rates.answers, rates.citing) == (4, 3)
    assert rates.shares == {"invented": 0.5, "repealed": 0.25, "not_in_book": 0.25, "misquoted": 0.5}
    assert Rates.of([]).shares["invented"] is None
    assert (rates + rates).shares == rates.shares and (rates + rates).citing == 6


def test_skipping_articles_by_their_characters_skips_no_match():
    article = "笫一项帐目应当保存伍年，它们不得做为份额转让。"
    assert quotations.is_in("第一项的账目应当保存5年，他们不得作为分额转让", article)
    assert not quotations.is_in("第一项账目应当保管5年", article)
