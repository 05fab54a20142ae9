from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from lawbench_core import catalog
from lawbench_core.data import packs
from lawbench_core.runs.journal import Entry, Journal
from lawbench_core.runs.plan import sample, select
from lawbench_core.schema import Example


def items(split):
    return [Example(f"{split}/1-2/{number}", "1-2", "", str(number), "") for number in range(500)]


def numbers(split, limit, seed):
    return [int(example.question) for example in sample(items(split), limit, seed)]


@given(st.integers(1, 600), st.integers())
def test_samples_are_nested_ordered_and_alike_in_each_split(limit, seed):
    chosen = numbers("zero_shot", limit, seed)
    assert len(set(chosen)) == min(limit, 500)
    assert chosen == sorted(chosen) == numbers("one_shot", limit, seed)
    assert set(chosen) <= set(numbers("zero_shot", limit + 7, seed))


def test_a_sample_is_spread_and_follows_the_seed():
    assert 200 < sum(numbers("a", 100, 0)) / 100 < 300
    assert numbers("a", 100, 0) != numbers("a", 100, 1)


def test_each_suites_starter_pack_can_be_selected():
    assert len(select(split="starter").items) == 20
    for suite in catalog.suites():
        assert set(select(suite=suite.id, split="starter").items) <= {task.id for task in suite.tasks}


def test_a_pack_file_brings_its_own_tasks(tmp_path):
    packs.write(replace(packs.read("starter", "3-4"), name="mine"), tmp_path / "mine.json")
    selection = select(split=str(tmp_path / "mine.json"))
    assert "3-4" in selection.items
    assert selection.split_name == "mine"


@given(st.lists(st.text(), min_size=1, max_size=4), st.integers(0, 400))
def test_a_journal_cut_anywhere_keeps_its_whole_lines_and_takes_more(tmp_path_factory, texts, lost):
    path = tmp_path_factory.mktemp("journal") / "replies.jsonl"
    entries = [Entry(str(number), "answered", answer=text + "\ud800") for number, text in enumerate(texts)]
    journal = Journal(path)
    for entry in entries:
        journal.append(entry)
    journal.close()
    kept = path.read_bytes()[: -lost or None]
    path.write_bytes(kept)
    journal = Journal(path)
    assert len(journal.answered) >= kept.count(b"\n")
    for entry in entries:
        if entry.id not in journal:
            journal.append(entry)
    for opened in (journal, Journal(path)):
        assert [opened.get(entry.id) for entry in entries] == entries
        opened.close()
