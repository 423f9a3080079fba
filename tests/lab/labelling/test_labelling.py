import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinegest.lab.evaluation.take_set import TakeSet
from kinegest.lab.labelling.clustering import affinities_of, constrained, spectral_clusters
from kinegest.lab.labelling.cutting import cut_movements
from kinegest.lab.labelling.interview import Interview
from kinegest.lab.labelling.labeller import Labeller
from kinegest.lab.labelling.movements import UnlabelledTake, session_movements
from kinegest.recognition.preprocessing.distance import take_distances
from kinegest.skeleton import Take
from kinegest.storage.formats import read_takes
from kinegest.synthetic import Script, still_take

SHOWN = ("swipe_left", "circle_clockwise", "push", "wave")


def on_a_line(places):
    return np.subtract.outer(places, places) ** 2.0


def blobs(centres, size=12):
    rng = np.random.default_rng(0)
    return on_a_line(np.repeat(centres, size) + rng.normal(0, 0.03, size * len(centres)))


def answered(distances, truths, count):
    labeller = Labeller.of(distances)
    for _ in range(count):
        labeller = labeller.answer(labeller.question, truths[labeller.question])
    return labeller


def performance(repeats=1, **options):
    script = Script(seed=1, **options).stand(1)
    for name in SHOWN * repeats:
        script.gesture(name).stand(0.6)
    return script


@pytest.mark.parametrize("options", [{}, {"fps": 15}, {"fps": 60}, {"jitter": 2.0}])
def test_each_stroke_is_cut_out_whole(options):
    script = performance(**options)
    spans = [(take.clock[0], take.clock[-1]) for take in cut_movements(script.take())]
    for stroke in script.strokes:
        assert any(span == pytest.approx(stroke, abs=0.25) for span in spans)


def test_glitches_and_a_restarted_clock_do_not_change_the_cuts():
    session = performance().take()
    points = session.points.copy()
    points[::17, 11] += 0.4
    points[5::13, 11] = np.nan
    twice = Take(np.concatenate([points, points]), np.tile(session.times, 2))
    assert len(cut_movements(twice)) == 2 * len(cut_movements(session))


def test_stillness_and_nobody_hold_no_movement():
    still = still_take(5)
    for session in (still, still[:1], still[:0], Take(still.points * 0)):
        assert cut_movements(session) == []


def test_answers_become_links():
    links = constrained(np.full((5, 5), 0.5), {0: "a", 1: "a", 2: None, 3: None})
    assert links[0, 1:].tolist() == [1, 0, 0, 0.5]
    assert links[2, 3] == 0.5


def test_must_links_decide_which_clusters_merge():
    affinities = affinities_of(blobs([0, 5, 10]))
    for other, merged in ((12, {0, 1}), (24, {0, 2})):
        clusters = spectral_clusters(constrained(affinities, {0: "a", other: "a"}), 2)
        assert set(max(clusters, key=len) // 12) == merged


def test_one_answer_a_group_labels_every_take():
    truths = np.repeat(["a", "b", None, "c"], 12).tolist()
    labeller = answered(blobs([0, 1, 2, 3]), truths, 4)
    assert labeller.labels == truths
    assert not labeller.settled
    assert answered(blobs([0, 1, 2, 3]), truths, 9).settled


def test_a_take_unlike_every_answer_is_left_out():
    assert Labeller.of(blobs([0, 5])).answer(0, "a").labels == ["a"] * 12 + [None] * 12


def test_the_least_certain_take_is_reviewed_first():
    places = np.array([0, 0.01, 0.02, 0.03, 0.45, 1, 1.01, 1.02, 1.03])
    groups = Labeller.of(on_a_line(places)).answer(0, "a").answer(5, "b").groups
    assert groups[0].members[0] == 4
    assert [group.doubtful for group in groups] == [True] + [False] * (len(groups) - 1)


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from(["a", "b", None])), min_size=1))
def test_answers_always_stand_even_for_equal_takes(rows):
    places, truths = zip(*rows, strict=True)
    labeller = answered(on_a_line(np.array(places)), truths, len(rows))
    assert labeller.labels == list(truths)
    assert labeller.question is None


def test_skipping_undoing_and_correcting(takes):
    interview = Interview([UnlabelledTake(take, name) for name in takes for take in takes[name]])
    first = interview.question
    interview.skip()
    assert interview.question is not first
    interview.undo()
    assert interview.question is first
    for _ in takes:
        interview.answer(interview.question.origin)
    assert interview.guess == interview.question.origin
    other = interview.movements.index(first)
    interview.review().relabel([other], None)
    interview.answer(interview.guess)
    assert interview.review().labels[other] is None
    assert interview.review().summary == "11 takes of 3 gestures, 1 left out"


def test_a_free_session_is_labelled_from_a_few_answers():
    script = performance(repeats=4)

    def truth(take):
        strokes = zip(script.strokes, script.prompts, strict=True)
        middle = take.clock.mean()
        return next((each.label for (start, end), each in strokes if start < middle < end), None)

    interview = Interview(session_movements(script.take(), "session"))
    for _ in range(10):
        interview.answer(truth(interview.question.take))
    found = interview.review().takes_by_label()
    assert {name: [*map(truth, found[name])] for name in found} == {n: [n] * 4 for n in SHOWN}


def test_real_letters_from_a_tenth_of_the_answers(real_data):
    take_set = TakeSet.of_people(read_takes(real_data / "lnhg"))
    truths = [take_set.labels[code] for code in take_set.codes]
    labeller = answered(take_distances(take_set.takes), truths, 62)
    assert np.mean(np.array(labeller.labels) == truths) >= 0.99
