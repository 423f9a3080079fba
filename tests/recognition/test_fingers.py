"""Gestures of the fingers, on a synthetic hand."""

from dataclasses import replace

import numpy as np
import pytest

from kinegest import (
    Engine,
    Gesture,
    GestureSettings,
    KinegestError,
    Take,
    load_model,
    make_classifier,
    read_take,
    save_model,
    train,
)
from kinegest.events import Reason
from kinegest.lab.labelling.cutting import cut_movements
from kinegest.session.models import demo_model
from kinegest.storage.places import DEMO_SESSION
from kinegest.synthetic import Script, gesture_take
from kinegest.synthetic.hand import hand_take, with_fingers
from movements import fired
from signs import PLACE, POSE, held, made, raised, slid, swiped, taught, through


def steps(model, take):
    return [*map(Engine(model).step, take.frames())]


@pytest.fixture(scope="module")
def model():
    return train(
        [
            taught("pinch", "open", "pinch", "open"),
            taught("burst", "fist", "open", "fist"),
            Gesture("victory", [held("victory")], POSE),
        ]
    )


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"hand": "left"},
        {"size": 0.6},
        {"path": [(-1.0, 0.9, 3.0)]},
        {"step_s": 0.6},
        {"fps": 15},
        {"fps": 120},
        {"jitter": 3},
    ],
    ids=str,
)
def test_a_finger_gesture_fires_once_with_any_hand_anywhere(model, how):
    (detection,) = model.spot(made("open", "pinch", "open", seed=5, **how))
    assert (detection.label, detection.hand) == ("pinch", how.get("hand", "right"))
    assert detection.time < 0.6 + 2 * how.get("step_s", 0.3) + 0.45


def test_other_movements_of_the_fingers_fire_nothing(model):
    for shapes in [("fist", "point", "fist"), ("open", "relaxed", "open"), ("open", "pinch")]:
        assert fired(model, made(*shapes)) == []
    assert fired(model, held("open", 20, jitter=4)) == []


def test_a_gesture_made_twice_fires_twice(model):
    assert fired(model, made("open", "pinch", "open", "open", "pinch", "open")) == ["pinch"] * 2


def test_a_hand_that_is_lost_for_a_few_frames_still_fires(model):
    take = made("fist", "open", "fist")
    assert fired(model, take[np.arange(len(take)) % 7 > 1]) == ["burst"]


def test_a_hand_that_is_taken_for_the_other_fires_once_its_fingers_have_bent(model):
    take = made("relaxed", *["fist"] * 5, "open", "fist", hand="left")
    swapped = Take(np.full_like(take.points, np.nan), take.times, take.fingers[:, ::-1])
    assert fired(model, swapped) == ["burst"]


def test_a_held_shape_fires_once_and_stays_held(model):
    seen = steps(model, held("victory", 4, hand="left", size=1.3, seed=3))
    assert [(d.label, d.hand) for step in seen for d in step.detections] == [("victory", "left")]
    assert seen[10].held_pose is None and seen[-1].held_pose == "victory"
    assert fired(model, held("point")) == []


def test_a_shape_that_is_upside_down_or_on_the_move_is_not_held(model):
    take = held("victory")
    assert (
        fired(model, Take(take.points * [-1, -1, 1], take.times, take.fingers * [-1, -1, 1])) == []
    )
    assert fired(model, held("victory", path=[PLACE, np.add(PLACE, [0.8, 0, 0])])) == []


def test_cut_takes_are_named_or_refused(model):
    assert model.classify(made("fist", "open", "fist", hand="left")).label == "burst"
    assert model.classify(held("victory")).label == "victory"
    assert model.classify(made("fist", "point", "fist")).label is None


def test_a_saved_model_keeps_its_fingers(model, tmp_path):
    save_model(model, tmp_path / "model.kgm")
    assert fired(load_model(tmp_path / "model.kgm"), made("open", "pinch", "open")) == ["pinch"]


def test_a_source_without_fingers_switches_them_off_and_says_why(model):
    both = train([*model.gestures, Gesture("swipe", [gesture_take("swipe_left")])])
    seen = steps(both, swiped(None))
    (warning,) = [warning for step in seen for warning in step.warnings]
    assert "no fingers: pinch, burst, victory" in warning
    assert [d.label for step in seen for d in step.detections] == ["swipe"]
    with pytest.raises(KinegestError, match="needs fingers"):
        model.classify(swiped(None))


def test_fingers_are_learned_between_the_raising_and_the_lowering_of_an_arm():
    model = train([Gesture("pinch", [raised("open", "pinch", "open", seed=n) for n in (1, 2)])])
    assert model.needs_fingers
    assert fired(model, raised("open", "pinch", "open")) == ["pinch"]
    assert fired(model, made("open", "pinch", "open")) == ["pinch"]
    assert fired(model, raised("open", "open")) == []


def test_a_hand_that_hangs_fires_nothing(model):
    standing = Script().stand(4).take()
    assert (
        fired(model, with_fingers(standing, through("open", "pinch", "open", "victory", rest_s=2)))
        == []
    )


def test_an_arm_gesture_does_not_care_about_the_fingers():
    model = train([Gesture("swipe", [swiped("open", seed) for seed in (1, 2)])])
    assert not model.needs_fingers
    assert [fired(model, swiped(shape)) for shape in ("fist", None)] == [["swipe"]] * 2


def test_a_wide_swipe_of_a_hand_alone_forgives_a_looser_hand():
    model = train([Gesture("swipe", [slid(-0.4, "open")])])
    assert fired(model, slid(-0.4, "relaxed", seed=1)) == ["swipe"]
    assert fired(model, slid(0.4, "open", seed=1)) == []


def test_arm_gestures_that_differ_only_in_the_fingers_are_told_apart():
    shapes = ("open", "fist")
    model = train([Gesture(shape, [swiped(shape, seed) for seed in (1, 2)]) for shape in shapes])
    assert model.needs_fingers and model.labels == shapes
    for shape in shapes:
        assert fired(model, swiped(shape, 3)) == [shape]
        assert model.classify(swiped(shape, 3)).label == shape
    seen = steps(model, swiped(None))
    assert [refusal.reason for step in seen for refusal in step.refusals] == [Reason.NO_FINGERS]
    assert not any(step.detections for step in seen)


def test_a_pose_of_the_arms_does_not_care_about_the_fingers():
    def posed(shape):
        take = Script().pose("arms_out", 2).take()
        return with_fingers(with_fingers(take, [(0, shape)]), [(0, shape)], hand="left")

    model = train([Gesture("t", [posed("open")], POSE)])
    assert not model.needs_fingers and fired(model, posed("fist")) == ["t"]


def test_a_stroke_to_the_left_goes_left_with_either_hand():
    model = train([Gesture("left", [slid(-0.12)])])
    assert fired(model, slid(-0.12, hand="left")) == ["left"]
    assert fired(model, slid(0.12, hand="left")) == []


def test_the_way_back_from_a_stroke_is_not_its_opposite():
    model = train([Gesture("left", [slid(-0.12)]), Gesture("right", [slid(0.12)])])
    path = PLACE + np.outer([0, 0, 1, 1, 0, 0], [-0.12, 0, 0])
    assert fired(model, made(*["point"] * 4, step_s=0.4, path=path)) == ["left"]


def test_each_hand_may_have_its_own_gesture_and_both_a_third():
    keys = through("open", "fist", "open")
    takes = {side: hand_take(keys, hand=side) for side in ("left", "right")}
    wrists = np.fmax(takes["left"].points, takes["right"].points)
    takes["both"] = Take(wrists, takes["left"].times, np.fmax(*(t.fingers for t in takes.values())))
    model = train([Gesture(name, [take]) for name, take in takes.items()])
    for name, take in takes.items():
        assert [(each.label, each.hand) for each in model.spot(take)] == [(name, name)]


def test_a_gesture_that_begins_another_waits_for_it():
    model = train([taught("close", "open", "fist"), taught("grab", "open", "fist", "open")])
    assert fired(model, made("open", "fist", "fist", "open")) == ["grab"]
    assert fired(model, made("open", "fist")) == ["close"]


def test_ordinary_movement_silences_its_look_alikes_only():
    gesture, habit = taught("grab", "open", "fist", "open"), ("relaxed", "fist", "relaxed")
    assert fired(train([gesture]), made(*habit)) == ["grab"]
    model = train([gesture], negatives=[made(*habit, seed=7)])
    assert fired(model, made(*habit)) == []
    assert fired(model, made("open", "fist", "open")) == ["grab"]


def test_sensitivity_scales_the_threshold():
    gesture = taught("grab", "open", "fist", "open")
    strict = replace(gesture, settings=GestureSettings(sensitivity=0.25))
    assert fired(train([strict]), made("relaxed", "fist", "relaxed")) == []


def test_a_still_hand_is_no_movement():
    with pytest.raises(KinegestError, match="Nothing moves"):
        train([Gesture("still", [held("open")])])


def test_only_the_chosen_arm_and_size_count():
    gesture = Gesture("left", [slid(-0.12)], GestureSettings(limbs=("left_arm",), least_size=0.9))
    tries = [slid(-0.12, hand="left"), slid(-0.12), slid(-0.09, hand="left")]
    assert [fired(train([gesture]), take) for take in tries] == [["left"], [], []]


@pytest.mark.parametrize("name", ["cnc", "dtw", "svm"])
def test_a_classifier_sees_the_fingers(name):
    shapes = ["pinch", "fist", "point", "victory"]
    takes = [made("open", shape, "open", seed=seed) for seed in range(3) for shape in shapes]
    assert list(make_classifier(name).fit(takes[4:], shapes * 2).predict(takes[:4])) == shapes


def test_a_free_session_is_cut_at_the_pauses_of_the_fingers():
    take = made("open", "pinch", "open", "open", "open", "open", "fist", "open")
    assert len(cut_movements(take)) == 2


def test_a_movement_that_drifts_on_after_it_has_fired_fires_once():
    keys = [(0, "open"), (0.6, "open"), (0.75, "fist"), (1.3, "fist"), (2.2, "fist"), (3, "fist")]
    take = hand_take(keys, path=PLACE + np.outer([0, 0, 0, 0, 1, 1], [0.03, 0, 0]))
    assert fired(train([taught("close", "open", "fist")]), take) == ["close"]


def test_the_demo_ends_with_its_finger_gesture():
    labels = fired(demo_model(), read_take(DEMO_SESSION))
    assert labels.count("snip") == 1 and labels[-2:] == ["wave", "snip"]
