import json
import re
import shutil
from collections import Counter
from random import Random

import pytest
from eyecite import get_citations
from eyecite.models import CaseCitation, FullCaseCitation

from lawbench_core import scoring
from lawbench_core.errors import InputError
from lawbench_core.suites.citation import building, citations, golds, names
from lawbench_core.suites.citation.building.opinions import opinion_files, read_opinion
from lawbench_core.suites.citation.building.questions import altered
from lawbench_core.suites.citation.building.references import authorities, references
from tests.support import SHARED, require

FOLDER = SHARED / "opinions"


@pytest.fixture(scope="module")
def opinions():
    require(FOLDER.is_dir(), "the reference data (set LAWBENCH_TEST_DATA)")
    return {f"cap:{opinion.id}": opinion for opinion in map(read_opinion, opinion_files(FOLDER))}


@pytest.fixture(scope="module")
def items(opinions):
    pack, notes = building.build(FOLDER, "custom", 0)
    assert not notes and pack.provenance.startswith("custom set")
    return lambda *tasks: [example for example in pack.examples if example.task in tasks]


def keys(text):
    return {citation.key for citation in citations.find(citations.clean(text))}


def test_every_listed_citation_is_parsed_and_found(opinions):
    counts = []
    for opinion in opinions.values():
        listed = keys("; ".join(opinion.cites))
        assert listed <= keys(opinion.text)
        counts.append(len(listed))
    assert (sum(counts), sum(n > 0 for n in counts), sum(n >= 3 for n in counts), len(counts)) == (
        818,
        74,
        69,
        79,
    )


def test_we_find_what_eyecite_finds(opinions):
    for opinion in list(opinions.values())[::8]:
        found = [
            c for c in get_citations(opinion.text) if isinstance(c, FullCaseCitation) and c.groups["page"]
        ]
        theirs = {
            (c.groups["volume"], citations.squash(c.corrected_reporter()), c.groups["page"]) for c in found
        }
        assert theirs <= keys(opinion.text)


def test_every_gold_scores_in_full(items):
    examples = items("cat1", "cat2", "cat3", "cat4-1", "cat4-2")
    assert Counter(e.task for e in examples).keys() == {"cat1", "cat2", "cat3", "cat4-1", "cat4-2"}
    assert {scoring.score_example(e, e.gold, explain=False).value for e in examples} == {1}
    assert sum(len(golds.authorities(e.gold).cited) for e in items("cat1")) == 818


def test_open_questions_hold_no_citation_or_name(items, opinions):
    for example in items("cat1", "cat4-1"):
        opinion = opinions[example.case]
        assert not [c for c in get_citations(example.question) if isinstance(c, CaseCitation)]
        assert " v. " not in example.question and len(example.question) > 300
        assert not names.distinctive_words(opinion.name) & set(names.words(example.question))
        capitalised = {word.lower() for word in re.findall(r"\b[A-Z][a-z]+\b", example.question)}
        cited = " ".join(line.partition(" v. ")[0] for line in example.gold.split("\n") if " v. " in line)
        assert not capitalised & names.distinctive_words(cited) - {"which", "jurisdiction"}
    for example in items("cat4-1"):
        opinion = opinions[example.case]
        assert not [s for s in (opinion.year, opinion.court, opinion.docket[4:]) if s in example.question]


def test_completion_reveals_whole_cases_and_none_of_the_gold(items, opinions):
    for example in items("cat2"):
        opinion = opinions[example.case]
        shown, hidden = keys(example.question), keys(example.gold)
        assert not shown & hidden and shown | hidden == keys("; ".join(opinion.cites))
        assert 2 <= sum(bool(keys(line)) for line in example.question.split("\n")) <= 4
        for reference in references(opinion.text):
            parallel = {citation.key for citation in reference.cited}
            assert not (parallel & shown and parallel & hidden)


def test_parallel_citations_are_one_authority(opinions):
    opinion = next(o for o in opinions.values() if o.name.endswith("v. Medley"))
    lines = [authority.line for authority in authorities(opinion, references(opinion.text))]
    assert "Caskey v. Dan River Mills, Inc., 225 Va. 405, 302 S.E.2d 507" in lines


def test_checks_have_one_citation_and_a_wrong_one_hides_the_right_one(items):
    for task in ("cat3", "cat4-2"):
        halves = Counter()
        for example in items(task):
            gold = golds.check(example)
            halves[gold.stands] += 1
            assert len(citations.find(example.question)) == 1 and not re.search(
                r"\dd at \d", example.question
            )
            if not gold.stands:
                assert gold.right.cited[0].text not in example.question
                assert scoring.score_example(example, f"No, {example.question}").value == 0.4
        assert halves[True] == halves[False] > 60


@pytest.mark.parametrize("text", ["1 U.S. 1", "2 So. 2d 11", "10 F.3d 3"])
def test_an_altered_citation_differs_in_one_part(text):
    (right,) = citations.find(text)
    for seed in range(40):
        (wrong,) = citations.find(altered(right, Random(seed)))
        assert sum(a != b for a, b in zip(right.key, wrong.key, strict=True)) == 1
        assert text not in wrong.text and int(wrong.key.volume) >= 1 <= int(wrong.key.page)


def test_the_seed_decides_and_file_names_do_not(opinions, tmp_path):
    for folder, step in (("a", 1), ("b", -1)):
        (tmp_path / folder).mkdir()
        for number, path in enumerate(opinion_files(FOLDER)[:3][::step]):
            shutil.copy(path, tmp_path / folder / f"{number}.json")
    (tmp_path / "b" / "CasesMetadata.json").write_text("[]", encoding="utf-8")
    (a, _), (b, notes), (c, _) = (
        building.build(tmp_path / f, "p", s) for f, s in (("a", 1), ("b", 1), ("a", 2))
    )
    assert a == b and a.examples != c.examples
    assert "CasesMetadata.json" in notes[0].values.values()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "a.json is not valid JSON"),
        (json.dumps({"casebody": {}}), "casebody.opinions"),
        ("{}", "no usable"),
    ],
)
def test_a_bad_folder_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.json").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        building.build(tmp_path, "p", 0)
