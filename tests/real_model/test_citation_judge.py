import lawbench_core as lb
from lawbench_core import scoring
from lawbench_core.models.judge import Judge, using_judge
from lawbench_core.suites.citation.tasks import CATEGORIES
from lawbench_core.wording import say


def test_a_weak_judge_leaves_items_ungraded(real_model):
    with using_judge(Judge(real_model, max_tokens=64, attempts=1)):
        examples = [lb.load(task, "starter")[0] for task in CATEGORIES]
        scores = [scoring.score_example(example, example.samples["flawed"], "judge") for example in examples]
    causes = [say(note) for score in scores for note in score.notes]
    assert [(score.status, score.value) for score in scores] == [("ungraded", None)] * 5, causes
    # It did reply: the server's failure would be another message.
    assert {score.notes[0].key for score in scores} == {"models.judge.invalid"}, causes
    assert scoring.aggregate("cat1", scores, "starter", "judge").score is None
