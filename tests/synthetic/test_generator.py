import numpy as np
import pytest

from kinegest.skeleton import BONES, Joint
from kinegest.synthetic import (
    GESTURES,
    POSES,
    Script,
    gesture_take,
    path_take,
    pose_take,
    still_take,
)

HAND = {"left": Joint.HAND_LEFT, "right": Joint.HAND_RIGHT}


def speeds(take, joint=Joint.HAND_RIGHT):
    return np.linalg.norm(np.diff(take.points[:, joint], axis=0), axis=1) / np.diff(take.times)


def everything(**options):
    script = Script(**options).walk_to(1.0, 3.5).fidget()
    for name in GESTURES:
        script.gesture(name, hand="left", size=1.4).gesture(name, lower=False)
    for name in POSES:
        script.pose(name, 0.5)
    return script.sit_down().gesture("push").stand_up()


def test_a_seed_fixes_the_take_and_another_seed_varies_it():
    first, again, other = (gesture_take("wave", seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first.points, again.points)
    assert not np.allclose(first.points[:20], other.points[:20], atol=0.01)


@pytest.mark.parametrize("hand", HAND)
@pytest.mark.parametrize(
    ("name", "direction"),
    [
        ("swipe_left", (-1, 0, 0)),
        ("swipe_right", (1, 0, 0)),
        ("swipe_up", (0, 1, 0)),
        ("swipe_down", (0, -1, 0)),
        ("push", (0, 0, -1)),
    ],
)
def test_strokes_go_the_same_way_with_either_hand(name, direction, hand):
    points = gesture_take(name, hand=hand).points
    moves = points[-1] - points[0]
    assert moves[HAND[hand]] @ direction > 0.35
    assert np.linalg.norm(moves[HAND[hand].opposite]) < 0.04


@pytest.mark.parametrize(
    ("name", "sign"), [("circle_clockwise", -1), ("circle_counterclockwise", 1)]
)
def test_circles_turn_as_the_performer_sees_them(name, sign):
    x, y, _ = gesture_take(name).points[:, Joint.HAND_RIGHT].T
    area = np.sum(x * np.roll(y, -1) - y * np.roll(x, -1)) / 2
    assert sign * area == pytest.approx(np.pi * 0.23**2, rel=0.25)


def test_a_stroke_has_the_bell_shaped_speed_of_minimum_jerk():
    speed = speeds(gesture_take("swipe_left", jitter=0, fps=120))
    assert speed.max() / speed[speed > 1e-9].mean() == pytest.approx(1.875, rel=0.05)


def test_size_speed_and_frame_rate_each_change_their_own_thing():
    def measure(**options):
        take = gesture_take("swipe_left", jitter=0, **{"fps": 100, **options})
        return np.ptp(take.points[:, Joint.HAND_RIGHT, 0]), speeds(take).max(), len(take)

    width, peak, frames = measure()
    assert measure(size=0.5)[0] == pytest.approx(width / 2, rel=0.02)
    assert measure(speed=2)[:2] == pytest.approx((width, 2 * peak), rel=0.02)
    assert measure(fps=50) == pytest.approx((width, peak, frames / 2), rel=0.03)


def test_a_hand_stops_at_a_corner():
    take = path_take([(-0.2, 0.2), (0.2, 0.2), (0.2, -0.2)], jitter=0, fps=120)
    speed = speeds(take)
    middle = len(speed) // 2
    assert speed[middle - 10 : middle + 10].min() < 0.02 * speed.max()


def test_both_hands_mirror_each_other():
    points = gesture_take("swipe_right", hand="both", jitter=0).points
    assert np.allclose(points[:, Joint.HAND_LEFT] * [-1, 1, 1], points[:, Joint.HAND_RIGHT])


def test_limbs_keep_their_length_and_nothing_jumps():
    take = everything(jitter=0).take()
    assert take.tracked.all()
    for parent, joint in BONES:
        lengths = np.linalg.norm(take.points[:, parent] - take.points[:, joint], axis=1)
        assert np.ptp(lengths) < (0.06 if "SHOULDER_" in joint.name else 0.03), joint
    assert max(speeds(take, joint).max() for joint in Joint) < 5


def test_standing_and_poses_jitter_but_stay_put():
    for take in (still_take(20), pose_take("hands_up", 20)):
        assert len(take) in (600, 601)
        assert 0.001 < take.points.std(axis=0).min() < take.points.std(axis=0).max() < 0.02
    hands_up = pose_take("hands_up").points
    assert (hands_up[:, list(HAND.values()), 1] > hands_up[:, [Joint.HEAD], 1]).all()


def test_walking_and_sitting_move_the_whole_body():
    hips = Script(place=(1, 4)).walk_to(0, 2).take().points[:, Joint.SPINE_BASE]
    assert hips[[0, -1]][:, [0, 2]] == pytest.approx(np.array([[1, 4], [0, 2]]), abs=0.03)
    head = Script().sit_down().take().points[:, Joint.HEAD, 1]
    assert head[0] - head[-1] == pytest.approx(0.42, abs=0.03)


def test_prompts_surround_their_strokes_in_order():
    script = Script().stand(1).gesture("push").fidget().pose("hands_up").stand(1)
    assert [prompt.label for prompt in script.prompts] == ["push", "hands_up"]
    pairs = zip(script.prompts, script.strokes, strict=True)
    moments = [time for prompt, stroke in pairs for time in (prompt.start, *stroke, prompt.end)]
    assert (np.diff([0, *moments, script.take().times[-1]]) > 0).all()
