import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import lawbench_core as lb
from lawbench_core import catalog
from lawbench_core.data import packs

TASKS = ("1-1", "1-2", *(f"2-{n}" for n in range(1, 11)), *(f"3-{n}" for n in range(1, 9)))


@pytest.mark.parametrize("split", [None, "zero_shot", "one_shot", "starter"])
def test_a_split_lists_lawbench_in_task_order(split):
    assert lb.Environment(split).tasks == TASKS


def test_zero_shot_has_ten_thousand_episodes_and_some_can_be_skipped(mirror):
    assert [e.id for e in lb.Environment()] == [f"zero_shot/{t}/{n}" for t in TASKS for n in range(500)]
    left_out = [e for t in ("3-4", "3-5") for e in lb.load(t) if "死刑" in e.gold or "无期" in e.gold]
    assert left_out and len(lb.Environment(skip_excluded=True)) == 10_000 - len(left_out)


@pytest.mark.parametrize(("reading", "months"), [("official", 6), ("corrected", 18)])
def test_a_result_has_the_reward_the_metric_and_its_parts(pack_file, reading, months):
    result = lb.Environment(pack_file, reading).start("3-4", 0).submit("一年六个月")
    same = lb.score("3-4", f"{months}个月", "刑期:18个月")
    assert (result.reward, result.metric, result.parts) == (same.reward, "log_distance", same.parts)
    assert (result.reward == 1) is (reading == "corrected")


def test_an_episode_shows_no_gold(pack_file):
    episode = lb.Environment(pack_file).start("3-4", 0)
    assert episode.prompt == lb.load("3-4", pack_file)[0].prompt
    shown = [getattr(episode, name) for name in dir(episode) if not name.startswith("_")]
    assert "18个月" not in repr(shown)


def test_of_many_answers_at_once_only_one_counts():
    episode = lb.Environment("starter").start("2-7", 0)
    with ThreadPoolExecutor(8) as pool:
        tries = [pool.submit(episode.submit, "法院判决" * 500) for _ in range(8)]
    refused = [str(attempt.exception()) for attempt in tries if attempt.exception()]
    assert episode.finished and len(refused) == 7 and "only one answer" in refused[0]


@pytest.mark.parametrize("answer", [None, "B" * 100_001], ids=["none", "long"])
def test_a_refused_answer_leaves_the_episode_open(pack_file, answer):
    episode = lb.Environment(pack_file).start("1-2", 0)
    with pytest.raises(lb.LawBenchError, match="The answer"):
        episode.submit(answer)
    assert pickle.loads(pickle.dumps(episode)).submit("B").reward == 1


def test_an_excluded_item_gives_zero_says_so_and_can_be_skipped(pack_file):
    result = lb.Environment(pack_file).start("3-4", 1).submit("死刑")
    assert (result.reward, result.status) == (0, "excluded") and result.summary
    skipping = lb.Environment(pack_file, skip_excluded=True)
    assert [episode.id for episode in skipping] == ["mine/1-2/pick", "mine/3-4/term"]
    with pytest.raises(lb.LawBenchError, match="skips such items"):
        skipping.start("3-4", 1)


def test_an_installed_pack_is_found_by_name(pack_file):
    packs.install(packs.read(str(pack_file)))
    assert lb.Environment("mine").tasks == ("1-2", "3-4")


def test_filters():
    assert lb.Environment(level="memorization").tasks == ("1-1", "1-2")
    assert lb.Environment(tasks=["3-1", "2-10", "2-2"], level="understanding").tasks == ("2-2", "2-10")
    with pytest.raises(lb.LawBenchError, match="not in this environment"):
        lb.Environment("starter", tasks="1-1").start("1-2", 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"split": "two_shot"}, "no split or pack “two_shot”"),
        ({"reading": "kind"}, "no reading “kind”"),
        ({"tasks": ["9-9"]}, "no task “9-9”"),
        ({"tasks": []}, "No task passes"),
        ({"level": "easy"}, "no level “easy”"),
        ({"level": "applying", "tasks": "1-1"}, "No task passes"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(lb.LawBenchError, match=cause):
        lb.Environment(**options)


@pytest.mark.parametrize("index", [-1, 2, True, 0.0, "0", None])
def test_a_bad_index_is_refused(pack_file, index):
    with pytest.raises(lb.LawBenchError, match="from 0 to 1"):
        lb.Environment(pack_file).start("3-4", index)


def test_a_further_suite_needs_no_code_and_ungraded_is_not_zero(essay_suite):
    assert lb.Environment().tasks == TASKS
    for environment in (
        lb.Environment("finals"),
        lb.Environment(suite="essays"),
        lb.Environment(tasks="essay"),
    ):
        result = environment.start("essay", 0).submit("words")
        assert (environment.tasks, result.status, result.reward) == (("essay",), "ungraded", None)


@pytest.mark.parametrize(
    "task", [task.id for task in catalog.tasks() if task.id in TASKS or "cat" in task.id]
)
def test_every_starter_task_scores_as_the_core_does(task):
    example = lb.load(task, "starter")[0]
    result = lb.Environment("starter").start(task, 0).submit(example.gold)
    assert result.reward == pytest.approx(lb.score(task, example.gold, example.gold, example.question).reward)
