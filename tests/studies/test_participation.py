from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lawbench_core.errors import InputError, Withheld
from lawbench_core.schema import Example
from lawbench_core.store import clock
from lawbench_core.studies import (
    changes,
    collection,
    dealing,
    enrolment,
    grading,
    guesses,
    organising,
    review,
    roster_codes,
)
from lawbench_core.studies import participation as part
from lawbench_core.studies.definition import RosterEntry
from lawbench_core.studies.lookup import NotFound
from lawbench_core.studies.records import Item, Study
from tests.studies.making import answer_all, define, hand_of, make_baseline, make_study, sit_down


def at_once(action, count):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(action, range(count)))


def look(study, token, position=0):
    return review.of_item(part.find(study.id, token), position)


def test_a_step_sent_many_times_at_once_happens_once(store):
    study, nonce = make_study(), enrolment.new_nonce()
    (token,) = set(at_once(lambda _: enrolment.join(study.id, "甲", nonce=nonce), 8))
    at_once(lambda _: part.start(study.id, token), 8)
    receipts = at_once(lambda n: part.submit(study.id, token, 0, 1, "answer", f"tab {n}"), 8)
    (winner,) = [n for n, receipt in enumerate(receipts) if receipt.stands]
    assert [r.answer for r in collection.collect(study.id).responses] == [f"tab {winner}"]
    organising.close_study(study.id)
    assert part.submit(study.id, token, 0, 1, "answer", f"tab {winner}").stands


def test_names_and_roster_ids_let_nobody_into_a_seat(store):
    study = make_study(roster=[{"id": "a007", "name": "张三"}], personal_codes=False)
    with pytest.raises(InputError, match="not on the roster"):
        enrolment.join(study.id, "a7")
    token = enrolment.join(study.id, " Ａ００７ ")
    person = part.find(study.id, token).participant
    assert (person.name, person.external_id, study.definition.roster) == ("张三", "a007", ())
    with pytest.raises(InputError, match="already joined"):
        enrolment.join(study.id, "a007")
    changes.remove_person(study.id, 1)
    assert part.find(study.id, enrolment.join(study.id, "a007")).participant.number == 2
    with pytest.raises(NotFound):
        part.find(study.id, token)


def test_guessing_at_one_code_stops_no_classmate(wait):
    study = make_study()
    tokens = [enrolment.join(study.id, name) for name in "甲乙"]
    for _ in range(guesses.PER_CLIENT):
        with pytest.raises(InputError, match="not right"):
            enrolment.resume(study.id, "1-AAAAAAA", "school")
    with pytest.raises(guesses.TooManyGuesses):
        enrolment.resume(study.id, organising.seat_of(study.id, 1).code, "school")
    typed = organising.seat_of(study.id, 2).code.lower().replace("-", " － ")
    assert enrolment.resume(study.id, typed, "school") == tokens[1]


def test_the_server_keeps_order_time_and_limits(store, wait):
    study = make_study(time_limit_minutes=10, deadline=clock.now() + timedelta(hours=1))
    token, late = sit_down(study, "甲"), enrolment.join(study.id, "乙")
    with pytest.raises(Withheld, match="not come to"):
        part.submit(study.id, token, 1, 1, "answer", "A")
    for pause in (5, 20, 10):  # the first is before the item shows; a reload does not restart its time
        wait(seconds=pause)
        part.arrive(study.id, token)
    part.submit(study.id, token, 0, 1, "answer", "A")
    assert collection.collect(study.id).responses[0].seconds == pytest.approx(30)
    wait(minutes=10)
    with pytest.raises(Withheld, match="time is up"):
        part.submit(study.id, token, 1, 1, "answer", "A")
    assert part.arrive(study.id, token).participant.finished_at
    wait(hours=1)
    with pytest.raises(Withheld, match="closed"):
        part.start(study.id, late)
    assert organising.list_studies()[0].status == "closed"
    organising.set_deadline(study.id, clock.now() + timedelta(hours=1))
    part.start(study.id, late)
    assert (collection.tally(study.id).started, collection.tally(study.id).by_item) == (2, {0: 1})


def test_the_gold_waits_until_no_attempt_is_left(store):
    study = make_study(attempts=2)
    token = sit_down(study, "甲")
    for position in range(3):
        part.submit(
            study.id, token, position, 1, "answer", "不会" if position else study.items[0].example.gold
        )
    assert look(study, token, 0).revealed
    held = look(study, token, 1)
    assert (held.value, held.attempt, held.example.gold, held.score) == (0, 2, "", None)
    part.submit(study.id, token, 1, 2, "dont_know")
    part.give_up(study.id, token, 2)
    for position, attempt in ((1, 3), (2, 2)):
        assert look(study, token, position).is_mistake
        with pytest.raises(Withheld, match="no further"):
            part.submit(study.id, token, position, attempt, "answer", "A")
    assert review.retry(part.find(study.id, token), 1, study.items[1].example.gold).value == 1
    collected = collection.collect(study.id)
    assert [r.kind for r in collected.responses] == ["answer", "dont_know", "answer"]
    assert [r.item for r in collected.earlier_attempts] == [1]


def test_a_class_may_return_to_a_skipped_item_and_a_blind_study_may_not():
    for study, stands in ((make_study(), True), (make_baseline(), False)):
        token = sit_down(study, "甲")
        part.submit(study.id, token, 0, 1, "skip")
        assert not look(study, token).revealed
        assert part.submit(study.id, token, 0, 1, "answer", "A").stands == stands
        assert [r.kind for r in collection.collect(study.id).responses] == ["answer" if stands else "skip"]


@pytest.mark.parametrize("feedback", ["after_deadline", "never"])
def test_feedback_and_marks_come_when_the_definition_says(store, feedback):
    study = make_study(feedback=feedback)
    token = sit_down(study, "甲")
    answer_all(study, token)
    changes.mark(study.id, 1, 0, 0.5)
    organising.drop_item(study.id, 2)
    early = look(study, token)
    assert (early.value, early.example.gold, early.response.mark) == (None, "", None)
    organising.close_study(study.id)
    seat = part.find(study.id, token)
    total = review.total(seat, review.overview(seat))
    assert total == (grading.Total(1.5, 2, 0) if feedback == "after_deadline" else None)


@pytest.mark.parametrize("mark", [1.5, -0.1, float("nan")])
def test_a_mark_out_of_range_is_refused(mark):
    with pytest.raises(InputError, match="between 0 and 1"):
        changes.mark("any", 1, 0, mark)


def test_a_dropped_item_is_passed_over():
    study = make_study()
    token = sit_down(study, "甲")
    organising.drop_item(study.id, 1)
    answer = part.submit(study.id, token, 0, 1, "answer", "A")
    assert answer.stands and part.find(study.id, token).cursor == 2


def test_people_who_start_at_once_fill_every_item_exactly(store, mirror):
    items = [{"task": task, "pick": list(range(4))} for task in ("3-1", "3-3", "1-1")]
    study = make_baseline(items=items, people_per_item=3, items_per_person=4)
    hands = at_once(lambda _: hand_of(study, sit_down(study)), 9)
    assert Counter(item for hand in hands for item in hand) == dict.fromkeys(range(12), 3)
    with pytest.raises(Withheld, match="places are taken"):
        sit_down(study)


@given(
    st.lists(st.integers(1, 3), min_size=1, max_size=12),
    st.integers(1, 3),
    st.integers(1, 5),
    st.integers(0, 99),
)
def test_dealing_needs_the_fewest_people_and_never_repeats_a_case(case_sizes, quota, size, seed):
    cases = [str(case) for case, count in enumerate(case_sizes) for _ in range(count)]
    items = tuple(Item(n, "main", Example("", "", "", "", ""), case, "", "") for n, case in enumerate(cases))
    definition = define(people_per_item=quota, items_per_person=size, seed=seed, shuffle=True)
    study = Study("", definition, items, "open", clock.now(), None, None, None, frozenset(), 0)
    takers, people = Counter(), 0
    while hand := dealing.hand(study, people, takers):
        assert hand == dealing.hand(study, people, takers)
        assert len({cases[item] for item in hand}) == len(hand) <= size
        takers.update(hand)
        people += 1
    assert takers == dict.fromkeys(range(len(items)), quota)
    assert people == max(-(-len(items) * quota // size), max(case_sizes) * quota)


def test_items_are_dealt_again_after_a_skip_a_drop_out_and_a_withdrawal(store, wait):
    study = make_baseline(people_per_item=1, shuffle=False)
    first = sit_down(study)
    part.submit(study.id, first, 0, 1, "answer", "A")
    part.submit(study.id, first, 1, 1, "skip")
    second = sit_down(study)
    assert hand_of(study, second) == (1,)
    answer_all(study, second)
    wait(minutes=61)
    third = sit_down(study)
    assert hand_of(study, third) == (2,)
    answer_all(study, first)  # who comes back, and now counts for item 2 again
    for token in (second, third):
        enrolment.withdraw(study.id, token)
    assert hand_of(study, sit_down(study)) == (1,)
    assert organising.get(study.id).withdrawn == 2


def test_a_baseline_from_consent_to_exclusion(store):
    practice = [{"task": "3-6", "split": "starter", "sample": 1}]
    study = make_study(preset="baseline", people_per_item=1, practice=practice)
    with pytest.raises(InputError, match="consent"):
        enrolment.join(study.id)
    token = enrolment.join(study.id, "prolific-1", consent=True)
    with pytest.raises(Withheld):
        part.start(study.id, token)
    background = {"training": "student", "bar_exam": "passed", "practice_years": "none"}
    with pytest.raises(InputError, match="Legal training"):
        part.give_background(study.id, token, background | {"training": "invented"})
    part.give_background(study.id, token, background)
    part.start(study.id, token)
    roles = [study.items[number].role for number in hand_of(study, token)]
    assert roles == ["practice", "main", "main", "check", "main"]
    for position in range(5):
        part.submit(study.id, token, position, 1, "answer", "A")
    assert [turn.revealed for turn in review.overview(part.find(study.id, token))] == [True] + [False] * 4
    part.finish(study.id, token, outside_help=True)
    collected = collection.collect(study.id)
    (person,) = collected.participants
    assert (person.external_id, person.background) == ("prolific-1", background)
    assert grading.exclusions(study, person, collected.responses) == ["failed_checks", "outside_help"]
    successor = enrolment.join(study.id, consent=True)
    part.give_background(study.id, successor, background)
    part.start(study.id, successor)
    answer_all(study, successor)
    collected = collection.collect(study.id)
    assert len(collected.responses) == 10
    assert grading.exclusions(study, collected.participants[1], collected.responses[5:]) == []


def test_a_dropped_item_renumbers_nothing_for_a_late_starter():
    study = make_study()
    organising.drop_item(study.id, 0)
    seat = part.find(study.id, sit_down(study, "甲"))
    assert (seat.item(seat.cursor).number, seat.place(seat.cursor)) == (1, (2, 3))


def test_a_skip_whose_mark_is_cleared_can_be_answered():
    study = make_study(feedback="after_deadline")
    token = sit_down(study, "甲")
    part.submit(study.id, token, 0, 1, "skip")
    changes.mark(study.id, 1, 0, 0.5)
    assert not part.submit(study.id, token, 0, 1, "answer", "A").stands
    changes.mark(study.id, 1, 0, None)
    assert part.submit(study.id, token, 0, 1, "answer", "A").stands


def test_a_roster_keeps_its_codes_and_renames_who_has_joined(store):
    study = make_study(roster=["007"])
    roster_codes.hand_out(study.id)
    ((_, code),) = roster_codes.sheet(study.id)
    (token,) = set(at_once(lambda n: enrolment.resume(study.id, code, str(n)), 4))
    organising.set_roster(study.id, [RosterEntry(id="006"), RosterEntry(id="007", name="张三")])
    seat = part.find(study.id, token)
    assert (seat.participant.name, seat.code, roster_codes.sheet(study.id)[1][1]) == ("张三", code, code)
