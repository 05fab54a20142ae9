import json

from lawbench_core import catalog
from lawbench_core.results.files.item_finder import ItemFinder
from lawbench_core.results.stored import stored_answers, stored_answers_by_task
from lawbench_core.schema import Example
from lawbench_core.wording import say
from tests.support import LAWBENCH


def test_a_pack_item_has_its_samples():
    example = catalog.load("1-2", "starter")[0]
    found = {answer.model: (answer.text, answer.kind) for answer in stored_answers(example, fetch=True)}
    assert found == {name: (text, "sample") for name, text in example.samples.items()}


def test_only_downloaded_models_answer_and_being_offline_is_no_error(mirror, monkeypatch):
    example = catalog.load("1-2")[0]
    assert stored_answers(example) == ()
    with monkeypatch.context() as offline:
        offline.delenv("LAWBENCH_MIRROR")
        assert stored_answers(example, fetch=True) == ()
    answers = stored_answers(example, fetch=True)
    assert [answer.model for answer in answers] == ["Deepseek-R1", "Deepseek-V3", "GPT4"]
    assert [bool(answer.reasoning) for answer in answers] == [True, False, False]
    assert answers[0].text == "[正确答案]B<eoa>"
    assert [say(answer.label, "en") for answer in answers[1:]] == [
        "Deepseek-V3 (third party's run, 2025-04)",
        "GPT4 (published answer)",
    ]
    assert stored_answers(example) == answers


def test_reordered_answers_are_joined_by_text(mirror):
    by_id = stored_answers_by_task("2-2", "zero_shot", fetch=True)
    assert sum(len(answers) == 3 for answers in by_id.values()) == 485
    records = json.loads((LAWBENCH / "predictions/zero_shot/GPT4/2-2.json").read_bytes()).values()
    given = {(record["origin_prompt"][0]["prompt"], record["prediction"]) for record in records}
    found = [(e.prompt, a.text) for e in catalog.load("2-2") for a in by_id[e.id] if a.model == "GPT4"]
    assert len(found) == 485 and set(found) <= given


def test_a_mirror_without_the_later_models_still_gives_the_papers(mirror, tmp_path, monkeypatch):
    (tmp_path / "open-compass").symlink_to(mirror / "open-compass")
    monkeypatch.setenv("LAWBENCH_MIRROR", str(tmp_path))
    assert [answer.model for answer in stored_answers(catalog.load("1-2")[0], fetch=True)] == ["GPT4"]


def test_the_question_after_a_worked_example_is_the_one_asked():
    questions = ["民法典第一条的内容是什么，请回答？", "短问题", "短问题", "再说一遍短问题"]
    examples = [Example(f"p/1-1/{n}", "1-1", "回答:", question, "") for n, question in enumerate(questions)]
    finder = ItemFinder(examples)
    assert finder.find("", f"例子:{questions[0]}\n请回答:再说一遍\r\n短问题<end>") is examples[3]
    assert [finder.find("短问题 ", "") for _ in range(2)] == examples[1:3]
    assert finder.find("别的问题", "") is None
