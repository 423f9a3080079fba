"""Which networks run, and where they look, against synthetic scenes."""

from itertools import groupby

import numpy as np
import pytest

from kinegest.skeleton import Joint
from kinegest.sources.needs import ALL_IN_VIEW, Needs
from kinegest.sources.webcam.body import BodyMaker
from kinegest.sources.webcam.person import SWITCH_GAP_S, PersonFinder
from sources.webcam.scenes import NEAR, Scene, motion, picture, pose, seated, seen_hand

LEFT_WRIST, RIGHT_WRIST = pose().places[[15, 16]]
FINGERS = Needs(fingers=True)


class Film:
    def __init__(self, scene):
        self.finder, self.maker, self.bodies = PersonFinder(scene), BodyMaker(), []

    def play(self, n_pictures=30, needs=FINGERS, moved=None):
        """Returns what the last picture showed."""
        for _ in range(n_pictures):
            time = len(self.bodies) / 30
            seen = self.finder.find(picture(time), needs, moved or motion())
            self.bodies.append(seen and self.maker.body(time, seen))
        return seen


def wrists(seen):
    return [hand and pytest.approx(hand.places[0]) for hand in seen.hands]


def joints(body):
    return set(np.flatnonzero(~np.isnan(body.points[:, 0])).tolist())


def test_across_a_room_the_arms_find_the_hands_and_name_their_sides():
    hands = seen_hand(LEFT_WRIST, rightness=1), seen_hand(RIGHT_WRIST, rightness=-1)
    seen = Film(Scene(pose(), *hands)).play()
    assert not seen.is_near and wrists(seen) == [LEFT_WRIST, RIGHT_WRIST]


def test_across_a_room_fingers_that_nothing_needs_cost_nothing():
    scene = Scene(pose(), seen_hand(LEFT_WRIST))
    assert Film(scene).play(needs=Needs()).hands is None
    assert scene.calls == {"pose": 30, "palms": 1}


def test_a_strangers_hand_is_not_the_persons():
    film = Film(scene := Scene(pose()))
    film.play()
    scene.hands = [seen_hand(0.45 + 0.2j, NEAR, 1)]
    assert wrists(film.play()) == [None, None]


@pytest.mark.parametrize("side", [0, 1])
def test_a_hand_alone_is_named_by_its_looks_and_gets_no_imagined_body(side):
    scene = Scene(pose(), seen_hand(0.1j, NEAR, rightness=2 * side - 1), has_face=False)
    seen = Film(scene).play()
    assert (wrists(seen)[side], wrists(seen)[1 - side]) == (0.1j, None)
    assert seen.is_near and seen.face is None and not scene.calls["pose"]


def test_at_a_desk_someone_stays_in_view_while_their_hand_is_down():
    film = Film(scene := Scene(seated()))
    for scene.hands in [], [seen_hand(0.1j, NEAR, 1)], []:
        film.play(90, Needs())
    assert {body.id for body in film.bodies} == {1} and not scene.calls["pose"]
    assert [each for each, _ in groupby(map(joints, film.bodies))] == [
        {Joint.HEAD},
        {Joint.HEAD, Joint.WRIST_RIGHT, Joint.HAND_RIGHT},
        {Joint.HEAD},
    ]


def test_at_a_desk_a_still_picture_is_seldom_searched():
    Film(scene := Scene(seated())).play()
    assert scene.calls["palms"] <= 4


@pytest.mark.parametrize("needs", [ALL_IN_VIEW, Needs(joints=frozenset({Joint.HEAD}))])
def test_at_a_desk_the_shoulders_come_when_needed_and_guessed_arms_never(needs):
    film = Film(Scene(seated()))
    film.play(needs=needs)
    assert Joint.SHOULDER_LEFT in joints(film.bodies[-1])
    assert not {Joint.ELBOW_LEFT, Joint.HAND_LEFT, Joint.HIP_LEFT} & joints(film.bodies[-1])


@pytest.mark.parametrize("has_face", [True, False])
def test_at_a_desk_shoulders_above_the_head_count_only_where_no_upright_face_is_seen(has_face):
    turned = seated()._replace(places=-seated().places)
    film = Film(Scene(turned, has_face=has_face))
    film.play(needs=ALL_IN_VIEW)
    assert (Joint.SHOULDER_LEFT in joints(film.bodies[-1])) != has_face


def test_going_far_and_near_keeps_the_id_and_leaves_a_gap_with_no_limb():
    film = Film(scene := Scene(seated()))
    for scene.seen_pose in seated(), pose(), seated():
        film.play(60)
    assert {body.id for body in film.bodies} == {1}
    assert [near for near, _ in groupby(body.at_desk for body in film.bodies)] == [1, 0, 1]
    first_far = next(index for index, body in enumerate(film.bodies) if not body.at_desk)
    assert first_far >= 60 + 30 * SWITCH_GAP_S


def test_a_moment_of_leaning_in_is_no_switch():
    film = Film(scene := Scene(pose()))
    for scene.seen_pose, n_pictures in (pose(), 30), (seated(), 8), (pose(), 30):
        film.play(n_pictures)
    assert not any(body.at_desk for body in film.bodies)


def test_a_swipe_is_followed_through_its_blur_and_keeps_its_side():
    film = Film(scene := Scene(seated(), seen_hand(-0.4 + 0.1j, NEAR, 1)))
    film.play()
    # The last steps are longer than the crop reaches, and the blurred hand looks like a left one.
    for x in -0.35, -0.24, -0.06, 0.17, 0.42:
        scene.hands = [seen_hand(x + 0.1j, NEAR, -1, presence=0.3)]
        assert wrists(film.play(1, moved=motion(*scene.hands))) == [None, x + 0.1j]


def test_something_that_stays_doubtful_is_no_hand():
    film = Film(scene := Scene(seated(), seen_hand(0.1j, NEAR, 1)))
    film.play()
    scene.hands = [seen_hand(0.1j, NEAR, 1, presence=0.3)]
    assert wrists(film.play()) == [None, None]


def test_a_hand_that_shows_no_palm_is_found_by_its_movement():
    scene = Scene(seated(), blurred := seen_hand(-0.3 + 0.2j, NEAR, 1, presence=0.8))
    scene.palms = lambda _: []
    assert wrists(Film(scene).play()) == [None, None]
    assert wrists(Film(scene).play(1, moved=motion(blurred))) == [None, -0.3 + 0.2j]


def test_a_hand_that_blurs_away_goes_on_with_the_picture_but_only_for_a_moment():
    film = Film(scene := Scene(seated(), clear := seen_hand(-0.3 + 0.1j, NEAR, 1)))
    film.play()
    scene.hands, moved = [], motion(clear, drift=0.02j)
    assert wrists(film.play(2, moved=moved)) == [None, -0.3 + 0.14j]
    assert wrists(film.play(10, moved=moved)) == [None, None]


def test_a_collar_that_looks_rather_like_a_hand_is_none():
    film = Film(scene := Scene(seated(), seen_hand(0.1j, NEAR, 1, presence=0.75)))
    assert wrists(film.play()) == [None, None]
    assert any(film.play(10, moved=motion(*scene.hands)).hands)
    assert wrists(film.play(40)) == [None, None]


def test_the_other_hand_that_comes_up_next_has_its_own_side():
    film = Film(scene := Scene(seated(), seen_hand(-0.2 + 0.1j, NEAR, 1)))
    film.play()
    scene.hands = []
    film.play(15)
    scene.hands = [seen_hand(0.2 + 0.1j, NEAR, -1)]
    assert wrists(film.play(3, moved=motion(*scene.hands))) == [0.2 + 0.1j, None]


def test_someone_who_lies_along_the_bottom_of_the_picture_is_still_far():
    upright = pose(1.5)
    lying = upright._replace(places=1j * upright.places + 0.22j - 0.15)
    assert not Film(Scene(lying, has_face=False)).play().is_near
