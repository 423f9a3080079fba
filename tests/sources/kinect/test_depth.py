"""Joints from a picture and its depth, on synthetic depth pictures."""

import numpy as np
import pytest

from kinegest.skeleton import Joint
from kinegest.sources.kinect.depth import DepthPlacer, floor_normal
from kinegest.synthetic import gesture_take, still_take
from stand_ins.depth_pictures import millimetres, pixels_of, room, with_body

ROOM = room()
ARMS = list(range(Joint.HEAD, Joint.HAND_RIGHT + 1))
STANDING = still_take(0).points[0]


def flat(points):
    """A poor estimate: too far away, and with no depth within the body."""
    return np.column_stack([points[:, :2], np.full(len(points), points[0, 2] + 0.5)])


def placed(placer, points, spoil=lambda depth: depth):
    depth = spoil(millimetres(with_body(ROOM, points)))
    return placer.place(depth, flat(points), pixels_of(points))


@pytest.mark.parametrize("name", ["push", "swipe_left", "wave"])
def test_the_head_and_arms_are_where_they_were_though_one_hides_another(name):
    placer, truth = DepthPlacer(), gesture_take(name).points[::3]
    found = np.array([placed(placer, points) for points in truth])
    errors_m = np.linalg.norm(found - truth, axis=-1)
    assert errors_m[:, ARMS].mean() < 0.04
    assert errors_m[:, [Joint.HAND_RIGHT, Joint.SHOULDER_RIGHT, Joint.HEAD]].max() < 0.1


@pytest.mark.parametrize("seen_mm", [0, 4500, 900], ids=["a hole", "the wall", "a passer-by"])
def test_a_depth_that_no_arm_could_reach_is_not_believed(seen_mm):
    x, y = pixels_of(STANDING)[Joint.HAND_LEFT].astype(int)

    def spoil(depth):
        depth[y - 45 : y + 45, x - 25 : x + 25] = seen_mm
        return depth

    found = placed(DepthPlacer(), STANDING, spoil)
    assert np.linalg.norm(found - STANDING, axis=-1)[ARMS].max() < 0.2


def test_with_no_depth_the_estimate_stands_and_an_unseen_joint_stays_unseen():
    np.testing.assert_array_equal(placed(DepthPlacer(), STANDING, np.zeros_like), flat(STANDING))
    pixels = pixels_of(STANDING)
    pixels[[Joint.KNEE_LEFT, Joint.HAND_LEFT]] = (np.nan, np.nan), (-300, 900)
    found = DepthPlacer().place(millimetres(with_body(ROOM, STANDING)), STANDING, pixels)
    assert np.isnan(found[Joint.KNEE_LEFT, 0])
    assert np.isfinite(found[ARMS]).all()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("degrees_down", [0, 10, 25])
def test_the_tilt_is_read_from_a_noisy_floor(degrees_down):
    tilt = np.radians(degrees_down)
    up = np.array([0, np.cos(tilt), -np.sin(tilt)])
    depth = with_body(room(up), STANDING)
    depth += np.random.default_rng(0).normal(size=depth.shape) * 0.0015 * depth**2
    found = np.array(floor_normal(millimetres(depth)))
    assert np.degrees(np.arccos(found @ up / np.linalg.norm(found))) < 2


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("depth_m", [0, 3])
def test_a_wall_or_nothing_is_no_floor(depth_m):
    assert floor_normal(millimetres(np.full(ROOM.shape, depth_m))) == (0, 0, 0)
